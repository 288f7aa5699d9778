package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/config"
)

const (
	// rerunLookback is how long before a week a run may have been created and still have an attempt in it.
	rerunLookback = tracker.Week
	// firstDigestWeeks is how many earlier weeks a first digest counts, so that it has a trend.
	firstDigestWeeks = 4
	// requestsToListAWeek is ample for the hits and the runs of a week that the digest can do without.
	requestsToListAWeek = 200
	// Counting leaves requests for the rest of the digest: a fixed number, and some for each issue and pull request that was hit.
	requestsToPublish, requestsPerIssue, mostRequestsToPublish = 40, 3, 300
)

// weekCounter counts the e2e jobs that ran in each week. That costs a request for each run.
type weekCounter struct {
	*runLister
	// keep is the spare requests that counting leaves.
	keep int
}

func newWeekCounter(issues *issueStore) *weekCounter {
	return &weekCounter{runLister: &runLister{session: issues.session, issues: issues}}
}

// listedWeek is what is known of a week before its runs' jobs are read.
type listedWeek struct {
	start time.Time
	// runs is in order of id.
	runs []github.Run
	hits []tracker.FiledHit
}

// countWeeks returns the totals that a digest is to store, its own week's last, and that week's hits.
func (c *weekCounter) countWeeks(ctx context.Context, start time.Time) ([]stored.Week, []tracker.FiledHit, error) {
	var weeks []stored.Week
	var previous stored.Week
	if issue := c.issues.history.DigestOf(start); issue != nil && len(issue.State.Weeks) > 0 {
		last := len(issue.State.Weeks) - 1
		weeks, previous = slices.Clone(issue.State.Weeks[:last]), issue.State.Weeks[last]
	}
	listed, err := c.list(ctx, start)
	if err != nil {
		return nil, nil, err
	}
	c.keep = requestsAfterCounting(listed.hits)
	week, err := c.count(ctx, listed, previous)
	if err != nil || week.Runs == 0 {
		return []stored.Week{week}, nil, err
	}
	weeks, err = c.addEarlier(ctx, append(weeks, week))
	return weeks, listed.hits, err
}

func requestsAfterCounting(hits []tracker.FiledHit) int {
	issues, pulls := map[int]bool{}, map[int]bool{}
	for _, hit := range hits {
		issues[hit.Holder], pulls[hit.Pull] = true, true
	}
	return min(requestsToPublish+requestsPerIssue*len(issues)+len(pulls), mostRequestsToPublish)
}

// addEarlier puts in front the weeks that have hits and no totals, as far as the rate limit allows each to be counted whole.
func (c *weekCounter) addEarlier(ctx context.Context, weeks []stored.Week) ([]stored.Week, error) {
	saved := c.issues.history.StoredWeeks()
	for len(weeks) <= firstDigestWeeks && c.api.Spare() > c.keep+requestsToListAWeek {
		start := weeks[0].Start.Add(-tracker.Week)
		counted := slices.ContainsFunc(saved, func(w stored.Week) bool { return w.Start.Equal(start) })
		if counted || !c.issues.history.HasHitsIn(start) {
			break
		}
		listed, err := c.list(ctx, start)
		if err != nil || len(listed.runs) > c.api.Spare()-c.keep {
			return weeks, err
		}
		week, err := c.count(ctx, listed, stored.Week{})
		if err != nil || week.Estimated > 0 {
			return weeks, err
		}
		weeks = slices.Insert(weeks, 0, week)
	}
	return weeks, nil
}

func (c *weekCounter) list(ctx context.Context, start time.Time) (listedWeek, error) {
	if err := c.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.ReadWeek(start) }); err != nil {
		return listedWeek{}, err
	}
	runs, err := c.e2eRuns(ctx, start.Add(-rerunLookback), start.Add(tracker.Week))
	runs = slices.DeleteFunc(runs, func(run github.Run) bool { return run.Updated.Before(start) })
	slices.SortFunc(runs, func(a, b github.Run) int { return cmp.Compare(a.ID, b.ID) })
	return listedWeek{start, runs, c.issues.planner().HitsIn(start)}, err
}

// signature is a hash of what decides a week's totals. A rerun after the week has ended changes none, and so leaves it as it is.
func (w listedWeek) signature(jobs config.Patterns) string {
	hash := sha256.New()
	fmt.Fprintln(hash, jobs)
	for _, run := range w.runs {
		if !run.Created.Before(w.start) {
			fmt.Fprintln(hash, run.ID)
		}
	}
	for _, hit := range w.hits {
		fmt.Fprintln(hash, hit.Job)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// hitsOfRuns returns the hits of the runs whose ids are above one and up to another.
func (w listedWeek) hitsOfRuns(after, through int64) []tracker.FiledHit {
	return slices.DeleteFunc(slices.Clone(w.hits), func(hit tracker.FiledHit) bool { return hit.Run <= after || hit.Run > through })
}

// count keeps the previous totals while nothing has changed, and goes on from their progress where they were unfinished.
func (c *weekCounter) count(ctx context.Context, w listedWeek, previous stored.Week) (stored.Week, error) {
	signature := w.signature(c.config.Jobs)
	runsDeleted := len(w.runs) < previous.Listed
	if previous.Progress == nil && (signature == previous.Signature || runsDeleted) {
		return previous, nil
	}
	var done stored.WeekProgress
	if p := previous.Progress; p != nil && p.Hits == len(w.hitsOfRuns(0, p.Through)) {
		done = *p
	}
	left := slices.DeleteFunc(slices.Clone(w.runs), func(run github.Run) bool { return run.ID <= done.Through || !mayHaveTested(run) })
	var ended []tracker.JobRun
	through := done.Through
	for ; len(left) > 0 && c.api.Spare() > c.keep; left = left[1:] {
		jobs, err := c.endedJobs(ctx, w, left[0])
		if err != nil {
			return stored.Week{}, err
		}
		ended, through = append(ended, jobs...), left[0].ID
	}
	if len(left) == 0 {
		through = math.MaxInt64
	}
	week := tracker.AddWeeks(done.Totals, tracker.CountWeek(w.start, ended, w.hitsOfRuns(done.Through, through)))
	if len(left) > 0 {
		progress := stored.WeekProgress{Through: through, Hits: len(w.hitsOfRuns(0, through)), Totals: week}
		week = tracker.AddWeeks(week, c.estimate(w.start, left, w.hitsOfRuns(through, math.MaxInt64)))
		week.Estimated, week.Progress = len(left), &progress
	}
	week.Listed, week.Signature = len(w.runs), signature
	return week, nil
}

// endedJobs returns a run's e2e jobs that passed or failed in the week, but for those that a hit stands for.
func (c *weekCounter) endedJobs(ctx context.Context, w listedWeek, run github.Run) ([]tracker.JobRun, error) {
	jobs, err := c.listJobs(ctx, run)
	if err != nil {
		return nil, unlessAbsent(err)
	}
	var ended []tracker.JobRun
	for _, job := range c.filter.e2eJobs(jobs) {
		hit := slices.ContainsFunc(w.hits, func(h tracker.FiledHit) bool { return h.Job == job.ID })
		if hit || !tracker.InWeek(job.Completed, w.start) {
			continue
		}
		_, counts, err := collector{c.session}.ranToAnEnd(ctx, job)
		if err != nil {
			return nil, err
		}
		if counts {
			ended = append(ended, c.jobRun(run, job, jobs))
		}
	}
	return ended, nil
}

// estimate totals some runs by their conclusions, and so knows nothing of their jobs.
func (c *weekCounter) estimate(start time.Time, runs []github.Run, hits []tracker.FiledHit) stored.Week {
	var ended []tracker.JobRun
	for _, run := range runs {
		hit := slices.ContainsFunc(hits, func(h tracker.FiledHit) bool { return h.Run == run.ID && h.Attempt == run.Attempt })
		if !hit && (run.Conclusion == github.Success || run.Conclusion == github.Failure) {
			ended = append(ended, c.jobRun(run, github.Job{Attempt: run.Attempt, Conclusion: run.Conclusion, Completed: run.Updated}, nil))
		}
	}
	all := tracker.CountWeek(start, ended, hits)
	return stored.Week{
		Start: start, Runs: all.Runs, Failed: all.Failed, Soft: all.Soft, Untriaged: all.Untriaged,
		DefaultRuns: all.DefaultRuns, DefaultFailed: all.DefaultFailed, DefaultRed: all.DefaultRed,
	}
}
