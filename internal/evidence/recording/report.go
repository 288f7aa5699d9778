package recording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

// maxSnapshots bounds the failed tests that get a snapshot. Later failures mostly follow from the first.
const maxSnapshots = 30

// AddTo adds recordings to what the other evidence says of the same run: their commands' tests, and for each
// failed test, whichever file told of it, a snapshot of the time at which it failed.
func AddTo(report *evidence.Report, recordings []*Recording, patterns *logs.Patterns) {
	if len(recordings) == 0 {
		return
	}
	// A job's files may be given both as they lie and in their artifact.
	slices.SortStableFunc(recordings, func(a, b *Recording) int { return a.first.Compare(b.first) })
	recordings = slices.CompactFunc(recordings, func(a, b *Recording) bool { return a.first.Equal(b.first) && a.last.Equal(b.last) })
	builder := logs.NewBuilder(patterns)
	for _, r := range recordings {
		r.addResults(report, builder)
	}

	var failed []*testlog.Test
	for i := range report.Results.Tests {
		if test := &report.Results.Tests[i]; test.Failed {
			failed = append(failed, test)
		}
	}
	if len(failed) > maxSnapshots {
		report.Gaps = append(report.Gaps, fmt.Sprintf("Only the first %d failed tests were looked up in the recording.", maxSnapshots))
		failed = failed[:maxSnapshots]
	}
	own := snapshotsOf(failed, recordings, patterns)
	var snapshots []*evidence.Snapshot
	for _, test := range failed {
		if snapshot := own[test]; snapshot != nil {
			borrow(snapshot, report, test)
			snapshots = append(snapshots, snapshot)
		}
	}
	for _, r := range recordings {
		report.Gaps = append(report.Gaps, r.allGaps()...)
		if len(failed) > 0 {
			continue
		}
		if snapshot := r.snapshot(r.windowOf(&testlog.Test{Step: true}), patterns); snapshot != nil {
			snapshots = append(snapshots, snapshot)
		}
	}
	report.Snapshots = append(snapshots, report.Snapshots...)
}

func (r *Recording) addResults(report *evidence.Report, builder *logs.Builder) {
	if r.start.body == "" {
		return
	}
	result, digest := r.readOutput(builder)
	others := report.Results
	// The job's log has the same step, with the recorder's own verdict among its output.
	others.Tests = slices.DeleteFunc(slices.Clone(others.Tests), r.isOwnStep)
	report.Results = testlog.Merge(others, result)
	report.Outputs[r.file] = digest
	report.Gaps = append(report.Gaps, result.Gaps...)
}

// snapshotsOf returns the clusters as they were when each test failed. It corrects the tests' times by what was recorded.
func snapshotsOf(tests []*testlog.Test, recordings []*Recording, patterns *logs.Patterns) map[*testlog.Test]*evidence.Snapshot {
	type failure struct {
		window
		test *testlog.Test
		in   *Recording
	}
	var failures []failure
	for _, test := range tests {
		if r := recordingOf(test, recordings); r != nil {
			failures = append(failures, failure{r.windowOf(test), test, r})
		}
	}
	slices.SortStableFunc(failures, func(a, b failure) int { return a.end.Compare(b.end) })
	snapshots := map[*testlog.Test]*evidence.Snapshot{}
	for _, f := range failures {
		if snapshot := f.in.snapshot(f.window, patterns); snapshot != nil {
			snapshot.Test, snapshots[f.test] = f.test.Name, snapshot
			f.test.Start, f.test.End = f.start, f.end
		}
	}
	return snapshots
}

// recordingOf returns the recording in which a test ran, or nil.
func recordingOf(test *testlog.Test, recordings []*Recording) *Recording {
	for _, r := range recordings {
		if r.covers(test.End) {
			return r
		}
	}
	for _, r := range slices.Backward(recordings) {
		// A report may give no time, or a local one. A step that was killed outlasts its recording.
		undated := test.End.IsZero() || test.FromReport
		outlasted := test.Start.Before(r.last) && test.End.After(r.last)
		if undated || outlasted {
			return r
		}
	}
	return nil
}

// borrow gives a test's snapshot what only a collector saw: workload clusters, and logs that the recorder does not have.
// A collector's snapshot of that same test then leaves the report, where it would count as another failure.
func borrow(to *evidence.Snapshot, report *evidence.Report, test *testlog.Test) {
	names := []string{test.Snapshot, test.Name, test.Interrupted, strings.TrimSuffix(test.Suite, ".bats")}
	isOwn := func(s *evidence.Snapshot) bool { return s.Test != "" && slices.Contains(names, s.Test) }
	for _, from := range report.Snapshots {
		if from.Test != "" && !isOwn(from) {
			continue
		}
		to.SoftRed = to.SoftRed || from.SoftRed
		for _, workload := range from.Clusters {
			if workload.Manager == nil {
				continue
			}
			if manager := find(to, workload.Manager); manager != nil && to.Workload(manager) == nil {
				workload.Snapshot, workload.Manager = to, manager
				to.Clusters = append(to.Clusters, workload)
			}
		}
		borrowLogs(to, from)
	}
	report.Snapshots = slices.DeleteFunc(report.Snapshots, isOwn)
}

func borrowLogs(to, from *evidence.Snapshot) {
	var missing []*evidence.Log
	for _, log := range from.Logs {
		if log.Pod == nil || log.Guest != "" || log.Pod.Cluster.Snapshot == to {
			to.Logs = append(to.Logs, log)
		} else if pod := find(to, log.Pod); pod != nil && len(pod.Logs) == 0 {
			borrowed := *log
			borrowed.Pod = pod
			missing = append(missing, &borrowed)
		}
	}
	for _, log := range missing {
		to.AddLog(log)
	}
}

// find returns a snapshot's own version of another's object, or nil.
func find(in *evidence.Snapshot, object *evidence.Object) *evidence.Object {
	for _, c := range in.Clusters {
		if found := c.Get(object.Type, object.Namespace, object.Name); found != nil {
			return found
		}
	}
	return nil
}
