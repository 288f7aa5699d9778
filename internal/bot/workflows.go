package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/markup"
)

const (
	// sampleRequests is shared out among the workflows whose runs have to be looked into, within the next two bounds.
	sampleRequests            = 100
	leastSamples, mostSamples = 2, 8
	// maxSampledWorkflows keeps the search for e2e workflows to a part of the rate limit.
	maxSampledWorkflows = 80
)

// runLister lists the runs of a repository's e2e workflows, and of no other.
type runLister struct {
	*session
	issues *issueStore
	// e2e holds the ids of the e2e workflows. It is nil until the first listing has found them.
	e2e []int64
}

// e2eRuns returns the runs created from one time to another, oldest first.
func (l *runLister) e2eRuns(ctx context.Context, from, to time.Time) ([]github.Run, error) {
	if l.e2e == nil {
		found, err := l.findWorkflows(ctx, github.RunFilter{From: from, To: to})
		if err != nil {
			return nil, err
		}
		l.e2e = append([]int64{}, found...)
	}
	return l.runsOf(ctx, l.e2e, from, to)
}

// runsOf returns the runs of some workflows created from one time to another, oldest first.
func (s *session) runsOf(ctx context.Context, workflows []int64, from, to time.Time) ([]github.Run, error) {
	var all []github.Run
	for _, id := range workflows {
		runs, err := s.api.RunsCreated(ctx, id, from, to)
		if err := unlessAbsent(err); err != nil {
			return nil, err
		}
		all = append(all, runs...)
	}
	slices.SortFunc(all, github.OldestFirst)
	return all, nil
}

// workflowsWithHits returns the workflows in which a failure is on record.
func (s *issueStore) workflowsWithHits() []int64 {
	var ids []int64
	for _, hit := range s.history.Sightings(func(hit stored.Sighting) bool { return hit.WorkflowID != 0 }) {
		ids = append(ids, hit.WorkflowID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// findWorkflows returns those that have a hit on record, an e2e name, or an e2e job in a sample of their runs.
func (l *runLister) findWorkflows(ctx context.Context, window github.RunFilter) ([]int64, error) {
	found := l.issues.workflowsWithHits()
	workflows, err := l.api.Workflows(ctx)
	if errors.Is(err, github.ErrNotFound) {
		l.warn(err.Error() + "; only workflows with a failure on record are read")
	} else if err != nil {
		return nil, err
	}
	var unknown []github.Workflow
	for _, workflow := range workflows {
		l.workflows[workflow.ID] = workflow
		switch {
		case slices.Contains(found, workflow.ID):
		case strings.HasPrefix(workflow.Path, "dynamic/"):
			// One of GitHub's own, such as Dependabot's.
		case l.filter.isE2EWorkflow(workflow):
			found = append(found, workflow.ID)
		default:
			unknown = append(unknown, workflow)
		}
	}
	if len(unknown) > maxSampledWorkflows {
		left := markup.Count(len(unknown)-maxSampledWorkflows, "workflow")
		l.warn(left + " with no e2e name and no failure on record could not be searched for e2e jobs within the rate limit")
		unknown = unknown[:maxSampledWorkflows]
	}
	for _, workflow := range unknown {
		samples := min(max(sampleRequests/len(unknown), leastSamples), mostSamples)
		has, err := l.hasE2EJob(ctx, workflow.ID, window, samples)
		if err := unlessAbsent(err); err != nil {
			return nil, err
		}
		if has {
			found = append(found, workflow.ID)
		}
	}
	return found, nil
}

// hasE2EJob looks at the jobs of a few of a workflow's runs.
func (l *runLister) hasE2EJob(ctx context.Context, workflow int64, window github.RunFilter, samples int) (bool, error) {
	runs, err := l.api.RecentRuns(ctx, workflow, window)
	if err != nil {
		return false, err
	}
	// A workflow that any label or comment starts is mostly skipped.
	if len(runs) == github.PageSize && !slices.ContainsFunc(runs, mayHaveTested) {
		for _, window.Status = range []string{github.Failure, github.Success} {
			more, err := l.api.RecentRuns(ctx, workflow, window)
			if err != nil {
				return false, err
			}
			runs = append(runs, more...)
		}
	}
	runs = likeliestToTest(runs)
	for _, run := range runs[:min(len(runs), samples)] {
		jobs, err := l.api.Jobs(ctx, run.ID)
		if err := unlessAbsent(err); err != nil {
			return false, err
		}
		if slices.ContainsFunc(jobs, l.filter.isE2E) {
			return true, nil
		}
	}
	return false, nil
}

// likeliestToTest puts first the longest run of each event and conclusion, since e2e jobs take long and often depend on the event.
func likeliestToTest(runs []github.Run) []github.Run {
	runs = slices.DeleteFunc(runs, func(run github.Run) bool { return !mayHaveTested(run) })
	slices.SortStableFunc(runs, func(a, b github.Run) int { return cmp.Compare(b.Updated.Sub(b.Created), a.Updated.Sub(a.Created)) })
	var first, rest []github.Run
	for _, run := range runs {
		alike := func(other github.Run) bool { return other.Event == run.Event && other.Conclusion == run.Conclusion }
		if run.Conclusion == github.Cancelled || slices.ContainsFunc(first, alike) {
			rest = append(rest, run)
		} else {
			first = append(first, run)
		}
	}
	return append(first, rest...)
}

// mayHaveTested is false for a run whose only attempt was skipped, never started, or has not finished.
func mayHaveTested(run github.Run) bool {
	return run.Attempt > 1 || slices.Contains([]string{github.Success, github.Failure, github.Cancelled, github.TimedOut}, run.Conclusion)
}
