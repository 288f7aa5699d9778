package tracker

import "github.com/flaketriage/flaketriage/internal/bot/stored"

// Resume moves a backfill's progress on to where an earlier one of the same shard, which began no later, had got to.
// Each hit of a backfill carries its progress, so nothing has to be written when a rate limit strikes.
func (h *History) Resume(p stored.Progress) stored.Progress {
	for _, s := range h.Sightings(func(s stored.Sighting) bool { return s.Backfill != nil }) {
		if earlier := *s.Backfill; earlier.Shard == p.Shard && !earlier.From.After(p.From) && earlier.Until.After(p.Until) {
			p.Until = earlier.Until
		}
	}
	return p
}
