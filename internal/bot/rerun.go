package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

// rerunner reruns the failed jobs of a run.
type rerunner struct{ *session }

// isDue reports whether every failed job of the run is surely not the pull request's fault, and its commit has had no rerun.
func (r rerunner) isDue(t *triageRun, comment stored.Comment, sections []stored.Section) bool {
	// Rerunning an outdated run could cancel the newer one in its concurrency group.
	if !r.config.Reruns.Enabled || t.Attempt > 1 || t.faults != nil || t.origin.outdated() || slices.Contains(comment.Reruns, t.origin.commit) {
		return false
	}
	due := false
	for _, job := range inAttempt(t.jobs, t.Attempt) {
		at := slices.IndexFunc(sections, func(s stored.Section) bool { return s.Job == job.ID })
		switch {
		case job.Conclusion == github.Success, job.Conclusion == github.Skipped:
		case job.Conclusion == "":
			// A run cannot rerun itself.
			return false
		case at >= 0 && tracker.WorthRerunning(sections[at]):
			due = true
		case at < 0 && job.Conclusion == github.Cancelled && r.filter.isE2E(job):
			// A matrix stops its other jobs when one fails.
		case at < 0 && reportsStatus.MatchString(job.Name):
			// A job that reports the tests' status fails with them.
		default:
			return false
		}
	}
	return due
}

// start starts the next attempt, and reports whether the bot has. The request is not idempotent, so the run is read before each try.
func (r rerunner) start(ctx context.Context, t *triageRun) (bool, error) {
	for try := 0; ; try++ {
		run, err := r.api.Run(ctx, t.run.ID)
		if err != nil {
			return false, err
		}
		if run.Attempt > t.Attempt || run.Conclusion == "" {
			return run.Attempt <= t.Attempt+1 && (try > 0 || r.trusts(run.AttemptStarter)), nil
		}
		if err = r.writes.RerunFailedJobs(ctx, run.ID); err == nil && r.DryRun == nil {
			r.Log(fmt.Sprint("Started a rerun of the failed jobs of run ", run.ID))
		}
		if !errors.Is(err, github.ErrUnsure) || try == maxUnsureWrites {
			return err == nil, err
		}
		if err := r.pause(ctx, settleTime, 2*settleTime); err != nil {
			return false, err
		}
	}
}

// followUpReruns triages the attempts that the bot started lately. One started with a workflow's own token may
// not fire workflow_run when it ends.
func (r *triager) followUpReruns(ctx context.Context) error {
	if !r.config.Reruns.Enabled {
		return nil
	}
	runs, err := r.runsOf(ctx, r.issues.workflowsWithHits(), r.now().Add(-tracker.Week-tracker.Day), r.now())
	for _, run := range runs {
		if err != nil || run.Attempt == 1 || run.Conclusion == "" || !r.trusts(run.AttemptStarter) || r.issues.history.KnowsOutcome(run.ID, run.Attempt) {
			continue
		}
		_, err = r.triageAttempt(ctx, run, Request{Attempt: run.Attempt})
	}
	return err
}
