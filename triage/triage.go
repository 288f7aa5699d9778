// Package triage turns the evidence of one failure into a verdict. It never touches the network.
package triage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/diagnose"
	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Options adjusts an analysis. The zero value uses the built-in rules alone.
type Options struct {
	// Baseline is the evidence of a green run. Whatever it also shows is discounted.
	Baseline []string
	// Rules holds more rule files, and files that describe kinds. One with the id of a built-in one replaces it.
	Rules []RuleDir
	// Disable lists the ids of rules to leave out. The id "*" leaves the graph to work alone.
	Disable []string
	// Warn receives each problem that does not stop the analysis, such as a broken rule.
	Warn func(problem string)
	// Progress is called as files are read, with the totals so far.
	Progress func(files int, bytes int64)
}

// RuleDir is a folder of rule files.
type RuleDir struct {
	// Name is how messages refer to the folder.
	Name string
	FS   fs.FS
}

// Analyze reads archives, folders, job logs and JUnit files as the evidence of one failure.
// A path that cannot be opened is an error. Anything unreadable within one is a gap in the verdict.
func Analyze(ctx context.Context, paths []string, options Options) (*verdict.Verdict, error) {
	warn := func(problem error) {
		if options.Warn != nil {
			options.Warn(redact.Text(problem.Error()))
		}
	}
	dirs := make([]rule.Dir, len(options.Rules))
	for i, dir := range options.Rules {
		dirs[i] = rule.Dir{Name: dir.Name, FS: dir.FS}
	}
	rules, problems := rule.InForce(dirs, options.Disable)
	kinds, kindProblems := kind.InForce(dirs, warn)
	for _, problem := range slices.Concat(problems, kindProblems) {
		warn(problem)
	}
	reader, diagnoser := load.NewReader(rules.Patterns()), diagnose.Diagnoser{Rules: rules, Kinds: kinds, Warn: warn}
	reader.Progress = options.Progress
	if len(options.Baseline) > 0 {
		green, err := reader.Read(ctx, options.Baseline)
		if err != nil {
			return nil, fmt.Errorf("baseline: %w", err)
		}
		for _, gap := range green.Gaps {
			warn(errors.New("baseline: " + gap))
		}
		diagnoser.Discount(ctx, green)
	}
	report, err := reader.Read(ctx, paths)
	if err != nil {
		return nil, err
	}
	v := diagnoser.Diagnose(ctx, report)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return v, nil
}
