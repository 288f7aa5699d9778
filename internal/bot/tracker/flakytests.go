package tracker

import (
	"cmp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// FlakyTest is how often a test failed in a week, whatever the cause, in the runs of the jobs in which it failed at all.
type FlakyTest struct {
	Name string
	stored.Share
	// Passed counts the failures whose code went on to pass.
	Passed int
	// Issues lists those of its causes.
	Issues []int
}

// flakyTests lists the tests that failed in several runs, the highest rate first. It leaves out failures that are known to be no flakes.
func (p Planner) flakyTests(hits []FiledHit, week stored.Week) (tests []FlakyTest) {
	if week.Estimated > 0 {
		return nil
	}
	passes := p.History.passes()
	byTest := map[string][]FiledHit{}
	for _, hit := range hits {
		if !p.mayBeFlake(hit, passes) {
			continue
		}
		for _, name := range hit.Tests {
			if !slices.ContainsFunc(byTest[name], func(h FiledHit) bool { return h.Job == hit.Job }) {
				byTest[name] = append(byTest[name], hit)
			}
		}
	}
	for name, failures := range byTest {
		test, runs := FlakyTest{Name: name}, map[int64]bool{}
		var families []string
		for _, hit := range failures {
			runs[hit.Run], families = true, append(families, jobFamily(hit.JobName))
			if passes.follows(hit.Sighting) {
				test.Passed++
			}
			if hit.Issue != nil {
				test.Issues = append(test.Issues, cmp.Or(hit.Original, hit.Issue.Number))
			}
		}
		test.Share = stored.Share{Hits: len(failures), Runs: max(runsOf(families, []stored.Week{week}), len(failures))}
		test.Issues = slices.Compact(slices.Sorted(slices.Values(test.Issues)))
		if len(runs) >= 2 {
			tests = append(tests, test)
		}
	}
	slices.SortFunc(tests, func(a, b FlakyTest) int {
		return cmp.Or(b.Hits*a.Runs-a.Hits*b.Runs, b.Hits-a.Hits, cmp.Compare(a.Name, b.Name))
	})
	return tests
}

func (p Planner) mayBeFlake(hit FiledHit, passes passSet) bool {
	switch {
	case hit.Issue != nil && p.labelledClass(hit.Issue) == verdict.Defect:
		return false
	case passes.follows(hit.Sighting):
		return true
	case hit.Assessment == stored.ThisPR, hit.Streak != nil, hit.Vague:
		return false
	case hit.Issue != nil:
		keepsFailing := CurrentStreak(hit.Issue.Ledger().Recent) != nil
		return !hit.Issue.State.Failing || (hit.Class != verdict.Defect && !keepsFailing)
	default:
		// It may be the fault of the one pull request that had it.
		return hit.Class == verdict.Flake || hit.Class == verdict.Infrastructure
	}
}
