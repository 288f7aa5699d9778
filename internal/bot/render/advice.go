package render

import (
	"cmp"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// next says what the author should do now. It advises only what they can do.
func (s Site) next(job stored.Section) string {
	const soft = "Merging is not blocked: the job tolerated this failure."
	f, hasLead := lead(job)
	var step string
	switch {
	case job.Rerun:
		step = "wait for " + s.link("the rerun", runPath(job.Run)) + ", which has been started for you. There is one automatic rerun per commit."
	case !hasLead:
		step = "read " + s.log(job) + ", and do not assume a flake. If it shows nothing of yours, " + s.rerun(job) + " once."
	case f.Fix != nil && !f.HasFix:
		step = s.nextIfFixed(job, f)
	case f.Assessment == stored.ThisPR:
		step = s.nextIfBlamed(job, f)
	case f.Assessment == stored.Broken:
		step = sentences(s.awaitFix(job, f), "A rerun "+cmp.Or(when(f.Passes > 0, "may"), "will")+" fail the same way.")
	case f.Assessment == stored.NotThisPR:
		step = s.nextIfCleared(job, f)
	default:
		step = s.nextIfUnclear(job, f)
	}
	return sentences(step, when(job.Soft, soft))
}

func (s Site) log(job stored.Section) string {
	return s.link("the job's log", jobPath(job.Run, job.Job))
}

// rerun is for the middle of a sentence. A fork's author has no button for it, and a merge queue takes no notice of it.
func (s Site) rerun(job stored.Section) string {
	what := s.link("rerun the failed job", runPath(job.Run))
	if job.Queued {
		what = "add this PR to the merge queue again"
	} else if job.Soft {
		what = s.link("rerun the job", runPath(job.Run))
	}
	return when(job.Fork, "ask a reviewer to ") + what
}

func (s Site) nextIfFixed(job stored.Section, f stored.Finding) string {
	step := "update this branch from " + code(s.DefaultBranch) + "."
	if job.BaseBranch != "" {
		step = "update this branch once " + code(job.BaseBranch) + " has the fix."
	} else if job.Queued {
		step = s.rerun(job) + "."
	}
	return step + " The cause was fixed " + s.fix(*f.Fix) + ", which this run did not have, and a rerun would not have it either."
}

func (s Site) awaitFix(job stored.Section, f stored.Finding) string {
	if f.NotPlanned && f.KnownIssue == 0 {
		return "ask a maintainer how to go on, since " + ref(f.Issue) + " was closed as not planned."
	}
	issue, then := cmp.Or(f.KnownIssue, f.Issue), "update this branch"
	if job.Queued {
		then = s.rerun(job)
	}
	return "wait for a fix" + when(issue > 0, " in "+ref(issue)) + ", then " + then + "."
}

func (s Site) nextIfBlamed(job stored.Section, f stored.Finding) string {
	step := "look for the cause in this PR's changes."
	if file := cmp.Or(f.Touched, f.Near); file != "" {
		step = "look at " + code(file) + ", which this PR changes."
	}
	switch {
	case tracker.ActsAsDefect(f):
		return sentences(step, when(!f.Complaint, sentence(f.Remedy)), "A rerun will fail the same way.")
	case f.Repeats > 0:
		return sentences(step, "Another rerun is unlikely to help.")
	default:
		return sentences(step, "If that cannot be it,", s.rerun(job)+"; a pass would show only that it does not fail every time.")
	}
}

func (s Site) nextIfCleared(job stored.Section, f stored.Finding) string {
	switch {
	case job.Soft:
		return "nothing."
	case f.Streak != nil || f.Repeats > 0:
		return "tell a maintainer that this keeps failing, and " + s.rerun(job) + " once it is over. You need not change anything."
	default:
		return s.rerun(job) + ". You need not change anything."
	}
}

func (s Site) nextIfUnclear(job stored.Section, f stored.Finding) string {
	check := "check whether this PR can cause this"
	if file := cmp.Or(f.Touched, f.Near); file != "" {
		check = "check whether the change to " + code(file) + " can cause this"
	}
	const otherwise = "If it cannot, ask a maintainer."
	switch {
	case tracker.ActsAsDefect(f):
		return sentences(check+", since a rerun will probably fail the same way.", otherwise)
	case f.Repeats > 0:
		return sentences(check+" before another rerun.", otherwise)
	case f.Touched != "" || f.Near != "" || f.OtherJobs > 0 || f.Class == verdict.Defect:
		return check + ". To settle it, " + s.rerun(job) + ": the same failure again points to this PR."
	case f.Onset != nil && !f.Vague:
		return s.rerun(job) + " once. If it fails again, " + s.awaitFix(job, f)
	case f.Outcome != verdict.Identified && f.DefaultRuns+f.OtherPulls == 0, f.Vague:
		return check + ". If not, " + s.rerun(job) + " once: the same failure again points to this PR."
	default:
		return s.rerun(job) + " once. A pass would show that it comes and goes; the same failure again points to this PR."
	}
}
