package github

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"time"
)

// Job is a job of one attempt.
type Job struct {
	ID               int64
	Attempt          int
	Name, Conclusion string
	Runner           string
	// Labels is what the job asked of its runner, in runs-on.
	Labels             []string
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
	type jobPage struct {
		Jobs []rawJob `json:"jobs"`
	}
	var jobs []Job
	err := eachPage(ctx, c, c.path(query("filter", "all"), "actions/runs/%d/jobs", runID), func(page jobPage) bool {
		for _, raw := range page.Jobs {
			jobs = append(jobs, raw.plain())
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

func (raw rawJob) plain() Job {
	job := Job{
		ID: raw.ID, Attempt: max(raw.Attempt, 1), Name: raw.Name, Conclusion: raw.Conclusion, Runner: raw.Runner, Labels: raw.Labels,
		Running: raw.Status == "in_progress", Started: raw.Started.UTC(), Completed: raw.Completed.UTC(), checkRunID: raw.ID,
	}
	if id, err := strconv.ParseInt(path.Base(raw.CheckRunURL), 10, 64); err == nil {
		job.checkRunID = id
	}
	for _, step := range raw.Steps {
		job.Steps = append(job.Steps, Step{step.Name, step.Conclusion, step.Started.UTC(), step.Completed.UTC()})
	}
	return job
}

// Annotations returns the failure messages that the runner left on a job.
func (c *Client) Annotations(ctx context.Context, job Job) ([]string, error) {
	messages, err := listAll(ctx, c, c.path(query(), "check-runs/%d/annotations", job.checkRunID), func(a rawAnnotation) string {
		if a.Level == "notice" || a.Level == "warning" {
			return ""
		}
		return a.Message
	})
	return slices.DeleteFunc(messages, func(m string) bool { return m == "" }), explain(err, "read why a job was stopped", readChecks)
}

// RerunFailedJobs starts another attempt. It is not idempotent.
func (c *Client) RerunFailedJobs(ctx context.Context, runID int64) error {
	_, err := c.api.Actions.RerunFailedJobsByID(ctx, c.owner, c.name, runID)
	return explain(err, "rerun the failed jobs", writeActions)
}
