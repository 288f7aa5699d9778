package tracker

import (
	"math"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

const (
	// rateWeeks is over how many weeks a rate is measured.
	rateWeeks = 4
	// missChance is how often a flake may have come in before the range that is given for it.
	missChance = 0.05
)

// RecordRates plans the update of each open issue with its rate in the last of some weeks, which are oldest first.
func (p Planner) RecordRates(weeks []stored.Week) Plan {
	if weeks[len(weeks)-1].Estimated > 0 {
		return nil
	}
	weeks = fullyCounted(weeks)
	return firstOf(p.History.everySeries(stored.Tracking), func(s series) Plan { return p.recordRate(s, weeks) })
}

func (p Planner) recordRate(s series, weeks []stored.Week) Plan {
	head := s.head()
	if !head.Open || head.Locked {
		return nil
	}
	issues, until := p.merged(s), weeks[len(weeks)-1].Start.Add(Week)
	times := hitTimes(issues)
	// The weeks before a cause's first hit would only dilute its rate.
	window := slices.DeleteFunc(slices.Clone(weeks), func(w stored.Week) bool {
		tooOld := w.Start.Before(until.Add(-rateWeeks * Week))
		return tooOld || len(w.Jobs) == 0 || len(times) == 0 || !times[0].Before(w.Start.Add(Week))
	})
	old, hits := head.State.Rate, countInWeeks(times, window)
	upToDate := old != nil && old.Until.Equal(until) && old.Share == stored.Share{Hits: hits, Runs: runsOf(old.Jobs, window)}
	if hits == 0 || upToDate {
		return nil
	}
	for _, issue := range issues {
		if plan := issue.readAll(); plan != nil && countInWeeks(hitTimes([]*Issue{issue}), window) > 0 {
			return plan
		}
	}
	u := p.update(head)
	u.State.Rate = measureRate(issues, window)
	u.State.Rate.Until = until
	findBeginning(u.State.Rate, old, times[0], weeks)
	if sameJSON(u.State.Rate, old) {
		return nil
	}
	return Plan{u}
}

func countInWeeks(times []time.Time, weeks []stored.Week) (n int) {
	for _, week := range weeks {
		n += countIn(times, week.Start)
	}
	return n
}

// measureRate counts each job with a hit once, from the comments of some issues.
func measureRate(issues []*Issue, weeks []stored.Week) *stored.Rate {
	rate := &stored.Rate{From: weeks[0].Start}
	var jobs []jobShare
	counted := map[int64]bool{}
	for _, week := range weeks {
		jobs = append(jobs, jobsOf(week)...)
		for _, hit := range hitsRead(issues) {
			if !InWeek(hit.Time, week.Start) || counted[hit.Job] {
				continue
			}
			job := jobShare{Share: stored.Share{Hits: 1}, name: hit.JobName}
			if len(week.Runners) > 0 {
				job.runner = hit.Runner
			}
			jobs, counted[hit.Job] = append(jobs, job), true
			rate.Jobs = append(rate.Jobs, jobFamily(hit.JobName))
		}
	}
	slices.Sort(rate.Jobs)
	rate.Jobs = slices.Compact(rate.Jobs)
	// A hit that was recorded after its week was counted may be of a job that the count lacks.
	rate.Share = stored.Share{Hits: len(counted), Runs: max(runsOf(rate.Jobs, weeks), len(counted))}
	rate.Patterns = findPatterns(jobs, rate.Jobs)
	return rate
}

// hitsRead returns the hits in the comments that were read.
func hitsRead(issues []*Issue) (hits []stored.Hit) {
	for _, issue := range issues {
		_, comments := issue.Thread()
		for _, c := range comments {
			hits = append(hits, c.Entry.Hits...)
		}
	}
	return hits
}

// jobsOf returns a week's runs of each job. Earlier releases did not count them by runner.
func jobsOf(week stored.Week) (jobs []jobShare) {
	for _, count := range week.Runners {
		jobs = append(jobs, jobShare{stored.Share{Runs: count.Runs}, count.Name, count.Runner})
	}
	if len(jobs) == 0 {
		for name, ends := range week.Jobs {
			jobs = append(jobs, jobShare{Share: stored.Share{Runs: len(ends)}, name: name})
		}
	}
	return jobs
}

func runsOf(families []string, weeks []stored.Week) int {
	return len(jobEnds(weeks, func(name string) bool { return slices.Contains(families, jobFamily(name)) }))
}

// jobEnds returns when each run of some jobs ended, oldest first.
func jobEnds(weeks []stored.Week, match func(name string) bool) (ends []time.Time) {
	for _, week := range weeks {
		for name, offsets := range week.Jobs {
			if !match(name) {
				continue
			}
			for _, seconds := range offsets {
				ends = append(ends, week.Start.Add(time.Duration(seconds)*time.Second))
			}
		}
	}
	slices.SortFunc(ends, time.Time.Compare)
	return ends
}

// findBeginning notes that a cause is new, where too many runs before its first hit were free of it for that to be luck.
func findBeginning(rate, old *stored.Rate, firstHit time.Time, weeks []stored.Week) {
	if firstHit.Before(rate.From) {
		if old != nil {
			rate.CleanRuns, rate.BeganAfter = old.CleanRuns, old.BeganAfter
		}
		return
	}
	// A failure that was never triaged may have had the cause.
	for at, week := range slices.Backward(weeks) {
		if week.Untriaged > 0 && week.Start.Before(firstHit) {
			weeks = weeks[at+1:]
			break
		}
	}
	ends := jobEnds(weeks, func(name string) bool { return slices.Contains(rate.Jobs, jobFamily(name)) })
	clean, _ := slices.BinarySearchFunc(ends, firstHit, time.Time.Compare)
	// The first hit chose where the line is drawn, so it counts on neither side.
	since := stored.Share{Hits: rate.Hits - 1, Runs: len(ends) - clean - 1}
	if since.Hits < 1 || chanceOfShare(since, stored.Share{Runs: clean}) >= patternChance {
		return
	}
	unseenRuns := math.Ceil(math.Log(missChance) / math.Log1p(-float64(since.Hits)/float64(since.Runs)))
	rate.CleanRuns, rate.BeganAfter = clean, ends[max(clean-max(int(unseenRuns), 1), 0)]
}
