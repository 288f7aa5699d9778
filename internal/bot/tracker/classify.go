package tracker

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// The labels that give a class, besides the bot's own two.
var (
	defectLabels         = []string{"kind/bug", "kind/regression", "kind/defect"}
	infrastructureLabels = []string{"kind/infrastructure", "kind/infra"}
)

// transient reports whether a rule says that a cause is of a kind that a rerun may get past.
func transient(c stored.Cause) bool {
	return c.Outcome == verdict.Identified && (c.Class == verdict.Flake || c.Class == verdict.Infrastructure)
}

// failing reports whether the evidence makes a cause a failing test and not a flake. Hits are newest first.
func (p Planner) failing(c stored.Cause, hits []stored.Sighting) bool {
	passes, latest := p.History.passes(), LatestOnDefault(hits)
	// A backfill may find a streak that is long over.
	inStreak := CurrentStreak(hits) != nil && !passes.follows(latest) && p.Now.Sub(latest.Time) <= RecentWindow
	switch {
	case c.Class == verdict.Infrastructure:
		return false
	case inStreak:
		return true
	case c.Class == verdict.Flake, c.Retried:
		return false
	default:
		return c.Vague || passes.countRuns(hits) < PassesToProve
	}
}

func (p Planner) kindLabel(failing bool) string {
	if failing {
		return p.Config.Labels.FailingTest
	}
	return p.Config.Labels.Flake
}

// labelledClass returns the class that a person's label gives an issue's cause, or "". A label that the bot did not choose is a person's.
func (p Planner) labelledClass(i *Issue) verdict.Class {
	chosen := p.kindLabel(i.State.Failing)
	return p.classOfLabels(func(name string) bool {
		return i.HasLabel(name) && (i.State.Labelled != "" || !strings.EqualFold(name, chosen))
	})
}

// classOfLabels returns the class that some labels give. Of several, the one that excuses least wins.
func (p Planner) classOfLabels(has func(name string) bool) verdict.Class {
	labels := p.Config.Labels
	isForeign := func(name string) bool { return has(name) && !strings.EqualFold(name, labels.Flake) }
	switch {
	case strings.EqualFold(labels.Flake, labels.FailingTest):
		return ""
	case has(labels.FailingTest), slices.ContainsFunc(defectLabels, isForeign):
		return verdict.Defect
	case slices.ContainsFunc(infrastructureLabels, isForeign):
		return verdict.Infrastructure
	case has(labels.Flake):
		return verdict.Flake
	default:
		return ""
	}
}

// labelledByPerson reports whether the events show that a person put on a label that the issue still has.
func (i *Issue) labelledByPerson(name string) bool {
	for _, event := range slices.Backward(i.Events) {
		if event.Kind == "labeled" && strings.EqualFold(event.Label, name) {
			return event.ByPerson && i.HasLabel(name)
		}
	}
	return false
}

// reclassify brings the kind of a cause's issue up to date, if it has one.
func (p Planner) reclassify(s series) Plan {
	if s.head() == nil {
		return nil
	}
	return p.classify(s, p.update(s.head()))
}

// classify plans an update, with the issue's kind and its label as the evidence or a person has decided them.
// The plan is empty if that would change nothing but the ledger.
func (p Planner) classify(s series, u Update) Plan {
	head, old := s.head(), s.head().State
	state := &u.State
	state.Labelled, state.Failing = p.labelledClass(head), p.failing(state.Cause, p.hitsOfCause(s, *state))
	if old.Labelled == "" && state.Failing != old.Failing {
		// Only the events tell a person's label from the same one of the bot.
		if head.Events == nil {
			return Plan{ReadEvents{head}}
		}
		state.Labelled = p.classOfLabels(head.labelledByPerson)
	}
	if state.Labelled != "" {
		state.Failing = state.Labelled == verdict.Defect
	}
	var plan Plan
	was, is := p.kindLabel(old.Failing), p.kindLabel(state.Failing)
	if was != is && old.Labelled == "" && head.HasLabel(was) {
		if state.Labelled == "" && !head.HasLabel(is) {
			plan = append(plan, Label{head, is, false})
		}
		plan = append(plan, Label{head, was, true})
	}
	old.Ledger, old.Read, old.Edited = state.Ledger, state.Read, state.Edited
	if sameJSON(old, *state) {
		return nil
	}
	return append(plan, u)
}

// hitsOfCause returns the recent hits of an issue's cause, newest first.
func (p Planner) hitsOfCause(s series, state stored.Issue) []stored.Sighting {
	o := Occurrence{Hit: stored.Hit{Sighting: stored.Sighting{Fingerprint: state.Key}}}
	hits := p.inboxed(o)
	for _, issue := range p.merged(s) {
		hits = append(hits, issue.vouchingFor(o)...)
	}
	slices.SortFunc(hits, newestFirst)
	return hits
}
