package tracker

import "github.com/flaketriage/flaketriage/internal/bot/stored"

// Publish plans a digest's issue, and the closing of those before it. Current says whether an issue shows the digest as it is.
func (p Planner) Publish(state stored.Issue, current func(*Issue) bool) Plan {
	s := p.History.seriesOf(stored.Digest, state.Key)
	if s.head() == nil {
		state.Opened = p.Now
		return Plan{Open{State: state, Labels: []string{p.Config.Labels.Tracking}}}
	}
	return first(func() Plan { return p.repair(s) }, func() Plan {
		if current(s.head()) {
			return nil
		}
		u := p.update(s.head())
		u.State.Weeks, u.State.Stopped = state.Weeks, state.Stopped
		return Plan{u}
	}, func() Plan {
		return firstOf(p.History.ofKind(stored.Digest), func(old *Issue) Plan {
			// One that a person has reopened stays open.
			if old.Open && old.Reason == "" && old.State.Key < state.Key && !p.exempt(old) {
				return Plan{Close{old, Completed}}
			}
			return nil
		})
	})
}
