package health

import (
	"path"
	"slices"
	"strings"
)

// Kinds answers from the files that describe custom resources.
type Kinds interface {
	// Of returns the traits of the object's kind. It is never nil.
	Of(o *Object) *Traits
	// Judge tries the states that come before the general reading. If one decides, nil trouble means healthy.
	Judge(o *Object) (trouble *Trouble, decided bool)
	// Fallback tries the states that come after it.
	Fallback(o *Object) *Trouble
	// ExpectsStatus reports whether the object's controller should have given it a status by now.
	ExpectsStatus(o *Object) bool
	// Owed returns further work that its controller has left undone, or nil.
	Owed(o *Object) *Trouble
}

// Traits is what holds of every object of a kind. docs/kinds.md gives the meaning of each field.
type Traits struct {
	// These hold types of conditions.
	Good, Bad, Ignored, DespiteReady Patterns

	PhaseFields                                 [][]string
	FailingPhases, WaitingPhases, HealthyPhases Patterns
	PhaseDespiteReady                           bool

	WarningsInform, Installer, Delegates, SpansClusters bool
}

// Patterns is a list of texts in which a * stands for any text.
type Patterns []string

// Match reports whether one of the patterns fits the whole text.
func (p Patterns) Match(text string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == text
		}
		// A slash means nothing here, though it does to path.Match.
		matched, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), strings.ReplaceAll(text, "/", " "))
		return matched
	})
}
