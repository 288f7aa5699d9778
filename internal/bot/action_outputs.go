package bot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	// maxSummaryBytes is under GitHub's 1 MiB, beyond which it drops the whole summary.
	maxSummaryBytes = 1_000_000
	// outputDelimiter is go-githubactions' own, which it does not check a value for.
	outputDelimiter = "_GitHubActionsFileCommandDelimeter_"
)

// report turns a result into the step's log, summary and outputs. It passes an error on, since a result can come with one.
func (a *action) report(result Result, err error) error {
	if len(result.Failures) > 0 || err == nil {
		a.bot.Log(result.String())
	}
	a.outputs[OutputCommentURL] = result.CommentURL
	if len(result.Failures) == 0 {
		if result.Passed == 0 {
			return err
		}
		return errors.Join(err, a.outputVerdict(&verdict.Verdict{Schema: verdict.Schema, Outcome: verdict.Clean}))
	}
	for _, f := range result.Failures {
		a.summary = append(a.summary, a.bot.site.JobSummary(f.Section, f.Verdict, result.OnPull))
	}
	lead := result.Failures[0]
	a.outputs[OutputIssueURL] = lead.IssueURL
	if result.OnPull {
		a.outputs[OutputAssessment] = string(lead.Section.Assessment)
	}
	if len(lead.Section.Findings) > 0 {
		f := lead.Section.Findings[0]
		a.outputs[OutputRule], a.outputs[OutputClass], a.outputs[OutputFingerprint] = f.Rule, string(f.Class), f.Fingerprint
	}
	return errors.Join(err, a.outputVerdict(lead.Verdict))
}

func (a *action) outputVerdict(v *verdict.Verdict) error {
	a.outputs[OutputOutcome] = string(v.Outcome)
	data, err := report.JSON(v)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(a.runner.Getenv("RUNNER_TEMP"), "flaketriage-verdict-*.json")
	if err != nil {
		return fmt.Errorf("cannot save the verdict: %w", err)
	}
	_, err = file.Write(data)
	a.outputs[OutputVerdictPath] = file.Name()
	return errors.Join(err, file.Close())
}

// finish hands the outputs and the summary to the runner.
func (a *action) finish() error {
	if a.bot != nil {
		a.summary = slices.Insert(a.summary, 0, render.Warnings(a.bot.warnings))
	}
	summary := ""
	for _, block := range a.summary {
		if len(summary)+len(block) > maxSummaryBytes {
			summary = report.Join(summary, "The other jobs do not fit in a step summary.")
			break
		}
		summary = report.Join(summary, block)
	}
	return errors.Join(
		a.toRunner("GITHUB_OUTPUT", func() {
			for _, name := range slices.Sorted(maps.Keys(a.outputs)) {
				a.runner.SetOutput(name, strings.ReplaceAll(markup.Line(a.outputs[name]), outputDelimiter, ""))
			}
		}),
		a.toRunner("GITHUB_STEP_SUMMARY", func() {
			if summary != "" {
				a.runner.AddStepSummary(summary)
			}
		}),
	)
}

// toRunner writes to one of the runner's files, if there is one. go-githubactions panics when it cannot.
func (a *action) toRunner(variable string, write func()) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("cannot write to %s: %v", variable, fault)
		}
	}()
	if a.runner.Getenv(variable) != "" {
		write()
	}
	return nil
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
