package render

import (
	"fmt"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/report"
)

// copiedRows is how many copied hits are shown. The record holds them all.
const copiedRows = 30

// Entry returns a comment on one of the bot's issues, with its record. Subscribers get it by mail, so it is one line.
func (s Site) Entry(post tracker.Post) string {
	var visible string
	switch e := post.Entry; {
	case e.Note != nil:
		visible = s.note(*e.Note)
	case e.Pass != nil:
		what := "Passed on a rerun of the same code"
		if post.Issue.State.Kind == stored.Inbox {
			what = "The failure " + code(e.Pass.Fingerprint) + " passed on a rerun of the same code"
		}
		visible = what + ", so it does not fail every time: " + s.sightingLink(*e.Pass) + "."
	case len(post.CopiedFrom) > 0 || slices.ContainsFunc(e.Hits, func(h stored.Hit) bool { return h.Job != e.Hits[0].Job }):
		shown := e.Hits[max(len(e.Hits)-copiedRows, 0):]
		sightings := make([]stored.Sighting, len(shown))
		for i, hit := range shown {
			sightings[i] = hit.Sighting
		}
		visible = report.Join(
			markup.Count(len(e.Hits), "earlier hit")+
				when(len(post.CopiedFrom) > 0, ", first recorded in "+and(each(post.CopiedFrom, ref)))+".",
			markup.Details("Runs", s.sightingTable(sightings)),
		)
	default:
		visible = report.Join(
			s.hit(e.Hits[0], post.Issue.State.Kind == stored.Inbox),
			bullets(each(e.Hits[1:], func(h stored.Hit) string { return "Also: " + sentence(h.Title) })...),
		)
		if post.Proof != "" && len(post.Proof) < stored.MaxBody/2 {
			visible = report.Join(visible, markup.Details("Proof", post.Proof))
		}
	}
	return stored.Encode(post.Entry) + visible
}

func (s Site) hit(hit stored.Hit, inInbox bool) string {
	return sentences(
		when(hit.Returned, "**It is back.**"),
		when(inInbox, "**"+text(hit.Title)+".**"),
		"Hit on "+s.place(hit.Sighting)+" in "+s.sightingLink(hit.Sighting)+", job "+code(hit.JobName)+
			when(len(hit.Tests) > 0, ", failing "+names(hit.Tests))+", "+moment(hit.Time)+".",
		when(hit.Retried, "It passed when it was retried."),
		when(hit.Touched, "That PR changes what failed."),
		when(hit.Soft, "The job tolerated it."),
		when(hit.BeforeFix, "That code predates the fix."),
	)
}

func (s Site) note(note stored.Note) string {
	switch note.Kind {
	case stored.StoppedNote:
		return "**This has stopped:** " + stopped(*note.Stop) +
			" That is longer than any earlier gap, and has a chance below 1% if the cause were still there."
	case stored.OriginalNote:
		return "This was hit again, and GitHub's API does not say which issue it repeats. " +
			"Comment `Duplicate of #N`, and its hits will be counted with that issue's. Until then they stay here."
	default:
		return fmt.Sprintf("No hit and no activity since %s. This will be closed in %s, "+
			"unless it is hit, someone comments, or it is labelled %s.",
			date(note.Since), markup.Count(s.Config.Lifecycle.RottenDays, "day"), code(s.Config.Labels.Frozen))
	}
}

func stopped(stop stored.Stop) string {
	return fmt.Sprintf("%s in %s, then none in %d since %s.",
		markup.Count(stop.Hits, "hit"), markup.Count(stop.Span+1, "job run"), stop.Silence, date(stop.LastHit))
}

// Link returns the one comment that goes on an issue that a person wrote.
func (s Site) Link(link tracker.Link) string {
	return stored.Encode(stored.Entry{Note: &link.Note}) + "This was hit in " + s.sightingLink(link.Hit.Sighting) +
		". Its hits are counted in " + ref(link.Note.Issue) + ", and will not be posted here."
}
