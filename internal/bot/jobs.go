package bot

import (
	"fmt"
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
	timedOut      = regexp.MustCompile(`exceeded the maximum execution time`)
)

// jobFilter tells e2e jobs from others.
type jobFilter struct {
	// patterns is the configured names. Without any, jobs are told by their names and steps.
	patterns config.Patterns
}

// isE2E reports whether a job is one to triage.
func (f jobFilter) isE2E(job github.Job) bool {
	if len(f.patterns) > 0 {
		// A called workflow's job has its caller's name in front.
		return f.patterns.Match(job.Name) || f.patterns.Match(ownName(job.Name))
	}
	uploads := hasStep(job, func(name string) bool { return uploadsReport.MatchString(name) && !otherReport.MatchString(name) })
	if !uploads && !strings.Contains(strings.ToLower(job.Name), "e2e") {
		return false
	}
	return !isHelper(job) || hasStep(job, func(name string) bool {
		return runsTests.MatchString(name) && !strings.Contains(strings.ToLower(name), "status") && (uploads || strings.Contains(strings.ToLower(name), "e2e"))
	})
}

func isHelper(job github.Job) bool {
	name, _, _ := strings.Cut(job.Name, " (")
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
	message := fmt.Sprintf("None of this run's %s looks like an e2e one. To pick from them, keep the right lines of this in %s:\n\n%s:", key, config.Path, key)
	for _, name := range found {
		message += "\n  - " + strconv.Quote(name)
	}
	return message
}
