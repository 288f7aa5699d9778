package diagnose

import (
	"cmp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// comparison is one reason to put a suspect before another. The one with the larger value comes first.
type comparison struct {
	reason string
	value  func(*suspect) int
}

// order lists the comparisons. The first in which two suspects differ decides.
var order = []comparison{
	{"is an error that the test's own call met", func(s *suspect) int { return count(s.selfContained()) }},
	{"says why something in the test's scope failed", func(s *suspect) int { return count(s.saysWhy()) }},
	{"is more closely tied to the test", func(s *suspect) int { return int(s.tie) }},
	{"is not in the green run", func(s *suspect) int { return count(!s.inBaseline) }},
	{"began during the test", func(s *suspect) int { return count(!s.old() || s.Window.Start.IsZero()) }},
	{"is better proved", func(s *suspect) int { return certainty(s.outcome) }},
	{"is a defect", func(s *suspect) int { return count(s.outcome == verdict.Identified && s.class() == verdict.Defect) }},
	{"is a fault, and not an error that a fault leads to", func(s *suspect) int { return count(!s.ofTest()) + count(!s.ofTest() && !s.logsOnly()) }},
	{"is in graver trouble", func(s *suspect) int { return int(s.level()) }},
	{"blocks more", func(s *suspect) int { return len(s.victims()) }},
	{"is known to a rule", func(s *suspect) int { return count(s.finding != nil) }},
	{"is newer", func(s *suspect) int { return int(s.began().Unix()) }},
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// compare puts the better suspect first, and says why.
func compare(a, b *suspect) (result int, reason string) {
	for _, c := range order {
		if result := cmp.Compare(c.value(b), c.value(a)); result != 0 {
			return result, c.reason
		}
	}
	return 0, "comes first in the input"
}

const maxPerFailure = 3

// rank chooses the failure's causes.
func (d *Diagnoser) rank(f *failure, suspects []*suspect) {
	for _, s := range suspects {
		s.tie, s.inBaseline = s.findTie(), d.baseline.shows(s)
	}
	f.admitOutsiders(suspects)
	suspects = slices.DeleteFunc(suspects, func(s *suspect) bool {
		s.loses(s.dismissal())
		return s.lost != ""
	})
	for _, s := range suspects {
		s.settleOutcome()
	}
	for _, s := range suspects {
		s.doubtExcuse(suspects)
	}
	slices.SortStableFunc(suspects, func(a, b *suspect) int {
		result, _ := compare(a, b)
		return result
	})
	for _, s := range suspects {
		if len(f.ranked) == 0 || len(f.ranked) < maxPerFailure && s.addsTo(f.ranked) {
			s.place, f.ranked = len(f.ranked), append(f.ranked, s)
			continue
		}
		_, reason := compare(suspects[0], s)
		s.loses("It loses to " + suspects[0].String() + ", which " + reason + ".")
	}
}

// addsTo reports whether the suspect is an independent failure, or an honest rival of the leader.
func (s *suspect) addsTo(ranked []*suspect) bool {
	leader := ranked[0]
	repeats := slices.ContainsFunc(ranked, func(other *suspect) bool {
		return s.fingerprint() == other.fingerprint() || s.sharesAnchor(other) && other.outcome == verdict.Identified
	})
	weak := s.outcome == verdict.Unknown || s.latent() || s.old() && s.tie < scope.Blocking
	switch {
	case repeats || weak || leader.selfContained():
		return false
	case s.ofTest():
		return s.selfContained() && !s.excuses()
	case s.tie < leader.tie && leader.saysWhy():
		return false
	case s.finding == nil:
		return s.level() == health.Failing && !s.recovered()
	}
	return leader.outcome != verdict.Identified || s.outcome == verdict.Identified && !s.recovered()
}
