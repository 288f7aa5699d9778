package window

import (
	"cmp"
	"fmt"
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

func (w *Window) backends(o *object) []*object {
	if o.Type != "Service" {
		return nil
	}
	return w.graph.Backends(o)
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
