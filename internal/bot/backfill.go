package bot

import (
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
)

// DefaultSince is how far back a backfill goes unless told.
const DefaultSince = "30d"

// reservedRequests is what a backfill leaves of the rate limit: enough to finish a run, and some for the repository's other workflows.
const reservedRequests = 50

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

// Backfill says which past runs to triage.
type Backfill struct {
	Since time.Time
	Shard Shard
	// Restart goes through every run again, and not just those after the last backfill's latest hit.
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
}

// String says what was done, and what is left.
func (r Backfilled) String() string {
	summary := fmt.Sprintf("Backfill went through %d of %d runs and triaged %d failed jobs.", r.Done, r.Runs, r.Failures)
	if r.Resume.IsZero() {
		return summary
	}
	return summary + " It stopped at GitHub's rate limit. Run it again in an hour to resume, or give it " + r.Resume.Format(time.RFC3339) + " as its start."
}

// Backfill triages past runs, oldest first, and records each at its own time. It comments on no pull request.
func (b *Bot) Backfill(ctx context.Context, request Backfill) (Backfilled, error) {
	done := Backfilled{Resume: request.Since.UTC().Truncate(time.Second)}
	triager, err := newTriager(b.session)
	if err != nil {
		return Backfilled{}, err
	}
	defer triager.close()
	triager.issues.writePause = bulkWritePause * time.Duration(request.Shard.Count)
	err = backfiller{triager}.backfill(ctx, request, &done)
	if errors.Is(err, github.ErrRateLimited) {
		return done, nil
	}
	done.Resume = time.Time{}
	return done, err
}

// backfiller triages past runs.
type backfiller struct{ *triager }

func (b backfiller) backfill(ctx context.Context, request Backfill, done *Backfilled) error {
	if err := b.connect(ctx); err != nil {
		return err
	}
	if err := b.issues.load(ctx); err != nil {
		return err
	}
	progress := stored.Progress{Shard: request.Shard.String(), From: done.Resume, Until: done.Resume}
	if !request.Restart {
		progress = b.issues.history.Resume(progress)
	}
	if progress.Until.After(done.Resume) {
		b.Log("Resuming from " + progress.Until.Format(time.RFC3339) + ", where an earlier backfill got to")
	}
	runs, err := b.api.RunsCreated(ctx, progress.Until, b.now())
	if err != nil {
		return err
	}
	runs = slices.DeleteFunc(runs, func(run github.Run) bool { return int(run.ID%int64(request.Shard.Count)) != request.Shard.Index-1 })
	done.Runs = len(runs)
	lister := newJobLister(b.issues)
	for _, run := range runs {
		done.Resume, progress.Until = run.Created, run.Created
		if left, limited := b.api.Remaining(); limited && left < reservedRequests && done.Done > 0 {
			return github.ErrRateLimited
		}
		jobs, err := lister.jobs(ctx, run)
		if err != nil {
			return err
		}
		for attempt := 1; attempt <= run.Attempt && jobs != nil; attempt++ {
			t := &triageRun{Request: Request{Attempt: attempt}, run: run, jobs: jobs, backfill: new(progress)}
			result, err := b.triageJobs(ctx, t, b.filter.e2eJobs(inAttempt(jobs, attempt)))
			if err != nil {
				return err
			}
			done.Failures += len(result.Failures)
		}
		if done.Done++; jobs != nil {
			b.Log(fmt.Sprintf("[%d/%d] Run %d of %s; %d failed jobs so far", done.Done, done.Runs, run.ID, run.Created.Format(time.DateOnly), done.Failures))
		}
	}
	return nil
}
