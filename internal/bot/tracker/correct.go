package tracker

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// Correction is a pull request that was blamed for a cause, and the facts that now clear it.
type Correction struct {
	Pull    int
	Finding stored.Finding
}

// Corrections lists the blamed pull requests for which a hit is the proof that the default branch is broken.
// One that earlier hits had cleared has been corrected by their runs, and is left out.
func (p Past) Corrections(hit stored.Sighting, f stored.Finding) (all []Correction) {
	now := Past{Sightings: append([]stored.Sighting{hit}, p.Sightings...)}
	// A backfill corrects nothing, and a step's token may not have been able to.
	before := Past{Sightings: slices.DeleteFunc(slices.Clone(p.Sightings), func(s stored.Sighting) bool {
		return !s.Time.Before(hit.Time) || s.Backfill != nil || s.Provisional
	})}
	for _, blamed := range p.within(hit, RecentWindow) {
		listed := slices.ContainsFunc(all, func(c Correction) bool { return c.Pull == blamed.Pull })
		if blamed.Assessment != stored.ThisPR || blamed.Backfill != nil || listed {
			continue
		}
		is, was := f, f
		now.countElsewhere(&is, blamed)
		before.countElsewhere(&was, blamed)
		was.Streak = LatestOnDefault(before.Sightings).Streak
		// Runs that end together do not see each other's hits, so the default branch's first hit looks again.
		if Assess(is) == stored.Broken && (Assess(was) != stored.Broken || (was.DefaultRuns == 0 && is.DefaultRuns > 0)) {
			all = append(all, Correction{blamed.Pull, is})
		}
	}
	return all
}

// Correct takes the blame off a section for a cause that has turned out to be the default branch's.
func Correct(s *stored.Section, broken stored.Finding) {
	at := slices.IndexFunc(s.Findings, func(f stored.Finding) bool {
		return f.Fingerprint == broken.Fingerprint && f.Assessment == stored.ThisPR
	})
	if at < 0 || s.Resolved() {
		return
	}
	s.Findings = slices.Clone(s.Findings)
	f := &s.Findings[at]
	f.Assessment, f.Corrected, f.Issue, f.KnownIssue = stored.Broken, true, broken.Issue, broken.KnownIssue
	f.DefaultRuns, f.OtherPulls, f.Streak, f.Onset = broken.DefaultRuns, broken.OtherPulls, broken.Streak, broken.Onset
	f.Class, f.Labelled, f.NotPlanned = broken.Class, broken.Labelled, broken.NotPlanned
	Conclude(s)
}
