package window

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// noteRecovery notes the trouble that an object had during the test, and has no longer.
func (w *Window) noteRecovery(o *object) {
	trouble := w.graph.Trouble(o)
	routine := w.ties.Of(o) < scope.Blocking && ownedBy(o, "CronJob")
	switch {
	case routine, graph.Component(o) != "", trouble != nil && trouble.Over():
	case o.Type == "Pod" && trouble != nil && trouble.Reason == "Terminating" && w.complaint.For != "delete":
		// A rollback or a cleanup is taking away the very Pod that failed.
		if own := w.graph.BesideDeletion(o); own != nil && own.Level == health.Failing {
			w.graph.Note(o, own, nil)
		}
	case o.Uncollected:
		if trouble == nil {
			w.noteLateListener(o)
		}
	case trouble != nil && (trouble.Level > health.Faint || o.Type == "Pod" && !health.PodReady(o)):
		w.noteLaterVersion(o, *trouble)
	case o.Type == "Pod":
		if !w.noteRestart(o) && !w.noteLate(o) {
			w.noteLateListener(o)
			w.noteLateLeader(o)
		}
	case o.Type != "Deployment" && o.Type != "Node" && (o.Type == "Job" || w.ties.Of(o) >= scope.Needed || graph.IsCustom(o) && w.waited()):
		w.noteLate(o)
	}
}

func ownedBy(o *object, typ string) bool {
	for ; o != nil; o = o.Owner {
		if o.Type == typ {
			return true
		}
	}
	return false
}

// ready returns the condition by which the object became what the test needed, if it has.
func (w *Window) ready(o *object) evidence.Condition {
	typ, status := w.awaitedCondition()
	if awaited := condition(o, typ); w.isAwaited(o) && strings.EqualFold(awaited.Status, status) && typ != "" {
		return awaited
	}
	for _, c := range o.Conditions() {
		if c.Status == "True" && slices.Contains([]string{"Ready", "Available", "Complete", "Established"}, c.Type) {
			return c
		}
	}
	return evidence.Condition{}
}

// afterFailure reports whether something came too late for the test. A wait polls, and so misses its last moments.
// A single call does not: whatever was ready in the same second may well be what the test had just waited for.
func (w *Window) afterFailure(at time.Time) bool {
	if w.waited() {
		return at.After(w.End.Add(-scope.Slack))
	}
	return at.After(w.End)
}

// changedAfterFailure reports whether someone, such as the test's cleanup, has changed the object since. Its recovery then proves nothing.
func (w *Window) changedAfterFailure(o *object) bool {
	for _, entry := range o.Items("metadata", "managedFields") {
		if entry.Get("fieldsV1", "f:spec") != nil && entry.Str("subresource") == "" && entry.Time("time").After(w.End) {
			return true
		}
	}
	return o.Created().After(w.End)
}

// noteLate notes an object that became ready only after the test had failed.
func (w *Window) noteLate(o *object) bool {
	ready := w.ready(o)
	if ready.Since.IsZero() {
		return w.notePrintedUnready(o) || w.noteStartedLate(o)
	}
	if !w.afterFailure(ready.Since) {
		return false
	}
	if owner := o.Owner; o.Type == "Pod" && owner != nil && w.noteWarned(owner, ready.Quote()) {
		return true
	}
	if w.changedAfterFailure(o) && !w.createdAfterOutage(o) {
		return false
	}
	why := fmt.Sprintf("became %s %s the test failed", ready.Type, w.relative(ready.Since))
	w.noteOver(o, &health.Trouble{Level: health.Waiting, Reason: "Late", Why: why, Quote: ready.Quote(), Since: o.Created(), Ended: ready.Quote()})
	w.noteDelays(o, ready.Since)
	return true
}

// noteStartedLate notes a Pod that a table shows Ready, and whose events show that it started only as the test failed, or later.
func (w *Window) noteStartedLate(pod *object) bool {
	if pod.Type != "Pod" || health.Culprit(pod).Status.Int("restartCount") > 0 || pod.Created().After(w.End) {
		return false
	}
	started := w.cameUp(pod)
	if started.Time.IsZero() || !w.afterFailure(started.Time) {
		return false
	}
	why := fmt.Sprintf("started %s the test failed", w.relative(started.Time))
	w.noteOver(pod, &health.Trouble{Level: health.Waiting, Reason: "Late", Why: why, Quote: started, Since: pod.Created(), Ended: started})
	return true
}

var tookLead = regexp.MustCompile(`(?i)successfully acquired lease|became leader`)

// noteLateLeader notes a controller that was Ready, and got its lease only when the test had given up waiting.
func (w *Window) noteLateLeader(pod *object) {
	if !w.waited() || pod.Created().After(w.End) || w.graph.Trouble(pod) != nil {
		return
	}
	for _, log := range pod.Logs {
		for _, line := range log.Tail {
			if log.Dated() && w.afterFailure(line.Time) && tookLead.MatchString(line.Text) {
				led, why := log.Quote(line), fmt.Sprintf("got its lease %s the test failed", w.relative(line.Time))
				w.graph.Note(pod, &health.Trouble{Level: health.Waiting, Reason: "Late", Why: why, Quote: led, Since: pod.Created(), Ended: led}, nil)
				return
			}
		}
	}
}

// notePrintedUnready notes a Pod that a table shows not ready when the test failed, and a later table ready. Tables have no times of their own.
func (w *Window) notePrintedUnready(pod *object) bool {
	if pod.Type != "Pod" || !health.PodReady(pod) {
		return false
	}
	back := evidence.QuoteOf(pod.Get("status", "phase")).At(cmp.Or(pod.Seen, w.graph.Now), "job log")
	for _, earlier := range pod.Earlier {
		if !health.PodReady(earlier) && w.afterFailure(earlier.Seen.Add(scope.Slack)) && back.Time.After(earlier.Seen) {
			state := evidence.QuoteOf(earlier.Get("status", "phase")).At(earlier.Seen, "job log")
			w.noteOver(pod, &health.Trouble{Level: health.Waiting, Reason: "Late", Why: "was not ready when the test failed", Quote: state, Since: pod.Created(), Ended: back})
			return true
		}
	}
	return false
}

func (w *Window) relative(at time.Time) string {
	gap := at.Sub(w.End).Round(time.Second)
	switch {
	case gap > 0:
		return gap.String() + " after"
	case gap < -scope.Slack:
		return (-gap).String() + " before"
	}
	return "just as"
}

// noteOver notes trouble that has ended, with the warnings of the time. One that is not of a probe is an error of its own.
func (w *Window) noteOver(o *object, trouble *health.Trouble) {
	warnings := w.warnings(o)
	for _, event := range warnings {
		// A blip at the start does not account for a long wait.
		lasting := event.Count > 1 || event.Last.After(w.End.Add(-w.End.Sub(w.WaitBegan())/2)) || event.Reason == "FailedScheduling"
		if event.Reason != "Unhealthy" && lasting {
			trouble.Level = health.Failing
		}
	}
	w.graph.Note(o, trouble, warnings)
}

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

// noteDelays looks for what kept a late Pod waiting: its volumes, its node, or a Service that was itself late.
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
				w.noteOver(backend, &health.Trouble{Level: health.Waiting, Reason: "Late", Why: why, Quote: ready.Quote(), Since: backend.Created(), Ended: ready.Quote()})
			}
			w.graph.NoteBlocker(pod, backend)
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

func (w *Window) backends(o *object) []*object {
	if o.Type != "Service" {
		return nil
	}
	return w.graph.Backends(o)
}

// noteLateListener notes a Pod that was Ready, and began to listen only after it had refused the test.
func (w *Window) noteLateListener(pod *object) {
	if !graph.Unreachable(w.complaint.Error) || w.ties.Of(pod) < scope.Needed || pod.Created().After(w.End) {
		return
	}
	line := health.Listening(pod, "")
	for _, service := range w.Targets {
		for _, port := range service.Items("spec", "ports") {
			if slices.Contains(w.backends(service), pod) {
				line = cmp.Or(health.Listening(pod, port.Str("targetPort")), line)
			}
		}
	}
	if line.Time.After(w.End) {
		why := fmt.Sprintf("began to listen %s the test failed", w.relative(line.Time))
		w.graph.Note(pod, &health.Trouble{Level: health.Waiting, Reason: "Late", Why: why, Quote: line, Since: pod.Created(), Ended: line}, nil)
	}
}

// noteLaterVersion marks trouble as over where a recording shows that the object got well afterwards, with no change made to it.
func (w *Window) noteLaterVersion(o *object, trouble health.Trouble) {
	for _, version := range o.Versions {
		later := &object{Key: o.Key, Kind: o.Kind, Node: version.Node, Cluster: o.Cluster}
		if !version.Time.After(w.End) {
			continue
		}
		if version.Node == nil || later.Int("metadata", "generation") != o.Int("metadata", "generation") || later.Get("metadata", "deletionTimestamp") != nil {
			return
		}
		if ready := w.ready(later); ready.Status != "" && w.ready(o).Status == "" && trouble.Reason != "Crashed" {
			trouble.Ended = ready.Quote().At(version.Time, "recording")
			trouble.Why = fmt.Sprintf("became %s %s the test failed; until then: %s", ready.Type, w.relative(version.Time), trouble.Why)
			trouble.Since = cmp.Or(trouble.Since, o.Created())
			w.graph.Note(o, &trouble, w.graph.Complaints(o))
			return
		}
	}
}
