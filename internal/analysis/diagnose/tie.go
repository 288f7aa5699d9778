package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/window"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// findTie says how closely the suspect is tied to the failure.
func (s *suspect) findTie() scope.Tie {
	switch {
	case s.ofTest() && s.proved():
		return scope.Blocking
	case s.ofTest(), len(s.anchors) == 0 && s.Window.Known():
		return scope.Used
	case !s.Window.Known() && s.old() && (s.complaintStands() || s.ended()):
		return scope.None
	case !s.Window.Known():
		return scope.Possible
	}
	tie := scope.None
	for _, anchor := range s.anchors {
		tie = max(tie, s.ties.Of(anchor))
		if graph.SharedByAll(anchor) && s.level() == health.Failing && !s.old() && s.couldBeWaiting() {
			tie = max(tie, scope.Used)
		}
	}
	if tie == scope.Used && s.old() && s.complaintStands() && s.Test.Complaint.Kind == testlog.Asserted {
		// Sharing a namespace does not tie an earlier test's leftover to a wrong value.
		return scope.None
	}
	return tie
}

// ended reports whether the suspect is a Pod that has failed for good, and so takes no part in what comes later.
func (s *suspect) ended() bool {
	return s.anchors[0].Str("status", "phase") == "Failed" && s.anchors[0].Type == "Pod"
}

// admitOutsiders is for a test that waited in vain though nothing in its scope says why. The snapshot may lack the link,
// so a controller that is down is not ruled out. Nor is trouble that began during a wait for nothing in particular.
func (f *failure) admitOutsiders(suspects []*suspect) {
	explained := slices.ContainsFunc(suspects, func(s *suspect) bool { return s.tie >= scope.Used && s.saysWhy() })
	if explained || !f.couldBeWaiting() {
		return
	}
	named := len(f.Window.Targets)+len(f.Window.Absent) > 0
	for _, s := range suspects {
		controller := slices.ContainsFunc(s.anchors, scope.IsController) && s.level() == health.Failing
		began := s.began()
		coincides := !named && s.level() > health.Faint && (began.IsZero() || !began.Before(f.Window.WaitBegan()))
		if s.tie == scope.None && (controller || coincides) {
			s.tie = scope.Possible
		}
	}
}

var soundsLikeWaiting = regexp.MustCompile(`(?i)time(d )?out|deadline|within|never|not (become )?(ready|found|available)|unavailable|\b50[0234]\b|killed|eventually|\$error`)

// couldBeWaiting reports whether the test may have failed for want of something, and not on a wrong value or a refusal.
func (f *failure) couldBeWaiting() bool {
	if f.Test == nil {
		return true
	}
	complaint := f.Test.Complaint
	return complaint.Kind == testlog.Waited || complaint.Kind == testlog.Exited ||
		graph.Unreachable(complaint.Error) || soundsLikeWaiting.MatchString(complaint.Message)
}

// complaintStands reports whether the test's own words say more than trouble from before its time could.
func (f *failure) complaintStands() bool { return f.Test != nil && !f.couldBeWaiting() }

// refused reports whether the test's own call got an answer that is an error, and not one for want of something.
func (f *failure) refused() bool {
	if f.Test == nil || f.Test.Complaint.Kind != testlog.Called && !slices.ContainsFunc(f.found, (*suspect).ofTest) {
		return false
	}
	said := f.Test.Complaint.Error
	wanting := graph.Unreachable(said) || absence.MatchString(said) || soundsLikeWaiting.MatchString(said)
	return said != "" && !wanting || strings.Contains(said, "x509: ")
}

// calleeIsUp reports whether a single call of the test's failed on a Pod that is Ready.
func (s *suspect) calleeIsUp() bool {
	called := s.Test != nil && s.Test.Complaint.Kind == testlog.Called && strings.Contains(s.Test.Complaint.Error, ".svc")
	return called && slices.ContainsFunc(s.Window.Targets, func(o *object) bool { return o.Type == "Pod" && health.PodReady(o) })
}

// dismissal says why the suspect is not worth naming, or returns "".
func (s *suspect) dismissal() string {
	switch {
	case s.tie == scope.None:
		if s.level() > health.Faint && !s.recovered() {
			s.bystanders = append(s.bystanders, s)
		}
		return bystander
	case s.tie < scope.Blocking && !s.Window.Silent() && !s.Window.During(s.began(), time.Time{}):
		return "It began only after the test had failed."
	case s.Window.Silent() && len(s.anchors) > 0 && !s.anchors[0].Deleted.IsZero():
		return "It was deleted before the last dump."
	case s.finding == nil && s.level() < health.Failing && s.refused():
		return "It only waits, and the test's own call was refused for a reason."
	case s.logsOnly() && s.tie < scope.Needed && s.refused() && !window.ServerFailed(s.Test.Complaint.Message):
		return "It only logs errors, and the test's own call was refused for a reason."
	case s.finding == nil && s.tie < scope.Needed && s.calleeIsUp():
		return "The test's call went to a Service whose Pod is another, and Ready."
	case s.ofTest() || s.tie == scope.Blocking && !s.inBackground():
		return ""
	case s.inBaseline:
		s.discounted = append(s.discounted, s)
		return "The green run shows it too."
	case s.afterCleanup() && !s.speaksForInstallation():
		return "It was seen only after the tests had cleaned up."
	case s.finding != nil && s.latent() && !s.logsOnly() && slices.ContainsFunc(s.anchors, func(o *object) bool { return o.Uncollected }):
		return "It is gone, and nothing is seen to have waited for it."
	case s.finding != nil && s.logsOnly() && s.Window.Silent() && s.class() != verdict.Defect:
		return "Its Pod is healthy, and no test is known to have failed for it."
	case s.finding == nil && !s.worthNaming():
		return "Healthy clusters show this too, and nothing is seen to wait for it."
	}
	return ""
}

const bystander = "It is a bystander: no path leads to it from what the test was using."

// inBackground reports whether the suspect is only a healthy Pod's errors, which the green run has too.
func (s *suspect) inBackground() bool { return s.inBaseline && s.logsOnly() }

// afterCleanup reports whether the suspect is known only from what was collected once the tests had cleaned up.
func (s *suspect) afterCleanup() bool {
	return s.Graph.Snapshot.Late && !slices.ContainsFunc(s.anchors, func(o *object) bool { return o.Printed })
}

// speaksForInstallation is for a cozyreport's top level. An installation ends before any test's folder is made.
func (s *suspect) speaksForInstallation() bool {
	if s.tie >= scope.Used && !s.old() && !s.began().IsZero() && s.Window.During(s.began(), s.began()) {
		return true
	}
	if slices.ContainsFunc(s.Report.Snapshots, func(snapshot *evidence.Snapshot) bool { return snapshot.Test != "" }) {
		return false
	}
	installs := func(o *object) bool { return s.Graph.Kinds.Of(o).Installer }
	return s.finding != nil || s.tie >= scope.Used || slices.ContainsFunc(s.victims(), installs) || slices.ContainsFunc(s.anchors, installs)
}

// worthNaming keeps leftovers and passing states, which no rule explains, from being promoted to causes.
func (s *suspect) worthNaming() bool {
	const loop = 3
	root, blocks := s.anchors[0], len(s.victims()) > 0
	switch {
	case s.logsOnly():
		return s.tie >= scope.Used
	case s.recovered():
		return s.tie >= scope.Used && s.couldBeWaiting() || s.tie >= scope.Needed || blocks
	case s.level() == health.Faint:
		keepsRestarting := root.Type == "Pod" && health.Culprit(root).Status.Int("restartCount") >= loop && len(s.Graph.Complaints(root)) > 0
		return s.certain() && blocks || keepsRestarting
	}
	return !s.old() || blocks || s.level() == health.Failing && root.Type == "Pod"
}

// proved reports whether a rule's clauses all hold, and it claims to identify the cause.
func (s *suspect) proved() bool {
	if s.finding == nil || s.finding.Truth != rule.True || s.finding.Outcome != "" && s.finding.Outcome != string(verdict.Identified) {
		return false
	}
	// An error's words alone, with no telling what became of it, identify nothing.
	return s.finding.Rule.Error == "" || s.class() != verdict.Undetermined
}

func (s *suspect) settleOutcome() {
	s.outcome = verdict.Suspected
	switch {
	case s.finding != nil && s.finding.Outcome == string(verdict.Unknown):
		s.outcome = verdict.Unknown
	case s.proved():
		if s.doubt = s.findDoubt(); s.doubt == "" {
			s.outcome = verdict.Identified
		}
	}
}

// findDoubt says why a rule that matched may not be what failed the test.
func (s *suspect) findDoubt() string {
	awaited := slices.ContainsFunc(s.Window.Targets, func(o *object) bool {
		trouble := s.Graph.Trouble(o)
		return trouble != nil && trouble.Level > health.Faint
	})
	switch {
	case s.excuses() && s.overtaken():
		return "another error came after it, and went on"
	case s.ofTest() || s.tie == scope.Blocking:
		return ""
	case s.logsOnly() && s.Window.Silent():
		return "no test is known to have failed for it"
	case s.tie == scope.Possible && s.Window.Known():
		return "it is not among what the test is seen to use"
	case awaited && s.tie < scope.Needed:
		return "it does not block what the test waited for"
	case s.latent() && s.tie < scope.Needed && s.hasVictimInView() && (!s.logsOnly() || s.tie != scope.Used):
		return "nothing is seen to be blocked by it"
	case s.old() && s.tie < scope.Needed && (!s.Window.Silent() || s.excuses()):
		return "it began before the test did"
	case s.afterCleanup() && s.certain() && !s.Window.Known():
		return "it was seen only after the tests had cleaned up"
	case s.complaintStands() && (s.excuses() || s.tie < scope.Needed) && !s.quotedByTest():
		return "the test failed on an assertion of its own, and not from waiting"
	case s.tie == scope.Possible && s.leftBehind():
		return "the step went on to work in another namespace"
	}
	return ""
}

// hasVictimInView reports whether a failure is known well enough for what it blocked to show. A job log that says nothing is not.
func (f *failure) hasVictimInView() bool { return f.snapshot.Test != "" || !f.Window.Silent() }

// quotedByTest reports whether the test's complaint ends in the very error that the rule matched.
func (s *suspect) quotedByTest() bool {
	const distinctive = 60
	said, _ := s.finding.Match()
	return len(said.Text) >= distinctive && strings.Contains(s.Test.Complaint.Line.Text, said.Text[len(said.Text)-distinctive:])
}

// overtaken reports whether a later error took the place of the one that matched. One that follows at once is its consequence.
func (s *suspect) overtaken() bool {
	said, _ := s.finding.Match()
	if s.finding.Rule.Error == "" || s.ofTest() || s.recovered() {
		return false
	}
	return slices.ContainsFunc(s.Graph.Logged(s.finding.Self.Object), func(other health.Statement) bool {
		follows := other.Quote.First.Sub(said.Quote.Time).Abs() <= scope.Slack
		return other.Quote.Time.After(said.Quote.Time.Add(scope.Slack)) && !follows
	})
}

// leftBehind reports whether a step that names nothing made workloads elsewhere after the suspect's.
func (s *suspect) leftBehind() bool {
	if s.Test == nil || s.began().IsZero() || s.Window.Start.IsZero() || s.began().Before(s.Window.Start) {
		return false
	}
	root := s.anchors[0]
	var newest *object
	for _, o := range slices.Concat(root.Cluster.All("Deployment"), root.Cluster.All("StatefulSet")) {
		if o.Owner == nil && o.Created().Before(s.Window.End) && (newest == nil || o.Created().After(newest.Created())) {
			newest = o
		}
	}
	if newest == nil || !newest.Created().After(s.began().Add(scope.Slack)) || newest.Release.Name != "" && s.releaseOf(root) != "" {
		return false
	}
	return root.Namespace != "" && !slices.ContainsFunc(append(s.victims(), root), func(o *object) bool { return o.Namespace == newest.Namespace })
}

func (s *suspect) releaseOf(o *object) string {
	for ; o != nil; o = o.Owner {
		if o.Release.Name != "" {
			return o.Release.Name
		}
	}
	return ""
}

// doubtExcuse keeps a flake from being named while something that the test needs stands broken, and unexplained.
func (s *suspect) doubtExcuse(all []*suspect) {
	if s.outcome != verdict.Identified || !s.excuses() || s.selfContained() {
		return
	}
	for _, other := range all {
		unexplained := other.outcome != verdict.Identified && !other.excuses() && !other.sharesAnchor(s)
		stands := len(other.anchors) > 0 && other.level() == health.Failing && !other.recovered()
		if unexplained && stands && other.tie >= max(s.tie, scope.Used) && (s.recovered() || s.ofTest()) {
			s.outcome, s.doubt = verdict.Suspected, code(other.anchors[0].String())+" is still failing"
			return
		}
	}
}
