package diagnose

import (
	"fmt"
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
)

// Trial is the watched rule on one object, for one failure.
type Trial struct {
	*rule.Finding
	// Test names the failure, if it has a name.
	Test string
	// Fate says what became of a finding whose clauses hold.
	Fate string
}

// Trials lists how the watched rule did in the last diagnosis.
func (d *Diagnoser) Trials() []Trial { return d.trials }

func trialsOf(failures []*failure) []Trial {
	var all []Trial
	for _, f := range failures {
		for _, finding := range f.trials {
			trial := Trial{Finding: finding, Test: f.name()}
			if at := slices.IndexFunc(f.found, func(s *suspect) bool { return s.finding == finding }); at >= 0 {
				trial.Fate = f.found[at].fate()
			}
			all = append(all, trial)
		}
	}
	return all
}

func (s *suspect) fate() string {
	if s.lost != "" {
		return s.lost
	}
	fate := fmt.Sprintf("It is the cause, as %s.", s.outcome)
	if s.place > 0 {
		_, reason := compare(s.ranked[0], s)
		fate = fmt.Sprintf("It is a further cause, as %s. It comes after %s, which %s.", s.outcome, s.ranked[0], reason)
	}
	if s.doubt != "" {
		fate += " It is not identified, since " + s.doubt + "."
	}
	return fate
}
