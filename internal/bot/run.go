package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Request says which run to triage, and overrides what the bot would find for itself.
type Request struct {
	Run int64
	// Attempt is 0 for the latest.
	Attempt int
	Pull    int
	Commit  string
	// Artifacts stands in for the configured names.
	Artifacts config.Patterns
	// Baseline is config.LatestGreen, config.NoBaseline or local paths. Empty leaves it to the configuration.
	Baseline []string

	// Paths is local evidence, and FallbackPaths is used where there is no other. They are for a step, as are the next two.
	Paths, FallbackPaths []string
	SoftRed              bool
	EventPull            *github.Pull
}

// Result is what the triage of a run found.
type Result struct {
	// Failures has first the job that concerns the author most.
	Failures []Failure
	// Passed counts the e2e jobs in which nothing failed.
	Passed     int
	OnPull     bool
	CommentURL string
}

// Failure is a job that failed, or that tolerated a failure.
type Failure struct {
	Section stored.Section
	Verdict *verdict.Verdict
	// untried is the verdict without Options.Rules, where they are on trial.
	untried *verdict.Verdict
	// IssueURL is that of the leading cause's tracking issue, if it has one.
	IssueURL string
}

// triageRun is the work on one attempt of a run.
type triageRun struct {
	Request
	run github.Run
	// jobs holds those of every attempt.
	jobs []github.Job
	// offline is set where GitHub could not be asked what the bot must know before it writes.
	offline bool
	// backfill is set in a backfill, which comments on no pull request.
	backfill *stored.Progress
	uploads  *uploadIndex

	// These are read when first needed.
	origin      *origin
	artifacts   []github.Artifact
	changed     *changedFiles
	listings    map[runListing][]github.Run
	passLookups *passLookups
	// faults collects the errors that did not stop the rest of the work, but that a later invocation may not meet.
	faults error
}

func (t *triageRun) note(err error) bool {
	t.faults = errors.Join(t.faults, err)
	return err != nil
}

// Run triages an attempt of a run. It returns what it could find out even with an error.
func (b *Bot) Run(ctx context.Context, request Request) (Result, error) {
	triager, err := newTriager(b.session)
	if err != nil {
		return Result{}, err
	}
	defer triager.close()
	run, err := triager.readRun(ctx, request)
	if err != nil {
		return Result{}, err
	}
	request.Attempt = cmp.Or(request.Attempt, run.Attempt)
	return triager.triageAttempt(ctx, run, request)
}

// readRun connects to the repository, and reads the run that a request names.
func (s *session) readRun(ctx context.Context, request Request) (github.Run, error) {
	if err := s.connect(ctx); err != nil {
		return github.Run{}, err
	}
	run, err := s.api.Run(ctx, request.Run)
	if err == nil && request.Attempt > run.Attempt {
		err = fmt.Errorf("run %d has no attempt %d; its latest is %d", run.ID, request.Attempt, run.Attempt)
	}
	return run, err
}

// String says what was found, a line for each thing. It holds untrusted text.
func (r Result) String() string {
	var lines []string
	for _, f := range r.Failures {
		line := f.Section.JobName + ": " + report.Headline(f.Verdict)
		if r.OnPull {
			line += "\n  " + render.AssessmentName(f.Section.Assessment)
		}
		for _, missing := range f.Section.Missing {
			line += "\n  " + missing
		}
		if f.IssueURL != "" {
			line += "\n  Tracked in " + f.IssueURL
		}
		lines = append(lines, line)
	}
	if r.Passed > 0 {
		lines = append(lines, fmt.Sprint("E2E jobs that passed: ", r.Passed))
	}
	if r.CommentURL != "" {
		lines = append(lines, "Comment: "+r.CommentURL)
	}
	return cmp.Or(strings.Join(lines, "\n"), "No e2e job passed or failed, so there is nothing to triage.")
}
