package action

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot"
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
func (a *action) report(result bot.Result, err error) error {
	if len(result.Failures) > 0 || err == nil {
		a.log(result.String())
	}
	a.outputs[OutputCommentURL] = result.CommentURL
	if len(result.Failures) == 0 {
		if result.Passed == 0 {
			return err
		}
		return errors.Join(err, a.outputVerdict(&verdict.Verdict{Schema: verdict.Schema, Outcome: verdict.Clean}))
	}
	for _, f := range result.Failures {
		a.summary = append(a.summary, a.bot.Site().JobSummary(f.Section, f.Verdict, result.OnPull))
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
		a.summary = slices.Insert(a.summary, 0, render.Warnings(a.bot.Warnings()))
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
