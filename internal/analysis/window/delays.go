package window

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// noteWarned notes a healthy object about which warnings came during the test's last wait, and have stopped.
func (w *Window) noteWarned(o *object, ended evidence.Quote) bool {
	warnings := slices.DeleteFunc(w.warnings(o), func(e *evidence.Event) bool { return e.Last.Before(w.WaitBegan()) || e.Count < 2 })
	if trouble := w.graph.Trouble(o); len(warnings) == 0 || trouble != nil && trouble.Level > health.Faint {
		return trouble != nil && trouble.Over()
	}
	last := warnings[len(warnings)-1]
	why := fmt.Sprintf("was held up, until %s the test failed, by %s: %s", w.relative(last.Last), last.Reason, last.Message)
	w.graph.Note(o, &health.Trouble{Level: health.Failing, Reason: last.Reason, Why: why, Quote: last.Quote(), Since: last.First, Ended: ended}, warnings)
	return true
}

// noteDelays looks for what kept a late Pod waiting: its volumes, a Service that was itself late, the removal of
// the Pod before it, or its node.
func (w *Window) noteDelays(pod *object, until time.Time) {
	if pod.Type != "Pod" {
		return
	}
	halfway := until.Add(-until.Sub(evidence.Latest(pod.Created(), w.Start)) / 2)
	for _, needed := range w.graph.Dependencies(pod) {
		if needed.Type == "PersistentVolumeClaim" && w.noteWarned(needed, w.graph.Trouble(pod).Ended) {
			w.graph.NoteBlocker(pod, needed)
		}
		for _, backend := range w.backends(needed) {
			ready := w.ready(backend)
			if !ready.Since.After(halfway) || ready.Since.After(until) {
				continue
			}
			if w.graph.Trouble(backend) == nil && !w.noteRestart(backend) {
				why := fmt.Sprintf("became Ready only %s the test failed", w.relative(ready.Since))
				w.noteOver(backend, lateTrouble(why, backend.Created(), ready.Quote()))
			}
			w.graph.NoteBlocker(pod, backend)
		}
	}
	for _, former := range pod.Cluster.Uncollected {
		trouble := w.graph.Trouble(former)
		removed := trouble != nil && slices.Contains(removals, trouble.Reason) && !trouble.Since.After(pod.Created().Add(scope.Slack))
		if removed && former.Namespace == pod.Namespace && graph.Workload(former) == graph.Workload(pod) {
			w.graph.NoteBlocker(pod, former)
		}
	}
	if node := pod.Cluster.Get("Node", "", pod.Str("spec", "nodeName")); node != nil && w.graph.Trouble(node) == nil {
		w.noteNodeBack(pod, node, halfway)
	}
}

func (w *Window) noteNodeBack(pod, node *object, since time.Time) {
	for _, c := range node.Conditions() {
		if c.Since.After(since) && c.Since.Sub(node.Created()) > time.Minute && (c.Type == "Ready" || strings.HasSuffix(c.Type, "Pressure")) {
			why := fmt.Sprintf("was back at %s=%s only %s the test failed", c.Type, c.Status, w.relative(c.Since))
			trouble := &health.Trouble{Level: health.Failing, Reason: "Late", Why: why, Quote: c.Quote(), Since: w.Start, Ended: c.Quote()}
			// A kubelet that comes back may report its Pods before itself.
			trouble.Ended.Time = evidence.Earliest(c.Since, w.graph.Trouble(pod).Ended.Time)
			if lost := findEvent(node, func(e *evidence.Event) bool { return e.Reason == "NodeNotReady" && e.Last.After(w.Start) }); lost != nil {
				trouble.Quote = lost.Quote()
			}
			w.noteOver(node, trouble)
			w.graph.NoteBlocker(pod, node)
			return
		}
	}
}
