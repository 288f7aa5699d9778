package window

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// apiDown matches the errors of a client whose API server does not answer.
var apiDown = regexp.MustCompile(`etcdserver: |unable to return a response in the time|connection to the server \S+ was refused|` +
	`Unable to connect to the server|apiserver (not ready|is shutting down)|client connection lost|GOAWAY|cluster unreachable|` +
	`(:6443|"https://[^"/]+/(apis?|version|openapi)\b).*(refused|reset by peer|EOF|i/o timeout|handshake timeout)`)

// noteControlPlane notes the control plane's Pods that restarted or stopped answering during the test.
func (w *Window) noteControlPlane() {
	var pods []*object
	for _, cluster := range w.graph.Snapshot.Clusters {
		pods = slices.Concat(pods, cluster.In("Pod", "kube-system"), cluster.Uncollected)
	}
	pods = slices.DeleteFunc(pods, func(pod *object) bool { return graph.Component(pod) == "" })
	for _, pod := range pods {
		if trouble := w.graph.Trouble(pod); trouble == nil || trouble.Level == health.Faint {
			w.noteOutage(pod)
		}
		if w.graph.Trouble(pod) != nil {
			w.outages = append(w.outages, pod)
		}
	}
	for _, pod := range w.outages {
		for _, other := range w.outages {
			if depth(other) < depth(pod) && pod.Cluster == other.Cluster {
				w.graph.NoteBlocker(pod, other)
			}
		}
		if apiDown.MatchString(w.complaint.Error) && depth(pod) < 2 {
			w.AddTarget(pod)
		}
	}
}

// depth is 0 for etcd, 1 for the API server, and 2 for its clients.
func depth(pod *object) int {
	if at := slices.Index([]string{"etcd", "kube-apiserver"}, graph.Component(pod)); at >= 0 {
		return at
	}
	return 2
}

func (w *Window) noteOutage(pod *object) {
	// A busy machine fails a probe now and then.
	const blips = 2
	warnings := slices.DeleteFunc(w.warnings(pod), func(e *evidence.Event) bool { return e.Reason != "Unhealthy" || e.Count <= blips })
	if w.noteRestart(pod) || pod.Uncollected && w.noteLoggedRestart(pod) {
		w.graph.Trouble(pod).Level = health.Failing
		return
	}
	if len(warnings) == 0 || !health.PodReady(pod) {
		return
	}
	last := warnings[len(warnings)-1]
	if !apiDown.MatchString(w.complaint.Error) && (last.First.Before(w.Start) || last.Span() < 10*time.Second) {
		return
	}
	ended := pod.Condition("Ready").Quote()
	ended.Time = evidence.Latest(ended.Time, last.Last)
	why := fmt.Sprintf("failed its probe %d times: %s", last.Count, last.Message)
	w.graph.Note(pod, &health.Trouble{Level: health.Failing, Reason: "Unhealthy", Why: why, Quote: last.Quote(), Since: evidence.Latest(last.First, w.Start), Ended: ended}, warnings)
}

// linkOutages puts a delay that has no error of its own down to a control plane that was away for a good part of it.
func (w *Window) linkOutages(o *object, trouble *health.Trouble) {
	if trouble.Level == health.Failing || graph.Component(o) != "" || len(w.graph.Blockers(o)) > 0 {
		return
	}
	for _, pod := range w.outages {
		outage := w.graph.Trouble(pod)
		// A successor waits for the old lease to run out.
		const takeover = 15 * time.Second
		if outage.Over() && pod.Cluster == o.Cluster && outage.Ended.Time.Add(takeover).After(w.WaitBegan()) {
			w.graph.NoteBlocker(o, pod)
		}
	}
}

// createdAfterOutage reports whether the control plane may be why a Pod was made only after the test had failed.
func (w *Window) createdAfterOutage(pod *object) bool {
	return pod.Type == "Pod" && slices.ContainsFunc(w.outages, func(o *object) bool { return w.graph.Trouble(o).Over() })
}
