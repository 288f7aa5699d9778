// Package window works out what happened to a test's scope while the test ran, which a snapshot's state does not show:
// what recovered or was deleted, what healthy Pods logged, and how the wait stands against its object.
// It notes all that on the graph, where rules meet it as trouble.
package window

import (
	"regexp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

type object = evidence.Object

// Vocabulary tells errors apart by their words.
type Vocabulary interface {
	// Known reports whether a rule names the error.
	Known(message string) bool
	// Harmless reports whether healthy programs log the error too.
	Harmless(message string) bool
}

// Window is one failed test's stretch of time in one snapshot.
type Window struct {
	*scope.Scope

	graph     *graph.Graph
	test      *testlog.Test
	results   *testlog.Result
	complaint testlog.Complaint
	words     Vocabulary
	ties      *scope.Ties
	// outages holds the control plane's Pods that were down for a while.
	outages []*object
}

// countsRestarts matches a check of the whole run, whose window is that of all the tests before it.
var countsRestarts = regexp.MustCompile(`(?i)restart ?count|\brestart(s|ed)\b`)

// New notes on the graph what happened while the test ran. The test may be nil.
func New(g *graph.Graph, results *testlog.Result, test *testlog.Test, words Vocabulary) *Window {
	w := &Window{Scope: scope.New(g, test), graph: g, test: test, results: results, words: words}
	if test != nil {
		w.complaint = test.Complaint
	}
	if w.complaint.Kind == testlog.Asserted && countsRestarts.MatchString(w.complaint.Message) && !w.Start.IsZero() {
		w.Start = w.suiteStart()
	}
	w.ties = w.Ties()
	for _, cluster := range g.Snapshot.Clusters {
		for _, o := range cluster.Uncollected {
			if graph.Component(o) == "" && (!w.Silent() || len(cluster.Objects) == 0) {
				w.noteGone(o)
			}
		}
	}
	if w.Silent() {
		w.noteControllerErrors()
		w.noteFailingServers()
		w.noteHostErrors()
		return w
	}
	w.noteWait()
	if !w.End.IsZero() {
		w.noteControlPlane()
		for _, o := range w.inScope() {
			w.noteRecovery(o)
		}
		w.noteReplacedServer()
		w.linkRecoveries()
	}
	w.noteWaitEnded()
	w.noteControllerErrors()
	w.notePodErrors()
	if w.Timed() {
		w.noteUnreadyServers()
	}
	w.noteHostErrors()
	return w
}

// Silent reports whether the input says no more of the failure than that there was one.
func (w *Window) Silent() bool {
	return w.test == nil || w.complaint.Kind == testlog.Exited && !w.Known()
}

// inScope lists the objects in the test's scope. Without one, they are all those that the test may have made or met.
func (w *Window) inScope() []*object {
	if w.Known() {
		return w.ties.Objects
	}
	var all []*object
	for _, cluster := range w.graph.Snapshot.Clusters {
		all = slices.Concat(all, cluster.All("Pod"), cluster.All("Job"), cluster.Uncollected)
	}
	return all
}

// madeByTest reports whether an object came into being while the test ran, which stands in for a scope where the output gives none.
func (w *Window) madeByTest(o *object) bool {
	return !w.Start.IsZero() && !o.Created().IsZero() && w.During(o.Created(), o.Created())
}

// suiteStart returns when the first test began.
func (w *Window) suiteStart() time.Time {
	start := w.Start
	for _, test := range w.results.Tests {
		if !test.Step {
			start = evidence.Earliest(start, test.Start)
		}
	}
	return start
}

// warnings lists the warnings about an object from the time of the test, the latest last.
func (w *Window) warnings(o *object) []*evidence.Event {
	return slices.DeleteFunc(health.Warnings(o), func(e *evidence.Event) bool { return !w.During(e.First, e.Last) })
}

// waited reports whether the test gave up on a wait.
func (w *Window) waited() bool { return w.complaint.Kind == testlog.Waited }

// WaitBegan returns when the test began its last wait, or else when the test did.
func (w *Window) WaitBegan() time.Time {
	if w.waited() && w.complaint.Timeout > 0 && !w.End.IsZero() {
		return w.End.Add(-w.complaint.Timeout)
	}
	return w.Start
}

// Timed reports whether the test's failure has a time.
func (w *Window) Timed() bool { return !w.End.IsZero() }
