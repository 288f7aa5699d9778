package tracker

import (
	"cmp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Lately is how far apart two hits may be for one to vouch for the other, and how old a green run may be.
const Lately = 14 * Day

// unrelated reports whether two hits are on pull requests that cannot share a mistake.
func unrelated(a, b stored.Sighting) bool {
	origin := func(s stored.Sighting) int { return cmp.Or(s.BackportOf, s.Pull) }
	return a.Author != b.Author && a.Pull != b.Pull && origin(a) != origin(b)
}

// countUnrelated counts pull requests that are unrelated to each other. A fork's proves nothing.
func countUnrelated(sightings []stored.Sighting) int {
	var kept []stored.Sighting
	for _, s := range sightings {
		if s.Lane == stored.PullRequest && s.Pull != 0 && !slices.ContainsFunc(kept, func(k stored.Sighting) bool { return !unrelated(k, s) }) {
			kept = append(kept, s)
		}
	}
	return len(kept)
}

// Nearby returns the sightings within 14 days of a hit.
func (p Past) Nearby(hit stored.Sighting) []stored.Sighting {
	return slices.DeleteFunc(slices.Clone(p.Sightings), func(s stored.Sighting) bool { return s.Time.Sub(hit.Time).Abs() > Lately })
}

// Elsewhere counts the default branch's runs and the unrelated pull requests that showed the cause within 14 days of a hit.
func (p Past) Elsewhere(hit stored.Sighting) (defaultRuns, pulls int) {
	runs := map[int64]bool{}
	var others []stored.Sighting
	for _, s := range p.Nearby(hit) {
		if s.Lane == stored.DefaultBranch {
			runs[s.Run] = true
		} else if unrelated(s, hit) {
			others = append(others, s)
		}
	}
	return len(runs), countUnrelated(others)
}

// Consistent reports whether a finding is of a kind that comes and goes, and yet keeps failing. It is then no flake.
func Consistent(f stored.Finding) bool {
	return f.Streak != nil && f.Class != verdict.Infrastructure && f.Class != verdict.Defect
}

// ActsAsDefect reports whether a rerun is futile.
func ActsAsDefect(f stored.Finding) bool { return f.Class == verdict.Defect || Consistent(f) }

// Assess answers "is it my pull request?" for one cause, from the facts in the finding.
func Assess(f stored.Finding) stored.Assessment {
	elsewhere := f.DefaultRuns > 0 || f.OtherPulls > 0
	runnersFailing := f.Streak != nil && f.Class == verdict.Infrastructure
	switch {
	case f.Class == verdict.Defect && (f.DefaultRuns > 0 || f.OtherPulls >= 2), Consistent(f) && f.Streak.Runs > 0:
		return stored.Broken
	case !elsewhere && !f.NoHistory && !runnersFailing && (f.Touched != "" || (ActsAsDefect(f) && f.GreenRun != 0)):
		return stored.ThisPR
	case f.Outcome == verdict.Identified && (f.Class == verdict.Infrastructure || elsewhere) && f.Touched == "" && !f.NoFiles && !Consistent(f):
		return stored.NotThisPR
	default:
		return stored.Unclear
	}
}

// Concern ranks an assessment by how much it asks of the author. The lowest leads.
func Concern(a stored.Assessment) int {
	return slices.Index([]stored.Assessment{stored.ThisPR, stored.Broken, stored.Unclear, stored.NotThisPR}, a)
}

// Conclude orders a section's findings and gives it its assessment.
func Conclude(s *stored.Section) {
	slices.SortStableFunc(s.Findings, func(a, b stored.Finding) int { return Concern(a.Assessment) - Concern(b.Assessment) })
	s.Assessment = stored.Unclear
	if len(s.Findings) > 0 && (s.Findings[0].Assessment != stored.NotThisPR || len(s.Unexplained) == 0) {
		s.Assessment = s.Findings[0].Assessment
	}
}

// WorthRerunning reports whether a section is sure enough, and passing enough, for the bot to rerun its job.
func WorthRerunning(s stored.Section) bool {
	return s.Assessment == stored.NotThisPR && !s.Partial && !slices.ContainsFunc(s.Findings, func(f stored.Finding) bool {
		return f.Confidence != verdict.High || !passing(f.Cause) || f.Streak != nil || (f.Fix != nil && !f.HasFix)
	})
}
