package tracker

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// AddWeeks joins the totals of two sets of a week's runs, the earlier runs first.
func AddWeeks(a, b stored.Week) stored.Week {
	sum := stored.Week{
		Start: b.Start, Runs: a.Runs + b.Runs, Failed: a.Failed + b.Failed, Soft: a.Soft + b.Soft, Untriaged: a.Untriaged + b.Untriaged,
		DefaultRuns: a.DefaultRuns + b.DefaultRuns, DefaultFailed: a.DefaultFailed + b.DefaultFailed,
		DefaultRed: b.DefaultRed || (a.DefaultRed && b.DefaultRuns == 0), Jobs: map[string][]int{},
		Runners: slices.Clone(a.Runners),
	}
	for _, part := range []stored.Week{a, b} {
		for name, ends := range part.Jobs {
			sum.Jobs[name] = slices.Sorted(slices.Values(slices.Concat(sum.Jobs[name], ends)))
		}
	}
	for _, count := range b.Runners {
		same := func(other stored.JobCount) bool {
			return other.Name == count.Name && slices.Equal(other.Runner, count.Runner)
		}
		if at := slices.IndexFunc(sum.Runners, same); at >= 0 {
			sum.Runners[at].Runs += count.Runs
		} else {
			sum.Runners = append(sum.Runners, count)
		}
	}
	return sum
}
