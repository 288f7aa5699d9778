package bot

import (
	"context"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// workflowSamples is how many finished runs of a workflow must lack an e2e job, even a skipped one, before it is passed over.
const workflowSamples = 3

// jobLister lists the jobs of many runs, without a request for each run of a workflow that has no e2e job.
type jobLister struct {
	*session
	// misses counts each workflow's runs without an e2e job. One that is known to have such a job is in e2e.
	misses map[int64]int
	e2e    map[int64]bool
}

func newJobLister(issues *issueStore) *jobLister {
	s := &jobLister{session: issues.session, misses: map[int64]int{}, e2e: map[int64]bool{}}
	for _, hit := range issues.history.Sightings(func(stored.Sighting) bool { return true }) {
		s.e2e[hit.WorkflowID] = true
	}
	return s
}

// jobs returns the jobs of all of a run's attempts, or nil if none is an e2e job.
func (s *jobLister) jobs(ctx context.Context, run github.Run) ([]github.Job, error) {
	ran := []string{github.Success, github.Failure, github.Cancelled, github.TimedOut}
	if (run.Attempt == 1 && !slices.Contains(ran, run.Conclusion)) || (!s.e2e[run.WorkflowID] && s.misses[run.WorkflowID] >= workflowSamples) {
		return nil, nil
	}
	jobs, err := s.api.Jobs(ctx, run.ID)
	if slices.ContainsFunc(jobs, s.filter.isE2E) {
		s.e2e[run.WorkflowID] = true
		return jobs, err
	}
	// A run that stopped early may not have got as far as listing its e2e jobs.
	if run.Conclusion == github.Success && !slices.ContainsFunc(jobs, func(j github.Job) bool { return j.Conclusion == github.Skipped }) {
		s.misses[run.WorkflowID]++
	}
	return nil, unlessAbsent(err)
}
