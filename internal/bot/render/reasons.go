package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var leadingArticle = regexp.MustCompile(`^(?:The|An?|No) `)

// reasons gives the facts that an assessment rests on.
func (s Site) reasons(f stored.Finding) string {
	return sentences(
		"**Why:**",
		when(f.Corrected, "This comment first blamed the PR, but the same failure has since shown up without it."),
		s.nature(f), s.seen(f), repeats(f), touches(f), s.passedLately(f), s.tracked(f),
	)
}

// nature says what kind of cause it is. One that keeps failing is no longer called a flake.
func (s Site) nature(f stored.Finding) string {
	switch {
	case f.Class == verdict.Infrastructure && tracker.Certain(f):
		return sentences(infrastructure(f), when(f.Streak != nil, s.keepsFailing(f)))
	case f.Streak != nil:
		return s.keepsFailing(f)
	case f.Vague && f.Outcome != verdict.Identified:
		return "The failure says too little to compare it with others."
	case f.Labelled && f.Class == verdict.Flake:
		return "A maintainer has labelled this failure a flake."
	case f.Labelled:
		return "A maintainer has labelled this a real failure."
	case tracker.Proven(f):
		return fmt.Sprintf("This failure is a proven flake: %s had it, and then passed on the same code.", markup.Count(f.Passes, "other run"))
	case f.Outcome != verdict.Identified && f.Passes > 0:
		return "Another run had this failure and then passed on the same code; a second would prove it a flake."
	case f.Complaint && f.Outcome != verdict.Identified:
		return "Nothing was found beneath the test's own error."
	case f.Outcome != verdict.Identified:
		return "This root is a suspicion, not a proven cause."
	default:
		return when(f.Class == verdict.Flake, "This is a known kind of flake.")
	}
}

// infrastructure names the fault.
func infrastructure(f stored.Finding) string {
	if f.Labelled && f.Rule == "" {
		return "A maintainer has labelled this a fault of the infrastructure."
	}
	return "The fault is in the infrastructure: " + sentence(leadingArticle.ReplaceAllStringFunc(f.Name(), strings.ToLower))
}

func (s Site) keepsFailing(f stored.Finding) string {
	switch {
	case f.Streak == nil:
		return ""
	case f.Class == verdict.Infrastructure:
		return "It has failed " + s.inARow(*f.Streak) + "."
	default:
		return "It is consistent: it has failed " + s.inARow(*f.Streak) + ". Suspect " + s.suspects(*f.Streak) + "."
	}
}

// seen says where else the cause has struck.
func (s Site) seen(f stored.Finding) string {
	places := joined(" and ",
		when(f.DefaultRuns > 0, markup.Count(f.DefaultRuns, "run")+" of "+code(s.DefaultBranch)),
		when(f.OtherPulls > 0, markup.Count(f.OtherPulls, "unrelated PR")),
	)
	switch {
	case f.NoHistory:
		return "Its history could not be read."
	case f.Vague:
		return when(f.DefaultRuns+f.DoubtfulPulls > 0, "Failures elsewhere look like it, but may have other causes.")
	case f.Streak != nil && f.Streak.Runs > 0:
		return ""
	case places != "":
		return "It also hit " + places + " within 14 days" + s.defaultBranchNow(f) + "."
	case f.DoubtfulPulls > 0:
		return "It has hit " + markup.Count(f.DoubtfulPulls, "other PR") + ", but only where the same component was changed."
	case f.HasFix:
		return "It was fixed " + s.fix(*f.Fix) + ", and has not been seen elsewhere since."
	case f.Class == verdict.Infrastructure && f.Assessment == stored.NotThisPR:
		return ""
	case f.SeenBefore:
		return "It has struck without this PR before, though not in the last 14 days."
	default:
		return "It has not hit " + code(s.DefaultBranch) + " or an unrelated PR in 14 days."
	}
}

// defaultBranchNow ends the sentence on where a cause was seen.
func (s Site) defaultBranchNow(f stored.Finding) string {
	switch {
	case f.Class == verdict.Flake || f.Class == verdict.Infrastructure:
		return ""
	case f.Recovered != 0:
		return ", but " + code(s.DefaultBranch) + " has " + s.link("passed since", runPath(f.Recovered))
	case f.Onset != nil && f.Onset.Good != "" && f.Onset.Good != f.Onset.Bad:
		return ", and " + code(s.DefaultBranch) + " has not passed since. It began with " + s.suspects(*f.Onset)
	default:
		return when(f.Onset != nil, ", and "+code(s.DefaultBranch)+" has not passed since")
	}
}

// repeats says that the cause has struck this pull request more often than a flake would.
func repeats(f stored.Finding) string {
	var what string
	switch {
	case f.Streak != nil && f.Streak.Attempts > 0, f.Assessment == stored.Broken:
		return ""
	case f.Repeats > 0:
		what = "failed this PR " + times(f.Repeats+1) + " running"
	case f.OtherJobs > 0:
		what = fmt.Sprintf("failed %d jobs of this run", f.OtherJobs+1)
	default:
		return ""
	}
	const rare = 25
	if rate := percent(f.Rate.Hits, f.Rate.Runs); f.Rate.Hits > 0 && rate <= rare && f.Assessment != stored.NotThisPR {
		return fmt.Sprintf("But it has %s, which is unlikely for something that hits %s of runs.", what, percentage(f.Rate))
	}
	return "It has now " + what + "."
}

func touches(f stored.Finding) string {
	switch {
	case f.NoFiles:
		return "This PR's changed files could not be read."
	case f.OwnTest:
		return "This PR changes the test."
	case f.Touched != "" && f.Component == "":
		return "This PR changes " + code(f.Touched) + ", which can affect anything."
	case f.Touched != "" && f.Complaint && slices.Contains(f.Tests, f.Component):
		return "This PR changes " + code(f.Touched) + ", which the test seems to cover."
	case f.Touched != "":
		return "This PR touches " + code(f.Component) + ", which is part of the failure."
	case f.Near != "":
		return "This PR changes " + code(f.Near) + ", which may be involved."
	default:
		return when(f.Assessment == stored.NotThisPR || f.Assessment == stored.Unclear, "This PR does not seem to touch what failed.")
	}
}

func (s Site) passedLately(f stored.Finding) string {
	if f.GreenJob != "" {
		return "The same tests passed lately in " + code(f.GreenJob) + ", " + s.run(f.GreenRun) + "."
	}
	return when(f.GreenRun != 0, "The job passed lately, in "+s.run(f.GreenRun)+".")
}

func (Site) tracked(f stored.Finding) string {
	issues := joined(" and ", when(f.KnownIssue > 0, ref(f.KnownIssue)), when(f.Issue > 0, ref(f.Issue)))
	return when(issues != "", "Tracked in "+issues+".")
}
