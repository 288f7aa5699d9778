package window

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

// Course is what became of an error. Its words rarely tell whether a rerun will pass; this does.
type Course struct {
	// Passed and Persisted are both false where nothing shows either.
	Passed, Persisted bool
	// Proof quotes what shows that the error passed, and Shows says how.
	Proof evidence.Quote
	Shows string
}

func passed(proof evidence.Quote, shows string) Course {
	return Course{Passed: true, Proof: proof, Shows: shows}
}

// Course finds what became of an error of an object, or of the test if that is nil.
func (w *Window) Course(o *object, said health.Statement) Course {
	if trouble := w.graph.Trouble(o); trouble != nil && trouble.Over() {
		return passed(trouble.Ended, "It is well again afterwards")
	}
	at := cmp.Or(said.Quote.Time, w.End)
	if o == nil {
		at = cmp.Or(w.End, at)
	}
	if course, decided := w.arrival(o, said.Text, at); decided {
		return course
	}
	course := cmp.Or(w.apiArrival(said.Text, at), w.grantArrival(said.Text, at), w.endpointsLag(o, said.Text),
		w.bundleArrival(said.Text, at),
		w.quotaFreed(said.Text, at), w.preemptorGone(o, said.Text, at))
	if course.Passed {
		return course
	}
	if o == nil && (apiDown.MatchString(said.Text) || streamBroke.MatchString(said.Text)) {
		return w.apiAnswers()
	}
	return Course{Persisted: w.persists(o, said) && !w.callsOutside(o, said.Text)}
}

// streamBroke matches a break between the API server and a kubelet. A stream that never opens may be cut off for good.
var streamBroke = regexp.MustCompile(`(dialing backend|:10250/|/(exec|attach|portforward)\b).*(EOF|reset by peer)|` +
	`websocket: close 1006|(error|forwarding) stream|error: Timeout occurred`)

var localHost = regexp.MustCompile(`127\.0\.0\.1|localhost|\.svc\b|no such host|bad address|not known`)

// callsOutside reports whether an error is that a host beyond the cluster does not answer. Its outage may outlast any test.
func (w *Window) callsOutside(o *object, message string) bool {
	if !graph.Unreachable(message) || localHost.MatchString(message) || strings.Contains(message, "robe") {
		return false
	}
	if o == nil {
		return !slices.ContainsFunc(w.Targets, func(target *object) bool { return target.Type == "Service" })
	}
	return len(w.graph.Mentioned(o, message)) == 0 && connects.MatchString(message)
}

var connects = regexp.MustCompile(`(?i)dial tcp|connect`)

// persists reports whether an error went on for a good while, and up to the end.
func (w *Window) persists(o *object, said health.Statement) bool {
	const often, long = 3, 20 * time.Second
	if o == nil {
		return w.waited() && w.complaint.Timeout >= long
	}
	end := cmp.Or(w.End, w.graph.Now)
	if deleted := o.Time("metadata", "deletionTimestamp"); !deleted.IsZero() {
		// Cleaning up may rightly take minutes, unless it fails in the same way at every try.
		refused := slices.ContainsFunc(w.graph.Logged(o), func(e health.Statement) bool {
			return e.Count >= often && e.Lasted >= long && !health.MayPass(e.Text)
		})
		return refused || end.Sub(deleted) >= 10*time.Minute
	}
	stands := said.Quote.Clock == "condition"
	undated := said.Quote.Time.IsZero() || end.IsZero()
	if undated && said.Lasted == 0 {
		return said.Count >= often-1
	}
	return said.Lasted >= long && (stands || said.Count >= often && (undated || end.Sub(said.Quote.Time) <= long+3*said.Lasted/2))
}

// apiAnswers looks for a sign that the API server was there again after the test had failed.
func (w *Window) apiAnswers() Course {
	clusters := w.graph.Snapshot.Clusters
	for _, cluster := range clusters {
		for _, outage := range cluster.Outages {
			if w.During(outage.First, outage.Time) {
				return passed(outage, "The API server is away for a while")
			}
		}
	}
	// With several clusters, the one that answered may not be the one that the test called.
	if len(clusters) == 1 && len(clusters[0].All("Cluster")) == 0 {
		for _, o := range slices.Concat(clusters[0].All("Node"), clusters[0].All("Pod")) {
			if !w.graph.Now.Before(w.End) {
				return passed(evidence.QuoteOf(o.Get("metadata", "name")), "The API server answers the collector afterwards")
			}
		}
	}
	return w.laterTestPasses()
}

func (w *Window) laterTestPasses() Course {
	if slices.ContainsFunc(w.laterTests(), func(t testlog.Test) bool { return !t.Failed }) {
		return passed(evidence.Quote{}, "A later test passes")
	}
	return Course{}
}

// laterTests lists those that began after this one had failed.
func (w *Window) laterTests() []testlog.Test {
	at := slices.IndexFunc(w.results.Tests, func(t testlog.Test) bool { return t.Name == w.test.Name })
	return slices.DeleteFunc(slices.Clone(w.results.Tests[at+1:]), func(t testlog.Test) bool { return t.Start.Before(w.End) })
}
