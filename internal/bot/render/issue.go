package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	// latestHits is the length of an issue's table of hits.
	latestHits = 10
	// mostCounts is how many tests, jobs or images are named.
	mostCounts = 6
	keptNote   = "Text above or below this block is kept."
)

// IssueTitle returns the title that the bot gives an issue.
func IssueTitle(state stored.Issue) string {
	suffix := when(state.Generation > 0, fmt.Sprintf(" (part %d)", state.Generation+1))
	switch state.Kind {
	case stored.Inbox:
		return "Flake inbox " + state.Key + suffix
	case stored.Digest:
		start := state.Weeks[len(state.Weeks)-1].Start
		return fmt.Sprintf("Flake digest %s (%s – %s)", state.Key, start.Format("2 Jan"), start.AddDate(0, 0, 6).Format("2 Jan"))
	}
	kind := "Flake"
	if state.Failing {
		kind = "Failing test"
	} else if state.Cause.Class == verdict.Infrastructure || state.Labelled == verdict.Infrastructure {
		kind = "Infrastructure"
	}
	title := cutTitle(redact.Text(state.Cause.Name()), longestTitle-1)
	// Marking words as code lengthens a title, which must still fit.
	for limit := longestTitle; len([]rune(markup.Title(title))) > longestTitle; limit /= 2 {
		title = markup.Truncate(title, limit)
	}
	return kind + ": " + markup.Title(title) + suffix
}

// Issue returns the visible block of a tracking issue or an inbox. Earlier holds the ledgers of the generations before it.
func (s Site) Issue(state stored.Issue, earlier []stored.Ledger, now time.Time) string {
	if state.FoldedInto != 0 {
		return "Duplicate of " + ref(state.FoldedInto) + ", which another run opened at the same moment. " +
			"Any hits here have been copied there."
	}
	stats := tracker.Summarize(append(slices.Clone(earlier), state.Ledger), now)
	chain := sentences(
		when(state.Next != 0, "**Continued in "+ref(state.Next)+".**"),
		when(state.Previous != 0, "This continues "+ref(state.Previous)+", which could take no more comments. The counts cover both."),
	)
	if state.Kind == stored.Inbox {
		return report.Join(chain, s.inbox(state, stats, now))
	}
	return report.Join(
		s.standing(state, stats), s.rate(state.Rate), chain,
		sentences("**Example**, from "+s.run(state.Cause.Run)+":", summary(state.Cause)), state.Cause.Quote,
		when(knownRemedy(state.Cause) != "", "**Likely fix:** "+knownRemedy(state.Cause)),
		hitTable(stats, now),
		bullets(
			s.since(state, stats.First), tallied("Tests", stats.Tests, code), tallied("Jobs", stats.Jobs, code),
			tallied("Where", stats.Lanes, s.laneName), tallied("Images", stats.Images, code),
		),
		s.latest(state.Ledger.Recent),
		small(s.rules(state)),
	)
}

// standing is an issue's first line: is it getting worse, and is it a flake?
func (s Site) standing(state stored.Issue, stats tracker.Stats) string {
	var back string
	if r := state.Reopened; r != nil && r.Fix != nil {
		back = "It is back after its fix " + s.fix(*r.Fix) + "."
	}
	return sentences("**"+trend(stats)+".**", s.onDefaultBranch(state), back, kind(state, stats),
		when(state.Symptom != "", "This began as the issue of a test's own error, beneath which a later run showed this cause."),
		when(state.MayExplain != 0, "It may be what lies beneath "+ref(state.MayExplain)+", where the test failed in the same words."),
		when(state.Linked != 0, "See also "+ref(state.Linked)+"."),
	)
}

// trend claims a direction only where chance does not explain it.
func trend(stats tracker.Stats) string {
	week := markup.Count(stats.Week, "hit") + " in the last 7 days"
	switch {
	case stats.Hits == 0:
		return "No hit is on record"
	case stats.Week == 0:
		return "Quiet: the last hit was on " + date(stats.Last)
	case stats.Week == stats.Hits:
		return "New: " + week
	case stats.Growing():
		return fmt.Sprintf("Growing: %s, up from %d", week, stats.PriorWeek)
	case stats.Easing():
		return fmt.Sprintf("Easing: %s, down from %d", week, stats.PriorWeek)
	default:
		return fmt.Sprintf("%s, and %d in all", week, stats.Hits)
	}
}

// onDefaultBranch names the commits between the default branch's last pass and its first failure, unless the cause comes and goes.
func (s Site) onDefaultBranch(state stored.Issue) string {
	latest := tracker.LatestOnDefault(state.Ledger.Recent)
	streak, onset := tracker.CurrentStreak(state.Ledger.Recent), latest.Onset
	switch {
	case slices.Contains(state.Ledger.Passed, latest.Key()):
		return ""
	case streak != nil && (state.Failing || state.Cause.Class == verdict.Infrastructure):
		return s.keepsFailing(stored.Finding{Cause: state.Cause, Streak: streak})
	case !state.Failing || state.Passes > 0 || onset == nil || onset.Good == "" || onset.Good == onset.Bad:
		return ""
	default:
		return "It failed " + code(s.DefaultBranch) + " on " + date(latest.Time) + ". " +
			"Merged since the pass before: " + s.suspects(*onset) + "."
	}
}

// kind says why an issue is, or is not, labelled a flake.
func kind(state stored.Issue, stats tracker.Stats) string {
	c, hits := state.Cause, markup.Count(stats.Hits, "hit")
	passed := when(state.Passes > 0, fmt.Sprintf("The same code went on to pass after %d of %s.", state.Passes, hits))
	byEvidenceAlone := c.Class != verdict.Flake && c.Class != verdict.Infrastructure
	var judgement string
	switch {
	case state.Labelled == verdict.Defect:
		judgement = "A maintainer has labelled it a real failure."
	case state.Labelled != "":
		judgement = "A maintainer has labelled it as no fault of the code under test."
	case c.Vague && c.Outcome != verdict.Identified:
		judgement = "The failure says so little that these hits may have different causes, and they excuse no pull request."
	case byEvidenceAlone && !state.Failing && state.Passes >= tracker.PassesToProve:
		judgement = "It is a proven flake."
	case byEvidenceAlone && c.Class != verdict.Defect && tracker.CurrentStreak(state.Ledger.Recent) == nil:
		judgement = "It is not a proven flake: that takes two runs in which it fails and the same code then passes."
	}
	return sentences(judgement, passed, when(c.Outcome != verdict.Identified && !c.Complaint, "The root is suspected, not proven."))
}

// knownRemedy is empty for a test's own error, of which nothing more is known.
func knownRemedy(c stored.Cause) string {
	return when(!c.Complaint || c.Rule != "", lastingFix(c.Remedy))
}

func hitTable(stats tracker.Stats, now time.Time) string {
	return markup.Table([]string{"As of " + moment(now), "24 hours:", "7 days:", "30 days:", "In all:"},
		[][]string{append([]string{"Hits"}, each([]int{stats.Day, stats.Week, stats.Month, stats.Hits}, number)...)})
}

func number(n int) string { return fmt.Sprint(n) }

func tallied(label string, counts []tracker.Count, name func(string) string) string {
	shown := each(counts[:min(len(counts), mostCounts)], func(c tracker.Count) string { return fmt.Sprintf("%s (%d)", name(c.Name), c.N) })
	return when(len(shown) > 0, "**"+label+":** "+strings.Join(shown, ", ")+when(len(counts) > mostCounts, " and others"))
}

func (s Site) laneName(lane string) string {
	switch stored.Lane(lane) {
	case stored.DefaultBranch:
		return code(s.DefaultBranch)
	case stored.PullRequest:
		return "pull requests"
	case stored.Fork:
		return "forks"
	default:
		return "tags and other branches"
	}
}

// place says where a hit was. A pull request's number is code: a reference, or a link, would add a line to that
// pull request's timeline for every issue that names it.
func (s Site) place(hit stored.Sighting) string {
	switch {
	case hit.Pull != 0:
		return "PR " + code(ref(hit.Pull)) + when(hit.Lane == stored.Fork, " (fork)")
	case hit.Lane == stored.DefaultBranch:
		return code(s.DefaultBranch)
	case hit.Lane == stored.Fork:
		return "untrusted code"
	default:
		return "a tag or another branch"
	}
}

func (s Site) sightingLink(hit stored.Sighting) string {
	return s.link(fmt.Sprint("run ", hit.Run, when(hit.Attempt > 1, fmt.Sprint(", attempt ", hit.Attempt))), jobPath(hit.Run, hit.Job))
}

func (s Site) sightingTable(hits []stored.Sighting) string {
	rows := make([][]string, len(hits))
	for i, hit := range hits {
		rows[i] = []string{moment(hit.Time), s.place(hit), code(hit.JobName), s.sightingLink(hit)}
	}
	return markup.Table([]string{"Ended", "On", "Job", "Run"}, rows)
}

func (s Site) latest(recent []stored.Sighting) string {
	return when(len(recent) > 0, markup.Details("Latest hits", s.sightingTable(recent[:min(len(recent), latestHits)])))
}

func (s Site) rules(state stored.Issue) string {
	life, labels := s.Config.Lifecycle, s.Config.Labels
	return sentences(
		"Close this with the fix: it reopens only if code that has the fix is hit.",
		"Close it as not planned to silence it, or with the comment `Duplicate of #N` to merge it.",
		"If its kind is wrong, label it "+code(labels.Flake)+" or "+code(labels.FailingTest)+": authors are told what you decide.",
		when(life.Enabled, fmt.Sprintf("It goes stale after %d quiet days unless labelled %s.", life.StaleDays, code(labels.Frozen))),
		keptNote, when(state.Cause.Rule != "", "Rule "+code(state.Cause.Rule)+" ·"), "Fingerprint", code(state.Key),
	)
}

func (s Site) inbox(state stored.Issue, stats tracker.Stats, now time.Time) string {
	return report.Join(
		"**Failures of "+state.Key+" that have no issue of their own.** Nothing here needs an answer, and you can unsubscribe. "+
			"A cause gets its own issue, with its hits from here, when it hits "+code(s.DefaultBranch)+" or two unrelated pull requests. "+
			"Hits of an issue that was closed as not planned are kept here too.",
		when(stats.Hits > 0, hitTable(stats, now)),
		bullets(tallied("Tests", stats.Tests, code), tallied("Where", stats.Lanes, s.laneName)),
		small(keptNote),
	)
}
