package diagnose

import (
	"cmp"
	"context"
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/analysis/window"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// suspects returns the findings that are no symptom of another, and the roots that they leave unexplained.
func (d *Diagnoser) suspects(ctx context.Context, f *failure) []*suspect {
	f.Window = window.New(f.Graph, &f.Report.Results, f.Test, d.Rules)
	if f.Graph.HasNotes() {
		clear(f.tried)
	}
	f.findStart()
	f.ties = f.Window.Ties()
	for _, finding := range d.findings(ctx, f, true) {
		if finding.Truth == rule.True && finding.Rule.Error == "" {
			f.Graph.Excuse(finding.Explains...)
		}
	}
	f.ties = f.Window.Ties()
	for _, finding := range d.findings(ctx, f, false) {
		f.found = append(f.found, &suspect{failure: f, finding: finding, anchors: finding.Explains})
	}
	if ctx.Err() != nil {
		return nil
	}
	standing := dropLosers(f.found, (*suspect).supersededBy)
	suspects := without(dropLosers(standing, (*suspect).symptomOf), func(s *suspect) bool {
		s.loses(s.hiddenCrash())
		return s.lost != ""
	})
	covered := map[*object]bool{}
	for _, s := range suspects {
		for _, anchor := range s.anchors {
			for _, root := range f.Graph.Roots(anchor) {
				covered[root] = true
			}
		}
	}
	for _, root := range f.Graph.Troubled() {
		if f.Graph.IsRoot(root) && !covered[root] {
			suspects = append(suspects, &suspect{failure: f, anchors: []*object{root}})
		}
	}
	return suspects
}

// dropLosers keeps the suspects to which no other gives a reason to lose.
func dropLosers(all []*suspect, why func(s, other *suspect) string) []*suspect {
	return without(all, func(s *suspect) bool {
		for _, other := range all {
			if other != s && s.lost == "" {
				s.loses(why(s, other))
			}
		}
		return s.lost != ""
	})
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
	candidates := r.Candidates(&f.Context)
	if len(candidates) > maxFindings && f.Window.Known() {
		slices.SortStableFunc(candidates, func(a, b *cellib.Object) int { return cmp.Compare(f.ties.Of(b.Object), f.ties.Of(a.Object)) })
	}
	var found []*rule.Finding
	for _, self := range candidates {
		if ctx.Err() != nil {
			return nil
		}
		finding, err := d.tryOnce(f, r, self)
		if err != nil {
			if d.broken == nil {
				d.broken = map[*rule.Rule]bool{}
			}
			d.broken[r] = true
			d.Warn(err)
			return nil
		}
		if d.Watch == r {
			f.trials = append(f.trials, finding)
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

type trial struct {
	rule *rule.Rule
	self *object
}

// tryOnce keeps a result that does not depend on the test for the other tests of the snapshot.
func (d *Diagnoser) tryOnce(f *failure, r *rule.Rule, self *cellib.Object) (*rule.Finding, error) {
	key := trial{r, self.Object}
	if finding := f.tried[key]; finding != nil {
		return finding, nil
	}
	f.ReadTest = false
	finding, err := r.Try(self, &d.meter)
	if err == nil && f.tried != nil && self.Object != nil && !f.ReadTest && r.Class != rule.Harmless {
		f.tried[key] = finding
	}
	return finding, err
}

// reaches reports whether the object is at or below one of the suspect's anchors.
func (s *suspect) reaches(o *object) bool {
	return slices.ContainsFunc(s.anchors, func(anchor *object) bool { return s.Graph.Reaches(anchor, o) })
}

func (s *suspect) supersededBy(other *suspect) string {
	// A finding that lacks proof does not displace one that has it.
	if !slices.Contains(other.finding.Rule.Supersedes, s.finding.Rule.ID) || other.finding.Truth < s.finding.Truth {
		return ""
	}
	if len(s.anchors) == 0 || len(other.anchors) == 0 || slices.ContainsFunc(s.anchors, other.reaches) || slices.ContainsFunc(other.anchors, s.reaches) {
		return "It is superseded by " + other.String() + "."
	}
	return ""
}

// generality orders the rules that match one object: a guess gives way to any other, then a fallback, and a mere
// error's words to a rule that looks further.
func (s *suspect) generality() int {
	return 2*count(s.finding.Rule.CatchAll()) + 2*count(s.finding.Rule.Fallback) + count(s.finding.Rule.Error != "")
}

// symptomOf says how the other finding lies deeper on the chain, or is a better one for the same object.
func (s *suspect) symptomOf(other *suspect) string {
	// What is only guessed from an error's words displaces nothing that is proved.
	guess := other.finding.Rule.Error != "" && !other.proved() && s.proved()
	catchAll := s.finding.Rule.CatchAll() && s.sharesAnchor(other)
	switch {
	case other.finding.Truth < s.finding.Truth && (s.finding.Rule.Error == "" || s.proved()) && !catchAll:
		return ""
	case s.sharesAnchor(other) && s.generality() != other.generality():
		outproved := s.finding.Rule.Error != "" && !s.proved() && other.proved()
		outproves := s.finding.Rule.Error != "" && s.proved() && other.finding.Outcome == string(verdict.Suspected)
		if s.generality() > other.generality() && !guess && !outproves || outproved {
			return "It gives way to " + other.String() + ", which is more particular."
		}
	case s.above(other) && !other.above(s) && (!guess || s.finding.Rule.Error != ""):
		return "It is a symptom of " + other.String() + ", which lies deeper on the chain."
	}
	return ""
}

func (s *suspect) above(other *suspect) bool {
	return slices.ContainsFunc(other.anchors, func(theirs *object) bool {
		return !slices.Contains(s.anchors, theirs) && slices.ContainsFunc(s.anchors, func(ours *object) bool { return s.Graph.Above(ours, theirs) })
	})
}

// hiddenCrash names an unexplained failure beneath a finding that would excuse it, or that knows no more than an error's words.
func (s *suspect) hiddenCrash() string {
	wordsOnly := s.finding.Rule.Error != "" && s.finding.Rule.Fallback
	if !s.excuses() && !wordsOnly {
		return ""
	}
	for _, anchor := range s.anchors {
		for _, root := range s.Graph.Roots(anchor) {
			explained := slices.ContainsFunc(s.found, func(other *suspect) bool { return slices.Contains(other.anchors, root) })
			trouble := s.Graph.Trouble(root)
			crashed := root.Type == "Pod" && trouble.Level == health.Failing && !trouble.Over()
			if (crashed || wordsOnly && trouble.Level > health.Faint) && !explained && s.Graph.Above(anchor, root) {
				return "It gives way to " + root.String() + ", which lies beneath it and which no rule explains."
			}
		}
	}
	return ""
}
