package bot

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// triager takes an attempt of a run from its jobs to its comment and its records.
type triager struct {
	*session
	issues *issueStore
	rules  *ruleSource
	// scratch is a folder for downloads, outside the workspace.
	scratch string
	// onTrial has each failure analysed a second time, without Options.Rules.
	onTrial bool
}

// newTriager returns a triager that the caller must close.
func newTriager(s *session) (*triager, error) {
	scratch, err := os.MkdirTemp("", "flaketriage-")
	if err != nil {
		return nil, err
	}
	return &triager{session: s, issues: newIssueStore(s), rules: &ruleSource{session: s, scratch: scratch}, scratch: scratch}, nil
}

func (r *triager) newRun(request Request, run github.Run) *triageRun {
	return &triageRun{Request: request, run: run, uploads: &uploadIndex{session: r.session, scratch: r.scratch, named: map[int64][]int64{}}}
}

func (r *triager) close() { _ = os.RemoveAll(r.scratch) }

func (r *triager) triageAttempt(ctx context.Context, run github.Run, request Request) (Result, error) {
	t := r.newRun(request, run)
	var err error
	if t.jobs, err = r.listJobs(ctx, run); err != nil {
		return Result{}, err
	}
	jobs := r.filter.e2eJobs(inAttempt(t.jobs, t.Attempt))
	if len(r.filter.e2eJobs(t.jobs)) == 0 && len(t.jobs) > 0 {
		var names []string
		for _, job := range t.jobs {
			names = append(names, job.Name)
		}
		r.Log(noneMatched("jobs", names))
	}
	return r.triageJobs(ctx, t, slices.DeleteFunc(jobs, func(j github.Job) bool { return j.Conclusion == "" }))
}

func (r *triager) triageJobs(ctx context.Context, t *triageRun, jobs []github.Job) (Result, error) {
	var result Result
	var failed, passed []*examined
	for _, job := range jobs {
		f, err := r.examine(ctx, t, job)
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
	anyRetried := slices.ContainsFunc(passed, func(f *examined) bool { return len(f.retried()) > 0 })
	if len(failed) > 0 || anyRetried || t.Attempt > 1 || t.backfill == nil {
		r.locate(ctx, t)
	}
	assessor := assessor{r.session, r.issues}
	assessor.track(ctx, t, failed, passed)
	for _, f := range failed {
		failure := assessor.report(t, f)
		failure.untried = f.untried
		result.Failures = append(result.Failures, failure)
	}
	slices.SortStableFunc(result.Failures, func(x, y Failure) int { return render.ByUrgency(x.Section, y.Section) })
	result.Passed, result.OnPull = len(passed), t.origin != nil && t.origin.pull != nil
	if t.backfill == nil && !t.offline {
		t.note(r.tolerate(commenter{r.session}.updateComment(ctx, t, &result, passed)))
		t.note(r.tolerate(assessor.correctOthers(ctx, failed)))
	}
	return result, t.faults
}

// locate finds the run's origin. If that fails for now, nothing is written: a hit would be put in the wrong lane.
func (r *triager) locate(ctx context.Context, t *triageRun) {
	o, err := originFinder{r.session, r.scratch}.find(ctx, t)
	t.origin, t.offline = &o, t.note(err) || t.offline
}

// examined is a job with its verdict.
type examined struct {
	job     github.Job
	verdict *verdict.Verdict
	// untried is the verdict without the rules that are on trial, if any are.
	untried *verdict.Verdict
	evidence
	soft        bool
	occurrences []tracker.Occurrence
	findings    []stored.Finding
	partial     bool
}

func (f *examined) red() bool { return f.job.Conclusion != github.Success || f.soft }

// examine analyses a job. It returns nil for one that tested nothing.
func (r *triager) examine(ctx context.Context, t *triageRun, job github.Job) (*examined, error) {
	annotations, counts, err := collector{r.session}.ranToAnEnd(ctx, job)
	if t.note(err) || !counts {
		return nil, nil
	}
	dir, err := os.MkdirTemp(r.scratch, "job-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	f := &examined{job: job, evidence: collector{r.session}.gather(ctx, t, job, dir, annotations)}
	if t.backfill != nil && (f.err != nil || len(f.paths) == 0) {
		return nil, f.err
	}
	var baseline []string
	if !t.offline {
		f.err = errors.Join(f.err, r.rules.load(ctx))
	}
	if job.Conclusion != github.Success {
		baseline, err = greenFinder{r.session, r.issues}.baseline(ctx, t, job, dir)
		f.err = errors.Join(f.err, err)
	}
	if f.verdict, err = r.analyze(ctx, &f.evidence, baseline, r.Rules); err != nil {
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
	if r.onTrial && f.red() {
		f.untried, err = r.analyze(ctx, &evidence{paths: f.paths}, baseline, nil)
	}
	return f, err
}

func testsWith(v *verdict.Verdict, status verdict.Status) (names []string) {
	for _, test := range v.Tests {
		if test.Status == status {
			names = append(names, test.Name)
		}
	}
	return names
}

// analyze always gives a verdict: an artifact that cannot be opened is left out, and said to be corrupt.
func (r *triager) analyze(ctx context.Context, e *evidence, baseline []string, moreRules []triage.RuleDir) (*verdict.Verdict, error) {
	rules := slices.Concat(r.rules.dirs, moreRules)
	options := triage.Options{Baseline: baseline, Rules: rules, Disable: r.config.Rules.Disable, Warn: r.problem}
	for paths := e.paths; len(paths) > 0; {
		v, err := r.Analyze(ctx, paths, options)
		if err == nil {
			redact.Verdict(v)
			e.noteCorrupt(v.Gaps)
			return v, nil
		} else if ctx.Err() != nil {
			return nil, err
		}
		r.warn("cannot read the evidence: " + err.Error())
		if options.Baseline != nil {
			options.Baseline = nil
			continue
		}
		at := max(slices.IndexFunc(paths, func(path string) bool { return strings.Contains(err.Error(), filepath.Base(path)) }), 0)
		e.missing = append(e.missing, corrupt(paths[at]))
		paths = slices.Delete(slices.Clone(paths), at, at+1)
	}
	return &verdict.Verdict{Schema: verdict.Schema, Outcome: verdict.NoEvidence}, nil
}
