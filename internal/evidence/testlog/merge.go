package testlog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var trailingLabels = lazyregexp.New(`(?: \[[^\[\]]*\])+$`)

// Merge joins what several files say of one run. The order of the results does not matter.
//
// A test that is in several becomes one, which failed if any of them says so. Its File, lines and
// Assertion all come from one file: a log rather than a report, since a log has the test's output and clock.
func Merge(results ...Result) Result {
	var merged Result
	var all []sourced
	for source, result := range results {
		merged.Failed = merged.Failed || result.Failed
		merged.Passed = merged.Passed || result.Passed
		merged.span(result.Start)
		merged.span(result.End)
		merged.Gaps = append(merged.Gaps, result.Gaps...)
		for _, test := range result.Tests {
			all = append(all, sourced{test, []int{source}})
		}
	}
	merged.Passed = merged.Passed && !merged.Failed
	slices.Sort(merged.Gaps)
	merged.Gaps = slices.Compact(merged.Gaps)
	merged.Tests = withoutExplainedSteps(join(all))
	slices.SortStableFunc(merged.Tests, compareTimes)
	return merged
}

// sourced is a test with the results that it was found in.
type sourced struct {
	Test
	sources []int
}

func join(all []sourced) []Test {
	slices.SortFunc(all, func(a, b sourced) int { return compareWorth(a.Test, b.Test) })
	var joined []*sourced
	byName := map[string][]*sourced{}
	for i := range all {
		test := &all[i]
		name := trailingLabels.ReplaceAllLiteralString(test.Name, "")
		if twin := findTwin(byName[name], test); twin != nil {
			twin.absorb(test)
		} else {
			joined, byName[name] = append(joined, test), append(byName[name], test)
		}
	}
	var tests []Test
	for _, test := range joined {
		tests = append(tests, test.Test)
	}
	return tests
}

// findTwin returns the same test from another result. Ginkgo's labels may be missing from either name.
func findTwin(candidates []*sourced, test *sourced) *sourced {
	var twin *sourced
	for _, c := range candidates {
		switch {
		case c.Step != test.Step || slices.Contains(c.sources, test.sources[0]) || !sameSuite(c.Suite, test.Suite):
		case c.Step && c.File != test.File:
		case c.Name == test.Name:
			return c
		case twin == nil && (strings.HasPrefix(c.Name, test.Name) || strings.HasPrefix(test.Name, c.Name)):
			twin = c
		}
	}
	return twin
}

// sameSuite allows for a path that is shortened, or written as a Python class.
func sameSuite(a, b string) bool {
	if a == "" || b == "" || a == b {
		return true
	}
	segments := func(suite string) string {
		return "." + strings.Trim(strings.ReplaceAll(strings.TrimSuffix(suite, ".py"), "/", "."), ".") + "."
	}
	return strings.Contains(segments(a), segments(b)) || strings.Contains(segments(b), segments(a))
}

// absorb fills in what t lacks from a lesser account of the same test.
func (t *sourced) absorb(other *sourced) {
	t.sources = append(t.sources, other.sources...)
	t.Suite, t.Snapshot = cmp.Or(t.Suite, other.Suite), cmp.Or(t.Snapshot, other.Snapshot)
	t.Duration = cmp.Or(t.Duration, other.Duration)
	t.Tolerated = t.Tolerated || other.Tolerated
	if t.Start.IsZero() && t.End.IsZero() {
		t.Start, t.End = other.Start, other.End
	}
	t.Used = addRefs(slices.Clone(t.Used), other.Used...)
	if other.Retried && !t.Failed && !t.Retried {
		t.Retried, t.Complaint = true, other.Complaint
	}
	if t.Failed {
		t.WaitedFor = addRefs(slices.Clone(t.WaitedFor), other.WaitedFor...)
		t.Complaint.Targets = t.WaitedFor
	}
	t.Namespaces = appendNew(slices.Clone(t.Namespaces), maxNamespaces, other.Namespaces...)
}

// withoutExplainedSteps drops a step that failed only because a test did, which a report names.
func withoutExplainedSteps(tests []Test) []Test {
	reported := slices.DeleteFunc(slices.Clone(tests), func(t Test) bool { return !t.Failed || !t.FromReport || t.Step })
	if len(reported) == 0 {
		return tests
	}
	return slices.DeleteFunc(tests, func(t Test) bool {
		if !t.Step {
			return false
		}
		onlyExited := t.FromReport && t.Complaint.Kind == Exited || !slices.ContainsFunc(t.Assertion, statesAnError)
		return onlyExited || slices.ContainsFunc(reported, t.repeats)
	})
}

// repeats reports whether a step's assertion quotes a test's name or complaint.
func (t *Test) repeats(test Test) bool {
	const shortest = 8
	return slices.ContainsFunc(t.Assertion, func(line Line) bool {
		return slices.ContainsFunc([]string{test.Name, test.Complaint.Line.Text}, func(words string) bool {
			return len(words) >= shortest && strings.Contains(line.Text, words)
		})
	})
}

// compareWorth puts the better account of a test first, and orders all others by their content.
func compareWorth(a, b Test) int {
	if order := cmp.Or(
		trueFirst(a.Failed, b.Failed), trueFirst(explains(a), explains(b)), trueFirst(!a.FromReport, !b.FromReport),
		cmp.Compare(a.File, b.File), compareLines(a, b),
	); order != 0 {
		return order
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// explains reports whether a test's assertion is more than the line that gives its result.
func explains(test Test) bool {
	return len(test.Assertion) > 0 && test.Assertion[0].Text != test.Name && !strings.HasPrefix(test.Assertion[0].Text, "--- FAIL: ")
}

func compareTimes(a, b Test) int {
	return cmp.Or(trueFirst(!a.Start.IsZero(), !b.Start.IsZero()), a.Start.Compare(b.Start),
		// A job goes on to further checks after its step has failed.
		trueFirst(a.Step, b.Step), cmp.Compare(a.File, b.File), a.FirstLine-b.FirstLine)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
