package window

import (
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
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

// noteControllerErrors gives each custom resource that is in trouble, or that the complaint names, the errors that
// logs have about it. Where it was not collected, the Pod that logged them stands for it.
func (w *Window) noteControllerErrors() {
	for _, o := range slices.Concat(w.Targets, w.graph.Troubled()) {
		custom := graph.IsCustom(o) && (!w.Known() || w.ties.Of(o) > scope.None)
		if !custom || w.graph.Logged(o) != nil {
			continue
		}
		errors := w.about(o.Namespace, o.Name)
		errors = slices.DeleteFunc(errors, func(e loglines.Error) bool { return !w.concerns(e, o) })
		if len(errors) == 0 || w.graph.Trouble(o) == nil && !slices.ContainsFunc(errors, w.current) {
			continue
		}
		if w.graph.Trouble(o) == nil {
			why := "its controller fails: " + logs.Message(errors[0].Text)
			w.graph.Note(o, &health.Trouble{Level: health.Failing, Reason: "ReconcileError", Why: why, Quote: errors[0].Quote, Since: errors[0].First}, nil)
		}
		w.graph.NoteLogged(o, statements(errors))
	}
	if w.test == nil {
		return
	}
	for _, ref := range w.Names() {
		errors := w.about(ref.Namespace, ref.Name)
		if slices.ContainsFunc(errors, w.current) {
			w.noteLogsErrors(errors[0].Log.Pod, errors)
			w.AddTarget(errors[0].Log.Pod)
		}
	}
}

// about lists the errors from the time of the test that name an object, in the order in which they began.
func (w *Window) about(namespace, name string) []loglines.Error {
	return slices.DeleteFunc(w.graph.Naming(namespace, name), func(e loglines.Error) bool {
		// The control plane logs routine races about every object.
		passing := e.Severity == logs.Routine && e.Count < 2
		return passing || !w.inWindow(e) || graph.Component(e.Log.Pod) != "" || w.words.Harmless(e.Text)
	})
}

// concerns keeps out the errors about another object of the same name, and those that the object's controller got past.
func (w *Window) concerns(e loglines.Error, o *object) bool {
	if strings.Contains(e.Text, "controllerKind") && !strings.Contains(e.Text, `"`+o.Kind+`"`) {
		return false
	}
	log, history := w.graph.History(o)
	if history == nil || log != e.Log || len(history.Failures) == 0 {
		return true
	}
	last := history.Failures[len(history.Failures)-1]
	return last.Next.Number == 0 || history.Last.Time.Sub(last.Time) < time.Second || w.current(loglines.Error{Quote: w.streak(log, history), Log: log})
}

func (w *Window) streak(log *evidence.Log, history *logs.History) evidence.Quote {
	quote := log.Quote(history.Failures[len(history.Failures)-1].Line)
	quote.First, quote.Count = history.Failures[0].Time, len(history.Failures)
	return quote
}

func (w *Window) inWindow(e loglines.Error) bool {
	if e.Time.IsZero() || !e.Log.Dated() {
		return e.Log.InTail(logs.Line{Number: e.Line})
	}
	return w.During(e.First, e.Time)
}

// current reports whether an error was still coming when the test failed. Retries that back off pause for as long as they have lasted.
func (w *Window) current(e loglines.Error) bool {
	const pause = 15 * time.Second
	end := w.End
	if end.IsZero() {
		end = w.graph.Now
	}
	if e.Time.IsZero() || !e.Log.Dated() || end.IsZero() {
		return e.Log.InTail(logs.Line{Number: e.Line})
	}
	lastWord := len(e.Log.Tail) > 0 && e.Log.Tail[len(e.Log.Tail)-1].Number == e.Line && w.whileServing(e)
	return lastWord || end.Sub(e.Time) <= pause+3*e.Time.Sub(e.First)/2
}

// whileServing reports whether an error came during the test's wait, or when its Pod was Ready and could have failed the test's call.
func (w *Window) whileServing(e loglines.Error) bool {
	if w.waited() {
		return e.Time.After(w.WaitBegan())
	}
	return w.complaint.Error != "" && e.Time.After(e.Log.Pod.Condition("Ready").Since.Add(time.Second))
}

// notePodErrors reads the logs of the Pods in scope that have no error of their own.
func (w *Window) notePodErrors() {
	w.ties = w.Ties()
	for _, pod := range w.inScope() {
		trouble := w.graph.Trouble(pod)
		if pod.Type != "Pod" || graph.Component(pod) != "" || trouble != nil && (trouble.Reason == "Crashed" || trouble.Reason == health.LogsErrors) {
			continue
		}
		var errors []loglines.Error
		for _, log := range pod.Logs {
			errors = append(errors, slices.DeleteFunc(loglines.Errors(log), func(e loglines.Error) bool { return !w.bearsOnTest(pod, e) })...)
		}
		if len(errors) > 0 && pod.Str("status", "phase") != "Succeeded" {
			w.noteLogsErrors(pod, errors)
		}
	}
	for _, o := range w.graph.Troubled() {
		w.linkController(o)
	}
}

// bearsOnTest tells an error that may have failed the test from the background of a healthy program.
func (w *Window) bearsOnTest(pod *object, e loglines.Error) bool {
	const moment, aftermath = 5 * time.Second, 15 * time.Second
	if !w.inWindow(e) || w.words.Harmless(e.Text) {
		return false
	}
	known := w.words.Known(logs.FullMessage(e.Text))
	if w.graph.Trouble(pod) != nil {
		return known && (e.Severity > logs.Routine || e.Count > 1) || e.Severity >= logs.Error
	}
	dated := !e.First.IsZero() && e.Log.Dated() && !w.End.IsZero()
	old := dated && !w.Start.IsZero() && e.First.Before(w.Start.Add(-scope.Slack))
	outlasts := dated && e.Time.After(w.End.Add(aftermath))
	sudden := dated && e.First.After(w.End.Add(-moment))
	needed := w.ties.Of(pod) >= scope.Needed
	switch {
	case !w.current(e) || e.Severity < logs.Error && !known:
		return false
	case !w.Known():
		// A server that fails this test's requests may have failed those of the tests before it too.
		ofSuite := known && w.waited() && !e.First.Before(w.suiteStart())
		return known && !old && w.waited() || ServerFailed(w.complaint.Message) && (ofSuite || sudden && !outlasts && w.madeByTest(pod))
	case w.complaint.Kind == testlog.Asserted && w.complaint.Error == "":
		return sudden || known && needed && !old && !outlasts && w.End.Sub(e.Time) < moment
	case known:
		return !old || needed || scope.IsController(pod)
	}
	return !old && (needed || scope.IsController(pod) || sudden || !outlasts && e.Count > 1)
}

var serverFailed = regexp.MustCompile(`(?i)(status|code|http|error|got)\W{0,3}50[0234]\b|internal server error|code = (Internal|Unknown)`)

// ServerFailed reports whether a message says that a server failed a request, and so that its log may say why.
func ServerFailed(message string) bool { return serverFailed.MatchString(message) }

// linkController puts the wait of an object that no log names down to the errors of its controller.
func (w *Window) linkController(o *object) {
	if w.graph.Trouble(o).Level != health.Waiting || !graph.IsCustom(o) || w.graph.Logged(o) != nil || len(w.graph.Blockers(o)) > 0 {
		return
	}
	pods := append([]*object{w.graph.Controller(o)}, o.Cluster.In("Pod", o.Namespace)...)
	for i, pod := range pods {
		trouble := w.graph.Trouble(pod)
		if trouble != nil && (i == 0 || pods[0] == nil && scope.IsController(pod)) && !namesOnlyOthers(w.graph.Logged(pod)) {
			w.graph.NoteBlocker(o, pod)
		}
	}
}

// namesOnlyOthers reports whether each of a controller's errors is about one object, and so not about all that it reconciles.
func namesOnlyOthers(errors []health.Statement) bool {
	return len(errors) > 0 && !slices.ContainsFunc(errors, func(s health.Statement) bool { return !strings.Contains(s.Quote.Text, "Reconciler error") })
}

func (w *Window) noteLogsErrors(pod *object, errors []loglines.Error) {
	errors = slices.DeleteFunc(slices.Clone(errors), func(e loglines.Error) bool { return e.Log.Pod != pod })
	// A fatal line says more than any other, and a known error more than an unknown one.
	slices.SortStableFunc(errors, func(a, b loglines.Error) int { return w.weight(b) - w.weight(a) })
	if w.graph.Trouble(pod) == nil {
		why := "logs " + logs.FullMessage(errors[0].Text)
		w.graph.Note(pod, &health.Trouble{Level: health.Faint, Reason: health.LogsErrors, Why: why, Quote: errors[0].Quote, Since: errors[0].First}, nil)
	}
	w.graph.NoteLogged(pod, statements(errors))
}

func (w *Window) weight(e loglines.Error) int {
	switch {
	case e.Severity == logs.Fatal:
		return 2
	case w.words.Known(logs.FullMessage(e.Text)):
		return 1
	}
	return 0
}

func statements(errors []loglines.Error) []health.Statement {
	all := make([]health.Statement, len(errors))
	for i, e := range errors {
		all[i] = graph.LogStatement(e.Quote, e.Log.Pod)
	}
	return all
}

var serverError = regexp.MustCompile(`HTTP/[\d.]+" 50[0234] |(?i:status(_?code)?)"?[=:] ?"?50[0234]\b`)

// noteFailingServers is for a cluster that is judged as a whole and has nothing broken:
// a Pod that is Ready, and whose log ends in a known error and a request that it failed.
func (w *Window) noteFailingServers() {
	if slices.ContainsFunc(w.graph.Troubled(), func(o *object) bool { return w.graph.Trouble(o).Level > health.Faint }) {
		return
	}
	for _, log := range w.graph.Snapshot.Logs {
		if log.Pod == nil || log.Previous || len(log.Errors) == 0 || graph.Component(log.Pod) != "" || w.graph.Trouble(log.Pod) != nil {
			continue
		}
		if !slices.ContainsFunc(log.Tail, func(line logs.Line) bool { return serverError.MatchString(line.Text) }) {
			continue
		}
		errors := slices.DeleteFunc(loglines.Errors(log), func(e loglines.Error) bool {
			return !log.InTail(logs.Line{Number: e.Line}) || !w.current(e) || w.words.Harmless(e.Text) || !w.words.Known(logs.FullMessage(e.Text))
		})
		if len(errors) > 0 {
			w.noteLogsErrors(log.Pod, errors)
		}
	}
}

// noteHostErrors notes a node of which only the logs were collected, if they end in one error over and over.
func (w *Window) noteHostErrors() {
	const often = 5
	for _, cluster := range w.graph.Snapshot.Clusters {
		for _, node := range cluster.Uncollected {
			if node.Type != "Node" {
				continue
			}
			for _, log := range w.graph.GuestLogs(node) {
				for _, e := range loglines.Errors(log) {
					exits := e.Severity == logs.Fatal || strings.Contains(e.Text, "command failed")
					if exits && e.Count >= often && log.InTail(logs.Line{Number: e.Line}) {
						why := "a service exits again and again: " + logs.Message(e.Text)
						w.graph.Note(node, &health.Trouble{Level: health.Failing, Reason: "ServiceExits", Why: why, Quote: e.Quote, Since: e.First}, nil)
						w.graph.NoteLogged(node, []health.Statement{graph.LogStatement(e.Quote, node)})
						w.AddTarget(node)
					}
				}
			}
		}
	}
}
