package action

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/flaketriage/flaketriage/internal/bot"
	"github.com/flaketriage/flaketriage/internal/bot/github"
)

var (
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)
	// usualPlaces is where test suites leave their evidence, for a step that was given none and whose job has uploaded none.
	usualPlaces = []string{
		"{.,*}/cozyreport*.{tgz,tar.gz,zip}", "{.,*}/chainsaw-report.xml", "{.,*}/flaketriage-recording.gz", "_artifacts",
	}
)

func (a *action) flag(name string) (bool, error) {
	switch value := strings.ToLower(a.runner.GetInput(name)); value {
	case "", "false", "true":
		return value == "true", nil
	default:
		return false, fmt.Errorf("the input %s is %q; use true or false", name, value)
	}
}

func (a *action) number(name string) (int64, error) {
	value := strings.TrimPrefix(a.runner.GetInput(name), "#")
	n, err := strconv.ParseInt(cmp.Or(value, "0"), 10, 64)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("the input %s is %q, which is not a number", name, value)
	}
	return n, nil
}

func (a *action) lines(name string) (lines []string) {
	for line := range strings.Lines(a.runner.GetInput(name)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (a *action) jobStatus() string {
	return strings.ToLower(cmp.Or(a.runner.GetInput(InputJobStatus), github.Success))
}

// existing expands globs. A test that died early leaves no files, which is no error.
func (a *action) existing(globs []string) (paths []string) {
	for _, glob := range globs {
		if _, err := os.Stat(a.inWorkspace(glob)); err == nil {
			paths = append(paths, a.inWorkspace(glob))
			continue
		}
		matches, _ := doublestar.FilepathGlob(a.inWorkspace(glob), doublestar.WithNoFollow())
		paths = append(paths, matches...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

func (a *action) inWorkspace(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.context.Workspace, path)
}

func (a *action) request() (bot.Request, error) {
	run, runErr := a.number(InputRunID)
	attempt, attemptErr := a.number(InputRunAttempt)
	pull, pullErr := a.number(InputPullRequest)
	r := bot.Request{
		Run: run, Attempt: int(attempt), Pull: int(pull), Commit: strings.ToLower(a.runner.GetInput(InputCommit)),
		Artifacts: a.lines(InputArtifact), Baseline: a.lines(InputBaseline), Paths: a.existing(a.lines(InputPath)),
	}
	var commitErr error
	if r.Commit != "" && !commitPattern.MatchString(r.Commit) {
		commitErr = fmt.Errorf("the input %s is %q; give the commit's whole SHA", InputCommit, r.Commit)
	}
	return r, errors.Join(runErr, attemptErr, pullErr, commitErr)
}

func (a *action) step(request bot.Request) (bot.Step, error) {
	c := a.context
	request.Run, request.Attempt, request.EventPull = c.RunID, max(int(c.RunAttempt), 1), a.trigger.Pull
	step := bot.Step{Request: request, Status: a.jobStatus(), Runner: a.runner.Getenv("RUNNER_NAME"), JobKey: c.Job}
	if len(a.lines(InputPath)) == 0 {
		step.FallbackPaths = a.existing(usualPlaces)
	} else if len(step.Paths) == 0 && step.Status != github.Success {
		a.bot.Warn("nothing is at " + strings.Join(a.lines(InputPath), ", "))
	}
	// GITHUB_WORKFLOW_REF is OWNER/NAME/PATH@REF.
	file, _, _ := strings.Cut(strings.TrimPrefix(a.runner.Getenv("GITHUB_WORKFLOW_REF"), c.Repository+"/"), "@")
	step.Known = github.Run{
		ID: c.RunID, Attempt: step.Attempt, Name: c.Workflow, Path: file, Event: c.EventName, Branch: c.RefName, Commit: c.SHA,
	}
	var idErr, softErr, statusErr error
	step.JobID, idErr = a.number(InputJobID)
	step.SoftRed, softErr = a.flag(InputSoftRed)
	if !slices.Contains([]string{github.Success, github.Failure, github.Cancelled}, step.Status) {
		statusErr = fmt.Errorf("the input %s is %q; use ${{ job.status }}", InputJobStatus, step.Status)
	}
	return step, errors.Join(idErr, softErr, statusErr)
}
