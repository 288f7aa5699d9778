package tracker

import (
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	// RolloverComments leaves room for people below GitHub's cap of 2,500 comments.
	RolloverComments = 2000
	// MaxOpenedPerRun bounds the harm of a wrong listing, or of an artifact with a hundred causes.
	MaxOpenedPerRun = 3
)

func (i *Issue) takesComments() bool { return !i.Locked && i.Comments < RolloverComments }

// File plans the recording of an occurrence, in its cause's issue or else in the month's inbox.
func (p Planner) File(o Occurrence) Plan {
	if plan := p.Study(o); plan != nil {
		return plan
	}
	r := p.route(o)
	s := r.target()
	return first(
		func() Plan { return p.mend(s) },
		func() Plan { return p.mend(p.History.seriesOf(stored.Inbox, month(o.Hit.Time))) },
		func() Plan { return p.openIfDeserved(o, s) },
		func() Plan { return p.promote(o, s) },
		func() Plan { return p.place(o, s) },
		func() Plan { return firstOf(p.holders(o), func(i *Issue) Plan { return p.supersede(o, i) }) },
		func() Plan { return p.describe(o, r) },
		func() Plan { return firstOf(p.holders(o), p.settle) },
	)
}

// holders returns the issues that hold the occurrence: one, or the inbox and the issue that it was promoted to.
func (p Planner) holders(o Occurrence) []*Issue {
	var keys []string
	for _, fingerprint := range o.fingerprints() {
		keys = append(keys, stored.Key(o.Hit.Job, fingerprint))
	}
	return slices.DeleteFunc(slices.Clone(p.History.Issues), func(i *Issue) bool {
		return i.State.FoldedInto != 0 || !slices.ContainsFunc(keys, i.has)
	})
}

// mayOpen keeps one of the run's openings for the inbox, where that is still to be opened and may be needed.
func (p Planner) mayOpen(o Occurrence) bool {
	opened := 0
	for _, issue := range p.History.Issues {
		if issue.State.OpenedBy == o.Hit.Run && issue.State.FoldedInto == 0 {
			opened++
		}
	}
	if o.Later > 0 && p.History.seriesOf(stored.Inbox, month(o.Hit.Time)).head() == nil {
		opened++
	}
	return opened < MaxOpenedPerRun && o.Hit.Lane != stored.Fork
}

func (p Planner) openIfDeserved(o Occurrence, s series) Plan {
	if s.head() != nil || o.Hit.Fingerprint == stored.Unexplained || !p.mayOpen(o) {
		return nil
	}
	seen := append(p.inboxed(o), o.Hit.Sighting)
	onDefault := slices.ContainsFunc(seen, func(s stored.Sighting) bool { return s.Lane == stored.DefaultBranch })
	if !passing(o.Cause) && !onDefault && countUnrelated(seen) < 2 {
		return nil
	}
	state := stored.Issue{Kind: stored.Tracking, Key: o.Hit.Fingerprint, Cause: o.Cause, Opened: p.Now, OpenedBy: o.Hit.Run}
	state.Failing = failing(o.Cause, []stored.Sighting{o.Hit.Sighting})
	return Plan{Open{state, []string{p.Config.Labels.Tracking, p.kindLabel(state.Failing)}, preview(o, p.inboxed(o)...)}}
}

// preview sums up an occurrence and some earlier hits, before they are on an issue.
func preview(o Occurrence, earlier ...stored.Sighting) []stored.Ledger {
	var ledger stored.Ledger
	addHit(&ledger, o.Hit)
	for _, s := range earlier {
		addHit(&ledger, stored.Hit{Sighting: s})
	}
	return []stored.Ledger{ledger}
}

// passing reports whether a cause is known to be of a kind that a rerun may get past.
func passing(c stored.Cause) bool {
	return c.Outcome == verdict.Identified && (c.Class == verdict.Flake || c.Class == verdict.Infrastructure)
}

// failing reports whether a cause is to be called a failing test and not a flake.
func failing(c stored.Cause, recent []stored.Sighting) bool {
	if c.Class == verdict.Flake {
		return DefaultStreak(recent) != nil
	}
	return c.Class != verdict.Infrastructure
}

// DefaultStreak returns the streak that the default branch was in at its latest hit, or nil.
func DefaultStreak(recent []stored.Sighting) *stored.Streak {
	if at := slices.IndexFunc(recent, func(s stored.Sighting) bool { return s.Lane == stored.DefaultBranch }); at >= 0 {
		return recent[at].Streak
	}
	return nil
}

func (p Planner) kindLabel(failing bool) string {
	if failing {
		return p.Config.Labels.FailingTest
	}
	return p.Config.Labels.Flake
}

// promote copies the cause's hits from the inboxes to its issue.
func (p Planner) promote(o Occurrence, s series) Plan {
	if s.head() == nil {
		return nil
	}
	holding := slices.DeleteFunc(p.inboxes(o), func(inbox *Issue) bool {
		return !slices.ContainsFunc(inbox.Ledger().Recent, func(seen stored.Sighting) bool { return o.sameCause(seen) && !s.has(seen.Key()) })
	})
	return first(
		func() Plan { return firstOf(holding, (*Issue).readAll) },
		func() Plan {
			return copyHits(holding, s, func(hit stored.Hit) bool { return o.sameCause(hit.Sighting) })
		},
	)
}

// place posts the hit, unless it is on record. What the hit changes about its issue comes first,
// so that a hit on record has nothing left to do.
func (p Planner) place(o Occurrence, s series) Plan {
	if len(p.holders(o)) > 0 {
		return nil
	}
	head := s.head()
	if head == nil {
		return p.placeInInbox(o)
	}
	reopens := p.reopens(o, head)
	switch {
	case !head.takesComments() && (head.Open || reopens) && p.mayOpen(o):
		return p.rollOver(head, o)
	case !head.takesComments():
		return p.placeInInbox(o)
	case reopens:
		u := p.update(head)
		u.Reopen, u.State.Reopened = true, &stored.Reopening{Job: o.Hit.Job, Fix: head.Fix}
		return Plan{u}
	}
	if plan := p.freshen(head); plan != nil && head.Open && !p.tooOldToRevive(o, p.Now.Add(-days(p.Config.Lifecycle.StaleDays))) {
		return plan
	}
	o.Hit.Returned = head.State.Reopened != nil && head.State.Reopened.Job == o.Hit.Job
	o.Hit.BeforeFix = p.closedAsFixed(head) && !p.hasFix(o, *head.Fix)
	return Plan{Post{Issue: head, Entry: stored.Entry{Hits: []stored.Hit{o.Hit}}, Proof: o.Proof}}
}

func days(n int) time.Duration { return time.Duration(n) * Day }

// tooOldToRevive is for a backfill, whose hits may be older than what they would undo.
func (Planner) tooOldToRevive(o Occurrence, since time.Time) bool {
	return o.Hit.Backfill != nil && o.Hit.Time.Before(since)
}

func (p Planner) reopens(o Occurrence, head *Issue) bool {
	if o.Hit.Lane == stored.Fork || p.tooOldToRevive(o, head.Closed) {
		return false
	}
	return p.rotten(head) || (p.closedAsFixed(head) && p.hasFix(o, *head.Fix))
}

// freshen takes off the labels of ageing.
func (p Planner) freshen(issue *Issue) (plan Plan) {
	for _, name := range []string{p.Config.Labels.Rotten, p.Config.Labels.Stale} {
		if issue.HasLabel(name) {
			plan = append(plan, Label{issue, name, true})
		}
	}
	return plan
}

func (p Planner) placeInInbox(o Occurrence) Plan {
	key := month(o.Hit.Time)
	switch inbox := p.History.seriesOf(stored.Inbox, key).head(); {
	case inbox == nil:
		return Plan{Open{stored.Issue{Kind: stored.Inbox, Key: key, Opened: p.Now, OpenedBy: o.Hit.Run}, []string{p.Config.Labels.Tracking}, preview(o)}}
	case !inbox.takesComments():
		return p.rollOver(inbox, o)
	default:
		return Plan{Post{Issue: inbox, Entry: stored.Entry{Hits: []stored.Hit{o.Hit}}, Proof: o.Proof}}
	}
}

// rollOver opens the next generation of an issue that is full or locked, with the labels that people gave it.
func (p Planner) rollOver(old *Issue, o Occurrence) Plan {
	state := old.State
	state.Generation, state.Previous, state.Opened, state.OpenedBy = state.Generation+1, old.Number, p.Now, o.Hit.Run
	state.Ledger, state.Read, state.Outside = stored.Ledger{}, stored.Checkpoint{}, ""
	if !old.Open && state.Kind == stored.Tracking {
		state.Reopened = &stored.Reopening{Job: o.Hit.Job, Fix: old.Fix}
	}
	labels := slices.DeleteFunc(slices.Clone(old.Labels), func(name string) bool {
		return name == p.Config.Labels.Stale || name == p.Config.Labels.Rotten
	})
	return Plan{Open{state, labels, append(preview(o), append(p.update(old).Earlier, old.Ledger())...)}}
}

// describe keeps what an issue says of its cause true: the rule that names it, its kind, and the link from a person's issue.
func (p Planner) describe(o Occurrence, r route) Plan {
	head := r.target().head()
	if head == nil || o.Hit.Lane == stored.Fork {
		return nil
	}
	var plan Plan
	u := p.update(head)
	if own := len(r.passed) == 1; own && o.Cause.Rule != "" && head.State.Key != o.Hit.Fingerprint {
		u.State.Adopted, u.State.Key, u.State.Cause = head.State.Key, o.Hit.Fingerprint, o.Cause
	} else if own && o.Cause.Outcome == verdict.Identified && head.State.Cause.Outcome != verdict.Identified {
		u.State.Cause = o.Cause
	}
	u.State.Failing = failing(u.State.Cause, u.State.Ledger.Recent)
	if was := p.kindLabel(head.State.Failing); p.kindLabel(u.State.Failing) != was && head.HasLabel(was) {
		plan = Plan{Label{head, p.kindLabel(u.State.Failing), false}, Label{head, was, true}}
	}
	if known := p.Past(o).KnownIssue; known != 0 && known != head.State.Linked && p.History.Issue(known) == nil {
		note := stored.Note{Kind: stored.LinkNote, Time: p.Now, Fingerprint: u.State.Key, Issue: head.Number}
		plan, u.State.Linked = append(plan, Link{known, note, o.Hit}), known
	}
	if u.State.Cause == head.State.Cause && u.State.Failing == head.State.Failing && u.State.Linked == head.State.Linked {
		return nil
	}
	return append(plan, u)
}
