package tracker

import (
	"cmp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// streakLength is how many failures in a row make a cause consistent.
const streakLength = 3

// AttemptStreak returns the streak of attempts that ends with a hit, or nil. Good is the commit that the change is based on.
func AttemptStreak(past []stored.Sighting, hit stored.Sighting, good string) *stored.Streak {
	if n := attemptsInARow(past, hit); n >= streakLength {
		return &stored.Streak{Attempts: n, Good: good, Bad: hit.Commit}
	}
	return nil
}

func attemptsInARow(past []stored.Sighting, hit stored.Sighting) int {
	n := 1
	for {
		at := slices.IndexFunc(past, func(s stored.Sighting) bool {
			return s.Run == hit.Run && s.JobName == hit.JobName && s.Attempt == hit.Attempt-n && !s.Retried
		})
		if at < 0 {
			return n
		}
		// A ledger keeps only the last few attempts, but each knows of those before it.
		if earlier := past[at].Streak; earlier != nil && earlier.Attempts > 0 {
			n += earlier.Attempts
		} else {
			n++
		}
	}
}

// DefaultRun is a finished run of the default branch that passed or failed.
type DefaultRun struct {
	ID      int64
	Commit  string
	Created time.Time
	Green   bool
}

// DefaultHits returns the cause's recent failures on the default branch up to a hit, latest first, in the latest one's workflow.
func (p Past) DefaultHits(hit stored.Sighting) []stored.Sighting {
	hits := slices.DeleteFunc(append([]stored.Sighting{hit}, p.within(hit, RecentWindow)...), func(s stored.Sighting) bool {
		return s.Lane != stored.DefaultBranch || s.Time.After(hit.Time) || s.Retried
	})
	if len(hits) == 0 {
		return nil
	}
	workflow := hits[0].WorkflowID
	return slices.DeleteFunc(hits, func(s stored.Sighting) bool { return s.WorkflowID != workflow })
}

// NeedsDefaultRuns reports whether the default branch's runs can tell anything of a finding, given its DefaultHits.
func NeedsDefaultRuns(f stored.Finding, hit stored.Sighting, hits []stored.Sighting) bool {
	comesAndGoes := f.Class == verdict.Flake || f.Class == verdict.Infrastructure
	return len(hits) >= streakLength || (len(hits) > 0 && (!comesAndGoes || hit.Lane == stored.DefaultBranch))
}

// DescribeDefaultBranch puts into a finding how the default branch stands with its cause, from its DefaultHits and their workflow's runs.
func DescribeDefaultBranch(f *stored.Finding, o Occurrence, hits []stored.Sighting, runs []DefaultRun) {
	runs = slices.Clone(runs)
	for _, hit := range hits {
		// A run that has not finished, or that timed out, is known only by its hit.
		if !slices.ContainsFunc(runs, func(r DefaultRun) bool { return r.ID == hit.Run }) {
			runs = append(runs, DefaultRun{ID: hit.Run, Commit: hit.Commit})
		}
	}
	slices.SortFunc(runs, func(a, b DefaultRun) int { return cmp.Compare(b.ID, a.ID) })
	onset, failures := currentFailures(hits, runs)
	if onset.Runs == 0 {
		lacksFix := f.Fix != nil && !f.HasFix
		if o.OnDefault && !lacksFix {
			f.Recovered = recovery(hits, runs, o.Tested)
		}
		return
	}
	f.Onset = &onset
	// Two failures are enough for what has never been seen to come and go.
	neverPassed := failures == len(hits) && f.Passes == 0 && f.Class != verdict.Flake && f.Class != verdict.Infrastructure
	if failures >= streakLength || (neverPassed && failures == streakLength-1) {
		f.Streak = &onset
	}
}

// hitIn returns a run's latest hit. A run that is green in spite of a hit that it did not tolerate has passed on a rerun.
func hitIn(run DefaultRun, hits []stored.Sighting) (stored.Sighting, bool) {
	for _, hit := range hits {
		if hit.Run == run.ID && (hit.Soft || !run.Green) {
			return hit, true
		}
	}
	return stored.Sighting{}, false
}

// currentFailures returns the latest runs in a row that have the cause, with the commits since the last pass, and counts their attempts.
func currentFailures(hits []stored.Sighting, runs []DefaultRun) (streak stored.Streak, attempts int) {
	unbroken := true
	for _, run := range runs {
		hit, found := hitIn(run, hits)
		switch {
		case found && unbroken:
			streak.Runs, streak.Bad = streak.Runs+1, run.Commit
			attempts += attemptsInARow(hits, hit)
		case found:
			streak.Bad = run.Commit
		case run.Green:
			streak.Good = run.Commit
			return streak, attempts
		default:
			// A run that failed in another way is no pass: it may not have got as far.
			unbroken = false
		}
	}
	return streak, attempts
}

// recovery returns a run that passed after the last hit, on code that was there when a pull request was merged for its test, or 0.
func recovery(hits []stored.Sighting, runs []DefaultRun, tested time.Time) int64 {
	for _, run := range runs {
		if _, found := hitIn(run, hits); found {
			break
		}
		if run.Green && !run.Created.After(tested) {
			return run.ID
		}
	}
	return 0
}

// CurrentStreak returns the streak that the default branch was in when a cause last struck, or nil. Hits are newest first.
func CurrentStreak(hits []stored.Sighting) *stored.Streak {
	at := slices.IndexFunc(hits, trusted)
	if at < 0 || hits[at].Streak == nil {
		return nil
	}
	// A pull request's own attempts say nothing of the default branch.
	if hits[at].Lane != stored.DefaultBranch && hits[at].Streak.Runs == 0 {
		return nil
	}
	return hits[at].Streak
}

// LatestOnDefault returns the latest of some hits, newest first, that was on the default branch. It is the zero value if none was.
func LatestOnDefault(recent []stored.Sighting) stored.Sighting {
	if at := slices.IndexFunc(recent, func(s stored.Sighting) bool { return s.Lane == stored.DefaultBranch }); at >= 0 {
		return recent[at]
	}
	return stored.Sighting{}
}
