package render

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/markup"
)

// percentage never rounds a rate that is not zero to 0%.
func percentage(share stored.Share) string {
	if rate := percent(share.Hits, share.Runs); rate > 0 || share.Hits == 0 {
		return fmt.Sprint(rate, "%")
	}
	return "under 1%"
}

// rate says how often a cause strikes, and what its hits share.
func (s Site) rate(rate *stored.Rate) string {
	if rate == nil {
		return ""
	}
	jobs := "this job"
	if len(rate.Jobs) > 1 {
		jobs = names(rate.Jobs)
	}
	return sentences(
		fmt.Sprintf("**How often:** %d of %s of %s (%s), from %s to %s.", rate.Hits, markup.Count(rate.Runs, "run"), jobs,
			percentage(rate.Share), dayAndMonth(rate.From), date(rate.Until.Add(-tracker.Day))),
		strings.Join(each(rate.Patterns, pattern), " "),
	)
}

func pattern(p stored.Pattern) string {
	where := map[stored.Trait]string{
		stored.RunnerLabel: "on runners labelled", stored.MatrixValue: "of the matrix leg", stored.JobName: "of the job",
	}[p.Trait]
	return fmt.Sprintf("**It hit %d of %s %s %s**, and %d of %s, which is too uneven for chance.",
		p.With.Hits, markup.Count(p.With.Runs, "run"), where, code(p.Value), p.Without.Hits, markup.Count(p.Without.Runs, "other"))
}

// since says when a cause was first seen, and which commits may have brought it.
func (s Site) since(state stored.Issue, first *stored.Sighting) string {
	if first == nil {
		return ""
	}
	atCommit := when(first.Commit != "", ", at "+s.commit(first.Commit))
	seen := "**First seen:** " + date(first.Time) + atCommit + " on " + s.place(*first) + "."
	onset := first.Onset
	switch {
	case state.Rate != nil && state.Rate.CleanRuns > 0:
		from := state.Rate.BeganAfter.UTC()
		window := url.Values{"since": {from.Format(time.DateOnly)}, "until": {first.Time.UTC().Format(time.DateOnly)}}
		commits := s.link("the commits since "+dayAndMonth(from), "/commits/"+url.PathEscape(s.DefaultBranch)+"?"+window.Encode())
		return sentences(seen, fmt.Sprintf("The %d runs before did not have it, so suspect %s.", state.Rate.CleanRuns, commits))
	case onset == nil || onset.Good == "" || onset.Good == onset.Bad:
		return seen
	case state.Failing:
		// The issue's first line has the commits, for as long as the default branch is in that streak.
		current := tracker.LatestOnDefault(state.Ledger.Recent).Onset
		saidAbove := current != nil && current.Good == onset.Good && state.Passes == 0
		return sentences(seen, when(!saidAbove, "Merged since the pass before it: "+s.suspects(*onset)+"."))
	default:
		return sentences(seen, "Merged since the pass before it: "+s.suspects(*onset)+", though a flake can be older than its first hit.")
	}
}

func dayAndMonth(t time.Time) string { return t.UTC().Format("2 January") }
