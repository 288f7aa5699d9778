package tracker

import (
	"cmp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// StreakLength is how many failures in a row make a cause consistent.
const StreakLength = 3

// AttemptStreak returns the streak of attempts that ends with a hit, or nil. Good is the commit that the change is based on.
func AttemptStreak(past []stored.Sighting, hit stored.Sighting, good string) *stored.Streak {
	n := 1
	for {
		at := slices.IndexFunc(past, func(s stored.Sighting) bool {
			return s.Run == hit.Run && s.JobName == hit.JobName && s.Attempt == hit.Attempt-n
		})
		if at < 0 {
			break
		}
		// A ledger keeps only the last few attempts, but each knows of those before it.
		if earlier := past[at].Streak; earlier != nil && earlier.Attempts > 0 {
			n += earlier.Attempts
		} else {
			n++
		}
	}
	if n < StreakLength {
		return nil
	}
	return &stored.Streak{Attempts: n, Good: good, Bad: hit.Commit}
}

// DefaultRun is a finished run of the default branch that passed or failed.
type DefaultRun struct {
	ID     int64
	Commit string
	Green  bool
}

// RunStreak returns the streak that one workflow's runs of the default branch are in, or nil. Hits are that workflow's.
func RunStreak(hits []stored.Sighting, runs []DefaultRun) *stored.Streak {
	runs = slices.Clone(runs)
	for _, hit := range hits {
		// A run that has not finished, or that timed out, is known only by its hit.
		if !slices.ContainsFunc(runs, func(r DefaultRun) bool { return r.ID == hit.Run }) {
			runs = append(runs, DefaultRun{ID: hit.Run, Commit: hit.Commit})
		}
	}
	slices.SortFunc(runs, func(a, b DefaultRun) int { return cmp.Compare(b.ID, a.ID) })
	var streak stored.Streak
	stubborn := false
	for _, run := range runs {
		// A run that is green in spite of a hit that it did not tolerate has passed on a rerun.
		at := slices.IndexFunc(hits, func(h stored.Sighting) bool { return h.Run == run.ID && (h.Soft || !run.Green) })
		if at < 0 {
			streak.Good = run.Commit
			break
		}
		streak.Runs, streak.Bad = streak.Runs+1, run.Commit
		stubborn = stubborn || AttemptStreak(hits, hits[at], "") != nil
	}
	if streak.Runs < StreakLength && !stubborn {
		return nil
	}
	return &streak
}
