package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/markup"
)

// DefaultSince is how far back a backfill goes unless told.
const DefaultSince = "30d"

// A backfill starts on a run only if this much is left: enough for it and each of its e2e jobs, and then to store the progress.
const (
	requestsPerRun, requestsPerJob = 30, 8
	writesPerRun, writesPerJob     = 10, 3
)

var (
	agePattern   = regexp.MustCompile(`^(\d{1,4}) ?([hdw])$`)
	shardPattern = regexp.MustCompile(`^(\d{1,4})/(\d{1,4})$`)
)

// ParseSince reads an age such as 30d, a date, or an RFC 3339 time.
func ParseSince(text string, now time.Time) (time.Time, error) {
	if m := agePattern.FindStringSubmatch(text); m != nil {
		n, _ := strconv.Atoi(m[1])
		return now.Add(-time.Duration(n) * map[string]time.Duration{"h": time.Hour, "d": tracker.Day, "w": tracker.Week}[m[2]]), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil && t.Before(now) {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not an age such as 30d, 4w or 12h, nor a past date such as 2026-09-01", text)
}

// Shard is one job's share of a backfill: number Index of Count, from 1.
type Shard struct{ Index, Count int }

// ParseShard reads a shard such as 2/4. The empty text is the whole.
func ParseShard(text string) (Shard, error) {
	shard := Shard{1, 1}
	if m := shardPattern.FindStringSubmatch(text); m != nil {
		shard.Index, _ = strconv.Atoi(m[1])
		shard.Count, _ = strconv.Atoi(m[2])
	} else if text != "" {
		shard = Shard{}
	}
	if shard.Index < 1 || shard.Index > shard.Count {
		return Shard{}, fmt.Errorf("%q is not a shard such as 2/4; shards count from 1", text)
	}
	return shard, nil
}

// String returns the form that ParseShard reads.
func (s Shard) String() string { return fmt.Sprint(s.Index, "/", s.Count) }

func (s Shard) holds(run github.Run) bool { return int(run.ID%int64(s.Count)) == s.Index-1 }

// Backfill says which past runs to triage.
type Backfill struct {
	Since time.Time
	Shard Shard
	// Restart goes through every run again, and not just those after where the last backfill got to.
	Restart bool
}

// Backfilled is what a backfill did.
type Backfilled struct {
	// Runs counts the shard's runs, and Done those that were dealt with.
	Runs, Done int
	// Failures counts the failed jobs that were triaged.
	Failures int
	// Resume is set where the rate limit stopped the work: it is when the next run was created.
	Resume time.Time

	dryRun bool
	// trial is set in a dry run with rules to try.
	trial *trial
}

// String says what was done, and what is left.
func (r Backfilled) String() string {
	runs, failures := markup.Count(r.Runs, "run"), markup.Count(r.Failures, "failed job")
	text := fmt.Sprintf("Backfill went through %d of %s and triaged %s.", r.Done, runs, failures)
	switch resume := r.Resume.Format(time.RFC3339); {
	case r.Resume.IsZero():
	case r.dryRun:
		text += " It stopped at GitHub's rate limit. A dry run stores no progress: in an hour, give it " + resume + " as its start."
	default:
		text += " It stopped at GitHub's rate limit. Run it again in an hour to resume, or give it " + resume + " as its start."
	}
	if r.trial != nil {
		text += "\n\n" + r.trial.String()
	}
	return text
}

// Backfill triages past runs, oldest first, and records each at its own time. It comments on no pull request.
// It leaves a part of the rate limit to other workflows. Stopping there is no error.
func (b *Bot) Backfill(ctx context.Context, request Backfill) (Backfilled, error) {
	triager, err := newTriager(b.session)
	if err != nil {
		return Backfilled{}, err
	}
	defer triager.close()
	triager.issues.startBulkWork(request.Shard.Count)
	from := request.Since.UTC().Truncate(time.Second)
	work := &backfiller{triager: triager, progress: stored.Progress{Shard: request.Shard.String(), From: from, Until: from}}
	work.done.dryRun = triager.DryRun != nil
	if work.done.dryRun && len(triager.Rules) > 0 {
		// The trial is of all the past, recorded or not.
		triager.onTrial, request.Restart, work.done.trial = true, true, newTrial()
	}
	err = work.backfill(ctx, request)
	if errors.Is(err, github.ErrRateLimited) {
		work.done.Resume, err = work.progress.Until, nil
	}
	if triager.onTrial {
		work.done.trial.problems = triager.problems
	}
	return work.done, err
}

// backfiller triages past runs.
type backfiller struct {
	*triager
	progress stored.Progress
	done     Backfilled
}

func (b *backfiller) backfill(ctx context.Context, request Backfill) error {
	if err := b.connect(ctx); err != nil {
		return err
	}
	if err := b.issues.load(ctx); err != nil {
		return err
	}
	if !request.Restart {
		b.progress = b.issues.history.Resume(b.progress)
	}
	start := b.progress.Until
	if start.After(b.progress.From) {
		b.Log("Resuming from " + start.Format(time.RFC3339) + ", where an earlier backfill got to")
	}
	lister := runLister{session: b.session, issues: b.issues}
	runs, err := lister.e2eRuns(ctx, start, b.now())
	if err != nil {
		return err
	}
	runs = slices.DeleteFunc(runs, func(run github.Run) bool { return !request.Shard.holds(run) || !mayHaveTested(run) })
	b.done.Runs = len(runs)
	for _, run := range runs {
		b.progress.Until = run.Created
		if err = b.triageRun(ctx, run); err != nil {
			break
		}
	}
	if b.DryRun != nil || (err != nil && !errors.Is(err, github.ErrRateLimited)) {
		return err
	}
	finished := err == nil
	saveErr := b.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.SaveProgress(b.progress, finished) })
	if errors.Is(saveErr, github.ErrRateLimited) {
		return err
	}
	return cmp.Or(b.tolerate(saveErr), err)
}

// triageRun triages every attempt of a run, unless that might leave too few requests to store the progress.
func (b *backfiller) triageRun(ctx context.Context, run github.Run) error {
	jobs, err := b.listJobs(ctx, run)
	if err := unlessAbsent(err); err != nil {
		return err
	}
	e2e := len(b.filter.e2eJobs(jobs))
	affordable := b.api.Spare() >= requestsPerRun+requestsPerJob*e2e && b.api.SpareWrites() >= writesPerRun+writesPerJob*e2e
	if !affordable && b.done.Done > 0 {
		return github.ErrRateLimited
	}
	for attempt := 1; attempt <= run.Attempt && e2e > 0; attempt++ {
		t := b.newRun(Request{Attempt: attempt}, run)
		t.jobs, t.backfill = jobs, new(b.progress)
		result, err := b.triageJobs(ctx, t, b.filter.e2eJobs(inAttempt(jobs, attempt)))
		if err != nil {
			return err
		}
		b.done.Failures += len(result.Failures)
		if b.onTrial {
			b.done.trial.add(t, result.Failures, b.repo.URL)
		}
	}
	b.done.Done++
	if e2e > 0 {
		failed := markup.Count(b.done.Failures, "failed job")
		b.Log(fmt.Sprintf("[%d/%d] Run %d of %s; %s so far", b.done.Done, b.done.Runs, run.ID, run.Created.Format(time.DateOnly), failed))
	}
	return nil
}
