package ruletest

import (
	"context"
	"fmt"
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/diagnose"
	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Runner tries fixtures with a whole set of rules, so that a rule is tested among its rivals.
type Runner struct {
	rules  rule.Set
	kinds  *kind.Set
	reader *load.Reader
}

// NewRunner returns a Runner for the rules and kind files in force. Nil stands for the built-in kind files.
func NewRunner(rules rule.Set, kinds *kind.Set) *Runner {
	return &Runner{rules, kinds, load.NewReader(rules.Patterns())}
}

// Result is how a rule did on one fixture.
type Result struct {
	Fixture
	// Fault says what is wrong. It is empty if the fixture passed.
	Fault   string
	Verdict *verdict.Verdict

	rule   *rule.Rule
	report *evidence.Report
	trials []diagnose.Trial
}

// Results is how a rule did on all its fixtures.
type Results []*Result

// Count returns the numbers of matches and of near misses.
func (all Results) Count() (matches, misses int) {
	for _, result := range all {
		if result.WantsMatch() {
			matches++
		}
	}
	return matches, len(all) - matches
}

// Passed reports whether every fixture passed.
func (all Results) Passed() bool {
	return !slices.ContainsFunc(all, func(result *Result) bool { return result.Fault != "" })
}

// Run tries a rule of the Runner's set on its fixtures. It is an error if none is a match.
func (t *Runner) Run(ctx context.Context, r *rule.Rule) (Results, error) {
	fixtures, err := Fixtures(r)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(fixtures, Fixture.WantsMatch) {
		return nil, fmt.Errorf("nothing shows that the rule can match: put an input under a line such as \"-- %s/pods.yaml --\" in %s", MatchPrefix, FixturesFile(r))
	}
	results := make(Results, len(fixtures))
	for i, fixture := range fixtures {
		if results[i], err = t.Try(ctx, r, fixture); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Try diagnoses one fixture and judges the rule's part in the verdict.
func (t *Runner) Try(ctx context.Context, r *rule.Rule, fixture Fixture) (*Result, error) {
	report, err := t.reader.ReadFS(ctx, fixture.FS)
	if err != nil {
		return nil, err
	}
	result := &Result{Fixture: fixture, rule: r, report: report}
	if result.diagnose(ctx, t.diagnoser(r)); result.Fault == "" {
		result.Fault = result.judge()
	}
	return result, nil
}

func (t *Runner) diagnoser(watched *rule.Rule) *diagnose.Diagnoser {
	return &diagnose.Diagnoser{Rules: t.rules, Kinds: t.kinds, Watch: watched, Warn: func(error) {}}
}

func (r *Result) diagnose(ctx context.Context, diagnoser *diagnose.Diagnoser) {
	diagnoser.Warn = func(err error) { r.Fault = "a rule broke: " + err.Error() }
	diagnoser.Kinds = diagnoser.Kinds.Reporting(func(err error) { r.Fault = "a kind file broke: " + err.Error() })
	r.Verdict = diagnoser.Diagnose(ctx, r.report)
	r.trials = diagnoser.Trials()
}

func (r *Result) judge() string {
	switch matched := r.matched(); {
	case r.empty():
		return "nothing in it was read as an object, a log or a test result"
	case r.WantsMatch() && !matched:
		return "the rule should match, and does not"
	case !r.WantsMatch() && matched:
		return "the rule should not match, and does"
	}
	return ""
}

// matched reports whether the verdict names the rule. A harmless rule is never named, and has only to hold.
func (r *Result) matched() bool {
	if r.rule.Class == rule.Harmless {
		return slices.ContainsFunc(r.trials, func(f diagnose.Trial) bool { return f.Truth == rule.True })
	}
	return slices.ContainsFunc(r.Verdict.Causes, func(c verdict.Cause) bool { return c.Rule == r.rule.ID })
}

// empty keeps a near miss from passing only because it cannot be read.
func (r *Result) empty() bool {
	results := r.report.Results
	return len(results.Tests) == 0 && !results.Passed && !results.Failed && !slices.ContainsFunc(r.report.Snapshots, func(snapshot *evidence.Snapshot) bool {
		return len(snapshot.Logs) > 0 || slices.ContainsFunc(snapshot.Clusters, func(c *evidence.Cluster) bool { return len(c.Objects)+len(c.Uncollected) > 0 })
	})
}
