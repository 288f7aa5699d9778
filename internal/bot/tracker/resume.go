package tracker

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// Resume moves a backfill's progress on to where an earlier one of the same shard, which began no later, had got to.
// One that saw the rate limit coming has left its progress in an inbox. Failing that, each of its hits carries it.
func (h *History) Resume(p stored.Progress) stored.Progress {
	var earlier []stored.Progress
	for _, s := range h.Sightings(func(s stored.Sighting) bool { return s.Backfill != nil }) {
		earlier = append(earlier, *s.Backfill)
	}
	if _, saved := h.savedProgress(p.Shard); saved != nil {
		earlier = []stored.Progress{*saved}
	}
	for _, e := range earlier {
		if e.Shard == p.Shard && !e.From.After(p.From) && e.Until.After(p.Until) {
			p.Until = e.Until
		}
	}
	return p
}

// savedProgress returns a shard's progress and the inbox that holds it, or nils.
func (h *History) savedProgress(shard string) (*Issue, *stored.Progress) {
	for _, inbox := range slices.Backward(h.ofKind(stored.Inbox)) {
		if at := slices.IndexFunc(inbox.State.Backfills, func(p stored.Progress) bool { return p.Shard == shard }); at >= 0 {
			return inbox, &inbox.State.Backfills[at]
		}
	}
	return nil, nil
}

// SaveProgress plans the storing of a backfill's progress in an inbox. One that has finished only updates what is stored already.
func (p Planner) SaveProgress(progress stored.Progress, finished bool) Plan {
	inbox, saved := p.History.savedProgress(progress.Shard)
	inboxes := slices.DeleteFunc(p.History.ofKind(stored.Inbox), func(i *Issue) bool { return i.Locked || i.State.FoldedInto != 0 })
	switch {
	case saved == nil && finished:
		return nil
	case saved != nil && saved.Until.Equal(progress.Until) && !saved.From.After(progress.From):
		return nil
	case saved == nil && len(inboxes) == 0:
		state := stored.Issue{Kind: stored.Inbox, Key: month(p.Now), Opened: p.Now, Backfills: []stored.Progress{progress}}
		return Plan{Open{State: state, Labels: []string{p.Config.Labels.Tracking}}}
	case saved == nil:
		inbox = inboxes[len(inboxes)-1]
	}
	if plan := inbox.catchUp(); plan != nil {
		return plan
	}
	u := p.update(inbox)
	sameShard := func(other stored.Progress) bool { return other.Shard == progress.Shard }
	u.State.Backfills = append(slices.DeleteFunc(slices.Clone(u.State.Backfills), sameShard), progress)
	return Plan{u}
}
