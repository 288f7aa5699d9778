package tracker

import (
	"cmp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/record"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Lately is how far apart two hits may be for one to vouch for the other, and how old a green run may be.
const Lately = 14 * Day

// unrelated reports whether two hits are on pull requests that cannot share a mistake.
func unrelated(a, b record.Sighting) bool {
	origin := func(s record.Sighting) int { return cmp.Or(s.BackportOf, s.Pull) }
	return a.Author != b.Author && a.Pull != b.Pull && origin(a) != origin(b)
}

// countUnrelated counts pull requests that are unrelated to each other. A fork's proves nothing.
func countUnrelated(sightings []record.Sighting) int {
	var kept []record.Sighting
	for _, s := range sightings {
		if s.Lane == record.PullRequest && s.Pull != 0 && !slices.ContainsFunc(kept, func(k record.Sighting) bool { return !unrelated(k, s) }) {
			kept = append(kept, s)
		}
	}
	return len(kept)
}

// Nearby returns the sightings within 14 days of a hit.
func (p Past) Nearby(hit record.Sighting) []record.Sighting {
	return slices.DeleteFunc(slices.Clone(p.Sightings), func(s record.Sighting) bool { return s.Time.Sub(hit.Time).Abs() > Lately })
}

// Elsewhere counts the default branch's runs and the unrelated pull requests that showed the cause within 14 days of a hit.
func (p Past) Elsewhere(hit record.Sighting) (defaultRuns, pulls int) {
	runs := map[int64]bool{}
	var others []record.Sighting
	for _, s := range p.Nearby(hit) {
		if s.Lane == record.DefaultBranch {
			runs[s.Run] = true
		} else if unrelated(s, hit) {
			others = append(others, s)
		}
	}
	return len(runs), countUnrelated(others)
}

// Consistent reports whether a finding is of a kind that comes and goes, and yet keeps failing. It is then no flake.
func Consistent(f record.Finding) bool {
	return f.Streak != nil && f.Class != verdict.Infrastructure && f.Class != verdict.Defect
}

// ActsAsDefect reports whether a rerun is futile.
func ActsAsDefect(f record.Finding) bool { return f.Class == verdict.Defect || Consistent(f) }

// Assess answers "is it my pull request?" for one cause, from the facts in the finding.
func Assess(f record.Finding) record.Assessment {
	elsewhere := f.DefaultRuns > 0 || f.OtherPulls > 0
	runnersFailing := f.Streak != nil && f.Class == verdict.Infrastructure
	switch {
	case f.Class == verdict.Defect && (f.DefaultRuns > 0 || f.OtherPulls >= 2), Consistent(f) && f.Streak.Runs > 0:
		return record.Broken
	case !elsewhere && !f.NoHistory && !runnersFailing && (f.Touched != "" || (ActsAsDefect(f) && f.GreenRun != 0)):
		return record.ThisPR
	case f.Outcome == verdict.Identified && (f.Class == verdict.Infrastructure || elsewhere) && f.Touched == "" && !f.NoFiles && !Consistent(f):
		return record.NotThisPR
	default:
		return record.Unclear
	}
}

// Concern ranks an assessment by how much it asks of the author. The lowest leads.
func Concern(a record.Assessment) int {
	return slices.Index([]record.Assessment{record.ThisPR, record.Broken, record.Unclear, record.NotThisPR}, a)
}

// Conclude orders a section's findings and gives it its assessment.
func Conclude(s *record.Section) {
	slices.SortStableFunc(s.Findings, func(a, b record.Finding) int { return Concern(a.Assessment) - Concern(b.Assessment) })
	s.Assessment = record.Unclear
	if len(s.Findings) > 0 && (s.Findings[0].Assessment != record.NotThisPR || len(s.Unexplained) == 0) {
		s.Assessment = s.Findings[0].Assessment
	}
}

// WorthRerunning reports whether a section is sure enough, and passing enough, for the bot to rerun its job.
func WorthRerunning(s record.Section) bool {
	return s.Assessment == record.NotThisPR && !s.Partial && !slices.ContainsFunc(s.Findings, func(f record.Finding) bool {
		return f.Confidence != verdict.High || !passing(f.Cause) || f.Streak != nil || (f.Fix != nil && !f.HasFix)
	})
}
