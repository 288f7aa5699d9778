package tracker

import (
	"math"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// stoppedChance is how unlikely a silence must be, if the cause were still there, to say that it has stopped.
const stoppedChance = 0.01

// Silence is how long a cause has been quiet, against how often it used to strike.
type Silence struct {
	stored.Stop
	// Needed is the silence, in runs, at which the cause can be said to have stopped.
	Needed int
}

// Stopped reports whether the silence is longer than every earlier gap, and unlikely by chance.
func (s Silence) Stopped() bool { return s.Silence >= s.Needed }

// silenceOf measures in runs of the jobs that the cause hit, so that a quiet holiday proves nothing. Hits from before
// the weeks on record are left out, since the runs between them are unknown.
func (p Planner) silenceOf(s series, weeks []stored.Week) (Silence, bool) {
	issues := p.merged(s)
	all := hitTimes(issues)
	hits := slices.DeleteFunc(slices.Clone(all), func(t time.Time) bool {
		return !slices.ContainsFunc(weeks, func(w stored.Week) bool { return InWeek(t, w.Start) })
	})
	if len(hits) < 2 || !hits[len(hits)-1].Equal(all[len(all)-1]) {
		return Silence{}, false
	}
	runs := jobEnds(weeks, func(name string) bool {
		return slices.ContainsFunc(issues, func(i *Issue) bool { return i.Ledger().Jobs[name] > 0 })
	})
	upTo := func(t time.Time) int {
		at, _ := slices.BinarySearchFunc(runs, t.Add(time.Second), time.Time.Compare)
		return at
	}
	last, longestGap := hits[len(hits)-1], 0
	for i := range hits[1:] {
		longestGap = max(longestGap, upTo(hits[i+1])-upTo(hits[i]))
	}
	// Hits in jobs that ended together still span those jobs.
	span := max(upTo(last)-upTo(hits[0]), len(hits)-1)
	// (span / (span + silence))^(n-1) < chance, solved for the silence.
	byChance := float64(span) * (math.Pow(stoppedChance, -1/float64(len(hits)-1)) - 1)
	stop := stored.Stop{Issue: s.head().Number, LastHit: last, Hits: len(hits), Span: span, Silence: len(runs) - upTo(last)}
	return Silence{stop, max(int(math.Floor(byChance+1e-9)), longestGap) + 1}, true
}

// Silences lists the causes that have newly stopped by the end of the last of some weeks, and the fixed ones of which it is too
// early to say. One that an earlier digest reported is left out.
func (p Planner) Silences(weeks []stored.Week) []Silence {
	start := weeks[len(weeks)-1].Start
	var reported []stored.Stop
	for _, digest := range p.History.ofKind(stored.Digest) {
		if digest.State.Key < WeekName(start) {
			reported = append(reported, digest.State.Stopped...)
		}
	}
	var silences []Silence
	for _, s := range p.History.everySeries(stored.Tracking) {
		head := s.head()
		fixed := p.closedAsFixed(head)
		if !head.Open && !fixed {
			continue
		}
		silence, ok := p.silenceOf(s, fullyCounted(weeks))
		if !ok || slices.ContainsFunc(reported, func(r stored.Stop) bool { return r.Issue == head.Number && r.LastHit.Equal(silence.LastHit) }) {
			continue
		}
		if silence.Stopped() || (fixed && p.Now.Sub(head.Closed) < 4*Week) {
			silences = append(silences, silence)
		}
	}
	return silences
}

// AnnounceStops plans the one note on each cause that has stopped.
func (p Planner) AnnounceStops(silences []Silence) Plan {
	return firstOf(silences, func(s Silence) Plan {
		if !s.Stopped() {
			return nil
		}
		issue := p.History.Issue(s.Issue)
		return first(issue.readLatest, func() Plan {
			return noteOnce(issue, stored.Note{Kind: stored.StoppedNote, Time: p.Now, Since: s.LastHit, Stop: &s.Stop})
		})
	})
}
