// Package diagnose turns the evidence of a failure into a verdict: for each failed test it takes the scope
// and window, tries the rules, drops symptoms and bystanders, orders what is left, and writes up the best.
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
	// Watch, if set, is the rule whose Trials are kept.
	Watch *rule.Rule

	meter    rule.Meter
	broken   map[*rule.Rule]bool
	baseline *baseline
	trials   []Trial
}

// maxCauses keeps a wrecked cluster from giving a verdict that nobody reads.
const maxCauses = 8

// timeLimit stops a diagnosis of objects that were made to be slow to compare. A real one takes a fraction of a second.
const timeLimit = 30 * time.Second

// Diagnose returns the verdict, with secrets redacted.
func (d *Diagnoser) Diagnose(ctx context.Context, report *evidence.Report) *verdict.Verdict {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	v := &verdict.Verdict{Schema: verdict.Schema, Causes: []verdict.Cause{}, Timeline: []verdict.Moment{}, RuledOut: []verdict.RuledOut{}}
	failures := failuresOf(report)
	var before *failure
	for _, f := range failures {
		d.prepare(ctx, report, f, before)
		d.rank(f, d.suspects(ctx, f))
		// What was found by the time of a stop may be a mere symptom.
		if ctx.Err() != nil {
			f.ranked, f.unfinished = nil, true
		}
		if f.followsAnother() || !slices.ContainsFunc(f.ranked, func(s *suspect) bool { return s.outcome != verdict.Unknown }) {
			v.Unexplained = appendNew(v.Unexplained, f.name())
		}
		before = f
	}
	shown := addCauses(v, failures)
	v.Outcome = outcomeOf(report, failures, shown, v.Causes)
	v.Tests, v.SoftRed, v.Snapshots = testsOf(report, failures), softRed(failures), snapshotsOf(report)
	v.Timeline = append(v.Timeline, timeline(failures, shown)...)
	v.RuledOut = append(v.RuledOut, ruledOut(failures, shown)...)
	v.Bystanders, v.Differences = bystanders(failures, shown), d.baseline.differences(failures, shown)
	v.Gaps = gaps(report, failures, shown, v.Outcome)
	d.trials = trialsOf(failures)
	redact.Verdict(v)
	return v
}

// addCauses writes up the failures' suspects, and returns those that it had room for. Complaints with nothing beneath them follow,
// and last of all the steps that failed in the wake of another.
func addCauses(v *verdict.Verdict, failures []*failure) (shown []*suspect) {
	own := without(failures, (*failure).followsAnother)
	shown = addSuspects(v, own)
	complaints := complaintCauses(own)
	v.Causes = append(v.Causes, complaints[:min(len(complaints), maxCauses)]...)
	for _, f := range failures {
		if f.followsAnother() && len(v.Causes) < maxCauses && f.Test.Complaint.Line.Number > 0 {
			cause := complaintCause(f.Test)
			cause.Vague = true
			v.Causes = append(v.Causes, cause)
		}
	}
	return shown
}

func addSuspects(v *verdict.Verdict, failures []*failure) (shown []*suspect) {
	var leading []*suspect
	for _, f := range failures {
		leading = append(leading, f.ranked...)
	}
	// Each failure's own best cause comes before any failure's second.
	slices.SortStableFunc(leading, func(a, b *suspect) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(certainty(b.outcome), certainty(a.outcome)), cmp.Compare(b.tie, a.tie),
			cmp.Compare(count(a.excuses()), count(b.excuses())))
	})
	for _, s := range leading {
		fingerprint := s.fingerprint()
		at := slices.IndexFunc(v.Causes, func(c verdict.Cause) bool { return c.Fingerprint == fingerprint })
		switch {
		case at >= 0 && shown[at].outcome == s.outcome:
			v.Causes[at].Tests = appendNew(v.Causes[at].Tests, s.name())
		case at < 0 && len(v.Causes) < maxCauses:
			v.Causes, shown = append(v.Causes, s.cause()), append(shown, s)
		case s.place == 0:
			v.Unexplained = appendNew(v.Unexplained, s.name())
		}
	}
	return shown
}

func certainty(outcome verdict.Outcome) int {
	return slices.Index([]verdict.Outcome{verdict.Unknown, verdict.Suspected, verdict.Identified}, outcome)
}

func outcomeOf(report *evidence.Report, failures []*failure, shown []*suspect, causes []verdict.Cause) verdict.Outcome {
	if len(shown) > 0 && shown[0].outcome != verdict.Unknown {
		return shown[0].outcome
	}
	if len(shown) == 0 && len(causes) > 0 && causes[0].Outcome == verdict.Suspected {
		return verdict.Suspected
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
