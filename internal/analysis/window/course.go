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
	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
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
		return passed(trouble.Ended, "It recovers with no change made to it")
	}
	at := cmp.Or(said.Quote.Time, w.End)
	if o == nil {
		at = cmp.Or(w.End, at)
	}
	if course, decided := w.arrival(o, said.Text, at); decided {
		return course
	}
	if course := w.passerBy(o, said.Text, at); course.Passed {
		return course
	}
	if o == nil && apiDown.MatchString(said.Text) {
		return w.apiAnswers()
	}
	if o == nil && graph.Unreachable(said.Text) {
		if course, decided := w.endpointsLag(said.Text); decided {
			return course
		}
	}
	return Course{Persisted: w.persists(o, said) && !w.callsOutside(o, said.Text)}
}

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
		// Cleaning up may rightly take minutes.
		return end.Sub(deleted) >= 10*time.Minute
	}
	stands := said.Quote.Clock == "condition"
	undated := said.Quote.Time.IsZero() || end.IsZero()
	if undated && said.Lasted == 0 {
		return said.Count >= often-1
	}
	return said.Lasted >= long && (stands || said.Count >= often && (undated || end.Sub(said.Quote.Time) <= long+3*said.Lasted/2))
}

var (
	notFound  = regexp.MustCompile(`(?i)\b([a-z][a-z0-9.-]*) \\?"([a-z0-9][a-z0-9.:-]*)\\?" not found`)
	notServed = regexp.MustCompile(`no matches for kind \\?"(\w+)|doesn't have a resource type \\?"([\w.-]+)`)
)

// arrival looks for the thing that an error says is missing.
func (w *Window) arrival(o *object, message string, at time.Time) (Course, bool) {
	namespace := ""
	if o != nil {
		namespace = o.Namespace
	}
	var found []*object
	collected := false
	if match := notFound.FindStringSubmatch(message); match != nil {
		ref := testlog.Ref{Kind: kinds.Guess(match[1]), Namespace: namespace, Name: match[2]}
		found, collected = w.Resolve(ref), w.collected(ref)
	} else if match := notServed.FindStringSubmatch(message); match != nil {
		found, collected = w.definitions(match[1]+match[2]), w.collected(testlog.Ref{Kind: "CustomResourceDefinition"})
	} else if strings.Contains(message, "no matching resources found") && o == nil {
		found = slices.DeleteFunc(slices.Clone(w.Targets), func(target *object) bool { return !w.isAwaited(target) })
		collected = len(w.Absent) > 0 && w.collected(w.Absent[0])
	} else {
		return Course{}, false
	}
	for _, thing := range found {
		if stopped := w.replaced(thing, at); stopped != nil {
			return passed(stopped.Quote(), "It had just given way to a newer Pod"), true
		}
		came := evidence.QuoteOf(thing.Get("metadata", "creationTimestamp")).At(thing.Created(), "metadata")
		if established := thing.Condition("Established"); established.Status == "True" {
			came = established.Quote()
		}
		if thing.Uncollected && len(thing.Events) > 0 {
			came = thing.Events[0].Quote().At(thing.Events[0].First, "event")
		}
		// Times are cut to whole seconds, and a client's cache lags.
		if !came.Time.IsZero() && !at.IsZero() && came.Time.After(at.Add(-2*time.Second)) {
			return passed(came, "`"+thing.String()+"` comes only after it was asked for"), true
		}
	}
	return Course{Persisted: true}, len(found) == 0 && collected
}

func (w *Window) collected(ref testlog.Ref) bool {
	namespaces := append([]string{ref.Namespace}, w.Namespaces()...)
	return slices.ContainsFunc(w.graph.Snapshot.Clusters, func(c *evidence.Cluster) bool {
		return slices.ContainsFunc(namespaces, func(namespace string) bool { return c.Collected(ref.Kind, namespace) })
	})
}

// definitions lists the CRDs of a kind or a resource.
func (w *Window) definitions(name string) []*object {
	kind := kinds.Guess(name)
	return slices.DeleteFunc(w.Resolve(testlog.Ref{Kind: "CustomResourceDefinition"}), func(crd *object) bool {
		return !strings.EqualFold(cmp.Or(crd.Str("status", "acceptedNames", "kind"), kinds.Guess(crd.Name)), kind)
	})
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
	at := slices.IndexFunc(w.results.Tests, func(t testlog.Test) bool { return t.Name == w.test.Name })
	for _, later := range w.results.Tests[at+1:] {
		if !later.Failed && !later.Start.Before(w.End) {
			return passed(evidence.Quote{}, "A later test passes")
		}
	}
	return Course{}
}

// endpointsLag covers the moment in which a Pod is Ready and its Service does not know yet.
func (w *Window) endpointsLag(message string) (Course, bool) {
	if !strings.Contains(message, "no endpoints available") {
		return Course{}, false
	}
	for _, target := range w.Targets {
		for _, pod := range w.backends(target) {
			if ready := w.ready(pod); ready.Since.After(w.End.Add(-5 * time.Second)) {
				return passed(ready.Quote(), "The Service's Pod has only just become Ready"), true
			}
		}
	}
	return Course{}, false
}
