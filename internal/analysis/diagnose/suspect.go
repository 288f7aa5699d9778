package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// suspect is a possible cause: a rule's finding, or a root of the graph that no rule explains.
type suspect struct {
	*failure
	// finding is nil for a bare root.
	finding *rule.Finding
	// anchors tie the suspect to the graph. A finding about a test or a whole run may have none.
	anchors []*object

	tie        scope.Tie
	inBaseline bool
	outcome    verdict.Outcome
	// place is its position among its failure's causes.
	place int
	// doubt says why a rule that matched is only suspected, and lost why the suspect is no cause.
	doubt, lost string
}

func (s *suspect) loses(why string) { s.lost = cmp.Or(s.lost, why) }

// String names the suspect for a rule's author.
func (s *suspect) String() string {
	if s.finding == nil {
		return "the unexplained " + s.anchors[0].String()
	}
	return s.finding.Rule.ID + " on " + s.finding.Self.String()
}

func (s *suspect) class() verdict.Class {
	if s.finding == nil {
		return verdict.Undetermined
	}
	return verdict.Class(s.finding.Class)
}

// excuses reports whether the suspect says that the change under test is not to blame.
func (s *suspect) excuses() bool { return rule.Excuses(string(s.class())) }

func (s *suspect) ofTest() bool {
	return s.finding != nil && s.finding.Self.Pseudo() == cellib.TestKind
}

var absence = regexp.MustCompile(`(?i)not found|no match`)

// selfContained reports whether the suspect is a refusal of the test's own call, which needs nothing beneath it to be the cause.
func (s *suspect) selfContained() bool {
	if !s.ofTest() || !s.proved() || s.Test.Complaint.Kind == testlog.Waited {
		return false
	}
	said := s.Test.Complaint.Error
	return !graph.Unreachable(said) && !absence.MatchString(said) && (s.excuses() || !s.finding.Rule.Fallback || len(s.Window.Targets) == 0)
}

// saysWhy reports whether the suspect is a fault, and not a mere wait, in something that the test may have used.
func (s *suspect) saysWhy() bool {
	switch {
	case s.tie < scope.Used && s.Window.Known():
		return false
	case s.ofTest():
		return s.proved()
	case !s.Window.Known() && !s.Window.Silent() && s.old() && !s.Window.Start.IsZero():
		return false
	case s.logsOnly():
		return s.tie == scope.Blocking || s.proved() && s.tie >= scope.Used
	case s.latent() && s.tie < scope.Needed:
		return false
	}
	return s.proved() || s.level() == health.Failing
}

// level is the gravest trouble of the anchors.
func (s *suspect) level() health.Level {
	level := health.Faint
	for _, anchor := range s.anchors {
		if trouble := s.Graph.Trouble(anchor); trouble != nil {
			level = max(level, trouble.Level)
		}
	}
	return level
}

func (s *suspect) all(holds func(*health.Trouble) bool) bool {
	return len(s.anchors) > 0 && !slices.ContainsFunc(s.anchors, func(o *object) bool { return s.Graph.Trouble(o) == nil || !holds(s.Graph.Trouble(o)) })
}

func (s *suspect) recovered() bool { return s.all((*health.Trouble).Over) }

// logsOnly reports whether all that is wrong is errors in a healthy Pod's log.
func (s *suspect) logsOnly() bool {
	return s.all(func(t *health.Trouble) bool { return t.Reason == health.LogsErrors })
}

func (s *suspect) sharesAnchor(other *suspect) bool {
	return s.ofTest() && other.ofTest() || slices.ContainsFunc(s.anchors, func(a *object) bool { return slices.Contains(other.anchors, a) })
}

// victims lists the objects in real trouble that the suspect accounts for, beside its first anchor.
func (s *suspect) victims() []*object {
	if found, known := s.blocked[s]; known {
		return found
	}
	var found []*object
	for _, anchor := range s.anchors {
		found = append(append(found, anchor), s.Graph.Victims(anchor)...)
	}
	found = slices.DeleteFunc(found, func(o *object) bool {
		return o == s.anchors[0] || s.Graph.Trouble(o) == nil || s.Graph.Trouble(o).Level == health.Faint
	})
	slices.SortFunc(found, s.Graph.Compare)
	s.blocked[s] = slices.Clip(slices.Compact(found))
	return s.blocked[s]
}

// latent reports whether the suspect is a fault that leaves everything looking healthy.
func (s *suspect) latent() bool {
	return len(s.anchors) > 0 && len(s.victims()) == 0 && !slices.ContainsFunc(s.anchors, func(o *object) bool {
		trouble := s.Graph.Trouble(o)
		if trouble == nil || trouble.Reason == health.LogsErrors {
			return false
		}
		return trouble.Level > health.Faint || o.Type == "Pod" && !o.Uncollected && s.finding != nil
	})
}

// began returns when the newest of the suspect's trouble began, or when its newest victim was made. It is zero if that is not known.
func (s *suspect) began() time.Time {
	if at, known := s.beginnings[s]; known {
		return at
	}
	var latest time.Time
	for _, o := range s.anchors {
		latest = evidence.Latest(latest, s.troubledSince(o))
	}
	for _, victim := range s.victims() {
		if !latest.IsZero() {
			latest = evidence.Latest(latest, victim.Created())
		}
	}
	s.beginnings[s] = latest
	return latest
}

func (f *failure) troubledSince(o *object) time.Time {
	trouble := f.Graph.Trouble(o)
	switch {
	case trouble == nil:
		return time.Time{}
	case trouble.Reason != "Crashed" || trouble.Over() || o.Uncollected:
		return cmp.Or(trouble.Since, o.Created())
	}
	// A Pod in a crash loop is Ready for a moment at each start, which resets the time of its condition.
	const startUp = time.Minute
	since := trouble.Since
	for _, event := range o.Events {
		if event.Reason == "BackOff" {
			since = evidence.Earliest(since, event.First)
		}
	}
	if since.IsZero() || since.Sub(o.Created()) < startUp || len(o.Events) == 0 && health.Culprit(o).Status.Int("restartCount") > 2 {
		return cmp.Or(o.Created(), since)
	}
	return since
}

// old reports whether all of the suspect's trouble was there before the test, and so is probably a leftover.
func (s *suspect) old() bool {
	const longestTest = 75 * time.Minute
	before := s.Graph.Now.Add(-longestTest)
	if !s.Window.Silent() && !s.Window.Start.IsZero() {
		before = s.Window.Start.Add(-scope.Slack / 2)
	}
	return s.certain() && !s.began().IsZero() && s.began().Before(before)
}
