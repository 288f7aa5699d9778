package ruletest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/diagnose"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/redact"
)

const (
	maxFindings = 3
	maxTrials   = 40
	maxValues   = 8
	maxObjects  = 8
	maxLine     = 240
)

// lines collects an indented account. Each line is redacted before it is cut.
type lines []string

func (l *lines) add(depth int, format string, args ...any) {
	text := markup.Line(redact.Text(fmt.Sprintf(format, args...)))
	*l = append(*l, strings.Repeat("  ", depth)+markup.Truncate(text, maxLine))
}

// Account says how the fixture did, how each clause came out and what the verdict was. Each line starts with indent.
func (r *Result) Account(indent string) string {
	return indent + r.Name + "/: " + cmp.Or(r.Fault, "ok") + "\n  " + indent + strings.Join(r.details(maxFindings), "\n  "+indent)
}

// Why says, of any evidence, what the rule was tried on, how each clause came out, and what became of each finding.
func (t *Runner) Why(ctx context.Context, r *rule.Rule, paths, baseline []string) (string, error) {
	diagnoser := t.diagnoser(r)
	if len(baseline) > 0 {
		green, err := t.reader.Read(ctx, baseline)
		if err != nil {
			return "", fmt.Errorf("baseline: %w", err)
		}
		diagnoser.Discount(ctx, green)
	}
	report, err := t.reader.Read(ctx, paths)
	if err != nil {
		return "", err
	}
	result := &Result{rule: r, report: report}
	result.diagnose(ctx, diagnoser)
	out := result.details(maxTrials)
	if result.Fault != "" {
		out.add(0, "%s", result.Fault)
	}
	return strings.Join(out, "\n") + "\n", nil
}

func (r *Result) details(most int) lines {
	var out lines
	nearestFirst := slices.Clone(r.trials)
	slices.SortStableFunc(nearestFirst, func(a, b diagnose.Trial) int {
		return cmp.Or(cmp.Compare(b.Truth, a.Truth), cmp.Compare(len(b.When), len(a.When)))
	})
	for _, trial := range nearestFirst[:min(len(nearestFirst), most)] {
		out.trial(trial)
	}
	switch more := len(nearestFirst) - most; {
	case more > 0:
		out.add(0, "and on %d more", more)
	case len(nearestFirst) == 0:
		r.explainUntried(&out)
	}
	out.add(0, "verdict: %s", r.Verdict.Outcome)
	for _, cause := range r.Verdict.Causes {
		out.add(1, "%s (%s): %s", cmp.Or(cause.Rule, "no rule"), cause.Outcome, cause.Summary)
	}
	for _, gap := range r.report.Gaps {
		out.add(0, "not read: %s", gap)
	}
	return out
}

func (l *lines) trial(trial diagnose.Trial) {
	if trial.Test == "" || trial.Self.Object == nil {
		l.add(0, "on %s:", trial.Self)
	} else {
		l.add(0, "on %s, for %s:", trial.Self, trial.Test)
	}
	for _, clause := range trial.When {
		l.clause(trial.Finding, clause, "")
	}
	for _, clause := range trial.Supports {
		l.clause(trial.Finding, clause, "supports: ")
	}
	if trial.Fate != "" {
		l.add(1, "%s", trial.Fate)
	}
}

func (l *lines) clause(finding *rule.Finding, clause rule.Result, section string) {
	*l = append(*l, fmt.Sprintf("  %-8s%s%s", clause.Truth, section, markup.Truncate(markup.Line(clause.Check), maxLine)))
	const depth = 5
	for _, quote := range clause.Quotes {
		l.add(depth, "read %s:%d: %s", quote.File, quote.Line, redact.Text(quote.Text))
	}
	for _, gap := range clause.Gaps {
		l.add(depth, "lacks: %s", gap)
	}
	if clause.Truth != rule.True {
		values := finding.Inspect(clause)
		for _, value := range values[:min(len(values), maxValues)] {
			l.add(depth, "%s", value)
		}
	}
}

// explainUntried says why the rule had nothing to be tried on.
func (r *Result) explainUntried(out *lines) {
	if results := r.report.Results; results.Passed && !results.Failed {
		out.add(0, "The rule was not tried: the input says that the tests passed.")
		return
	}
	kinds := cmp.Or(strings.Join(r.rule.For, " or "), "object")
	if r.rule.State == rule.AnyState {
		out.add(0, "The rule was not tried: the input has no %s.", kinds)
	} else {
		out.add(0, `The rule was not tried: no %s is in trouble. "state: any" tries healthy objects too.`, kinds)
	}
	var held []string
	for _, snapshot := range r.report.Snapshots {
		for _, cluster := range snapshot.Clusters {
			for _, object := range slices.Concat(cluster.Objects, cluster.Uncollected) {
				held = append(held, object.String())
			}
		}
	}
	if len(held) > 0 {
		out.add(0, "The input holds: %s", strings.Join(held[:min(len(held), maxObjects)], ", "))
	}
}
