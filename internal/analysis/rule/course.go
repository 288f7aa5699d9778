package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Excuses reports whether a class says that the change under test is not to blame.
func Excuses(class string) bool {
	return class == string(verdict.Flake) || class == string(verdict.Infrastructure)
}

// followCourse settles the class by what became of the trouble.
func (s *scope) followCourse(finding *Finding) {
	r := s.rule
	finding.Class, finding.Outcome = r.Class, r.Outcome
	if r.Passed == nil && r.Persisted == nil && !s.self.Recovered() {
		return
	}
	finding.Course = s.self.Course(s.match)
	course, word := r.Passed, "passed"
	if !finding.Course.Passed {
		course, word = r.Persisted, "persisted"
	}
	if course == nil || !finding.Course.Passed && !finding.Course.Persisted {
		return
	}
	finding.Class, finding.Outcome = course.Class, course.Outcome
	finding.Remedy = cmp.Or(s.template(course.Remedy), finding.Remedy)
	// History vouches for a fingerprint, so a flake may not share one with a defect.
	if Excuses(course.Class) && !Excuses(r.Class) || Excuses(r.Class) && course.Class == string(verdict.Defect) {
		finding.Key = strings.TrimSpace(finding.Key + " " + word)
	}
}

// Match returns what the rule's message, log or error key found, if it has one.
func (f *Finding) Match() (health.Statement, bool) {
	if f.match == nil {
		return health.Statement{}, false
	}
	return f.match.Statement(), true
}

// CatchAll reports whether the rule is only a guess, for what no other knows.
func (r *Rule) CatchAll() bool { return r.Fallback && r.Outcome == string(verdict.Suspected) }

// Known reports whether a rule names the error, should a program in the cluster log it.
func (s Set) Known(message string) bool {
	return slices.ContainsFunc(s, func(r *Rule) bool {
		onlyTests := len(r.For) == 1 && r.For[0] == cellib.TestKind
		return r.error != nil && r.Class != Harmless && !onlyTests && !r.CatchAll() && r.error.MatchString(message)
	})
}

// Harmless reports whether a rule says that healthy programs log the error too.
func (s Set) Harmless(message string) bool {
	return slices.ContainsFunc(s, func(r *Rule) bool { return r.error != nil && r.Class == Harmless && r.error.MatchString(message) })
}
