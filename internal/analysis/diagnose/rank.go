package diagnose

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// What counts for a suspect. Being on the chain from what the test waited for outweighs all else.
// Next comes the test's own output, and then a mix of how well it is proved and how much it blocks.
const (
	forChain = 100
	// forDefectOnChain puts a defect before any flake that blocks the same test.
	forDefectOnChain = 45
	forOutput        = 50
	forIdentified    = 40
	forSuspected     = 5
	forFailing       = 20
	forWaiting       = 10
	forNamespace     = 20
	forName          = 8
	forDefect        = 2
	perVictim        = 3
	mostVictims      = 10
	againstLatent    = -22
	againstOld       = -15
	againstBaseline  = -60
)

const maxPerFailure = 3

// rank chooses the failure's causes.
func (d *Diagnoser) rank(ctx context.Context, f *failure) {
	var suspects []*suspect
	for _, s := range d.suspects(ctx, f) {
		s.weigh()
		if d.baseline[s.identity()] && !s.ofTest() {
			if s.score += againstBaseline; !s.onChain {
				f.discounted = append(f.discounted, s)
				continue
			}
		}
		if s.worthNaming() {
			suspects = append(suspects, s)
		}
	}
	slices.SortStableFunc(suspects, func(a, b *suspect) int { return cmp.Compare(b.score, a.score) })
	for _, s := range suspects {
		if len(f.ranked) == 0 || len(f.ranked) < maxPerFailure && s.addsTo(f.ranked) {
			s.place, f.ranked = len(f.ranked), append(f.ranked, s)
		}
	}
}

func (s *suspect) weigh() {
	s.onChain = slices.ContainsFunc(s.anchors, func(anchor *object) bool {
		return slices.ContainsFunc(s.waited, func(waited *object) bool { return s.Graph.Reaches(waited, anchor) })
	})
	s.outcome = verdict.Suspected
	switch {
	case s.finding == nil:
		s.score = s.severity()
	case s.finding.Rule.Outcome == string(verdict.Unknown):
		s.outcome = verdict.Unknown
		return
	case s.finding.Truth == rule.Unknown || s.finding.Rule.Outcome == string(verdict.Suspected):
		s.score = s.severity() + forSuspected
	default:
		if s.score, s.doubt = forIdentified, s.findDoubt(); s.doubt == "" {
			s.outcome = verdict.Identified
		}
	}
	defect := s.outcome == verdict.Identified && s.finding.Rule.Class == string(verdict.Defect)
	s.score += perVictim * min(len(s.victims()), mostVictims)
	for _, factor := range []struct {
		applies bool
		points  int
	}{
		{s.onChain, forChain},
		{s.onChain && defect, forDefectOnChain},
		{defect, forDefect},
		{s.ofTest() && !s.finding.Rule.Fallback, forOutput},
		{s.ofTest() && s.finding.Rule.Fallback, againstLatent},
		{s.inTestNamespace(), forNamespace},
		{s.namedLikeTest(), forName},
		{s.latent(), againstLatent},
		{s.old(), againstOld},
	} {
		if factor.applies {
			s.score += factor.points
		}
	}
}

func (s *suspect) severity() int {
	if s.ofTest() || slices.ContainsFunc(s.anchors, func(o *object) bool {
		trouble := s.Graph.Trouble(o)
		return trouble != nil && trouble.Level == health.Failing
	}) {
		return forFailing
	}
	return forWaiting
}

var soundsLikeWaiting = regexp.MustCompile(`(?i)time(d )?out|deadline|within|never|not (become )?(ready|found|available)|unavailable|refused|exit (status|code)|killed|eventually|\$error`)

// findDoubt says why a rule that matched may not be what failed the test.
func (s *suspect) findDoubt() string {
	switch {
	case s.onChain || s.ofTest():
	case len(s.waited) > 0:
		return "it does not block what the test waited for"
	case s.certain() && s.latent():
		return "nothing is seen to be blocked by it"
	case s.old() && (s.Test != nil || excuses(s.finding.Rule)):
		return "it began well before the test did"
	case s.Graph.Snapshot.Late && s.certain():
		return "it was seen only after the tests had cleaned up"
	case s.Test != nil && excuses(s.finding.Rule) && len(s.Test.Assertion) > 0 &&
		!slices.ContainsFunc(s.Test.Assertion, func(line testlog.Line) bool { return soundsLikeWaiting.MatchString(line.Text) }):
		return "the test failed on an assertion of its own, and not from waiting"
	}
	return ""
}

// worthNaming keeps leftovers and passing states from being promoted to causes.
func (s *suspect) worthNaming() bool {
	if s.onChain || s.ofTest() {
		return true
	}
	if s.Graph.Snapshot.Late {
		// The top level of a cozyreport speaks only for the installation, which ends before any test's folder is made.
		ranTests := slices.ContainsFunc(s.Report.Snapshots, func(snapshot *evidence.Snapshot) bool { return snapshot.Test != "" })
		blocksRelease := slices.ContainsFunc(append(s.victims(), s.anchors...), func(o *object) bool { return s.Graph.Kinds.Of(o).Installer })
		if ranTests || s.finding == nil && !blocksRelease {
			return false
		}
	}
	if s.finding != nil {
		return !s.latent() || !slices.ContainsFunc(s.anchors, func(o *object) bool { return o.Uncollected })
	}
	level := s.Graph.Trouble(s.anchors[0]).Level
	if level == health.Faint {
		return s.certain() && len(s.victims()) > 0 || s.keepsRestarting()
	}
	return !s.old() || len(s.victims()) > 0 || level == health.Failing && s.anchors[0].Type == "Pod"
}

// keepsRestarting reports whether the root is a Pod in a crash loop that was caught while it was up.
func (s *suspect) keepsRestarting() bool {
	const loop = 3
	pod := s.anchors[0]
	return pod.Type == "Pod" && health.Culprit(pod).Status.Int("restartCount") >= loop && len(s.Graph.Complaints(pod)) > 0
}

// addsTo reports whether the suspect is an independent failure, or an honest rival of the leader.
func (s *suspect) addsTo(ranked []*suspect) bool {
	leader := ranked[0]
	for _, other := range ranked {
		same := slices.ContainsFunc(s.anchors, func(a *object) bool { return slices.Contains(other.anchors, a) }) || s.ofTest() && other.ofTest()
		if s.fingerprint() == other.fingerprint() || same && other.outcome == verdict.Identified {
			return false
		}
	}
	switch {
	case s.outcome == verdict.Unknown || s.latent() || s.old() && !s.onChain:
		return false
	case s.finding == nil:
		return (s.onChain || len(s.waited) == 0) && s.Graph.Trouble(s.anchors[0]).Level == health.Failing
	}
	return s.outcome == verdict.Identified && (!s.ofTest() || !excuses(s.finding.Rule)) || leader.outcome != verdict.Identified
}

func (s *suspect) ofTest() bool {
	return s.finding != nil && s.finding.Self.Object == nil && slices.Contains(s.finding.Rule.For, cellib.TestKind)
}

// victims lists the objects in real trouble that the suspect accounts for, beside its first anchor.
func (s *suspect) victims() []*object {
	return without(s.Graph.Troubled(), func(o *object) bool {
		return s.Graph.Trouble(o).Level == health.Faint || len(s.anchors) == 0 || o == s.anchors[0] ||
			!slices.ContainsFunc(s.anchors, func(anchor *object) bool { return s.Graph.Reaches(o, anchor) })
	})
}

// latent reports whether the suspect is a fault that leaves everything looking healthy.
func (s *suspect) latent() bool {
	return len(s.anchors) > 0 && len(s.victims()) == 0 && !slices.ContainsFunc(s.anchors, func(o *object) bool {
		trouble := s.Graph.Trouble(o)
		return trouble != nil && (trouble.Level > health.Faint || o.Type == "Pod" && !o.Uncollected && s.finding != nil)
	})
}

// old reports whether all of the suspect's trouble was there well before the test, and so is probably a leftover.
func (s *suspect) old() bool {
	const slack, longestTest = 2 * time.Minute, 75 * time.Minute
	before := s.Graph.Now.Add(-longestTest)
	if s.Test != nil && !s.Test.Start.IsZero() {
		before = s.Test.Start.Add(-slack)
	}
	return s.certain() && len(s.anchors) > 0 && !slices.ContainsFunc(append(s.victims(), s.anchors...), func(o *object) bool {
		var since time.Time
		if trouble := s.Graph.Trouble(o); trouble != nil {
			since = cmp.Or(trouble.Since, o.Created())
		}
		return since.IsZero() || since.After(before)
	})
}

func (s *suspect) inTestNamespace() bool {
	return s.Test != nil && slices.ContainsFunc(append(s.victims(), s.anchors...), func(o *object) bool { return slices.Contains(s.Test.Namespaces, o.Namespace) })
}

// namedLikeTest reports whether a snapshot's name, such as "redis", is in the name of something that the suspect blocks.
func (s *suspect) namedLikeTest() bool {
	word, _, _ := strings.Cut(s.Graph.Snapshot.Test, "-")
	return len(word) > 3 && slices.ContainsFunc(append(s.victims(), s.anchors...), func(o *object) bool {
		return strings.Contains(strings.ReplaceAll(o.Name, "-", ""), word)
	})
}
