package tracker

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

const (
	// PassesToProve is in how many runs a cause must have struck, and the same code then passed, for it to be a proven flake.
	PassesToProve = 2
	// attemptsToPass is how many attempts after a hit are searched for a pass that does not name its hits.
	attemptsToPass = 3
)

// passSet holds the keys of the passes on record, and of the hits that they followed.
type passSet map[string]bool

func (h *History) passes() passSet {
	set := passSet{}
	for _, issue := range h.Issues {
		ledger := issue.Ledger()
		for _, key := range slices.Concat(ledger.Passes, ledger.Passed) {
			set[key] = true
		}
	}
	return set
}

// follows reports whether the code of a hit went on to pass.
func (set passSet) follows(hit stored.Sighting) bool {
	if hit.Retried || set[hit.Key()] {
		return true
	}
	// Earlier releases stored only the attempt that passed.
	for range attemptsToPass {
		hit.Attempt++
		if set[hit.PassKey()] {
			return true
		}
	}
	return false
}

// countRuns counts the runs with a hit whose code went on to pass, of those that may vouch.
func (set passSet) countRuns(hits []stored.Sighting) int {
	runs := map[int64]bool{}
	for _, hit := range untouched(hits) {
		if trusted(hit) && set.follows(hit) {
			runs[hit.Run] = true
		}
	}
	return len(runs)
}

// Pass is a job in which some tests passed, or all.
type Pass struct {
	stored.Sighting
	// Tests and Steps name those that passed. Tests is empty where the evidence holds no results.
	Tests, Steps []string
	// Partly is set where something else failed in the job.
	Partly bool
}

// clears reports whether the job ran what had failed in a hit, on the same code, and passed it.
func (pass Pass) clears(hit stored.Sighting) bool {
	rerun := hit.Run == pass.Run && hit.Attempt < pass.Attempt
	// A pull request's next run is merged with a newer base, even on the same commit.
	onDefault := hit.Lane == stored.DefaultBranch && pass.Lane == stored.DefaultBranch
	sameCommit := onDefault && hit.Run < pass.Run && hit.WorkflowID == pass.WorkflowID && hit.Commit == pass.Commit
	if hit.Retried || hit.JobName != pass.JobName || (!rerun && !sameCommit) {
		return false
	}
	return pass.Ran(hit.Test)
}

// Ran reports whether a test passed in the job. With no test to look for, or no results to look in, a green job stands for it.
func (pass Pass) Ran(test string) bool {
	if test == "" || len(pass.Tests) == 0 {
		return !pass.Partly
	}
	return slices.Contains(pass.Tests, test) || slices.Contains(pass.Steps, test)
}

// RecordPass plans a note of a pass for each cause that had failed the same code, and the relabelling that it may bring.
func (p Planner) RecordPass(pass Pass) Plan {
	cleared := p.History.Sightings(pass.clears)
	return firstOf(cleared, func(hit stored.Sighting) Plan {
		entry := stored.Entry{Pass: new(pass.Sighting)}
		entry.Pass.Fingerprint = hit.Fingerprint
		passes := p.History.passes()
		for _, other := range cleared {
			if other.Fingerprint == hit.Fingerprint && !passes.follows(other) && !slices.Contains(entry.PassOf, other.Key()) {
				entry.PassOf = append(entry.PassOf, other.Key())
			}
		}
		s := p.routeOf(hit.Fingerprint).target()
		holder := p.passHolder(s, hit)
		if holder == nil {
			return nil
		}
		return first(holder.catchUp,
			func() Plan {
				struckAgain := slices.ContainsFunc(p.History.Issues, func(i *Issue) bool { return i.has(entry.Pass.Key()) })
				if len(entry.PassOf) == 0 || struckAgain {
					return nil
				}
				return Plan{Post{Issue: holder, Entry: entry}}
			},
			func() Plan { return p.reclassify(s) },
			func() Plan { return p.syncBlock(holder) },
		)
	})
}

// passHolder returns the issue to record a pass on: the cause's, or else the latest inbox. It is nil where none takes comments.
func (p Planner) passHolder(s series, hit stored.Sighting) *Issue {
	candidates := []*Issue{s.head()}
	for _, issue := range p.History.Issues {
		if issue.has(hit.Key()) && issue.State.FoldedInto == 0 {
			candidates = append(candidates, issue)
		}
	}
	candidates = append(candidates, p.History.seriesOf(stored.Inbox, month(p.Now)).head())
	for _, issue := range candidates {
		if issue != nil && issue.takesComments() && !p.closedAsNotPlanned(issue) {
			return issue
		}
	}
	return nil
}

// KnowsOutcome reports whether a rerun has a hit or a pass on record.
func (h *History) KnowsOutcome(run int64, attempt int) bool {
	passes := h.passes()
	return len(h.Sightings(func(s stored.Sighting) bool {
		pass := s
		pass.Attempt = attempt
		return s.Run == run && (s.Attempt == attempt || passes[pass.PassKey()])
	})) > 0
}

// HasFailure reports whether a failure of a job is on record. That of a green job was tolerated, and the job is no pass.
func (h *History) HasFailure(job int64) bool {
	return len(h.Sightings(func(s stored.Sighting) bool { return s.Job == job && !s.Retried })) > 0
}
