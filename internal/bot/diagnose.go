package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Diagnose returns the verdict on one job of a run, and writes nothing. Job is the job's id, or 0 for the first that failed.
func (b *Bot) Diagnose(ctx context.Context, request Request, job int64) (*verdict.Verdict, error) {
	r, err := newTriager(b.session)
	if err != nil {
		return nil, err
	}
	defer r.close()
	run, err := r.readRun(ctx, request)
	if err != nil {
		return nil, err
	}
	t := r.newRun(request, run)
	if t.jobs, err = r.listJobs(ctx, run); err != nil {
		return nil, err
	}
	jobs := r.filter.worthDiagnosing(t.jobs, request.Attempt, job)
	if len(jobs) == 0 && job != 0 {
		return nil, fmt.Errorf("run %d has no job %d", run.ID, job)
	}
	for at, job := range jobs {
		t.Attempt = job.Attempt
		f, err := r.examine(ctx, t, job)
		if err := errors.Join(err, t.faults); err != nil {
			return nil, err
		}
		if f == nil {
			continue
		}
		r.Log(fmt.Sprintf("This is the job %q of attempt %d.", job.Name, job.Attempt))
		for _, other := range inAttempt(jobs[at+1:], job.Attempt) {
			r.Log(fmt.Sprintf("For the job %q, give %s/actions/runs/%d/job/%d", other.Name, r.repo.URL, run.ID, other.ID))
		}
		f.verdict.Gaps = slices.Insert(f.verdict.Gaps, 0, f.missing...)
		return f.verdict, nil
	}
	return nil, fmt.Errorf("run %d has no job that failed, and no e2e job that has finished", run.ID)
}

// worthDiagnosing returns the job that was asked for, or else the failed e2e jobs, or else any failed jobs, or else
// the e2e jobs that passed. The latest attempt's come first. Attempt and id may be 0.
func (f jobFilter) worthDiagnosing(jobs []github.Job, attempt int, id int64) []github.Job {
	if id != 0 {
		return slices.DeleteFunc(slices.Clone(jobs), func(j github.Job) bool { return j.ID != id })
	}
	failed := func(j github.Job) bool { return j.Conclusion == github.Failure || j.Conclusion == github.TimedOut }
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(j github.Job) bool {
		ended := failed(j) || (f.isE2E(j) && (j.Conclusion == github.Success || j.Conclusion == github.Cancelled))
		return !ended || (attempt != 0 && j.Attempt != attempt)
	})
	jobs = narrowed(jobs, func(j github.Job) bool { return j.Conclusion != github.Success })
	jobs = narrowed(jobs, f.isE2E)
	slices.SortStableFunc(jobs, func(a, b github.Job) int { return cmp.Or(toInt(failed(b))-toInt(failed(a)), b.Attempt-a.Attempt) })
	return jobs
}
