package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/report"
)

// The most that a digest lists of each thing, which keeps it readable and within GitHub's limit.
const (
	digestCauses = 15
	digestItems  = 10
	digestTests  = 5
	digestGaps   = 3
)

// Digest returns the visible block of a week's digest.
func (s Site) Digest(d tracker.Digest) string {
	week := d.Trend[len(d.Trend)-1]
	upkeep := report.Join(section("#### What has stopped?", listed(d.Silences, silence)), section("#### To decide", s.ageing(d.Ageing)))
	if week.Failed == 0 {
		return report.Join("**No failures in "+markup.Count(week.Runs, "e2e run")+" this week.**", flakiestTests(d.Tests), upkeep)
	}
	return report.Join(
		headline(d)+"\n"+sentences(sparkline(d.Trend), s.defaultBranch(week)),
		fixFirst(d),
		s.causes(d),
		leftOut(d.Own, week),
		flakiestTests(d.Tests),
		markedWrong(d.Wrong),
		upkeep,
		s.unexplained(d),
		section("#### Evidence most often missing", listed(d.Gaps[:min(len(d.Gaps), digestGaps)], func(gap tracker.Count) string {
			return markup.Count(gap.N, "job") + ": " + sentence(gap.Name)
		})),
		chart(d.Trend),
		small("A run is one attempt in which an e2e job passed or failed. A job with several causes shares its hours among them."),
	)
}

func markedWrong(numbers []int) string {
	shown := each(numbers[:min(len(numbers), 5*digestItems)], ref)
	return when(len(shown) > 0, "**Marked wrong with 👎:** the verdicts in "+strings.Join(shown, ", ")+".")
}

func leftOut(own tracker.Cost, week stored.Week) string {
	return sentences(
		when(own.Hits > 0, "Left out, as probably the pull requests' own doing: "+
			markup.Count(own.Hits, "more hit")+" ("+hours(own.Seconds)+" hours)."),
		when(week.Untriaged > 0, "No hit is on record for "+markup.Count(week.Untriaged, "failed run")+
			"; `flaketriage backfill` adds those that still have their evidence."),
	)
}

func flakiestTests(tests []tracker.FlakyTest) string {
	var rows [][]string
	for _, test := range tests[:min(len(tests), digestTests)] {
		issues := each(test.Issues[:min(len(test.Issues), mostCounts)], ref)
		failed := fmt.Sprintf("%d of %d", test.Hits, test.Runs)
		rows = append(rows, []string{code(test.Name), percentage(test.Share), failed, number(test.Passed), strings.Join(issues, ", ")})
	}
	header := []string{"Test", "Rate:", "Failed, of its jobs' runs:", "Then passed on the same code:", "Causes"}
	return section("#### Flakiest tests", when(len(rows) > 0, markup.Table(header, rows)))
}

func percent(part, whole int) int {
	return int(math.Round(100 * float64(part) / float64(max(whole, 1))))
}

func failureRate(w stored.Week) int { return percent(w.Failed, w.Runs) }

func hours(seconds int) string { return fmt.Sprintf("%.1f", float64(seconds)/3600) }

func lost(d tracker.Digest) int {
	seconds := d.Unexplained.Seconds
	for _, cause := range d.Causes {
		seconds += cause.Seconds
	}
	return seconds
}

func headline(d tracker.Digest) string {
	week := d.Trend[len(d.Trend)-1]
	var change string
	if len(d.Trend) > 1 {
		switch now, before := failureRate(week), failureRate(d.Trend[len(d.Trend)-2]); {
		case now > before:
			change = fmt.Sprintf(", up from %d%%", before)
		case now < before:
			change = fmt.Sprintf(", down from %d%%", before)
		default:
			change = ", as before"
		}
	}
	return fmt.Sprintf("**%d of %s failed (%d%%%s)**", week.Failed, markup.Count(week.Runs, "e2e run"), failureRate(week), change) +
		when(week.Soft > 0, fmt.Sprintf(", counting %d that stayed green as a soft red", week.Soft)) + "." +
		when(lost(d) > 0, " Failures that were not a pull request's own cost **"+hours(lost(d))+" CI hours**.")
}

func sparkline(trend []stored.Week) string {
	if len(trend) < 2 {
		return ""
	}
	bars, rates := []rune("▁▂▃▄▅▆▇█"), make([]int, len(trend))
	for i, week := range trend {
		rates[i] = failureRate(week)
	}
	line := each(rates, func(rate int) string { return string(bars[rate*(len(bars)-1)/max(slices.Max(rates), 1)]) })
	return fmt.Sprintf("Last %d weeks: `%s` %s%%.", len(trend), strings.Join(line, ""), strings.Join(each(rates, number), ", "))
}

func chart(trend []stored.Week) string {
	if len(trend) < 2 {
		return ""
	}
	labels := each(trend, func(w stored.Week) string { return `"` + tracker.WeekName(w.Start)[len("2026-"):] + `"` })
	top := failureRate(slices.MaxFunc(trend, func(a, b stored.Week) int { return failureRate(a) - failureRate(b) }))
	rates := each(trend, func(w stored.Week) string { return number(failureRate(w)) })
	return joined("\n", "```mermaid", "xychart-beta", `  title "Share of e2e runs that failed"`,
		"  x-axis ["+strings.Join(labels, ", ")+"]",
		`  y-axis "Percent" 0 --> `+number(min(top/10*10+10, 100)),
		"  bar ["+strings.Join(rates, ", ")+"]", "```")
}

func (s Site) defaultBranch(week stored.Week) string {
	if week.DefaultRuns == 0 {
		return ""
	}
	last := "its last run passed"
	if week.DefaultRed {
		last = "**its last run failed**"
	}
	return fmt.Sprintf("%s passed %d of %d; %s.", code(s.DefaultBranch), week.DefaultRuns-week.DefaultFailed, week.DefaultRuns, last)
}

// fixFirst names the cause that cost most, of those that are open and have not stopped.
func fixFirst(d tracker.Digest) string {
	at := slices.IndexFunc(d.Causes, func(c tracker.Cost) bool { return c.Standing == tracker.Unfixed && c.Seconds > 0 })
	if at < 0 {
		return ""
	}
	cause := d.Causes[at]
	owner := "Nobody is assigned."
	if len(cause.Assignees) > 0 {
		owner = "It is assigned to " + names(cause.Assignees) + "."
	}
	return sentences(
		fmt.Sprintf("**Fix first:** %s, which is %d%% of the loss.", issueOfCost(cause), percent(cause.Seconds, lost(d))),
		owner, knownRemedy(cause.Issue.State.Cause),
	)
}

func issueOfCost(cause tracker.Cost) string {
	if cause.Issue == nil {
		return ""
	}
	return ref(cmp.Or(cause.Original, cause.Issue.Number))
}

func (s Site) causes(d tracker.Digest) string {
	var rows [][]string
	var rest tracker.Cost
	for i, cause := range d.Causes {
		if i >= digestCauses {
			rest.Hits, rest.Seconds = rest.Hits+cause.Hits, rest.Seconds+cause.Seconds
			continue
		}
		name := sentences(text(cutTitle(cause.Title, longestName)), issueOfCost(cause))
		hits := fmt.Sprintf("%d (%d)", cause.Hits, cause.Before)
		rows = append(rows, []string{name, hours(cause.Seconds), hits, number(cause.Pulls), s.state(cause)})
	}
	if rest.Hits > 0 {
		name := markup.Count(len(d.Causes)-digestCauses, "more cause")
		rows = append(rows, []string{name, hours(rest.Seconds), number(rest.Hits), "", ""})
	}
	if u := d.Unexplained; u.Hits > 0 {
		const name = "Unexplained, and not known to recur"
		rows = append(rows, []string{name, hours(u.Seconds), number(u.Hits), number(u.Pulls), `See "Without a rule"`})
	}
	return when(len(rows) > 0, markup.Table([]string{"Cause or test", "Hours:", "Hits (week before):", "PRs:", "State"}, rows))
}

func (s Site) state(cause tracker.Cost) string {
	var state string
	switch cause.Standing {
	case tracker.NoIssue:
		state = "In the inbox: " + s.sightingLink(cause.Example)
	case tracker.Fixed:
		state = "Fixed " + s.fix(*cause.Issue.Fix)
	case tracker.Stopped:
		state = "Has stopped"
	case tracker.ClosedAsNotPlanned:
		state = "Closed as not planned"
	case tracker.ClosedAsQuiet:
		state = "Closed for being quiet"
	case tracker.ClosedAsDuplicate:
		state = "Closed" + when(cause.Original == 0, " as a duplicate")
	case tracker.Unfixed:
		state = cmp.Or(when(len(cause.Assignees) > 0, "With "+names(cause.Assignees)), "Unassigned")
	}
	return sentences(when(cause.Returned, "**Back.**"), when(cause.New, "**New.**"), state)
}

// listed makes bullets of the first few items, and counts the rest.
func listed[Item any](items []Item, write func(Item) string) string {
	lines := each(items[:min(len(items), digestItems)], write)
	return bullets(append(lines, when(len(items) > digestItems, fmt.Sprintf("and %d more", len(items)-digestItems)))...)
}

func silence(s tracker.Silence) string {
	if s.Stopped() {
		return "✅ " + ref(s.Issue) + " has stopped: " + stopped(s.Stop)
	}
	return fmt.Sprintf("⏳ %s: no hit in the last %s. It takes %d to be sure.", ref(s.Issue), markup.Count(s.Silence, "job run"), s.Needed)
}

func (s Site) ageing(issues []tracker.Ageing) string {
	return when(len(issues) > 0, listed(issues, func(a tracker.Ageing) string {
		if a.Stale {
			return ref(a.Issue) + " is stale, and will be closed on " + date(a.On) + "."
		}
		return ref(a.Issue) + " goes stale on " + date(a.On) + "."
	})+"\n\nTo keep one, comment on it or label it "+code(s.Config.Labels.Frozen)+".")
}

func (s Site) unexplained(d tracker.Digest) string {
	return when(d.UnexplainedJobs > 0, report.Join(
		"#### Without a rule",
		fmt.Sprintf("No rule explains %d of %s (%d%%). `flaketriage rules new --from ARTIFACT` drafts one.",
			d.UnexplainedJobs, markup.Count(d.FailedJobs, "failed job"), percent(d.UnexplainedJobs, d.FailedJobs)),
		listed(d.Candidates, func(c tracker.Cost) string {
			return markup.Count(c.Hits, "job") + ": " + sentence(c.Title) + " Latest: " + s.sightingLink(c.Example) + "."
		}),
	))
}
