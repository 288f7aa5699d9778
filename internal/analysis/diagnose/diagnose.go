// Package diagnose turns the evidence of a failure into a verdict: it finds what each failed test
// waited for, tries the rules, ranks roots before symptoms, and writes up the best.
package diagnose

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Diagnoser diagnoses reports with one set of rules.
type Diagnoser struct {
	Rules rule.Set
	// Kinds describes custom resources. Nil stands for the built-in files.
	Kinds *kind.Set
	// Warn receives the error of each rule that breaks. The rule is then left out.
	Warn func(error)
	// Observe, if set, receives every rule's result on every object.
	Observe func(*rule.Finding)

	meter    rule.Meter
	broken   map[*rule.Rule]bool
	baseline map[string]bool
}

// maxCauses keeps a wrecked cluster from giving a verdict that nobody reads.
const maxCauses = 8

// timeLimit stops a diagnosis of objects that were made to be slow to compare. A real one takes a fraction of a second.
const timeLimit = 30 * time.Second

// Discount takes note of all that stands broken in a green run.
func (d *Diagnoser) Discount(ctx context.Context, green *evidence.Report) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	seen := map[string]bool{}
	for _, snapshot := range green.Snapshots {
		f := d.newFailure(ctx, green, snapshot, nil)
		for _, s := range d.suspects(ctx, f) {
			seen[s.identity()] = true
		}
	}
	d.baseline = seen
}

// Diagnose returns the verdict, with secrets redacted.
func (d *Diagnoser) Diagnose(ctx context.Context, report *evidence.Report) *verdict.Verdict {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	v := &verdict.Verdict{Schema: verdict.Schema, Causes: []verdict.Cause{}, Timeline: []verdict.Moment{}, RuledOut: []verdict.RuledOut{}}
	failures := d.failuresOf(ctx, report)
	var leading []*suspect
	for _, f := range failures {
		// What was found by the time of a stop may be a mere symptom.
		if d.rank(ctx, f); ctx.Err() != nil {
			f.ranked, f.unfinished = nil, true
		}
		leading = append(leading, f.ranked...)
		if name := f.name(); name != "" && !slices.ContainsFunc(f.ranked, func(s *suspect) bool { return s.outcome != verdict.Unknown }) {
			v.Unexplained = append(v.Unexplained, name)
		}
	}
	// Each failure's own best cause comes before any failure's second.
	slices.SortStableFunc(leading, func(a, b *suspect) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(certainty(b.outcome), certainty(a.outcome)), cmp.Compare(b.score, a.score))
	})
	var shown []*suspect
	for _, s := range leading {
		cause := s.cause()
		if at := slices.IndexFunc(v.Causes, func(c verdict.Cause) bool { return c.Fingerprint == cause.Fingerprint }); at >= 0 {
			if v.Causes[at].Outcome == cause.Outcome {
				v.Causes[at].Tests = appendNew(v.Causes[at].Tests, cause.Tests...)
				continue
			}
		} else if len(v.Causes) < maxCauses {
			v.Causes, shown = append(v.Causes, cause), append(shown, s)
			continue
		}
		if s.place == 0 {
			v.Unexplained = appendNew(v.Unexplained, cause.Tests...)
		}
	}
	v.Outcome = outcomeOf(report, failures, shown)
	for _, f := range failures {
		if f.Test != nil && len(f.ranked) == 0 && len(f.Test.Assertion) > 0 && len(v.Causes) < maxCauses {
			v.Causes = append(v.Causes, complaintCause(f.Test))
		}
	}
	v.Tests, v.SoftRed, v.Snapshots = testsOf(report, failures), softRed(failures), snapshotsOf(report)
	v.Timeline = append(v.Timeline, timeline(failures, shown)...)
	v.RuledOut = append(v.RuledOut, ruledOut(failures, shown)...)
	v.Gaps = gaps(report, failures, shown, v.Outcome)
	redact.Verdict(v)
	return v
}

func certainty(outcome verdict.Outcome) int {
	return slices.Index([]verdict.Outcome{verdict.Unknown, verdict.Suspected, verdict.Identified}, outcome)
}

func outcomeOf(report *evidence.Report, failures []*failure, shown []*suspect) verdict.Outcome {
	if len(shown) > 0 && shown[0].outcome != verdict.Unknown {
		return shown[0].outcome
	}
	collected := slices.ContainsFunc(report.Snapshots, hasObjects)
	switch {
	case passed(report):
		return verdict.Clean
	case !collected && (len(shown) > 0 || !slices.ContainsFunc(failures, func(f *failure) bool { return f.Test != nil && len(f.Test.Assertion) > 0 })):
		return verdict.NoEvidence
	case report.Results.Failed || slices.ContainsFunc(failures, func(f *failure) bool { return f.certain() || f.unfinished }) || len(report.Gaps) > 0:
		return verdict.Unknown
	}
	return verdict.Clean
}

func appendNew[T comparable](list []T, items ...T) []T {
	var zero T
	for _, item := range items {
		if item != zero && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
