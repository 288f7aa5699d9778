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
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

type object = evidence.Object

// failure is one failed test with the snapshot that shows it. Either may be missing.
type failure struct {
	cellib.Context
	// waited lists what the test waited for, where that is in trouble or has a part that is.
	waited []*object
	// misses holds each rule's nearest miss, and undecided the rules that lacked the source of their first clause.
	misses    map[string]*rule.Finding
	undecided []*rule.Finding
	// matched holds the rules that matched, whether or not a better one displaced them.
	matched map[string]bool
	// discounted holds what a green run shows too.
	discounted []*suspect
	ranked     []*suspect
	// unfinished is set if time ran out.
	unfinished bool
}

// Beyond these numbers, failed tests are listed but not looked into.
const maxFailures, maxPerScene = 200, 20

func hasObjects(snapshot *evidence.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Clusters, func(c *evidence.Cluster) bool { return len(c.Objects) > 0 })
}

func passed(report *evidence.Report) bool {
	return report.Results.Passed && !report.Results.Failed && !slices.ContainsFunc(report.Snapshots, func(s *evidence.Snapshot) bool { return s.SoftRed })
}

// failuresOf pairs failed tests with their snapshots. A snapshot under snapshots/ is itself a sign of failure.
func (d *Diagnoser) failuresOf(ctx context.Context, report *evidence.Report) []*failure {
	if passed(report) {
		return nil
	}
	var captured, general []*evidence.Snapshot
	for _, snapshot := range report.Snapshots {
		switch {
		case snapshot.Test != "" && (len(snapshot.Clusters) > 0 || snapshot.SoftRed):
			captured = append(captured, snapshot)
		case snapshot.Test == "" && (hasObjects(snapshot) || len(snapshot.Logs) > 0):
			general = append(general, snapshot)
		}
	}
	failed := slices.DeleteFunc(slices.Clone(report.Results.Tests), func(t testlog.Test) bool { return !t.Failed })
	var failures []*failure
	used := map[*evidence.Snapshot]int{}
	for i := range failed[:min(len(failed), maxFailures)] {
		test := &failed[i]
		snapshot := sceneOf(test, captured, general, len(failed) == 1)
		if used[snapshot]++; snapshot == nil || used[snapshot] > maxPerScene {
			snapshot = &evidence.Snapshot{}
		}
		failures = append(failures, d.newFailure(ctx, report, snapshot, test))
	}
	for _, snapshot := range captured {
		if used[snapshot] == 0 && len(failures) < maxFailures {
			failures = append(failures, d.newFailure(ctx, report, snapshot, nil))
		}
	}
	if len(failures) == 0 {
		for _, snapshot := range general {
			failures = append(failures, d.newFailure(ctx, report, snapshot, nil))
		}
	}
	return failures
}

func sceneOf(test *testlog.Test, captured, general []*evidence.Snapshot, only bool) *evidence.Snapshot {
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

func (d *Diagnoser) newFailure(ctx context.Context, report *evidence.Report, snapshot *evidence.Snapshot, test *testlog.Test) *failure {
	now := snapshot.Time
	// Cluster API dumps each spec's objects as the spec ends, while the logs go on.
	perSpec := !snapshot.Stamped && slices.ContainsFunc(snapshot.Clusters, func(c *evidence.Cluster) bool { return c.Path != "" })
	if test != nil && !test.End.IsZero() && (perSpec || now.IsZero()) {
		now = test.End
	}
	return &failure{
		Context: cellib.Context{Graph: graph.New(ctx, snapshot, now, d.Kinds), Report: report, Test: test},
		misses:  map[string]*rule.Finding{}, matched: map[string]bool{},
	}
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

// findWaited resolves what the test says that it waited for.
func (f *failure) findWaited() {
	if f.Test == nil {
		return
	}
	var named []*object
	for _, ref := range f.Test.WaitedFor {
		before := len(named)
		for _, cluster := range f.Graph.Snapshot.Clusters {
			for _, o := range cluster.Objects {
				if strings.EqualFold(o.Kind, ref.Kind) && (ref.Name == o.Name || ref.Name == "" && f.Graph.Trouble(o) != nil) && (ref.Namespace == "" || o.Namespace == "" || ref.Namespace == o.Namespace) {
					named = append(named, o)
				}
			}
		}
		if len(named) == before || ref.Kind == "Endpoints" || ref.Kind == "EndpointSlice" {
			named = append(named, f.makers(ref)...)
		}
	}
	for _, cluster := range f.Graph.Snapshot.Clusters {
		for _, line := range f.Test.Assertion {
			named = append(named, f.Graph.Mentioned(&object{Cluster: cluster}, line.Text)...)
		}
	}
	for _, o := range named {
		if f.Graph.Trouble(o) != nil || len(f.Graph.Blockers(o)) > 0 {
			f.waited = appendNew(f.waited, o)
		}
	}
}

// makers lists the troubled objects that would make or fill what a test waited for in vain.
// Controllers name what they make after its source, so they are those whose name starts it furthest.
func (f *failure) makers(ref testlog.Ref) []*object {
	for name := ref.Name; name != ""; name = name[:max(0, strings.LastIndexByte(name, '-'))] {
		found := without(f.Graph.Troubled(), func(o *object) bool {
			return o.Name != name || ref.Namespace != o.Namespace && (ref.Namespace != "" || name != ref.Name)
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// findStart takes the test's start, or else estimates it from the objects that are still waiting.
func (f *failure) findStart() {
	const longestTest, usualTest = time.Hour, 15 * time.Minute
	if f.Test != nil && !f.Test.Start.IsZero() {
		f.Start = f.Test.Start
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
		result.Retried = test.Retried
		if len(test.Assertion) > 0 {
			result.Fingerprint = complaintFingerprint(&test)
			result.Source, _, _ = strings.Cut(test.Complaint.Source, ":")
			line := test.Assertion[0]
			result.Assertion = new(quotation(evidence.Quote{File: test.File, Line: line.Number, Text: line.Text, Time: line.Time}, ""))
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
