package tracker

import (
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

const (
	// RolloverComments leaves room for people below GitHub's cap of 2,500 comments.
	RolloverComments = 2000
	// MaxOpenedPerRun bounds the harm of a wrong listing, or of an artifact with a hundred causes.
	MaxOpenedPerRun = 3
	// maxBlocksPerRun bounds a run's requests. The blocks of further issues catch up at their next hit, or with the digest.
	maxBlocksPerRun = 3
)

func (i *Issue) takesComments() bool { return !i.Locked && i.Comments < RolloverComments }

// File plans the recording of a job's occurrences: each in its cause's issue, and the rest together in the month's inbox.
func (p Planner) File(job []Occurrence) Plan {
	var left []Occurrence
	for _, o := range job {
		o.Later += len(left)
		if plan := p.fileInIssue(o); len(plan) > 0 {
			return plan
		}
		if len(p.holders(o)) == 0 {
			left = append(left, o)
		}
	}
	if len(left) > 0 {
		return p.placeInInbox(left)
	}
	return firstOf(job, func(o Occurrence) Plan {
		return firstOf(p.holders(o), func(i *Issue) Plan {
			if i.State.Kind == stored.Tracking && o.Rank >= maxBlocksPerRun {
				return nil
			}
			return p.syncBlock(i)
		})
	})
}

func (p Planner) fileInIssue(o Occurrence) Plan {
	if plan := p.ReadPast(o); plan != nil {
		return plan
	}
	r := p.route(o)
	s := r.target()
	return first(
		func() Plan { return p.repair(s) },
		// Once a duplicate's block names its original, the two count together without a read.
		func() Plan {
			return firstOf(r.visited[:max(len(r.visited)-1, 0)], func(d series) Plan { return p.syncBlockIfRead(d.head()) })
		},
		func() Plan { return p.repair(p.History.seriesOf(stored.Inbox, month(o.Hit.Time))) },
		func() Plan { return p.openIfDeserved(o, s) },
		func() Plan { return p.copyFromInbox(o, s) },
		func() Plan { return p.place(o, s) },
		func() Plan { return firstOf(p.holders(o), func(i *Issue) Plan { return p.replaceProvisional(o, i) }) },
		func() Plan { return p.describe(o, r) },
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
	if s.head() != nil || o.Hit.Fingerprint == stored.Unexplained || o.Hit.Lane == stored.Fork {
		return nil
	}
	seen := append([]stored.Sighting{o.Hit.Sighting}, p.inboxed(o)...)
	onDefault := slices.ContainsFunc(seen, func(s stored.Sighting) bool { return s.Lane == stored.DefaultBranch })
	shared := !o.Cause.Vague && countUnrelated(untouched(seen)) >= 2
	if !transient(o.Cause) && !onDefault && !shared {
		return nil
	}
	state := stored.Issue{Kind: stored.Tracking, Key: o.Hit.Fingerprint, Cause: o.Cause, Opened: p.Now, OpenedBy: o.Hit.Run}
	if complaint := p.complaintIssue(o); complaint != nil {
		if p.explainsComplaint(o, complaint) {
			u := p.update(complaint)
			u.State.Symptom = u.State.Key
			adopt(&u.State, o)
			return Plan{u}
		}
		state.MayExplain = complaint.Number
	}
	if !p.mayOpen(o) {
		return nil
	}
	state.Failing = p.failing(o.Cause, seen)
	return Plan{Open{state, []string{p.Config.Labels.Tracking, p.kindLabel(state.Failing)}, previewLedger(o, seen[1:]...)}}
}

// previewLedger sums up an occurrence and some earlier hits, before they are on an issue.
func previewLedger(o Occurrence, earlier ...stored.Sighting) []stored.Ledger {
	var ledger stored.Ledger
	addHit(&ledger, o.Hit)
	for _, s := range earlier {
		addHit(&ledger, stored.Hit{Sighting: s})
	}
	return []stored.Ledger{ledger}
}

// copyFromInbox copies the cause's hits from the inboxes to its issue.
func (p Planner) copyFromInbox(o Occurrence, s series) Plan {
	if s.head() == nil || p.closedAsNotPlanned(s.head()) {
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

// place posts the hit on its issue, unless it is on record. What the hit changes about its issue comes first,
// so that a hit on record has nothing left to do.
func (p Planner) place(o Occurrence, s series) Plan {
	head := s.head()
	if head == nil || p.closedAsNotPlanned(head) || len(p.holders(o)) > 0 {
		return nil
	}
	reopens := p.reopens(o, head)
	switch {
	case !head.takesComments() && (head.Open || reopens) && p.mayOpen(o):
		return p.rollOver(head, o)
	case !head.takesComments():
		return nil
	case reopens:
		u := p.update(head)
		u.Reopen, u.State.Reopened = true, &stored.Reopening{Job: o.Hit.Job, Fix: head.Fix}
		return Plan{u}
	}
	if plan := p.removeAgeLabels(head); plan != nil && head.Open && !p.backfilledBefore(o, p.Now.Add(-days(p.Config.Lifecycle.StaleDays))) {
		return plan
	}
	o.Hit.Returned = head.State.Reopened != nil && head.State.Reopened.Job == o.Hit.Job
	o.Hit.BeforeFix = p.closedAsFixed(head) && !p.hasFix(o, *head.Fix)
	return Plan{Post{Issue: head, Entry: stored.Entry{Hits: []stored.Hit{o.Hit}}, Proof: o.Proof}}
}

func days(n int) time.Duration { return time.Duration(n) * Day }

// backfilledBefore is for a backfill, whose hits may be older than what they would undo.
func (Planner) backfilledBefore(o Occurrence, since time.Time) bool {
	return o.Hit.Backfill != nil && o.Hit.Time.Before(since)
}

func (p Planner) reopens(o Occurrence, head *Issue) bool {
	if o.Hit.Lane == stored.Fork || p.backfilledBefore(o, head.Closed) {
		return false
	}
	return p.rotten(head) || (p.closedAsFixed(head) && p.hasFix(o, *head.Fix))
}

// removeAgeLabels takes off the labels of ageing.
func (p Planner) removeAgeLabels(issue *Issue) (plan Plan) {
	for _, name := range []string{p.Config.Labels.Rotten, p.Config.Labels.Stale} {
		if issue.HasLabel(name) {
			plan = append(plan, Label{issue, name, true})
		}
	}
	return plan
}

// placeInInbox posts the hits of one job in one comment.
func (p Planner) placeInInbox(left []Occurrence) Plan {
	o := left[0]
	key := month(o.Hit.Time)
	inbox := p.History.seriesOf(stored.Inbox, key).head()
	if inbox == nil {
		state := stored.Issue{Kind: stored.Inbox, Key: key, Opened: p.Now, OpenedBy: o.Hit.Run}
		return Plan{Open{state, []string{p.Config.Labels.Tracking}, previewLedger(o)}}
	}
	if !inbox.takesComments() {
		return p.rollOver(inbox, o)
	}
	post := Post{Issue: inbox, Proof: o.Proof}
	for _, o := range left {
		post.Entry.Hits = append(post.Entry.Hits, o.Hit)
	}
	return Plan{post}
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
	return Plan{Open{state, labels, append(previewLedger(o), append(p.update(old).Earlier, old.Ledger())...)}}
}
