package tracker

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// describe keeps what an issue says of its cause true: what explains it, its kind, and the link from a person's issue.
func (p Planner) describe(o Occurrence, r route) Plan {
	head := r.target().head()
	if head == nil || o.Hit.Lane == stored.Fork {
		return nil
	}
	u := p.update(head)
	if len(r.visited) == 1 {
		improve(&u.State, o)
	}
	if p.lacksOriginal(head) && !head.State.AskedOriginal {
		if question := noteOnce(head, stored.Note{Kind: stored.OriginalNote, Time: p.Now}); question != nil {
			return question
		}
		u.State.AskedOriginal = true
	}
	var link Plan
	if known := p.Past(o).KnownIssue; known != 0 && known != head.State.Linked && p.History.Issue(known) == nil {
		// A cause that fails several people's tests links to the first.
		byTestAlone := known != r.original && known != p.Config.KnownIssue(o.Hit.Rule, nil, o.fingerprints())
		if head.State.Linked == 0 || !byTestAlone {
			note := stored.Note{Kind: stored.LinkNote, Time: p.Now, Fingerprint: u.State.Key, Issue: head.Number}
			link, u.State.Linked = Plan{Link{known, note, o.Hit}}, known
		}
	}
	plan := p.classify(r.target(), u)
	if len(plan) == 0 {
		return nil
	}
	if _, reads := plan[0].(ReadEvents); reads {
		return plan
	}
	return append(link, plan...)
}

// lacksOriginal reports whether a person closed an issue as a duplicate, and no comment says of which.
func (p Planner) lacksOriginal(i *Issue) bool {
	return p.closedAsDuplicate(i) && i.State.FoldedInto == 0 && i.checkpoint().DuplicateOf == 0
}

// improve gives an issue the occurrence's account of its cause, where that is the better one.
func improve(state *stored.Issue, o Occurrence) {
	old := state.Cause
	switch {
	case o.Cause.Retried:
	case state.Key != o.Hit.Fingerprint:
		if slices.Contains(o.Aliases, state.Key) && !slices.Contains(keysOf(*state), o.Hit.Fingerprint) {
			adopt(state, o)
		}
	case old.Retried, o.Cause.Outcome == verdict.Identified && old.Outcome != verdict.Identified:
		state.Cause = o.Cause
	default:
		// Earlier releases stored no key.
		if old.Key == "" {
			state.Cause.Key = o.Cause.Key
		}
		state.Cause.NoCluster = old.NoCluster && o.Cause.NoCluster
	}
}

func adopt(state *stored.Issue, o Occurrence) {
	if state.Adopted != "" {
		state.AdoptedBefore = append(slices.Clip(state.AdoptedBefore), state.Adopted)
	}
	state.Adopted, state.Key, state.Cause = state.Key, o.Hit.Fingerprint, o.Cause
}

// complaintIssue returns the open issue of the complaint that a cause was found beneath, or nil if there is not exactly one.
func (p Planner) complaintIssue(o Occurrence) *Issue {
	var found []*Issue
	for _, fingerprint := range o.Complaints {
		head := p.History.seriesOf(stored.Tracking, fingerprint).head()
		if head == nil || !head.Open || head.State.Key != fingerprint || head.State.Cause.Vague || slices.Contains(found, head) {
			continue
		}
		found = append(found, head)
	}
	if len(found) != 1 || o.Cause.Complaint || o.Cause.Vague {
		return nil
	}
	return found[0]
}

// explainsComplaint reports whether a cause may take over the issue of the complaint that it was found beneath. One timeout can
// have several causes. So the complaint's hits must have had no snapshot that would have shown this one, and a defect explains no flake.
func (p Planner) explainsComplaint(o Occurrence, issue *Issue) bool {
	comesAndGoes := !issue.State.Failing || issue.State.Passes > 0 || p.labelledClass(issue) == verdict.Flake
	return issue.State.Cause.NoCluster && (o.Cause.Class != verdict.Defect || !comesAndGoes)
}
