package window

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/scope"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// grace is how long a Pod may take to stop, unless it asks for more.
const grace = 30 * time.Second

var overQuota = regexp.MustCompile(`exceeded quota: \S+ requested: [^=]+=([^,\s]+).*limited: [^=]+=([^,\s"\\]+)`)

// quotaFreed finds the Pod, gone since, that for a moment held a quota in which the request would have had room.
func (w *Window) quotaFreed(message string, at time.Time) Course {
	match := overQuota.FindStringSubmatch(message)
	if match == nil || normalize.Quantity(match[1]) > normalize.Quantity(match[2]) {
		return Course{}
	}
	for _, pod := range w.standIns() {
		if stopped := stoppedBefore(pod, at); stopped != nil && slices.Contains(w.Namespaces(), pod.Namespace) {
			return passed(stopped.Quote(), "A Pod that was on its way out still counted against the quota")
		}
	}
	return Course{}
}

// preemptorGone finds the Pod of another namespace, gone since, that took the place of one of the test's.
func (w *Window) preemptorGone(o *object, message string, at time.Time) Course {
	if o == nil || !w.Known() || !strings.Contains(message, "Preempted by") {
		return Course{}
	}
	for _, pod := range w.standIns() {
		foreign := !slices.Contains(w.Namespaces(), pod.Namespace) && pod.Namespace != o.Namespace
		if placed := placedAfterWait(pod, at); foreign && placed != nil {
			return passed(placed.Quote(), "A Pod of another namespace takes its place, and is gone again")
		}
	}
	return Course{}
}

var (
	cutOff = regexp.MustCompile(`(?i)reset by peer|\bEOF\b|empty reply|lost connection to pod|broken pipe|ECONNRESET|` +
		`closed the connection|closed connection|due to administrator command|server has gone away`)
	// tally matches a test that counts failed requests. It is of the very rollout, and a Pod that drops them is at fault.
	tally = regexp.MustCompile(`(?i)\d+ ?(of|out of|/) ?\d+ \w|\d+ (requests|errors|failures)|downtime|graceful`)
)

// noteReplacedServer notes a Pod that was giving way to a newer one just as a call of the test's was cut off.
func (w *Window) noteReplacedServer() {
	if w.waited() || !cutOff.MatchString(w.complaint.Error) || tally.MatchString(w.test.Name+" "+w.complaint.Message) {
		return
	}
	for _, pod := range w.inScope() {
		// Without a tie, only the coincidence speaks for it.
		moment := 3 * time.Second
		if w.ties.Of(pod) >= scope.Needed || w.forwardedPort() != "" {
			moment = grace
		}
		stopped := w.replaced(pod, w.End)
		if trouble := w.graph.Trouble(pod); stopped != nil && w.End.Sub(stopped.Last) < moment && (trouble == nil || trouble.Over()) {
			why := fmt.Sprintf("was told to stop %s the test failed, and a newer Pod has its place", w.relative(stopped.Last))
			replaced := lateTrouble(why, stopped.Last, stopped.Quote())
			replaced.Level, replaced.Reason = health.Failing, "Replaced"
			w.graph.Note(pod, replaced, nil)
			w.AddTarget(pod)
		}
	}
}

// standIns lists the objects that are known only from their events or logs.
func (w *Window) standIns() []*object {
	var all []*object
	for _, cluster := range w.graph.Snapshot.Clusters {
		all = append(all, cluster.Uncollected...)
	}
	return all
}

// stoppedBefore returns the event by which a Pod was told to stop shortly before a time.
func stoppedBefore(pod *object, at time.Time) *evidence.Event {
	return findEvent(pod, func(e *evidence.Event) bool {
		return e.Reason == "Killing" && strings.HasPrefix(e.Message, "Stopping") && e.Last.Before(at) && at.Sub(e.Last) < grace
	})
}

// placedAfterWait returns the event by which a Pod that did not fit was given a node shortly after a time.
func placedAfterWait(pod *object, at time.Time) *evidence.Event {
	if findEvent(pod, func(e *evidence.Event) bool { return e.Reason == "FailedScheduling" }) == nil {
		return nil
	}
	return findEvent(pod, func(e *evidence.Event) bool {
		return e.Reason == "Scheduled" && e.Last.After(at.Add(-time.Second)) && e.Last.Sub(at) < 2*grace
	})
}

// replaced returns the event by which a Pod was stopped, if a Ready one of its workload has its place. That of a StatefulSet has its name too.
func (w *Window) replaced(pod *object, at time.Time) *evidence.Event {
	stopped := stoppedBefore(pod, at)
	if stopped == nil || pod.Type != "Pod" {
		return nil
	}
	succeeds := func(other *object) bool {
		if other == pod {
			return health.PodReady(pod) && !pod.Created().Before(stopped.Last)
		}
		sibling := normalize.Name(other.Name) == normalize.Name(pod.Name)
		return pod.Uncollected && sibling && health.PodReady(other) && !other.Created().After(stopped.Last.Add(scope.Slack))
	}
	if !slices.ContainsFunc(pod.Cluster.In("Pod", pod.Namespace), succeeds) {
		return nil
	}
	return stopped
}

// findEvent returns the latest of an object's events that matches, or nil.
func findEvent(o *object, matches func(*evidence.Event) bool) *evidence.Event {
	for _, event := range slices.Backward(o.Events) {
		if matches(event) {
			return event
		}
	}
	return nil
}
