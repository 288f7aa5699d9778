package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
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

func (raw rawRun) plain() Run {
	file, _, _ := strings.Cut(raw.Path, "@")
	run := Run{
		ID: raw.ID, Attempt: max(raw.Attempt, 1), WorkflowID: raw.WorkflowID, Name: raw.Name, Path: file,
		Event: raw.Event, Conclusion: raw.Conclusion, Branch: raw.Branch, Commit: raw.Commit,
		RepoID: raw.Repo.ID, HeadRepoID: raw.HeadRepo.ID, HeadOwner: raw.HeadRepo.Owner.Login,
		Actor: raw.Actor.Login, AttemptStarter: raw.AttemptStarter.Login, Created: raw.Created.UTC(), Updated: raw.Updated.UTC(),
	}
	for _, pull := range raw.Pulls {
		if pull.Base.Repo.ID == run.RepoID {
			run.Pulls = append(run.Pulls, pull.Number)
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
	Total int      `json:"total_count"`
	Runs  []rawRun `json:"workflow_runs"`
}

// RunFilter narrows a listing of runs. Empty fields match every run.
type RunFilter struct {
	Branch, Commit, Status string
	// From and To bound the time of creation. They are set together.
	From, To time.Time
}

func window(from, to time.Time) string {
	if to.IsZero() {
		return ""
	}
	return from.UTC().Format(time.RFC3339) + ".." + to.UTC().Format(time.RFC3339)
}

// AnyWorkflow stands for the id of a workflow, to list the runs of them all.
const AnyWorkflow = 0

// RecentRuns lists a workflow's newest runs: one page of them.
func (c *Client) RecentRuns(ctx context.Context, workflowID int64, f RunFilter) ([]Run, error) {
	var page runPage
	filter := query("branch", f.Branch, "head_sha", f.Commit, "status", f.Status, "created", window(f.From, f.To))
	address := c.path(filter, "actions/workflows/%d/runs", workflowID)
	if workflowID == AnyWorkflow {
		address = c.path(filter, "actions/runs")
	}
	_, err := c.get(ctx, address, &page)
	runs := make([]Run, len(page.Runs))
	for i, raw := range page.Runs {
		runs[i] = raw.plain()
	}
	return runs, explain(err, "list the workflow's runs", readActions)
}

// OldestFirst orders runs by when they were created.
func OldestFirst(a, b Run) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) }

// RunsCreated lists a workflow's runs created from one time to another, oldest first.
func (c *Client) RunsCreated(ctx context.Context, workflowID int64, from, to time.Time) ([]Run, error) {
	runs, err := c.runsCreated(ctx, workflowID, from.UTC().Truncate(time.Second), to.UTC().Truncate(time.Second))
	slices.SortFunc(runs, OldestFirst)
	return slices.CompactFunc(runs, func(a, b Run) bool { return a.ID == b.ID }), explain(err, "list the runs", readActions)
}

// runsCreated halves the window for as long as it holds more than a listing will return.
func (c *Client) runsCreated(ctx context.Context, workflowID int64, from, to time.Time) ([]Run, error) {
	var runs []Run
	capped := false
	err := eachPage(ctx, c, c.path(query("created", window(from, to)), "actions/workflows/%d/runs", workflowID), func(page runPage) bool {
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
	if runs, err = c.runsCreated(ctx, workflowID, from, middle); err != nil {
		return nil, err
	}
	later, err := c.runsCreated(ctx, workflowID, middle, to)
	return append(runs, later...), err
}

// Workflow is a workflow file of the repository.
type Workflow struct {
	ID         int64
	Name, Path string
}

// Workflows lists the repository's workflows.
func (c *Client) Workflows(ctx context.Context) ([]Workflow, error) {
	type workflowPage struct {
		Workflows []rawWorkflow `json:"workflows"`
	}
	var workflows []Workflow
	err := eachPage(ctx, c, c.path(query(), "actions/workflows"), func(page workflowPage) bool {
		for _, raw := range page.Workflows {
			workflows = append(workflows, Workflow(raw))
		}
		return true
	})
	return workflows, explain(err, "list the workflows", readActions)
}

// Workflow reads a workflow.
func (c *Client) Workflow(ctx context.Context, id int64) (Workflow, error) {
	var raw rawWorkflow
	_, err := c.get(ctx, c.path(nil, "actions/workflows/%d", id), &raw)
	return Workflow(raw), explain(err, "read the workflow", readActions)
}
