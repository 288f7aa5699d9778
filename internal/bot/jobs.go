package bot

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/config"
)

var (
	uploadsReport = regexp.MustCompile(`(?i)upload.*report`)
	otherReport   = regexp.MustCompile(`(?i)coverage|lint|scan|sarif|trivy|unit|benchmark|licen[cs]e`)
	// helperJob and reportsStatus match the names of jobs that stand before or after the tests.
	helperJob     = regexp.MustCompile(`(?i)^(resolve|plan|select|detect|prepare|build|push|publish|clean ?up)\b|\b((flake)?triage|digest|backfill)\b`)
	reportsStatus = regexp.MustCompile(`(?i)(^|/ )report\b|\b(status|gate|results?|required|summary|notify)\b`)
	runsTests     = regexp.MustCompile(`(?i)^run\b.*(test|e2e)`)
	endToEnd      = regexp.MustCompile(`(?i)e2e|end[- ]to[- ]end`)
	// alsoTests matches a name such as "Build and test", and otherChecks one for other checks, or for the bot's own work.
	alsoTests   = regexp.MustCompile(`(?i)(\band|&|\+|,) +(run +)?(test|e2e)`)
	otherChecks = regexp.MustCompile(`(?i)\b(lint|unit|coverage|codeql|scan|flakes?)\b`)
	timedOut    = regexp.MustCompile(`exceeded the maximum execution time`)
)

// jobFilter tells e2e jobs from others.
type jobFilter struct {
	// patterns is the configured names. Without any, jobs are told by their names and steps.
	patterns config.Patterns
	// byWorkflow holds the ids of the jobs that count only because their workflow is named as an e2e one.
	byWorkflow map[int64]bool
}

// isE2E reports whether a job is one to triage.
func (f jobFilter) isE2E(job github.Job) bool { return f.byWorkflow[job.ID] || f.looksE2E(job) }

// looksE2E judges a job by its own name and steps.
func (f jobFilter) looksE2E(job github.Job) bool {
	if len(f.patterns) > 0 {
		// A called workflow's job has its caller's name in front.
		return f.patterns.Match(job.Name) || f.patterns.Match(ownName(job.Name))
	}
	uploads := hasStep(job, func(name string) bool { return uploadsReport.MatchString(name) && !otherReport.MatchString(name) })
	if !uploads && !strings.Contains(strings.ToLower(job.Name), "e2e") {
		return false
	}
	return !isHelper(job.Name) || hasStep(job, func(name string) bool {
		name = strings.ToLower(name)
		return runsTests.MatchString(name) && !strings.Contains(name, "status") && (uploads || strings.Contains(name, "e2e"))
	})
}

// isE2EWorkflow reports whether a workflow's name or file says that it runs e2e tests. Configured jobs leave no room for that.
func (f jobFilter) isE2EWorkflow(workflow github.Workflow) bool {
	file := strings.NewReplacer("_", " ", "-", " ").Replace(path.Base(workflow.Path))
	named := endToEnd.MatchString(workflow.Name) || endToEnd.MatchString(file)
	return len(f.patterns) == 0 && named && mayTest(workflow.Name) && mayTest(file)
}

// mayTest is false for the name of a job or a workflow that does something other than run e2e tests.
func mayTest(name string) bool {
	return (!isHelper(name) || alsoTests.MatchString(name)) && !otherChecks.MatchString(name)
}

// listJobs returns the jobs of every attempt of a run. Where none looks like an e2e job, they count as such if the workflow does.
func (s *session) listJobs(ctx context.Context, run github.Run) ([]github.Job, error) {
	jobs, err := s.api.Jobs(ctx, run.ID)
	if err != nil || len(jobs) == 0 || slices.ContainsFunc(jobs, s.filter.looksE2E) {
		return jobs, err
	}
	workflow, err := s.workflowOf(ctx, run)
	if s.filter.isE2EWorkflow(workflow) {
		for _, job := range jobs {
			s.filter.byWorkflow[job.ID] = mayTest(job.Name)
		}
	}
	return jobs, err
}

// workflowOf asks GitHub only where the run's name would decide, since that may be a run-name that quotes a pull request's title.
func (s *session) workflowOf(ctx context.Context, run github.Run) (github.Workflow, error) {
	if workflow, known := s.workflows[run.WorkflowID]; known {
		return workflow, nil
	}
	byFile := github.Workflow{ID: run.WorkflowID, Path: run.Path}
	byRun := github.Workflow{ID: run.WorkflowID, Path: run.Path, Name: run.Name}
	if s.filter.isE2EWorkflow(byFile) == s.filter.isE2EWorkflow(byRun) {
		return byRun, nil
	}
	workflow, err := s.api.Workflow(ctx, run.WorkflowID)
	if err != nil {
		return byRun, s.tolerate(unlessAbsent(err))
	}
	s.workflows[workflow.ID] = workflow
	return workflow, nil
}

func isHelper(name string) bool {
	name, _, _ = strings.Cut(name, " (")
	return helperJob.MatchString(ownName(name)) || reportsStatus.MatchString(ownName(name))
}

func ownName(name string) string {
	parts := strings.Split(name, " / ")
	return parts[len(parts)-1]
}

func hasStep(job github.Job, match func(string) bool) bool {
	return slices.ContainsFunc(job.Steps, func(s github.Step) bool { return match(s.Name) })
}

func stepsWith(job github.Job, conclusions ...string) (names []string) {
	for _, step := range job.Steps {
		if slices.Contains(conclusions, step.Conclusion) {
			names = append(names, step.Name)
		}
	}
	return names
}

func inAttempt(jobs []github.Job, attempt int) []github.Job {
	return slices.DeleteFunc(slices.Clone(jobs), func(j github.Job) bool { return j.Attempt != attempt })
}

func (f jobFilter) e2eJobs(jobs []github.Job) []github.Job {
	return slices.DeleteFunc(slices.Clone(jobs), func(j github.Job) bool { return !f.isE2E(j) })
}

// ordinal tells apart the jobs of one attempt that share a name.
func ordinal(job github.Job, jobs []github.Job) (n int) {
	for _, other := range jobs {
		if other.Attempt == job.Attempt && other.Name == job.Name && other.ID < job.ID {
			n++
		}
	}
	return n
}

// noneMatched lists what a run has, and the configuration that would pick it.
func noneMatched(key string, found []string) string {
	found = slices.Compact(slices.Sorted(slices.Values(found)))
	message := fmt.Sprintf("None of this run's %s looks like an e2e one. To pick from them, keep the right lines of this in %s:\n\n%s:",
		key, config.Path, key)
	for _, name := range found {
		message += "\n  - " + strconv.Quote(name)
	}
	return message
}
