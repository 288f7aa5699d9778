package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	recordingSource = "recording"
	// The most objects whose changes a timeline shows, and the most rows of each before and after the failure.
	maxFollowed, maxRowsBefore, maxRowsAfter = 4, 7, 3
)

// recorded reports whether the failure's snapshot comes from a recording.
func (f *failure) recorded() bool {
	return slices.ContainsFunc(f.Graph.Snapshot.Clusters, func(c *evidence.Cluster) bool {
		return slices.ContainsFunc(c.Objects, func(o *object) bool { return len(o.Versions) > 0 })
	})
}

// transitions returns what a recording saw happen: the test's wait, the API server's outages,
// and each change of what the test waited for and of the objects on the chain.
func (f *failure) transitions(chain []*object) (moments []verdict.Moment) {
	if !f.recorded() {
		return nil
	}
	if wait := f.waitMoment(); wait.What != "" {
		moments = append(moments, wait)
	}
	for _, cluster := range f.Graph.Snapshot.Clusters {
		for _, outage := range cluster.Outages {
			if !outage.Time.Before(f.Start) {
				moments = append(moments, verdict.Moment{
					Time: outage.First, End: outage.Time,
					Object: "API server of " + cluster.Name, What: "Cannot be reached", Source: recordingSource,
				})
			}
		}
	}
	followed := appendNew(slices.Clone(f.Window.Targets[:min(len(f.Window.Targets), 1)]), chain...)
	// A ReplicaSet between a Deployment and its Pod only repeats both.
	if slices.ContainsFunc(followed, func(o *object) bool { return o.Type == "Pod" }) {
		followed = slices.DeleteFunc(followed, func(o *object) bool { return o.Type == "ReplicaSet" })
	}
	if extra := len(followed) - maxFollowed; extra > 0 {
		followed = slices.Delete(followed, 1, 1+extra)
	}
	for _, o := range followed {
		moments = append(moments, f.changesOf(o)...)
	}
	return moments
}

func (f *failure) waitMoment() verdict.Moment {
	if f.Test == nil || f.Test.Complaint.Kind != testlog.Waited {
		return verdict.Moment{}
	}
	complaint := f.Test.Complaint
	awaited := ""
	switch {
	case complaint.Release.Name != "":
		awaited = "the Helm release " + code(complaint.Release.Name)
	case len(complaint.Targets) > 0:
		awaited = code(strings.TrimSpace(complaint.Targets[0].Kind + " " + cmp.Or(complaint.Targets[0].Name, complaint.Selector)))
	default:
		return verdict.Moment{}
	}
	if complaint.For != "" {
		awaited = code(complaint.For) + " of " + awaited
	}
	wait := verdict.Moment{Time: f.Test.End, Object: "Test " + f.Test.Name, What: "Gives up waiting for " + awaited, Source: recordingSource}
	// A wait that is longer than the test was allowed that long, and ended sooner.
	if began := f.Window.WaitBegan(); complaint.Timeout > 0 && began.After(f.Test.Start) {
		wait.Time, wait.End, wait.What = began, f.Test.End, "Waits for "+awaited
	}
	wait.What = excerpt(wait.What, "", maxWhy)
	return wait
}

// changesOf returns an object's changes from the test's start until its cleanup.
func (f *failure) changesOf(o *object) []verdict.Moment {
	failed, cleanup := f.Graph.Snapshot.Time, f.cleanupOf(o)
	first, _ := slices.BinarySearchFunc(o.Versions, f.Start, func(v evidence.Version, start time.Time) int { return v.Time.Compare(start) })
	var before, after []verdict.Moment
	var previous *object
	if first > 0 {
		previous = inVersion(o, o.Versions[first-1])
	}
	for i, version := range o.Versions[first:] {
		if !cleanup.IsZero() && !version.Time.Before(cleanup) {
			break
		}
		current := inVersion(o, version)
		moment := verdict.Moment{Time: version.Time, Object: o.String(), What: describeTransition(previous, current), Source: recordingSource}
		previous = current
		// The recorder's first sight of an old object is no change.
		wasThere := first+i == 0 && current != nil && version.Time.Sub(current.Created()) > 5*time.Second
		switch {
		case moment.What == "" || wasThere:
		case version.Time.After(failed):
			after = appendChange(after, moment)
		default:
			before = appendChange(before, moment)
		}
	}
	after = firstAndLast(after, maxRowsAfter)
	for i, moment := range after {
		if late := moment.Time.Sub(failed).Round(time.Second); late > 0 && f.certain() {
			after[i].What += fmt.Sprintf(", %s after the test failed", late)
		}
	}
	return append(firstAndLast(before, maxRowsBefore), after...)
}

// cleanupOf returns when the deletion of an object or its namespace began after the failure, or the zero time.
// An object that was being deleted already is followed to its end.
func (f *failure) cleanupOf(o *object) (began time.Time) {
	if isDeleting(o) {
		return began
	}
	for _, deleted := range appendNew([]*object{o}, o.Cluster.Get("Namespace", "", o.Namespace)) {
		for _, version := range deleted.Versions {
			if version.Time.After(f.Graph.Snapshot.Time) && (version.Node == nil || isDeleting(inVersion(deleted, version))) {
				began = evidence.Earliest(began, version.Time)
				break
			}
		}
	}
	return began
}

// appendChange makes one row of changes that follow one another at once.
func appendChange(rows []verdict.Moment, change verdict.Moment) []verdict.Moment {
	const atOnce = 500 * time.Millisecond
	if last := len(rows) - 1; last >= 0 && change.Time.Sub(rows[last].Time) < atOnce {
		change.Time, change.What = rows[last].Time, rows[last].What+"; "+change.What
		rows = rows[:last]
	}
	change.What = excerpt(strings.ToUpper(change.What[:1])+change.What[1:], "", maxWhy)
	return append(rows, change)
}

// firstAndLast keeps the rows that tell how it began and how it ended.
func firstAndLast(rows []verdict.Moment, most int) []verdict.Moment {
	if extra := len(rows) - most; extra > 0 {
		return slices.Delete(rows, most/2, most/2+extra)
	}
	return rows
}

// inVersion returns the object as it was in one version, or nil if it was gone.
func inVersion(o *object, version evidence.Version) *object {
	if version.Node == nil {
		return nil
	}
	return &object{Key: o.Key, Kind: o.Kind, Group: o.Group, Node: version.Node, Cluster: o.Cluster}
}
