package recording

import (
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	// cleanupSlack is the longest that a runner takes to report a failure once its cleanup is over.
	cleanupSlack = 10 * time.Second
	// clockSlack allows for a test's times that are in whole seconds, or come from the job's log.
	clockSlack = 2 * time.Second
)

var (
	aboutDeletion   = lazyregexp.New(`being (?:terminated|deleted)|(?:was|been) deleted|\b[Dd]elet(?:e|ion)\b|Terminating`)
	aboutConnection = lazyregexp.New(`(?i)connection (?:to the server|refused|reset)|unable to connect|unreachable|dial tcp|\bEOF\b`)
	notFound        = lazyregexp.New(`\\?"([\w.:-]+)\\?" not found`)
)

// window is the time in which a test ran until it failed.
type window struct {
	start, end time.Time
	// words is what the test complained of, and namespaces holds those that it is known to have used.
	words      string
	namespaces []string
}

// windowOf finds when a test failed. Its cleanup often comes before the runner's report, and is no part of the failure.
func (r *Recording) windowOf(test *testlog.Test) window {
	w := window{start: test.Start, end: test.End, words: wordsOf(test), namespaces: slices.Clone(test.Namespaces)}
	for _, ref := range slices.Concat(test.Complaint.Targets, test.WaitedFor) {
		w.namespaces = append(w.namespaces, ref.Namespace)
	}
	if !r.covers(w.end) {
		w.start, w.end = r.first, r.commandEnd()
	}
	if w.start.IsZero() {
		w.start = r.first
	}
	// A script may go on after an error, but not after giving up a wait.
	complained := test.Complaint.Line.Time
	isFinal := !test.Step || test.Complaint.Kind == testlog.Waited
	if isFinal && complained.After(w.start.Add(time.Second)) && complained.Before(w.end) {
		w.end = complained
	}
	w.end = r.beforeTeardown(w)
	if cleanup := r.cleanupOf(w); !cleanup.IsZero() {
		w.end = cleanup.Add(-time.Millisecond)
	}
	// A runner that holds its output back gives times that are too late.
	if w.start.After(w.end) {
		if w.start = r.first; test.Duration > 0 {
			w.start = evidence.Latest(r.first, w.end.Add(-test.Duration))
		}
	}
	return w
}

func wordsOf(test *testlog.Test) string {
	words := []string{test.Complaint.Message, test.Complaint.Error, test.Complaint.Command.Text, test.Complaint.For}
	for _, line := range test.Assertion {
		words = append(words, line.Text)
	}
	return strings.Join(words, "\n")
}

func (r *Recording) covers(moment time.Time) bool {
	return moment.After(r.first.Add(-clockSlack)) && moment.Before(r.last.Add(clockSlack))
}

func (r *Recording) commandEnd() time.Time {
	if r.exit.line > 0 {
		return r.exit.time
	}
	return r.last
}

// isTeardown reports whether an outage is the cluster's removal after the tests, and not something that they met.
func (r *Recording) isTeardown(c *cluster, o *outage, w window) bool {
	removed := !c.left.IsZero() || r.commandEnd().Sub(o.time) < cleanupSlack
	return o.until.IsZero() && removed && !aboutConnection.MatchString(w.words)
}

// beforeTeardown returns the window's end, or the moment before the last cluster was removed if none is left by then.
func (r *Recording) beforeTeardown(w window) time.Time {
	var last time.Time
	for _, c := range r.clusters {
		if c.up.After(w.end) {
			continue
		}
		o := c.outageAt(w.end)
		if o != nil && r.isTeardown(c, o, w) {
			last = evidence.Latest(last, o.time.Add(-time.Millisecond))
		} else if !c.hasLeft(w.end) {
			return w.end
		}
	}
	return evidence.Earliest(w.end, last)
}

// cleanupOf returns when the test's cleanup began to delete its namespaces, or the zero time.
func (r *Recording) cleanupOf(w window) (began time.Time) {
	if aboutDeletion.MatchString(w.words) {
		return began
	}
	for _, c := range r.clusters {
		var named, others []*history
		for _, h := range c.histories {
			switch {
			case h.subject.Kind != "Namespace" || h.subject.Group != "":
			case w.names(h.subject.Name):
				named = append(named, h)
			default:
				others = append(others, h)
			}
		}
		if len(named) > 0 {
			others = nil
		}
		for _, h := range slices.Concat(named, others) {
			if at := h.deletionBefore(w.end); !at.IsZero() && c.isCleanup(h.subject.Name, at, w, len(named) > 0) {
				began = evidence.Earliest(began, at)
			}
		}
	}
	return began
}

// names reports whether the test is known to have used a namespace that a cleanup can delete.
func (w window) names(namespace string) bool {
	if namespace == "default" || strings.HasPrefix(namespace, "kube-") {
		return false
	}
	words := strings.FieldsFunc(w.words, func(r rune) bool { return r != '-' && (r < '0' || r > '9') && (r < 'a' || r > 'z') })
	// A name that is a plain word may be in the complaint by chance.
	return slices.Contains(w.namespaces, namespace) || strings.ContainsAny(namespace, "-0123456789") && slices.Contains(words, namespace)
}

// deletionBefore returns when the deletion began that stands at a moment, or the zero time.
func (h *history) deletionBefore(moment time.Time) time.Time {
	for i := h.indexAt(moment); i >= 0 && h.states[i].typ != Object; i-- {
		if h.beginsDeletion(i) {
			return h.states[i].time
		}
	}
	return time.Time{}
}

// isCleanup reports whether a namespace's deletion came after the test had failed.
// It did if the test used the namespace, made nothing more, and was reported as soon as the deleting was over.
func (c *cluster) isCleanup(namespace string, deleted time.Time, w window, named bool) bool {
	var missed []string
	for _, match := range notFound.FindAllStringSubmatch(w.words, -1) {
		missed = append(missed, match[1])
	}
	used, lastDeletion := named, deleted
	for _, h := range c.histories {
		inside := h.subject.Namespace == namespace
		isItself := h.subject.Kind == "Namespace" && h.subject.Name == namespace
		for i := h.indexAt(w.end); i >= 0 && (h.states[i].time.After(w.start) || !h.states[i].time.Before(deleted)); i-- {
			switch s := h.states[i]; {
			case s.time.Before(deleted):
				used = used || inside
			case s.typ != Object && (inside || isItself) && slices.Contains(missed, h.subject.Name):
				return false
			case s.typ == Deleted:
				lastDeletion = evidence.Latest(lastDeletion, s.time)
			case h.isCreation(i) && isMadeByHand(h, s) && (!named || w.names(h.subject.Namespace)):
				return false
			}
		}
		if last := h.indexAt(w.end); isItself && last >= 0 && h.states[last].typ == Deleting {
			lastDeletion = w.end
		}
	}
	reportedLate := named && deleted.Before(w.start)
	return reportedLate || used && deleted.After(w.start) && w.end.Sub(lastDeletion) < cleanupSlack
}

// isMadeByHand leaves out what controllers make.
func isMadeByHand(h *history, s state) bool {
	return h.subject.Kind != "Lease" && h.subject.Kind != "Endpoints" && !strings.Contains(s.body, `"ownerReferences":`)
}
