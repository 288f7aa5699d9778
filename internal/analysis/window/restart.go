package window

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/loglines"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// noteRestart notes a Pod that is up, and of which a container died during the test.
func (w *Window) noteRestart(pod *object) bool {
	const startUp = 10 * time.Second
	container := health.Culprit(pod)
	exit := container.Status.Get("lastState", "terminated")
	died, back := exit.Time("finishedAt"), container.Status.Get("state", "running", "startedAt")
	if died.IsZero() || back == nil || !health.PodReady(pod) {
		return false
	}
	began, lasted := died, died.Sub(exit.Time("startedAt"))
	if container.Status.Int("restartCount") > 1 && lasted < startUp {
		began = pod.Created()
	}
	// A container that hangs fails its probes for a while before it dies.
	hung := findEvent(pod, func(e *evidence.Event) bool {
		return e.Reason == "Unhealthy" && e.First.After(exit.Time("startedAt").Add(startUp)) && e.First.Before(died) && died.Sub(e.First) < 2*time.Minute
	})
	if hung != nil && died.After(w.End) {
		began = evidence.Earliest(began, hung.First)
	}
	trouble := health.Crash(health.Failing, container)
	trouble.Since, trouble.Ended = began, evidence.QuoteOf(back).At(back.Time(), "container status")
	// The scheduler and the controller manager are at work before their probes say so.
	worksAtOnce := graph.Component(pod) != "" && depth(pod) == 2
	if ready := pod.Condition("Ready"); ready.Since.After(back.Time()) && !worksAtOnce {
		trouble.Ended = ready.Quote()
	}
	if !w.During(began, trouble.Ended.Time) {
		return false
	}
	switch {
	case container.Status.Int("restartCount") > 1 && w.graph.Now.Sub(back.Time()) < lasted+scope.Slack:
		// It has not yet outlived its last instance, so it may be between two crashes.
		trouble.Ended = evidence.Quote{}
	case trouble.Reason == "OOMKilled" || trouble.Ended.Time.After(w.End.Add(-scope.Slack)):
	case lasted < startUp && exit.Int("exitCode") < 128 && exit.Time("startedAt").Sub(pod.Created()) < startUp:
		// Many programs fail once as they start, and the test went on for long after.
		return false
	default:
		trouble.Level = health.Faint
	}
	w.graph.Note(pod, trouble, w.warnings(pod))
	if trouble.Over() && lasted < startUp {
		w.noteDelays(pod, trouble.Ended.Time)
	}
	return true
}

var removals = []string{"Evicted", "Preempted", "Preempting", "TaintManagerEviction", "EvictedByVPA", "ScaleDown"}

// noteGone notes the trouble of an object that is known only from its events or its log.
func (w *Window) noteGone(o *object) {
	if w.Timed() && w.noteLoggedRestart(o) {
		return
	}
	warnings := slices.DeleteFunc(w.warnings(o), func(e *evidence.Event) bool { return w.overtaken(o, e) })
	for _, event := range o.Events {
		if slices.Contains(removals, event.Reason) && !event.Warning && w.During(event.First, event.Last) {
			warnings = append(warnings, event)
		}
	}
	if len(warnings) == 0 {
		w.noteFatalEnd(o)
		return
	}
	last := warnings[len(warnings)-1]
	trouble := &health.Trouble{Level: health.Failing, Reason: last.Reason, Why: last.Reason + ": " + last.Message, Quote: last.Quote(), Since: warnings[0].First}
	if strings.Contains(last.Message, "restarting failed container") && len(o.Logs) > 0 {
		trouble.Reason = "Crashed"
	}
	w.graph.Note(o, trouble, warnings)
}

var shuttingDown = regexp.MustCompile(`(?i)cancel|signal|terminat|shut|server closed|leader ?election lost`)

// noteFatalEnd notes a Pod of which there is only a log, if that ends in a fatal line from the time of the test.
func (w *Window) noteFatalEnd(pod *object) {
	for _, log := range pod.Logs {
		for _, e := range loglines.Errors(log) {
			last := e.Severity == logs.Fatal && !e.Time.IsZero() && !log.End.After(e.Time.Add(time.Second))
			if last && w.Timed() && w.During(e.Time, e.Time) && pod.Type == "Pod" && !shuttingDown.MatchString(e.Text) {
				why := "ends with: " + logs.Message(e.Text)
				w.graph.Note(pod, &health.Trouble{Level: health.Failing, Reason: "Crashed", Why: why, Quote: e.Quote, Since: e.First}, nil)
			}
		}
	}
}

// overtaken reports whether a warning is one that every Pod may get as it starts or stops, or that the Pod got past.
func (w *Window) overtaken(o *object, warning *evidence.Event) bool {
	const blips = 4
	end := cmp.Or(w.End, w.graph.Now)
	if warning.Reason == "Unhealthy" {
		return warning.Count <= blips || warning.Last.Before(end.Add(-max(warning.Span(), 10*time.Second)))
	}
	// Retries pause for as long as they have lasted. A warning that stopped long before that has passed, unless the back-off goes on.
	backsOff := slices.ContainsFunc(o.Events, func(e *evidence.Event) bool { return e.Reason == "BackOff" && e.Last.After(warning.Last) })
	if !warning.Last.IsZero() && warning.Count > 1 && end.Sub(warning.Last) > 2*warning.Span()+time.Minute && !backsOff {
		return true
	}
	aboutStart := warning.Reason != "BackOff" && warning.Reason != "Killing" && !slices.Contains(removals, warning.Reason)
	return aboutStart && slices.ContainsFunc(o.Events, func(e *evidence.Event) bool {
		return (e.Reason == "Started" || e.Reason == "SuccessfulCreate") && e.Last.After(warning.Last) && !e.Last.After(end)
	})
}

var deposed = regexp.MustCompile(`(?i)leader ?election lost|stopped leading`)

// noteLoggedRestart finds a restart in logs alone: one that goes on after its program's last words, as a streamed one does,
// or one that ends in them and is followed by another.
func (w *Window) noteLoggedRestart(pod *object) bool {
	const near = 30 * time.Second
	for _, log := range pod.Logs {
		for _, e := range loglines.Errors(log) {
			fatal := e.Severity == logs.Fatal || deposed.MatchString(e.Text)
			if !fatal && !strings.Contains(e.Text, "Observed a panic") || e.Time.IsZero() || !w.During(e.Time, e.Time.Add(near)) {
				continue
			}
			if again := startedAgain(pod, e, fatal); again.File != "" {
				why := "exited and began again: " + logs.Message(e.Text)
				w.graph.Note(pod, &health.Trouble{Level: health.Failing, Reason: "Crashed", Why: why, Quote: e.Quote, Since: e.Time, Ended: again}, nil)
				w.graph.NoteLogged(pod, statements([]loglines.Error{e}))
				return true
			}
		}
	}
	return false
}

// startedAgain quotes the last line of the instance that came after the one that logged the error, if there is one.
func startedAgain(pod *object, e loglines.Error, fatal bool) evidence.Quote {
	for _, log := range pod.Logs {
		goesOn := log == e.Log && fatal && log.End.Sub(e.Time) > time.Second
		follows := log != e.Log && log.Container == e.Log.Container && log.Start.After(e.Time)
		if (goesOn || follows) && len(log.Tail) > 0 {
			return log.Quote(log.Tail[len(log.Tail)-1]).At(log.End, "log")
		}
	}
	return evidence.Quote{}
}

// linkRecoveries ties what recovered to the Services in front of it, and to the Pods that failed while it was down.
func (w *Window) linkRecoveries() {
	for _, o := range w.inScope() {
		if o.Type == "Service" && w.graph.Trouble(o) == nil {
			w.noteServiceDown(o)
		}
	}
	for _, o := range w.inScope() {
		trouble := w.graph.Trouble(o)
		if trouble == nil {
			continue
		}
		for _, needed := range w.graph.Dependencies(o) {
			for _, blocker := range append([]*object{needed}, w.backends(needed)...) {
				if other := w.graph.Trouble(blocker); other != nil && other.Over() && blocker.Type != "Service" && w.mayHaveFailedFor(o, other) {
					w.graph.NoteBlocker(o, blocker)
				}
			}
		}
		w.linkOutages(o, trouble)
	}
}

// mayHaveFailedFor keeps a container that died of its own from being put down to what it calls.
func (w *Window) mayHaveFailedFor(o *object, blocker *health.Trouble) bool {
	trouble := w.graph.Trouble(o)
	if o.Type != "Pod" || trouble.Reason != "Crashed" {
		return o.Type != "Pod" && o.Type != "Service"
	}
	line, _ := w.graph.ErrorLine(o)
	return graph.Unreachable(line.Text) || blocker.Reason != "Late" && trouble.Quote.Time.Sub(blocker.Since).Abs() <= scope.Slack
}

func (w *Window) noteServiceDown(service *object) {
	var latest *health.Trouble
	for _, pod := range w.graph.Backends(service) {
		if trouble := w.graph.Trouble(pod); trouble != nil && trouble.Over() && (latest == nil || trouble.Ended.Time.After(latest.Ended.Time)) {
			latest = trouble
		}
	}
	if latest != nil {
		why := fmt.Sprintf("had a Pod that was not ready until %s the test failed", w.relative(latest.Ended.Time))
		quote := evidence.QuoteOf(cmp.Or(service.Get("metadata", "name"), service.Node))
		w.graph.Note(service, &health.Trouble{Level: health.Faint, Reason: "NoEndpoints", Why: why, Quote: quote, Since: latest.Since, Ended: latest.Ended}, nil)
	}
}
