package tracker

import (
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// staleWarning is how long before an issue goes stale the digest names it.
const staleWarning = 7 * Day

// Maintain plans the upkeep of every issue: repairs, the closing of past months' inboxes, and ageing.
func (p Planner) Maintain() Plan {
	return first(
		func() Plan { return firstOf(p.History.everySeries(stored.Inbox), p.maintainInbox) },
		func() Plan {
			return firstOf(p.History.everySeries(stored.Tracking), func(s series) Plan {
				return first(
					func() Plan { return p.repair(s) },
					func() Plan { return p.followLabel(s) },
					func() Plan { return p.readIfJustClosed(s.head()) },
					func() Plan { return p.syncBlockIfRead(s.head()) },
					func() Plan { return p.age(s) },
				)
			})
		},
	)
}

// followLabel brings an issue's title and text into line with a label that a person has changed.
func (p Planner) followLabel(s series) Plan {
	if head := s.head(); !head.Open || head.Locked || p.labelledClass(head) == head.State.Labelled {
		return nil
	}
	return first(s.head().catchUp, func() Plan { return p.reclassify(s) })
}

// readIfJustClosed plans the read that finds a comment "Duplicate of".
func (p Planner) readIfJustClosed(issue *Issue) Plan {
	if issue.Open || p.Now.Sub(issue.Closed) > RecentWindow {
		return nil
	}
	return issue.catchUp()
}

// syncBlockIfRead completes a block that a run left behind, at no cost where nothing has been read.
func (p Planner) syncBlockIfRead(issue *Issue) Plan {
	if issue.thread == nil || issue.Locked {
		return nil
	}
	return p.syncBlock(issue)
}

func (p Planner) maintainInbox(s series) Plan {
	return first(func() Plan { return p.repair(s) }, func() Plan { return p.syncBlockIfRead(s.head()) }, func() Plan {
		// An inbox that a person has reopened stays open.
		if inbox := s.head(); inbox.Open && inbox.Reason == "" && inbox.State.Key < month(p.Now) && !p.exempt(inbox) {
			return Plan{Close{inbox, Completed}}
		}
		return nil
	})
}

func (p Planner) exempt(i *Issue) bool {
	return i.HasLabel(p.Config.Labels.Frozen) || slices.ContainsFunc(i.Labels, p.Config.Lifecycle.ExemptLabels.Match)
}

func (p Planner) ages(i *Issue) bool { return p.Config.Lifecycle.Enabled && i.Open && !p.exempt(i) }

func (p Planner) age(s series) Plan {
	issue, life := s.head(), p.Config.Lifecycle
	stale := issue.HasLabel(p.Config.Labels.Stale)
	if p.ages(issue) && issue.Edited && issue.catchUp() != nil {
		// A note of the bot's own may be what moved the update time.
		return issue.catchUp()
	}
	if !p.ages(issue) || (!stale && p.Now.Before(p.staleAt(s).Add(-staleWarning))) {
		return nil
	}
	if plan := issue.catchUp(); plan != nil {
		return plan
	}
	if issue.Events == nil {
		return Plan{ReadEvents{issue}}
	}
	if !stale {
		if p.Now.Before(p.staleAt(s)) {
			return nil
		}
		note := stored.Note{Kind: stored.StaleNote, Time: p.Now, Since: lastActivity(s)}
		return append(noteOnce(issue, note), Label{issue, p.Config.Labels.Stale, false})
	}
	labelled := p.labelledStale(issue)
	if issue.checkpoint().LastHuman.After(labelled) || lastHit(s).After(labelled) {
		return p.removeAgeLabels(issue)
	}
	if p.Now.Before(latest(labelled, noteTime(issue, stored.StaleNote)).Add(days(life.RottenDays))) {
		return nil
	}
	if !issue.HasLabel(p.Config.Labels.Rotten) {
		return Plan{Label{issue, p.Config.Labels.Rotten, false}}
	}
	return Plan{Close{issue, NotPlanned}}
}

// staleAt returns when an issue goes stale, if nothing happens first. Reading more of the issue can only put it off.
func (p Planner) staleAt(s series) time.Time {
	return lastActivity(s).Add(days(p.Config.Lifecycle.StaleDays))
}

func lastHit(s series) time.Time {
	if times := hitTimes(s.generations); len(times) > 0 {
		return times[len(times)-1]
	}
	return s.head().State.Opened
}

// lastActivity does not go by the issue's update time alone, which the bot's own edits move.
func lastActivity(s series) time.Time {
	issue := s.head()
	last := latest(lastHit(s), issue.checkpoint().LastHuman)
	for _, event := range issue.Events {
		if event.ByPerson {
			last = latest(last, event.Time)
		}
	}
	return latest(last, lastEdit(issue))
}

// lastEdit returns when a person last wrote in the body. GitHub keeps no such time, only that of the last change of any kind.
func lastEdit(issue *Issue) time.Time {
	if !issue.Edited {
		return issue.State.Edited
	}
	if _, comments := issue.Thread(); len(comments) > 0 {
		if last := comments[len(comments)-1]; last.Entry.Note != nil && !issue.Updated.After(last.Created.Add(time.Minute)) {
			return last.Entry.Note.Edited
		}
	}
	return issue.Updated
}

func (p Planner) labelledStale(issue *Issue) time.Time {
	for _, event := range slices.Backward(issue.Events) {
		if event.Kind == "labeled" && strings.EqualFold(event.Label, p.Config.Labels.Stale) {
			return event.Time
		}
	}
	return issue.Updated
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// noteOnce posts a note, unless it is among the comments that were read.
func noteOnce(issue *Issue, note stored.Note) Plan {
	_, comments := issue.Thread()
	if issue.Locked || slices.ContainsFunc(comments, func(c Comment) bool { return c.Entry.Note != nil && sameNote(*c.Entry.Note, note) }) {
		return nil
	}
	note.Edited = lastEdit(issue)
	return Plan{Post{Issue: issue, Entry: stored.Entry{Note: &note}}}
}

// noteTime returns when the last note of a kind was left, or the zero time.
func noteTime(issue *Issue, kind stored.NoteKind) (at time.Time) {
	_, comments := issue.Thread()
	for _, c := range comments {
		if note := c.Entry.Note; note != nil && note.Kind == kind {
			at = note.Time
		}
	}
	return at
}

// Ageing is an issue that will go stale, or be closed, unless something happens.
type Ageing struct {
	Issue int
	On    time.Time
	// Stale is set for one that is stale already, and will be closed.
	Stale bool
}

// Ageing lists the issues that are stale or about to be, once the plan from Maintain is empty.
func (p Planner) Ageing() []Ageing {
	var list []Ageing
	for _, s := range p.History.everySeries(stored.Tracking) {
		switch issue := s.head(); {
		case !p.ages(issue):
		case issue.HasLabel(p.Config.Labels.Stale):
			since := latest(p.labelledStale(issue), noteTime(issue, stored.StaleNote))
			list = append(list, Ageing{issue.Number, since.Add(days(p.Config.Lifecycle.RottenDays)), true})
		case !p.Now.Before(p.staleAt(s).Add(-staleWarning)):
			list = append(list, Ageing{Issue: issue.Number, On: p.staleAt(s)})
		}
	}
	return list
}
