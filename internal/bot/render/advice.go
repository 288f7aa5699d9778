package render

import (
	"cmp"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// next says what the author should do now.
func (s Site) next(job stored.Section) string {
	const soft = "Merging is not blocked: the job tolerated this failure."
	f, hasLead := lead(job)
	var step string
	switch {
	case job.Rerun:
		step = "wait for " + s.link("the rerun", runPath(job.Run)) + ", which has been started for you. There is one automatic rerun per commit."
	case !hasLead:
		step = "read " + s.link("the job's log", jobPath(job.Run, job.Job)) + ", and do not assume a flake. To settle it, " +
			s.rerun(job) + " once: the same failure again points to this PR."
	case f.Fix != nil && !f.HasFix:
		step = "update this branch from " + code(s.DefaultBranch) + ". The cause was fixed " + s.fix(*f.Fix) + ", which this run did not have, and a rerun would not have it either."
	case f.Assessment == stored.ThisPR:
		step = s.nextIfBlamed(job, f)
	case f.Assessment == stored.Broken:
		step = "wait for a fix" + when(f.Issue > 0, " in "+ref(cmp.Or(f.KnownIssue, f.Issue))) + ", then update this branch. A rerun will fail the same way."
	case f.Assessment == stored.NotThisPR:
		step = s.nextIfCleared(job, f)
	default:
		step = s.nextIfUnclear(job, f)
	}
	return sentences(step, when(job.Soft, soft))
}

// rerun is for the middle of a sentence. A fork's author has no button for it.
func (s Site) rerun(job stored.Section) string {
	what := "rerun the failed job"
	if job.Soft {
		what = "rerun the job"
	}
	return when(job.Fork, "ask a reviewer to ") + s.link(what, runPath(job.Run))
}

func (s Site) nextIfBlamed(job stored.Section, f stored.Finding) string {
	step := "look for the cause in this PR's changes."
	if f.Touched != "" {
		step = "look at " + code(f.Touched) + ", which this PR changes."
	}
	if tracker.ActsAsDefect(f) {
		return sentences(step, sentence(f.Remedy), "A rerun will fail the same way.")
	}
	return sentences(step, "If that cannot be it,", s.rerun(job)+"; a pass would show only that it does not fail every time.")
}

func (s Site) nextIfCleared(job stored.Section, f stored.Finding) string {
	switch {
	case job.Soft:
		return "nothing."
	case f.Streak != nil && f.Class == verdict.Infrastructure:
		return "tell whoever looks after the runners, which keep failing. Another rerun is unlikely to help until they are mended."
	case f.Class == verdict.Defect:
		return "wait for a fix" + when(f.Issue > 0, " in "+ref(cmp.Or(f.KnownIssue, f.Issue))) + ". A rerun will probably fail the same way."
	default:
		return s.rerun(job) + ". You need not change anything."
	}
}

func (s Site) nextIfUnclear(job stored.Section, f stored.Finding) string {
	onDefault := "To settle it, run the job on " + code(s.DefaultBranch) + ": a pass there points to this PR."
	switch {
	case f.Streak != nil && f.Class == verdict.Infrastructure:
		return s.nextIfCleared(job, f)
	case tracker.ActsAsDefect(f):
		return sentences("check whether this PR can cause this, since a rerun will fail the same way.", onDefault)
	case f.Touched != "":
		return "check whether the change to " + code(f.Touched) + " can cause this. To settle it, " + s.rerun(job) + ": the same failure again points to this PR."
	default:
		return s.rerun(job) + " once. A pass would settle it as a flake; the same failure again points to this PR."
	}
}

// grounds gives the facts that an assessment rests on.
func (s Site) grounds(f stored.Finding) string {
	return sentences(
		"**Why:**",
		when(f.Corrected, "This comment first blamed the PR, but the same failure has since shown up without it."),
		s.nature(f), s.seen(f), touches(f),
		when(f.GreenRun != 0, "The job passed lately, in "+s.run(f.GreenRun)+"."),
		s.tracked(f),
	)
}

// nature says what kind of cause it is. One that keeps failing is no longer called a flake.
func (s Site) nature(f stored.Finding) string {
	switch {
	case f.Streak != nil && f.Class == verdict.Infrastructure:
		return "The runners keep failing: " + s.inARow(*f.Streak) + ". No commit is to blame."
	case f.Streak != nil:
		return "It is consistent: it has failed " + s.inARow(*f.Streak) + ". Suspect " + s.suspects(*f.Streak) + "."
	case f.Outcome != verdict.Identified:
		return "This root is a suspicion, not a proven cause."
	case f.Class == verdict.Infrastructure:
		return "This is a fault of the runner, a registry or the network."
	case f.Class == verdict.Flake:
		return "This is a known kind of flake."
	default:
		return ""
	}
}

func (s Site) seen(f stored.Finding) string {
	places := strings.Split(joined("\n",
		when(f.DefaultRuns > 0, count(f.DefaultRuns, "run")+" of "+code(s.DefaultBranch)),
		when(f.OtherPulls > 0, count(f.OtherPulls, "unrelated PR")),
	), "\n")
	switch {
	case f.NoHistory:
		return "Its history could not be read."
	case f.DefaultRuns+f.OtherPulls > 0:
		return "It also hit " + and(places) + " within 14 days."
	case f.HasFix:
		return "It was fixed " + s.fix(*f.Fix) + ", and has not been seen elsewhere since."
	default:
		return "It has not hit " + code(s.DefaultBranch) + " or an unrelated PR in 14 days."
	}
}

func touches(f stored.Finding) string {
	switch {
	case f.NoFiles:
		return "This PR's changed files could not be read."
	case f.Touched == "":
		return "This PR changes no path that is named after what failed."
	case f.Component == "":
		return "This PR changes " + code(f.Touched) + ", which can affect anything."
	default:
		return "This PR touches " + code(f.Component) + ", which is part of the failure."
	}
}

func (Site) tracked(f stored.Finding) string {
	var issues []string
	for _, number := range []int{f.KnownIssue, f.Issue} {
		if number > 0 {
			issues = append(issues, ref(number))
		}
	}
	return when(len(issues) > 0, "Tracked in "+and(issues)+".")
}
