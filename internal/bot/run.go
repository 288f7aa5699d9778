package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Request says which run to triage, and overrides what the bot would find for itself.
type Request struct {
	Run int64
	// Attempt is 0 for the latest.
	Attempt int
	Pull    int
	Commit  string
	// Artifacts stands in for the configured names.
	Artifacts config.Patterns
	// Baseline is config.LatestGreen, config.NoBaseline or local paths. Empty leaves it to the configuration.
	Baseline []string

	// Paths is local evidence, and FallbackPaths is used where there is no other. They are for a step, as are the next two.
	Paths, FallbackPaths []string
	SoftRed              bool
	EventPull            *github.Pull
}

// Result is what the triage of a run found.
type Result struct {
	// Failures has first the job that concerns the author most.
	Failures []Failure
	// Passed counts the e2e jobs in which nothing failed.
	Passed     int
	OnPull     bool
	CommentURL string
}

// Failure is a job that failed, or that tolerated a failure.
type Failure struct {
	Section stored.Section
	Verdict *verdict.Verdict
	// IssueURL is that of the leading cause's tracking issue, if it has one.
	IssueURL string
}

// triageRun is the work on one attempt of a run.
type triageRun struct {
	Request
	run github.Run
	// jobs holds those of every attempt.
	jobs []github.Job
	// offline is set where GitHub could not be asked what the bot must know before it writes.
	offline bool
	// backfill is set in a backfill, which comments on no pull request.
	backfill *stored.Progress
	scratch  string

	// These are read when first needed.
	origin    *origin
	artifacts []github.Artifact
	changed   *changedFiles
	greenRuns []github.Run
	// faults collects the errors that did not stop the rest of the work, but that a later invocation may not meet.
	faults error
}

func (t *triageRun) note(err error) bool {
	t.faults = errors.Join(t.faults, err)
	return err != nil
}

// Run triages an attempt of a run. It returns what it could find out even with an error.
func (b *Bot) Run(ctx context.Context, request Request) (Result, error) {
	if err := b.connect(ctx); err != nil {
		return Result{}, err
	}
	run, err := b.api.Run(ctx, request.Run)
	if err != nil {
		return Result{}, err
	}
	if request.Attempt = cmp.Or(request.Attempt, run.Attempt); request.Attempt > run.Attempt {
		return Result{}, fmt.Errorf("run %d has no attempt %d; its latest is %d", run.ID, request.Attempt, run.Attempt)
	}
	return b.triageAttempt(ctx, run, request)
}

func (b *Bot) triageAttempt(ctx context.Context, run github.Run, request Request) (Result, error) {
	t := &triageRun{Request: request, run: run}
	var err error
	if t.jobs, err = b.api.Jobs(ctx, run.ID); err != nil {
		return Result{}, err
	}
	jobs := b.e2eJobs(inAttempt(t.jobs, t.Attempt))
	if len(b.e2eJobs(t.jobs)) == 0 && len(t.jobs) > 0 {
		var names []string
		for _, job := range t.jobs {
			names = append(names, job.Name)
		}
		b.Log(noneMatched("jobs", names))
	}
	return b.inScratch(func(scratch string) (Result, error) {
		t.scratch = scratch
		return b.triageJobs(ctx, t, slices.DeleteFunc(jobs, func(j github.Job) bool { return j.Conclusion == "" }))
	})
}

// inScratch gives work a folder for downloads, outside the workspace, and removes it afterwards.
func (b *Bot) inScratch(work func(dir string) (Result, error)) (Result, error) {
	dir, err := os.MkdirTemp("", "flaketriage-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	defer func() { b.ruleDirs = nil }()
	return work(dir)
}

func (b *Bot) triageJobs(ctx context.Context, t *triageRun, jobs []github.Job) (Result, error) {
	var result Result
	var failed, passed []*examined
	for _, job := range jobs {
		f, err := b.examine(ctx, t, job)
		switch {
		case err != nil:
			return result, err
		case f == nil:
		case f.red():
			failed = append(failed, f)
		default:
			passed = append(passed, f)
		}
	}
	if len(failed)+len(passed) == 0 {
		return result, t.faults
	}
	if len(failed) > 0 || t.Attempt > 1 || t.backfill == nil {
		b.locate(ctx, t)
	}
	b.track(ctx, t, failed, passed)
	for _, f := range failed {
		result.Failures = append(result.Failures, b.report(t, f))
	}
	slices.SortStableFunc(result.Failures, func(x, y Failure) int { return render.ByConcern(x.Section, y.Section) })
	result.Passed, result.OnPull = len(passed), t.origin != nil && t.origin.pull != nil
	if t.backfill == nil && !t.offline {
		t.note(b.tolerate(b.tell(ctx, t, &result, passed)))
		t.note(b.tolerate(b.correctOthers(ctx, failed)))
	}
	return result, t.faults
}

// locate finds the run's origin. If that fails for now, nothing is written: a hit would be put in the wrong lane.
func (b *Bot) locate(ctx context.Context, t *triageRun) {
	o, err := b.findOrigin(ctx, t)
	t.origin, t.offline = &o, t.note(err) || t.offline
}

// examined is a job with its verdict.
type examined struct {
	job     github.Job
	verdict *verdict.Verdict
	evidence
	soft        bool
	occurrences []tracker.Occurrence
	findings    []stored.Finding
	partial     bool
}

func (f *examined) red() bool { return f.job.Conclusion != github.Success || f.soft }

// examine analyses a job. It returns nil for one that tested nothing.
func (b *Bot) examine(ctx context.Context, t *triageRun, job github.Job) (*examined, error) {
	annotations, counts, err := b.ranToAnEnd(ctx, job)
	if t.note(err) || !counts {
		return nil, nil
	}
	dir, err := os.MkdirTemp(t.scratch, "job-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	f := &examined{job: job, evidence: b.gather(ctx, t, job, dir, annotations)}
	if t.backfill != nil && (f.err != nil || len(f.paths) == 0) {
		return nil, f.err
	}
	var baseline []string
	if !t.offline {
		f.err = errors.Join(f.err, b.loadRules(ctx, t.scratch))
	}
	if job.Conclusion != github.Success {
		baseline, err = b.baseline(ctx, t, job, dir)
		f.err = errors.Join(f.err, err)
	}
	if f.verdict, err = b.analyze(ctx, &f.evidence, baseline); err != nil {
		return nil, err
	}
	f.partial = t.note(f.err)
	f.soft = job.Conclusion == github.Success && (t.SoftRed || f.verdict.SoftRed || len(testsWith(f.verdict, verdict.Failed)) > 0)
	if f.partial && !f.red() {
		// What could not be read may have held a tolerated failure.
		return nil, nil
	}
	if f.red() && f.verdict.Outcome == verdict.Clean {
		f.verdict.Outcome = verdict.Unknown
	}
	return f, nil
}

// ranToAnEnd reports whether a job passed, failed or timed out. GitHub calls a timeout "cancelled", as it does a job that
// a newer push stopped: only the annotations, which are returned if they were read, tell them apart.
func (b *Bot) ranToAnEnd(ctx context.Context, job github.Job) (annotations []string, ended bool, err error) {
	if job.Conclusion != github.Cancelled {
		return nil, slices.Contains([]string{github.Success, github.Failure, github.TimedOut}, job.Conclusion), nil
	}
	if job.Running {
		return nil, false, nil
	}
	annotations, err = b.api.Annotations(ctx, job)
	return annotations, slices.ContainsFunc(annotations, timedOut.MatchString), b.tolerate(unlessAbsent(err))
}

func testsWith(v *verdict.Verdict, status verdict.Status) (names []string) {
	for _, test := range v.Tests {
		if test.Status == status {
			names = append(names, test.Name)
		}
	}
	return names
}
