package diagnose

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

type object = evidence.Object

// failure is one failed test with the snapshot that shows it. Either may be missing.
type failure struct {
	cellib.Context
	snapshot *evidence.Snapshot
	ties     *scope.Ties
	// tried holds the results that the snapshot's other tests can use. It is nil if there are none.
	tried map[trial]*rule.Finding
	// found holds every finding whose clauses hold, and trials all the results of the watched rule.
	found      []*suspect
	trials     []*rule.Finding
	blocked    map[*suspect][]*object
	beginnings map[*suspect]time.Time
	// misses holds each rule's nearest miss, and undecided the rules that lacked the source of their first clause.
	misses    map[string]*rule.Finding
	undecided []*rule.Finding
	// matched holds the rules that matched, whether or not a better one displaced them.
	matched map[string]bool
	// discounted holds what a green run shows too.
	discounted []*suspect
	bystanders []*suspect
	ranked     []*suspect
	// unfinished is set if time ran out.
	unfinished bool
}

// Beyond these numbers, failed tests are listed but not looked into.
const maxFailures, maxPerSnapshot = 200, 20

func hasObjects(snapshot *evidence.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Clusters, func(c *evidence.Cluster) bool { return len(c.Objects) > 0 })
}

// hasStandIns reports whether any object is known from its events or its log.
func hasStandIns(snapshot *evidence.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Clusters, func(c *evidence.Cluster) bool { return len(c.Uncollected) > 0 })
}

// isCapture tells a collector's snapshot from the stand-ins that a few loose logs give.
func isCapture(c *evidence.Cluster) bool { return len(c.Objects) > 0 || c.Path != "" }

func passed(report *evidence.Report) bool {
	return report.Results.Passed && !report.Results.Failed && !slices.ContainsFunc(report.Snapshots, func(s *evidence.Snapshot) bool { return s.SoftRed })
}

// failuresOf pairs failed tests with their snapshots. A snapshot under snapshots/ is itself a sign of failure.
func failuresOf(report *evidence.Report) []*failure {
	if passed(report) {
		return nil
	}
	var captured, general []*evidence.Snapshot
	for _, snapshot := range report.Snapshots {
		switch {
		case snapshot.Test != "" && (slices.ContainsFunc(snapshot.Clusters, isCapture) || snapshot.SoftRed):
			captured = append(captured, snapshot)
		case snapshot.Test == "" && (hasObjects(snapshot) || hasStandIns(snapshot) || len(snapshot.Logs) > 0):
			general = append(general, snapshot)
		}
	}
	failed := slices.DeleteFunc(slices.Clone(report.Results.Tests), func(t testlog.Test) bool { return !t.Failed })
	var failures []*failure
	used := map[*evidence.Snapshot]int{}
	for i := range failed[:min(len(failed), maxFailures)] {
		test := &failed[i]
		snapshot := snapshotOf(test, captured, general, len(failed) == 1)
		if used[snapshot]++; snapshot == nil || used[snapshot] > maxPerSnapshot {
			snapshot = &evidence.Snapshot{}
		}
		failures = append(failures, &failure{Context: cellib.Context{Test: test}, snapshot: snapshot})
	}
	for _, snapshot := range captured {
		if used[snapshot] == 0 && len(failures) < maxFailures {
			failures = append(failures, &failure{snapshot: snapshot})
		}
	}
	if len(failures) == 0 {
		for _, snapshot := range general {
			failures = append(failures, &failure{snapshot: snapshot})
		}
	}
	return failures
}

func snapshotOf(test *testlog.Test, captured, general []*evidence.Snapshot, only bool) *evidence.Snapshot {
	for _, name := range []string{test.Snapshot, test.Name, test.Interrupted, strings.TrimSuffix(test.Suite, ".bats")} {
		if at := slices.IndexFunc(captured, func(s *evidence.Snapshot) bool { return s.Test == name }); at >= 0 {
			return captured[at]
		}
	}
	if only && len(captured) == 1 {
		return captured[0]
	}
	// Cluster API dumps a cluster again when its deletion times out.
	for _, snapshot := range slices.Backward(general) {
		if strings.Contains(snapshot.Folder, "DeletionTimedOut") && slices.ContainsFunc(test.Assertion, func(l testlog.Line) bool { return strings.Contains(l.Text, "delet") }) {
			return snapshot
		}
	}
	if len(general) > 0 {
		return general[0]
	}
	return nil
}

// prepare gives the failure its graph. That of the failure before it will do, if it shows the same moment and was not fitted to its test.
func (d *Diagnoser) prepare(ctx context.Context, report *evidence.Report, f, before *failure) {
	snapshot, now := f.snapshot, f.snapshot.Time
	// Cluster API dumps each spec's objects as the spec ends, while the logs go on.
	perSpec := !snapshot.Stamped && slices.ContainsFunc(snapshot.Clusters, func(c *evidence.Cluster) bool { return c.Path != "" })
	if f.Test != nil && !f.Test.End.IsZero() && (perSpec || now.Before(f.Test.End)) {
		now = f.Test.End
	}
	f.Report, f.misses, f.matched = report, map[string]*rule.Finding{}, map[string]bool{}
	f.blocked, f.beginnings = map[*suspect][]*object{}, map[*suspect]time.Time{}
	if before != nil && before.snapshot == snapshot && before.Graph.Now.Equal(now) && !before.Graph.HasNotes() && !before.Window.Timed() {
		f.Graph, f.tried = before.Graph, before.tried
		if f.tried == nil {
			f.tried = map[trial]*rule.Finding{}
		}
		return
	}
	f.Graph = graph.New(ctx, snapshot, now, d.Kinds)
}

// name returns the name of the failed test, if it is known.
func (f *failure) name() string {
	if f.Test != nil {
		return f.Test.Name
	}
	return f.Graph.Snapshot.Test
}

// certain reports whether something is known to have failed.
func (f *failure) certain() bool { return f.name() != "" }

// followsAnother reports whether the failure is of a brief step that ran after the job had failed. Such steps dump or clean up,
// and mostly fail for want of what the failed step should have made.
func (f *failure) followsAnother() bool {
	const brief = 15 * time.Second
	if f.Test == nil || !f.Test.Step || f.Test.Start.IsZero() || f.Test.End.Sub(f.Test.Start) > brief {
		return false
	}
	return slices.ContainsFunc(f.Report.Results.Tests, func(t testlog.Test) bool {
		return t.Failed && !t.Tolerated && t.File == f.Test.File && t.LastLine < f.Test.FirstLine && !t.End.After(f.Test.Start)
	})
}

// findStart takes the test's start, or else estimates it from the objects that are still waiting.
func (f *failure) findStart() {
	const longestTest, usualTest = time.Hour, 15 * time.Minute
	if !f.Window.Silent() && !f.Window.Start.IsZero() {
		f.Start = f.Window.Start
		return
	}
	for _, o := range f.Graph.Troubled() {
		if created := o.Created(); f.Graph.Trouble(o).Level > health.Faint && f.Graph.Now.Sub(created) < longestTest {
			f.Start = evidence.Earliest(f.Start, created)
		}
	}
	if f.Start.IsZero() && !f.Graph.Now.IsZero() {
		f.Start = f.Graph.Now.Add(-usualTest)
	}
}

func softRed(failures []*failure) bool {
	return len(failures) > 0 && !slices.ContainsFunc(failures, func(f *failure) bool {
		return !f.Graph.Snapshot.SoftRed && (f.Test == nil || !f.Test.Tolerated)
	})
}

func testsOf(report *evidence.Report, failures []*failure) []verdict.Test {
	var tests []verdict.Test
	for _, test := range report.Results.Tests {
		result := verdict.Test{Name: test.Name, Status: verdict.Passed, Start: test.Start, End: test.End}
		if test.Failed {
			result.Status = verdict.Failed
		}
		result.Retried, result.Step = test.Retried, test.Step
		if test.Complaint.Line.Number > 0 {
			result.Assertion, result.Fingerprint = new(quotation(complaintQuote(&test), "")), complaintFingerprint(&test)
			result.Source, _, _ = strings.Cut(test.Complaint.Source, ":")
		}
		tests = append(tests, result)
	}
	for _, f := range failures {
		if f.Test == nil && f.certain() {
			tests = append(tests, verdict.Test{Name: f.name(), Status: verdict.Failed})
		}
	}
	return tests
}

func snapshotsOf(report *evidence.Report) []verdict.Snapshot {
	var all []verdict.Snapshot
	for _, snapshot := range report.Snapshots {
		for _, cluster := range snapshot.Clusters {
			if cluster.Path != "" {
				all = append(all, verdict.Snapshot{Test: snapshot.Test, Cluster: cluster.Name, Path: cluster.Path, Time: snapshot.Time, Servable: cluster.Servable})
			}
		}
	}
	return all
}
