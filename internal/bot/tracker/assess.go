package tracker

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Assess answers "is it my pull request?" for one cause, from the facts in the finding.
func Assess(f stored.Finding) stored.Assessment {
	switch {
	case breaksDefaultBranch(f):
		return stored.Broken
	case blames(f):
		return stored.ThisPR
	case clears(f):
		return stored.NotThisPR
	default:
		return stored.Unclear
	}
}

// Proven reports whether passes on the same code have shown a cause to be a flake.
func Proven(f stored.Finding) bool { return f.Passes >= PassesToProve && !f.Vague }

// Certain reports whether a finding's class rests on a rule, on passes or on a person's word, and not on a suspicion.
func Certain(f stored.Finding) bool {
	return f.Outcome == verdict.Identified || f.Labelled || Proven(f)
}

// Consistent reports whether a finding is of a kind that comes and goes, and yet keeps failing. It is then no flake.
func Consistent(f stored.Finding) bool {
	return f.Streak != nil && f.Class != verdict.Infrastructure && f.Class != verdict.Defect
}

// ActsAsDefect reports whether a rerun is futile.
func ActsAsDefect(f stored.Finding) bool {
	return f.Class != verdict.Infrastructure && (f.Streak != nil || (f.Class == verdict.Defect && Certain(f)))
}

func seenElsewhere(f stored.Finding) bool { return f.DefaultRuns+f.OtherPulls+f.Passes > 0 }

func breaksDefaultBranch(f stored.Finding) bool {
	if f.Vague || f.Recovered != 0 || !ActsAsDefect(f) {
		return false
	}
	failsEveryRun := f.Streak != nil && f.Streak.Runs > 0
	sharedDefect := f.Class == verdict.Defect && Certain(f) && (f.DefaultRuns > 0 || f.OtherPulls >= 2)
	return failsEveryRun || sharedDefect
}

func blames(f stored.Finding) bool {
	touched, passedLately := f.Touched != "", f.GreenRun != 0
	// A defect of some weeks ago has been fixed, while a flake may only be rare.
	mayBeRareFlake := f.SeenBefore && f.Class != verdict.Defect
	mayBeShared := f.NoHistory || seenElsewhere(f) || mayBeRareFlake || (f.DoubtfulPulls > 0 && !touched)
	switch {
	case mayBeShared, f.Class == verdict.Infrastructure, f.Labelled && f.Class == verdict.Flake:
		return false
	case f.Repeats > 0 || f.Streak != nil:
		return touched || passedLately
	case Certain(f):
		return touched || (f.Class == verdict.Defect && passedLately)
	default:
		return f.Complaint && f.OwnTest && passedLately
	}
}

func clears(f stored.Finding) bool {
	mayTouch := f.Touched != "" || f.Near != "" || f.NoFiles
	switch {
	case mayTouch, !Certain(f):
		return false
	case f.Class == verdict.Infrastructure:
		// A rule that names the fault needs no history. One that only this pull request keeps meeting may be its doing.
		named := f.Outcome == verdict.Identified || !f.Vague
		return named && (f.Repeats == 0 || f.Outage)
	case f.Vague, f.Repeats > 0, f.OtherJobs > 0, f.Streak != nil:
		return false
	default:
		return f.Class == verdict.Flake && (f.Labelled || seenElsewhere(f))
	}
}

// NeedsGreenRun reports whether a recent pass of the job would change a finding's assessment.
func NeedsGreenRun(f stored.Finding) bool {
	without := Assess(f)
	f.GreenRun = 1
	return Assess(f) != without
}

// Urgency ranks an assessment by how much it asks of the author. The lowest leads.
func Urgency(a stored.Assessment) int {
	return slices.Index([]stored.Assessment{stored.ThisPR, stored.Broken, stored.Unclear, stored.NotThisPR}, a)
}

// Conclude orders a section's findings and gives it its assessment.
func Conclude(s *stored.Section) {
	slices.SortStableFunc(s.Findings, func(a, b stored.Finding) int { return Urgency(a.Assessment) - Urgency(b.Assessment) })
	s.Assessment = stored.Unclear
	if len(s.Findings) > 0 && (s.Findings[0].Assessment != stored.NotThisPR || len(s.Unexplained) == 0) {
		s.Assessment = s.Findings[0].Assessment
	}
}

// WorthRerunning reports whether a section is sure enough to pass for the bot to rerun its job.
func WorthRerunning(s stored.Section) bool {
	mayFailAgain := func(f stored.Finding) bool {
		sure := Proven(f) || f.Labelled || (f.Confidence == verdict.High && transient(f.Cause))
		lacksFix := f.Fix != nil && !f.HasFix
		return !sure || lacksFix || f.Streak != nil
	}
	return s.Assessment == stored.NotThisPR && !s.Partial && !slices.ContainsFunc(s.Findings, mayFailAgain)
}
