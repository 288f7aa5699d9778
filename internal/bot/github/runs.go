package github

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// The conclusions of a run, a job or a step that the bot tells apart. One that has not finished has none.
const (
	Success   = "success"
	Failure   = "failure"
	Cancelled = "cancelled"
	TimedOut  = "timed_out"
	Skipped   = "skipped"
)

// searchCap is the most runs that a filtered listing returns.
const searchCap = 1000

// Run is one attempt of a workflow run.
type Run struct {
	ID         int64
	Attempt    int
	WorkflowID int64
	// Name may be a run-name, which quotes a pull request's title. Path identifies the workflow.
	Name, Path            string
	Event, Conclusion     string
	Branch, Commit        string
	RepoID, HeadRepoID    int64
	HeadOwner             string
	Actor, AttemptStarter string
	// Created is when the first attempt was queued, which fixes the code that every attempt tests.
	Created, Updated time.Time
	// Pulls lists open pull requests into this repository that match the run's branch. It is empty for forks.
	Pulls []int
}

// rawRun adds the field that go-github v62 lacks.
type rawRun struct {
	gh.WorkflowRun
	Path string `json:"path"`
}

func (r *rawRun) plain() Run {
	file, _, _ := strings.Cut(r.Path, "@")
	run := Run{
		ID: r.GetID(), Attempt: max(r.GetRunAttempt(), 1), WorkflowID: r.GetWorkflowID(), Name: r.GetName(), Path: file,
		Event: r.GetEvent(), Conclusion: r.GetConclusion(), Branch: r.GetHeadBranch(), Commit: r.GetHeadSHA(),
		RepoID: r.GetRepository().GetID(), HeadRepoID: r.GetHeadRepository().GetID(), HeadOwner: r.GetHeadRepository().GetOwner().GetLogin(),
		Actor: r.GetActor().GetLogin(), AttemptStarter: r.GetTriggeringActor().GetLogin(),
		Created: r.GetCreatedAt().UTC(), Updated: r.GetUpdatedAt().UTC(),
	}
	for _, pull := range r.PullRequests {
		if pull.GetBase().GetRepo().GetID() == run.RepoID {
			run.Pulls = append(run.Pulls, pull.GetNumber())
		}
	}
	return run
}

// Run reads the latest attempt of a run.
func (c *Client) Run(ctx context.Context, id int64) (Run, error) {
	var raw rawRun
	_, err := c.get(ctx, c.path(nil, "actions/runs/%d", id), &raw)
	return raw.plain(), explain(err, fmt.Sprint("read run ", id), readActions)
}

type runPage struct {
	Total int       `json:"total_count"`
	Runs  []*rawRun `json:"workflow_runs"`
}

// RunFilter narrows a listing of runs. Empty fields match every run.
type RunFilter struct {
	Branch, Commit, Status string
}

// RecentRuns lists a workflow's newest runs: one page of them.
func (c *Client) RecentRuns(ctx context.Context, workflowID int64, f RunFilter) ([]Run, error) {
	var page runPage
	_, err := c.get(ctx, c.path(query("branch", f.Branch, "head_sha", f.Commit, "status", f.Status), "actions/workflows/%d/runs", workflowID), &page)
	runs := make([]Run, len(page.Runs))
	for i, raw := range page.Runs {
		runs[i] = raw.plain()
	}
	return runs, explain(err, "list the workflow's runs", readActions)
}

// RunsCreated lists the repository's runs created from one time to another, oldest first.
func (c *Client) RunsCreated(ctx context.Context, from, to time.Time) ([]Run, error) {
	runs, err := c.runsCreated(ctx, from.UTC().Truncate(time.Second), to.UTC().Truncate(time.Second))
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	return slices.CompactFunc(runs, func(a, b Run) bool { return a.ID == b.ID }), explain(err, "list the runs", readActions)
}

// runsCreated halves the window for as long as it holds more than a listing will return.
func (c *Client) runsCreated(ctx context.Context, from, to time.Time) ([]Run, error) {
	var runs []Run
	capped := false
	window := from.Format(time.RFC3339) + ".." + to.Format(time.RFC3339)
	err := eachPage(ctx, c, c.path(query("created", window), "actions/runs"), func(page runPage) bool {
		capped = page.Total >= searchCap && to.Sub(from) > time.Minute
		for _, raw := range page.Runs {
			runs = append(runs, raw.plain())
		}
		return !capped
	})
	if err != nil || !capped {
		return runs, err
	}
	middle := from.Add(to.Sub(from) / 2).Truncate(time.Second)
	if runs, err = c.runsCreated(ctx, from, middle); err != nil {
		return nil, err
	}
	later, err := c.runsCreated(ctx, middle, to)
	return append(runs, later...), err
}

// Job is a job of one attempt.
type Job struct {
	ID                 int64
	Attempt            int
	Name, Conclusion   string
	Runner             string
	Running            bool
	Started, Completed time.Time
	Steps              []Step
	checkRunID         int64
}

// Step is a step of a job.
type Step struct {
	Name, Conclusion   string
	Started, Completed time.Time
}

// Jobs lists the jobs of every attempt of a run, oldest attempt first.
func (c *Client) Jobs(ctx context.Context, runID int64) ([]Job, error) {
	var jobs []Job
	err := eachPage(ctx, c, c.path(query("filter", "all"), "actions/runs/%d/jobs", runID), func(page gh.Jobs) bool {
		for _, raw := range page.Jobs {
			jobs = append(jobs, plainJob(raw))
		}
		return true
	})
	slices.SortFunc(jobs, func(a, b Job) int { return cmp.Or(a.Attempt-b.Attempt, cmp.Compare(a.ID, b.ID)) })
	// A partial rerun also lists the jobs that did not run again, under new ids. Only their start gives them away.
	var ran []Job
	for _, job := range jobs {
		if !slices.ContainsFunc(ran, func(old Job) bool {
			return old.Attempt < job.Attempt && old.Name == job.Name && old.Started.Equal(job.Started)
		}) {
			ran = append(ran, job)
		}
	}
	return ran, explain(err, fmt.Sprint("list the jobs of run ", runID), readActions)
}

func plainJob(raw *gh.WorkflowJob) Job {
	job := Job{
		ID: raw.GetID(), Attempt: max(int(raw.GetRunAttempt()), 1), Name: raw.GetName(), Conclusion: raw.GetConclusion(),
		Runner: raw.GetRunnerName(), Running: raw.GetStatus() == "in_progress",
		Started: raw.GetStartedAt().UTC(), Completed: raw.GetCompletedAt().UTC(), checkRunID: raw.GetID(),
	}
	if id, err := strconv.ParseInt(path.Base(raw.GetCheckRunURL()), 10, 64); err == nil {
		job.checkRunID = id
	}
	for _, step := range raw.Steps {
		job.Steps = append(job.Steps, Step{step.GetName(), step.GetConclusion(), step.GetStartedAt().UTC(), step.GetCompletedAt().UTC()})
	}
	return job
}

// Annotations returns the failure messages that the runner left on a job.
func (c *Client) Annotations(ctx context.Context, job Job) ([]string, error) {
	messages, err := listAll(ctx, c, c.path(query(), "check-runs/%d/annotations", job.checkRunID), func(a *gh.CheckRunAnnotation) string {
		if level := a.GetAnnotationLevel(); level == "notice" || level == "warning" {
			return ""
		}
		return a.GetMessage()
	})
	return slices.DeleteFunc(messages, func(m string) bool { return m == "" }), explain(err, "read why a job was stopped", readChecks)
}

// RerunFailedJobs starts another attempt. It is not idempotent.
func (c *Client) RerunFailedJobs(ctx context.Context, runID int64) error {
	_, err := c.api.Actions.RerunFailedJobsByID(ctx, c.owner, c.name, runID)
	return explain(err, "rerun the failed jobs", writeActions)
}
