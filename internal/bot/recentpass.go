package bot

import (
	"context"
	"os"
	"regexp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// maxPassLookups bounds the runs and the jobs that one run looks into for a recent pass.
const maxPassLookups = 5

var likelyE2E = regexp.MustCompile(`(?i)e2e|nightly|integration|conformance`)

// passFinder finds a recent run without the pull request in which what has now failed passed.
type passFinder struct {
	*session
	issues *issueStore
}

// passLookups holds what has been read in the search, by the id of a run and of a job.
type passLookups struct {
	jobs     map[int64][]github.Job
	verdicts map[int64]*verdict.Verdict
}

func (l *passLookups) spent() bool { return len(l.jobs)+len(l.verdicts) >= maxPassLookups }

// describe looks in the run's own workflow, and then in the others on the default branch, such as a nightly.
func (p passFinder) describe(ctx context.Context, t *triageRun, f *stored.Finding, c failureCause) error {
	if t.passLookups == nil {
		t.passLookups = &passLookups{map[int64][]github.Job{}, map[int64]*verdict.Verdict{}}
	}
	runs, err := p.recentRuns(ctx, t, t.run.WorkflowID, github.RunFilter{Status: github.Success})
	if err != nil {
		return err
	}
	runs = p.usable(t, runs, c)
	if err := p.search(ctx, t, f, c, runs[:min(len(runs), maxGreenRuns)]); err != nil || f.GreenRun != 0 {
		return err
	}
	if c.occurrence.Hit.Test == "" || t.passLookups.spent() {
		// With no test, nothing can show that another job runs the same suite.
		return nil
	}
	runs, err = p.recentRuns(ctx, t, github.AnyWorkflow, github.RunFilter{Branch: p.repo.DefaultBranch, Status: github.Success})
	if err != nil {
		return err
	}
	return p.search(ctx, t, f, c, p.latestOfOtherWorkflows(t, p.usable(t, runs, c)))
}

// usable leaves out the runs that are too old, are a fork's, or tested the same pull request.
func (p passFinder) usable(t *triageRun, runs []github.Run, c failureCause) []github.Run {
	failedAt := c.occurrence.Hit.Time
	return slices.DeleteFunc(slices.Clone(runs), func(run github.Run) bool {
		recent := !run.Created.After(failedAt) && failedAt.Sub(run.Updated) <= tracker.RecentWindow
		return !recent || run.ID == t.run.ID || run.HeadRepoID != run.RepoID || run.Commit == t.origin.commit
	})
}

// latestOfOtherWorkflows puts first those that look as if they ran e2e tests.
func (p passFinder) latestOfOtherWorkflows(t *triageRun, runs []github.Run) []github.Run {
	var likely, rest []github.Run
	seen := map[int64]bool{t.run.WorkflowID: true}
	for _, run := range runs {
		switch {
		case seen[run.WorkflowID] || p.laneOf(run, nil) != stored.DefaultBranch:
			continue
		case likelyE2E.MatchString(run.Path):
			likely = append(likely, run)
		default:
			rest = append(rest, run)
		}
		seen[run.WorkflowID] = true
	}
	return append(likely, rest...)
}

func (p passFinder) search(ctx context.Context, t *triageRun, f *stored.Finding, c failureCause, runs []github.Run) error {
	for _, run := range runs {
		jobs, err := p.jobsOf(ctx, t.passLookups, run)
		if err != nil {
			return err
		}
		for _, job := range p.candidates(jobs, c) {
			own := job.Name == c.job.job.Name
			v, err := p.results(ctx, t, run, jobs, job, !own)
			if err != nil {
				return err
			}
			if v == nil || !vouches(v, job, c, own) {
				continue
			}
			f.GreenRun = run.ID
			if !own {
				f.GreenJob = clip(job.Name, longestName)
			}
			return nil
		}
	}
	return nil
}

func (p passFinder) jobsOf(ctx context.Context, lookups *passLookups, run github.Run) ([]github.Job, error) {
	jobs, listed := lookups.jobs[run.ID]
	if listed || lookups.spent() {
		return jobs, nil
	}
	jobs, err := p.listJobs(ctx, run)
	lookups.jobs[run.ID] = jobs
	return jobs, p.tolerate(unlessAbsent(err))
}

// candidates returns a run's jobs that passed: the failed job's namesake or, if it has none, every e2e job.
func (p passFinder) candidates(jobs []github.Job, c failureCause) []github.Job {
	isOwn := func(job github.Job) bool { return job.Name == c.job.job.Name && job.Conclusion != github.Skipped }
	hasOwn := slices.ContainsFunc(jobs, isOwn)
	return slices.DeleteFunc(slices.Clone(jobs), func(job github.Job) bool {
		mayBeSame := !hasOwn && c.occurrence.Hit.Test != "" && p.filter.isE2E(job)
		passed := job.Conclusion == github.Success && !p.issues.history.HasFailure(job.ID)
		return !passed || (!isOwn(job) && !mayBeSame)
	})
}

// results reads a green job's log, and its artifacts too if tests are needed and the log has none. It is nil once the lookups are spent.
func (p passFinder) results(
	ctx context.Context, t *triageRun, run github.Run, jobs []github.Job, job github.Job, needTests bool,
) (*verdict.Verdict, error) {
	if v, read := t.passLookups.verdicts[job.ID]; read || t.passLookups.spent() {
		return v, nil
	}
	dir, err := os.MkdirTemp("", "flaketriage-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var e evidence
	collector{p.session}.gatherLog(ctx, job, dir, nil, &e)
	v := p.testResults(ctx, e.paths)
	if needTests && len(v.Tests) == 0 {
		all, err := p.api.Artifacts(ctx, run.ID)
		if err := p.tolerate(err); err != nil {
			return nil, err
		}
		all = slices.DeleteFunc(all, func(a github.Artifact) bool { return a.Expired || !t.wants(p.config).Match(a.Name) })
		collector{p.session}.gatherArtifacts(ctx, t, job, jobs, all, dir, &e)
		v = p.testResults(ctx, e.paths)
	}
	t.passLookups.verdicts[job.ID] = v
	return v, e.err
}

// testResults returns a verdict with no tests where the files cannot be read.
func (p passFinder) testResults(ctx context.Context, paths []string) *verdict.Verdict {
	if len(paths) > 0 {
		if v, err := p.Analyze(ctx, paths, triage.Options{}); err == nil {
			return v
		}
	}
	return &verdict.Verdict{}
}

// vouches reports whether a green job passed what has now failed. Another job must also have run at least half of the same tests.
func vouches(green *verdict.Verdict, job github.Job, c failureCause, own bool) bool {
	if green.SoftRed || len(testsWith(green, verdict.Failed)) > 0 {
		return false
	}
	pass := tracker.Pass{Tests: passedTests(green), Steps: passedSteps(job)}
	if own {
		return pass.Ran(c.occurrence.Hit.Test)
	}
	shared := 0
	for _, test := range c.job.verdict.Tests {
		if slices.Contains(pass.Tests, clip(test.Name, longestName)) {
			shared++
		}
	}
	return slices.Contains(pass.Tests, c.occurrence.Hit.Test) && 2*shared >= len(c.job.verdict.Tests)
}
