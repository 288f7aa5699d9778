package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
)

// ErrNoTests means that a step found nothing to triage in its own run.
var ErrNoTests = errors.New("this run has no e2e job")

// Step is a step's view of the run that it is in.
type Step struct {
	Request
	// Status is the job's status so far: success, failure or cancelled.
	Status string
	// JobID, Runner and JobKey are what the step knows of its job, from the surest to the least.
	JobID          int64
	Runner, JobKey string
	// Known stands in for the run where the API will not give it.
	Known github.Run
	// OnlyIfE2E asks for ErrNoTests, and not the triage of the step's own job, where nothing marks that as an e2e job.
	OnlyIfE2E bool
}

// Step triages the job that it runs in. In a job of its own, after the e2e jobs, it triages those. With a token
// that can do nothing, it still gives a verdict on local files.
func (b *Bot) Step(ctx context.Context, step Step) (Result, error) {
	triager, err := newTriager(b.session)
	if err != nil {
		return Result{}, err
	}
	defer triager.close()
	return triager.triageStep(ctx, step)
}

func (r *triager) triageStep(ctx context.Context, step Step) (Result, error) {
	t := r.newRun(step.Request, step.Known)
	if err := r.connect(ctx); err != nil {
		t.offline = true
		t.note(r.tolerate(err))
	} else if run, err := r.api.Run(ctx, t.Run); err != nil {
		t.offline = t.note(r.tolerate(err))
	} else {
		t.run = run
		t.jobs, err = r.listJobs(ctx, run)
		t.offline = t.note(r.tolerate(err))
	}
	attempt := inAttempt(t.jobs, t.Attempt)
	own := step.ownJob(attempt)
	jobs := slices.DeleteFunc(r.filter.e2eJobs(attempt), func(j github.Job) bool { return j.Conclusion == "" || j.ID == own.ID })
	// A job that is named for triage has at most downloaded its files, from the jobs that it waited for.
	follows := len(jobs) > 0 && isHelper(own.Name) && !r.filter.isE2E(own)
	// The name of a scheduled workflow does not show whether its step is there for the digest.
	isE2E := r.filter.looksE2E(own) || (r.filter.isE2E(own) && !step.OnlyIfE2E)
	tested := !follows && (isE2E || own.Conclusion != github.Success || len(t.Paths) > 0)
	if !tested && len(jobs) == 0 && step.OnlyIfE2E {
		return Result{}, ErrNoTests
	}
	if tested || len(r.filter.e2eJobs(t.jobs)) == 0 {
		jobs = []github.Job{own}
		t.jobs = append(slices.DeleteFunc(t.jobs, func(j github.Job) bool { return j.ID == own.ID }), own)
	} else {
		t.FallbackPaths = nil
		if len(jobs) > 1 {
			t.Paths = nil // Nothing says whose they are.
		}
	}
	return r.triageJobs(ctx, t, jobs)
}

// ownJob finds the step's job, and gives it the step's status. Actions tells a step neither its job's id nor its name.
func (s Step) ownJob(jobs []github.Job) github.Job {
	field := slices.DeleteFunc(slices.Clone(jobs), func(j github.Job) bool {
		return j.ID != s.JobID && (s.JobID != 0 || j.Conclusion != "")
	})
	for _, keep := range []func(github.Job) bool{
		func(j github.Job) bool { return j.Running },
		func(j github.Job) bool { return j.Runner == s.Runner },
		func(j github.Job) bool {
			return strings.HasPrefix(strings.ToLower(ownName(j.Name)), strings.ToLower(s.JobKey))
		},
	} {
		field = narrowed(field, keep)
	}
	if len(field) == 0 && s.JobID == 0 {
		// A server that already shows the job as finished.
		field = slices.DeleteFunc(slices.Clone(jobs), func(j github.Job) bool { return s.Runner == "" || j.Runner != s.Runner })
	}
	own := github.Job{ID: s.JobID, Name: s.JobKey, Attempt: s.Attempt}
	if len(field) == 1 {
		own = field[0]
	} else if own.ID == 0 {
		own.ID = -1 - int64(crc32.ChecksumIEEE(fmt.Append(nil, s.Run, s.Attempt, s.JobKey, s.Runner)))
	}
	own.Running, own.Conclusion = true, cmp.Or(s.Status, github.Success)
	return own
}
