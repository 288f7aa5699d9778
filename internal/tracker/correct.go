package tracker

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/record"
)

// Correction is a pull request that was blamed for a cause, and the facts that now clear it.
type Correction struct {
	Pull    int
	Finding record.Finding
}

// Corrections lists the blamed pull requests for which a hit is the proof that the default branch is broken.
// One that earlier hits had cleared has been corrected by their runs, and is left out.
func (p Past) Corrections(hit record.Sighting, f record.Finding) (all []Correction) {
	now := Past{Sightings: append([]record.Sighting{hit}, p.Sightings...)}
	// A backfill corrects nothing, and a step's token may not have been able to.
	before := Past{Sightings: slices.DeleteFunc(slices.Clone(p.Sightings), func(s record.Sighting) bool {
		return !s.Time.Before(hit.Time) || s.Backfill != nil || s.Provisional
	})}
	for _, blamed := range p.Nearby(hit) {
		if blamed.Assessment != record.ThisPR || blamed.Backfill != nil || slices.ContainsFunc(all, func(c Correction) bool { return c.Pull == blamed.Pull }) {
			continue
		}
		is, was := f, f
		is.DefaultRuns, is.OtherPulls = now.Elsewhere(blamed)
		was.DefaultRuns, was.OtherPulls = before.Elsewhere(blamed)
		was.Streak = DefaultStreak(before.Sightings)
		// Runs that end together do not see each other's hits, so the default branch's first hit looks again.
		if Assess(is) == record.Broken && (Assess(was) != record.Broken || (was.DefaultRuns == 0 && is.DefaultRuns > 0)) {
			all = append(all, Correction{blamed.Pull, is})
		}
	}
	return all
}

// Correct takes the blame off a section for a cause that has turned out to be the default branch's.
func Correct(s *record.Section, broken record.Finding) {
	at := slices.IndexFunc(s.Findings, func(f record.Finding) bool {
		return f.Fingerprint == broken.Fingerprint && f.Assessment == record.ThisPR
	})
	if at < 0 || s.Resolved() {
		return
	}
	s.Findings = slices.Clone(s.Findings)
	f := &s.Findings[at]
	f.Assessment, f.Corrected, f.Issue, f.KnownIssue = record.Broken, true, broken.Issue, broken.KnownIssue
	f.DefaultRuns, f.OtherPulls, f.Streak = broken.DefaultRuns, broken.OtherPulls, broken.Streak
	Conclude(s)
}
