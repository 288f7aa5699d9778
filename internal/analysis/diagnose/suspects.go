package diagnose

import (
	"context"
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// suspect is a possible cause: a rule's finding, or a root of the graph that no rule explains.
type suspect struct {
	*failure
	// finding is nil for a bare root.
	finding *rule.Finding
	// anchors tie the suspect to the graph. A finding about a test or a whole run may have none.
	anchors []*object

	outcome verdict.Outcome
	score   int
	// place is its position among its failure's causes.
	place   int
	onChain bool
	// doubt says why a rule that matched is only suspected.
	doubt string
}

// suspects returns the findings that are no symptom of another, and the roots that they leave unexplained.
func (d *Diagnoser) suspects(ctx context.Context, f *failure) []*suspect {
	for _, finding := range d.findings(ctx, f, true) {
		if finding.Truth == rule.True {
			f.Graph.Excuse(finding.Explains...)
		}
	}
	f.findWaited()
	f.findStart()
	var found []*suspect
	for _, finding := range d.findings(ctx, f, false) {
		found = append(found, &suspect{failure: f, finding: finding, anchors: finding.Explains})
	}
	if ctx.Err() != nil {
		return nil
	}
	standing := without(found, func(s *suspect) bool { return slices.ContainsFunc(found, s.supersededBy) })
	explained := func(root *object) bool {
		return slices.ContainsFunc(found, func(s *suspect) bool { return slices.Contains(s.anchors, root) })
	}
	suspects := without(standing, func(s *suspect) bool { return slices.ContainsFunc(standing, s.symptomOf) || s.hidesCrash(explained) })
	for _, root := range f.Graph.Troubled() {
		covered := func(s *suspect) bool { return s.finding != nil && s.reaches(root) }
		if f.Graph.IsRoot(root) && !slices.ContainsFunc(suspects, covered) {
			suspects = append(suspects, &suspect{failure: f, anchors: []*object{root}})
		}
	}
	return suspects
}

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}

// maxFindings bounds one rule's findings. More of the same add nothing, and comparing them is quadratic.
const maxFindings = 100

// findings tries either the harmless rules or all the others.
func (d *Diagnoser) findings(ctx context.Context, f *failure, harmless bool) []*rule.Finding {
	var all []*rule.Finding
	for _, r := range d.Rules {
		if (r.Class == rule.Harmless) == harmless && !d.broken[r] {
			all = append(all, d.try(ctx, f, r)...)
		}
	}
	return all
}

func (d *Diagnoser) try(ctx context.Context, f *failure, r *rule.Rule) []*rule.Finding {
	var found []*rule.Finding
	for _, self := range r.Candidates(&f.Context) {
		if ctx.Err() != nil {
			return nil
		}
		finding, err := r.Try(self, &d.meter)
		if err != nil {
			if d.broken == nil {
				d.broken = map[*rule.Rule]bool{}
			}
			d.broken[r] = true
			d.Warn(err)
			return nil
		}
		if d.Observe != nil {
			d.Observe(finding)
		}
		switch nearest := f.misses[r.ID]; {
		case finding.Truth != rule.False:
			f.matched[r.ID] = true
			if found = append(found, finding); len(found) == maxFindings && r.Class != rule.Harmless {
				return found
			}
		case finding.When[0].Truth == rule.Unknown:
			if self.Object != nil && f.Graph.Trouble(self.Object) != nil {
				f.undecided = append(f.undecided, finding)
			}
		case nearest == nil || len(finding.When) > len(nearest.When):
			f.misses[r.ID] = finding
		}
	}
	return found
}

// reaches reports whether the object is at or below one of the suspect's anchors.
func (s *suspect) reaches(o *object) bool {
	return slices.ContainsFunc(s.anchors, func(anchor *object) bool { return s.Graph.Reaches(anchor, o) })
}

// yieldsTo keeps a finding that lacks proof from displacing one that has it.
func (s *suspect) yieldsTo(other *suspect) bool {
	return other.finding.Rule != s.finding.Rule && other.finding.Truth >= s.finding.Truth
}

func (s *suspect) supersededBy(other *suspect) bool {
	if !slices.Contains(other.finding.Rule.Supersedes, s.finding.Rule.ID) || !s.yieldsTo(other) {
		return false
	}
	return len(s.anchors) == 0 || len(other.anchors) == 0 || slices.ContainsFunc(s.anchors, other.reaches) || slices.ContainsFunc(other.anchors, s.reaches)
}

// symptomOf reports whether the other finding lies deeper on the chain, or is a better one for the same object.
func (s *suspect) symptomOf(other *suspect) bool {
	if other == s || other.finding.Truth < s.finding.Truth {
		return false
	}
	if s.finding.Rule.Fallback != other.finding.Rule.Fallback && slices.ContainsFunc(s.anchors, func(a *object) bool { return slices.Contains(other.anchors, a) }) {
		return s.finding.Rule.Fallback
	}
	return s.above(other) && !other.above(s)
}

func (s *suspect) above(other *suspect) bool {
	return slices.ContainsFunc(other.anchors, func(theirs *object) bool {
		return !slices.Contains(s.anchors, theirs) && slices.ContainsFunc(s.anchors, func(ours *object) bool { return s.Graph.Above(ours, theirs) })
	})
}

// hidesCrash reports whether the finding would excuse a failure that has an unexplained, failing Pod beneath it.
func (s *suspect) hidesCrash(explained func(*object) bool) bool {
	return excuses(s.finding.Rule) && slices.ContainsFunc(s.anchors, func(anchor *object) bool {
		return slices.ContainsFunc(s.Graph.Roots(anchor), func(root *object) bool {
			return root.Type == "Pod" && s.Graph.Trouble(root).Level == health.Failing && !explained(root) && s.Graph.Above(anchor, root)
		})
	})
}

// excuses reports whether the rule says that the change under test is not to blame.
func excuses(r *rule.Rule) bool {
	return r.Class == string(verdict.Flake) || r.Class == string(verdict.Infrastructure)
}
