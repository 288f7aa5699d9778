package tracker

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// Week is the length of a digest's period.
const Week = 7 * Day

// LastFullWeek returns the Monday, at midnight UTC, of the last ISO week that has ended.
func LastFullWeek(now time.Time) time.Time {
	today := now.UTC().Truncate(Day)
	return today.Add(-days((int(today.Weekday())+6)%7) - Week)
}

// WeekName returns a name such as 2026-W38.
func WeekName(start time.Time) string {
	year, week := start.ISOWeek()
	return fmt.Sprintf("%d-W%02d", year, week)
}

// InWeek reports whether a time is in the week that starts at another.
func InWeek(t, start time.Time) bool { return !t.Before(start) && t.Before(start.Add(Week)) }

// JobRun is an e2e job that passed or failed.
type JobRun struct {
	Run       int64
	Attempt   int
	Job       int64
	Name      string
	Runner    []string
	Ended     time.Time
	Red       bool
	OnDefault bool
}

// FiledHit is a hit, and where it is recorded.
type FiledHit struct {
	stored.Hit
	// Issue is the one that takes the cause's hits, or nil. Original is the person's issue that it was closed as a duplicate of.
	Issue    *Issue
	Original int
	// Holder is the issue that has the comment, and ThumbsDown counts reactions to that.
	Holder, ThumbsDown int
}

// ReadWeek plans the reads after which HitsIn is complete.
func (p Planner) ReadWeek(start time.Time) Plan {
	return firstOf(p.History.Issues, func(issue *Issue) Plan {
		if issue.State.Kind == stored.Digest || issue.State.FoldedInto != 0 {
			return nil
		}
		if !issue.Updated.Before(start) && issue.catchUp() != nil {
			return issue.catchUp()
		}
		if countIn(hitTimes([]*Issue{issue}), start) > 0 {
			return issue.readAll()
		}
		return nil
	})
}

// HitsIn returns each hit of a week once, oldest first.
func (p Planner) HitsIn(start time.Time) []FiledHit {
	var hits []FiledHit
	position := map[string]int{}
	for _, s := range slices.Concat(p.History.everySeries(stored.Tracking), p.History.everySeries(stored.Inbox)) {
		for _, issue := range s.generations {
			_, comments := issue.Thread()
			for _, c := range comments {
				for _, hit := range c.Entry.Hits {
					if at, seen := position[hit.Key()]; seen {
						hits[at].ThumbsDown += c.ThumbsDown
					} else if InWeek(hit.Time, start) {
						position[hit.Key()] = len(hits)
						hits = append(hits, p.filed(hit, issue, c))
					}
				}
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b FiledHit) int { return newestFirst(b.Sighting, a.Sighting) })
	return hits
}

func (p Planner) filed(hit stored.Hit, holder *Issue, c Comment) FiledHit {
	key := hit.Fingerprint
	if holder.State.Kind == stored.Tracking {
		key = holder.State.Key
	}
	r := p.routeOf(key)
	return FiledHit{Hit: hit, Issue: r.target().head(), Original: r.original, Holder: holder.Number, ThumbsDown: c.ThumbsDown}
}

// CountWeek totals a week's attempts. A hit counts its job even if GitHub no longer lists it.
func CountWeek(start time.Time, jobs []JobRun, hits []FiledHit) stored.Week {
	type attempt struct {
		run    int64
		number int
	}
	type result struct {
		red, hit, onDefault bool
	}
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(j JobRun) bool { return !InWeek(j.Ended, start) })
	hitIn := map[attempt]bool{}
	for _, h := range hits {
		if !h.Retried {
			hitIn[attempt{h.Run, h.Attempt}] = true
		}
		at := slices.IndexFunc(jobs, func(j JobRun) bool { return j.Job == h.Job })
		if at < 0 {
			at = len(jobs)
			jobs = append(jobs, JobRun{
				Run: h.Run, Attempt: h.Attempt, Job: h.Job, Name: h.JobName, Runner: h.Runner,
				Ended: h.Time, OnDefault: h.Lane == stored.DefaultBranch,
			})
		}
		jobs[at].Red = jobs[at].Red || (!h.Soft && !h.Retried)
	}
	slices.SortFunc(jobs, func(a, b JobRun) int { return a.Ended.Compare(b.Ended) })
	week := stored.Week{Start: start, Jobs: map[string][]int{}, Runners: countByRunner(jobs)}
	results := map[attempt]result{}
	for _, j := range jobs {
		key := attempt{j.Run, j.Attempt}
		results[key] = result{results[key].red || j.Red, hitIn[key], j.OnDefault}
		week.Jobs[j.Name] = append(week.Jobs[j.Name], int(j.Ended.Sub(start).Seconds()))
		if r := results[key]; r.onDefault {
			week.DefaultRed = r.red || r.hit
		}
	}
	count := func(n *int, when bool) {
		if when {
			*n++
		}
	}
	week.Runs = len(results)
	for _, r := range results {
		count(&week.Failed, r.red || r.hit)
		count(&week.Soft, r.hit && !r.red)
		count(&week.Untriaged, r.red && !r.hit)
		count(&week.DefaultRuns, r.onDefault)
		count(&week.DefaultFailed, r.onDefault && (r.red || r.hit))
	}
	return week
}

func countByRunner(jobs []JobRun) (counts []stored.JobCount) {
	for _, j := range jobs {
		at := slices.IndexFunc(counts, func(c stored.JobCount) bool { return c.Name == j.Name && slices.Equal(c.Runner, j.Runner) })
		if at < 0 {
			at, counts = len(counts), append(counts, stored.JobCount{Name: j.Name, Runner: j.Runner})
		}
		counts[at].Runs++
	}
	return counts
}

// fullyCounted leaves out the weeks that are in part estimated, of whose jobs only some are known.
func fullyCounted(weeks []stored.Week) []stored.Week {
	return slices.DeleteFunc(slices.Clone(weeks), func(w stored.Week) bool { return w.Estimated > 0 })
}

// StoredWeeks returns the totals in the digests, oldest first. A week's own digest has the last word on it.
func (h *History) StoredWeeks() []stored.Week {
	byStart := map[int64]stored.Week{}
	for _, s := range h.everySeries(stored.Digest) {
		for _, week := range s.head().State.Weeks {
			if _, known := byStart[week.Start.Unix()]; !known || WeekName(week.Start) == s.head().State.Key {
				byStart[week.Start.Unix()] = week
			}
		}
	}
	return slices.SortedFunc(maps.Values(byStart), func(a, b stored.Week) int { return a.Start.Compare(b.Start) })
}

// DigestOf returns a week's digest, or nil.
func (h *History) DigestOf(start time.Time) *Issue {
	return h.seriesOf(stored.Digest, WeekName(start)).head()
}

// HasHitsIn reports whether any hit of a week is on record.
func (h *History) HasHitsIn(start time.Time) bool {
	return slices.ContainsFunc(h.Issues, func(i *Issue) bool { return countIn(hitTimes([]*Issue{i}), start) > 0 })
}

func countIn(times []time.Time, start time.Time) (n int) {
	for _, t := range times {
		if InWeek(t, start) {
			n++
		}
	}
	return n
}
