package bot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

const (
	// rerunLookback is how long before a week a run may have been created and still have an attempt in it.
	rerunLookback = tracker.Week
	// firstDigestWeeks is how many earlier weeks a first digest counts, so that it has a trend.
	firstDigestWeeks = 4
	// spareRequests is what must be left of the rate limit for a week that the digest can do without.
	spareRequests = 500
)

// weekCounter counts the e2e jobs that ran in each week.
type weekCounter struct {
	*session
	issues *issueStore
	lister *jobLister
}

func newWeekCounter(issues *issueStore) weekCounter {
	return weekCounter{issues.session, issues, newJobLister(issues)}
}

// countWeeks returns the totals that a digest is to store, its own week's last, and that week's hits.
func (c weekCounter) countWeeks(ctx context.Context, start time.Time) ([]stored.Week, []tracker.FiledHit, error) {
	var weeks []stored.Week
	var previous stored.Week
	if issue := c.issues.history.DigestOf(start); issue != nil && len(issue.State.Weeks) > 0 {
		last := len(issue.State.Weeks) - 1
		weeks, previous = slices.Clone(issue.State.Weeks[:last]), issue.State.Weeks[last]
	}
	week, hits, err := c.countWeek(ctx, start, previous)
	if err != nil || week.Runs == 0 {
		return []stored.Week{week}, nil, err
	}
	weeks = append(weeks, week)
	saved := c.issues.history.StoredWeeks()
	for len(weeks) <= firstDigestWeeks {
		before := weeks[0].Start.Add(-tracker.Week)
		left, limited := c.api.Remaining()
		if (limited && left < spareRequests) || !c.issues.history.HasHitsIn(before) || slices.ContainsFunc(saved, func(w stored.Week) bool { return !w.Start.Before(before) && w.Start.Before(weeks[0].Start) }) {
			break
		}
		earlier, _, err := c.countWeek(ctx, before, stored.Week{})
		if errors.Is(err, github.ErrRateLimited) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		weeks = slices.Insert(weeks, 0, earlier)
	}
	return weeks, hits, nil
}

// countWeek costs a request for each run, so it keeps the previous count while nothing has changed.
func (c weekCounter) countWeek(ctx context.Context, start time.Time, previous stored.Week) (stored.Week, []tracker.FiledHit, error) {
	if err := c.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.StudyWeek(start) }); err != nil {
		return stored.Week{}, nil, err
	}
	hits := c.issues.planner().HitsIn(start)
	runs, err := c.api.RunsCreated(ctx, start.Add(-rerunLookback), start.Add(tracker.Week))
	if err != nil {
		return stored.Week{}, nil, err
	}
	runs = slices.DeleteFunc(runs, func(run github.Run) bool { return run.Updated.Before(start) })
	hash := sha256.New()
	fmt.Fprintln(hash, c.config.Jobs)
	for _, run := range runs {
		fmt.Fprintln(hash, run.ID, run.Attempt, run.Conclusion)
	}
	for _, hit := range hits {
		fmt.Fprintln(hash, hit.Job)
	}
	signature := fmt.Sprintf("%.8x", hash.Sum(nil))
	if signature == previous.Signature || len(runs) < previous.Listed {
		return previous, hits, nil
	}
	var ended []tracker.JobRun
	for _, run := range runs {
		jobs, err := c.lister.jobs(ctx, run)
		if err != nil {
			return stored.Week{}, nil, err
		}
		for _, job := range c.filter.e2eJobs(jobs) {
			if !tracker.InWeek(job.Completed, start) || slices.ContainsFunc(hits, func(h tracker.FiledHit) bool { return h.Job == job.ID }) {
				continue
			}
			if _, counts, err := (collector{c.session}).ranToAnEnd(ctx, job); err != nil {
				return stored.Week{}, nil, err
			} else if counts {
				ended = append(ended, c.jobRun(run, job, jobs))
			}
		}
	}
	week := tracker.CountWeek(start, ended, hits)
	week.Listed, week.Signature = len(runs), signature
	return week, hits, nil
}
