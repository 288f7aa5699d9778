package window

import (
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// grace is how long a Pod may take to stop, unless it asks for more.
const grace = 30 * time.Second

// passerBy finds the Pod, gone since, that for a moment held the quota or the room which an error is about.
func (w *Window) passerBy(o *object, message string, at time.Time) Course {
	for _, cluster := range w.graph.Snapshot.Clusters {
		for _, pod := range cluster.Uncollected {
			own := slices.Contains(w.Namespaces(), pod.Namespace)
			if stopped := stoppedBefore(pod, at); own && stopped != nil && strings.Contains(message, "exceeded quota") {
				return passed(stopped.Quote(), "A Pod that was on its way out still counted against the quota")
			}
			foreign := o != nil && w.Known() && !own && pod.Namespace != o.Namespace
			if placed := placedAfterWait(pod, at); foreign && placed != nil && strings.Contains(message, "Preempted by") {
				return passed(placed.Quote(), "A Pod of another namespace takes its place, and is gone again")
			}
		}
	}
	return Course{}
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

// replaced returns the event by which a Pod that is gone was stopped, if a Ready one of its workload was there by then.
func (w *Window) replaced(pod *object, at time.Time) *evidence.Event {
	stopped := stoppedBefore(pod, at)
	if !pod.Uncollected || stopped == nil {
		return nil
	}
	succeeds := func(other *object) bool {
		return health.PodReady(other) && normalize.Name(other.Name) == normalize.Name(pod.Name) && !other.Created().After(stopped.Last)
	}
	if !slices.ContainsFunc(pod.Cluster.In("Pod", pod.Namespace), succeeds) {
		return nil
	}
	return stopped
}

func findEvent(o *object, matches func(*evidence.Event) bool) *evidence.Event {
	if at := slices.IndexFunc(o.Events, matches); at >= 0 {
		return o.Events[at]
	}
	return nil
}
