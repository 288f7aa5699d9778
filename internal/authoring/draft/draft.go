// Package draft writes a first rule for a failure, with fixtures cut from its evidence.
package draft

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/flaketriage/flaketriage/internal/analysis/diagnose"
	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Request says what to draft a rule for.
type Request struct {
	// Paths is the evidence of one failure.
	Paths []string
	// Rules is the rules in force, among which the draft has to hold its own.
	Rules rule.Set
	// Kinds is the kind files in force. Nil stands for the built-in ones.
	Kinds *kind.Set
	// ID is made up if it is empty.
	ID string
	// Cause counts the verdict's causes from 1. Zero picks the first that no rule knows well.
	Cause int
	// Progress, if set, is called as files are read.
	Progress func(files int, bytes int64)
}

// Draft is a rule that passes its fixtures.
type Draft struct {
	ID string
	// Subject names the object or the test that the rule was drafted from.
	Subject        string
	Rule, Fixtures []byte
	// Supersedes is the rule that already knew the failure, if one did.
	Supersedes string
	// Leads is set if the draft is a cause of the whole evidence, and not only of its fixture.
	Leads bool
}

// New tries the clues of the suspected root in turn, and returns the first draft that works.
func New(ctx context.Context, request Request) (*Draft, error) {
	report, v, err := request.analyze(ctx, request.Rules)
	if err != nil {
		return nil, err
	}
	cause, err := request.choose(v)
	if err != nil {
		return nil, err
	}
	clues := cluesOf(ctx, report, cause, request.Kinds)
	if len(clues) == 0 {
		return nil, fmt.Errorf("there is nothing to draft a rule from: no object is in trouble and no failed test has a message (the verdict is %q)", v.Outcome)
	}
	var (
		second    *Draft
		outranked []string
	)
	for _, c := range clues {
		draft, set, err := request.try(ctx, c, cause.Rule)
		if err != nil {
			return nil, err
		}
		if draft == nil || slices.Contains(outranked, string(draft.Rule)) {
			continue
		}
		// The logs were not searched for the draft's pattern, so they are read again.
		if _, v, err = request.analyze(ctx, set); err != nil {
			return nil, err
		}
		if draft.Leads = slices.ContainsFunc(v.Causes, func(c verdict.Cause) bool { return c.Rule == draft.ID }); draft.Leads {
			return draft, nil
		}
		second, outranked = cmp.Or(second, draft), append(outranked, string(draft.Rule))
	}
	if second == nil {
		return nil, fmt.Errorf("%s says nothing that a drafted rule can match on its own: copy a similar rule with `flaketriage rules explain ID --source`", clues[0].subject)
	}
	return second, nil
}

func (r Request) analyze(ctx context.Context, set rule.Set) (*evidence.Report, *verdict.Verdict, error) {
	reader := load.NewReader(set.Patterns())
	reader.Progress = r.Progress
	report, err := reader.Read(ctx, r.Paths)
	if err != nil {
		return nil, nil, err
	}
	// A rule that breaks is left out; `analyze` and `rules test` say why.
	diagnoser := diagnose.Diagnoser{Rules: set, Kinds: r.Kinds, Warn: func(error) {}}
	return report, diagnoser.Diagnose(ctx, report), nil
}

// choose returns the cause to draft for. Where the verdict has none, that is one with only its unexplained tests.
func (r Request) choose(v *verdict.Verdict) (verdict.Cause, error) {
	switch {
	case v.Outcome == verdict.Clean:
		return verdict.Cause{}, errors.New("there is nothing to draft a rule from: nothing failed, and nothing stands broken")
	case r.Cause > len(v.Causes):
		return verdict.Cause{}, fmt.Errorf("there is no cause %d: the verdict has %d", r.Cause, len(v.Causes))
	case r.Cause > 0:
		return v.Causes[r.Cause-1], nil
	}
	for _, cause := range v.Causes {
		if cause.Rule == "" || r.Rules.Get(cause.Rule).Fallback {
			return cause, nil
		}
	}
	if len(v.Unexplained) > 0 || len(v.Causes) == 0 {
		return verdict.Cause{Tests: v.Unexplained}, nil
	}
	return v.Causes[0], nil
}

// try returns the clue's draft and the rules with it among them, or nil if it fails its own fixtures.
func (r Request) try(ctx context.Context, c clue, known string) (*Draft, rule.Set, error) {
	draft := &Draft{ID: cmp.Or(r.ID, c.id()), Subject: c.subject, Supersedes: known}
	if taken := r.Rules.Get(draft.ID); taken != nil {
		return nil, nil, fmt.Errorf("%s already has the id %q: choose another with --id", taken.File(), draft.ID)
	}
	var err error
	if draft.Rule, err = c.rule(draft.ID, known); err != nil {
		return nil, nil, err
	}
	if draft.Fixtures, err = c.fixtures(); err != nil {
		return nil, nil, err
	}
	files, err := txtar.FS(&txtar.Archive{Files: []txtar.File{{Name: "draft.yaml", Data: draft.Rule}, {Name: "draft.txtar", Data: draft.Fixtures}}})
	if err != nil {
		return nil, nil, err
	}
	drafted, problems := rule.Read(rule.Dir{FS: files}, "draft.yaml")
	if len(problems) > 0 {
		return nil, nil, fmt.Errorf("the draft is no valid rule: %w\n%s", errors.Join(problems...), bytes.TrimSpace(draft.Rule))
	}
	set := append(slices.Clone(r.Rules), drafted)
	slices.SortFunc(set, func(a, b *rule.Rule) int { return strings.Compare(a.ID, b.ID) })
	results, err := ruletest.NewRunner(set, r.Kinds).Run(ctx, drafted)
	if err != nil || !results.Passed() {
		return nil, nil, err
	}
	return draft, set, nil
}
