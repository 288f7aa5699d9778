package window

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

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
		if o == nil && w.laterTestUses(match[1]+match[2]) {
			return passed(evidence.Quote{}, "A later test uses that kind, and installs no CRD first"), true
		}
		found, collected = w.definitions(match[1]+match[2]), w.collected(testlog.Ref{Kind: "CustomResourceDefinition"})
	} else if strings.Contains(message, "no matching resources found") && o == nil {
		found = slices.DeleteFunc(slices.Clone(w.Targets), func(target *object) bool { return !w.isAwaited(target) })
		collected = len(w.Absent) > 0 && w.collected(w.Absent[0])
	} else {
		return Course{}, false
	}
	for _, thing := range found {
		if thing == o && o.Type == "Pod" {
			// A Pod cannot have asked for itself before it existed.
			continue
		}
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

// laterTestUses reports whether a kind served a later test, with no sign that a CRD was installed in between.
func (w *Window) laterTestUses(kind string) bool {
	for _, later := range w.laterTests() {
		if slices.ContainsFunc(later.Used, func(ref testlog.Ref) bool { return ref.Kind == "CustomResourceDefinition" }) {
			return false
		}
		if !later.Failed && slices.ContainsFunc(later.Used, func(ref testlog.Ref) bool { return kinds.Same(ref.Kind, kinds.Guess(kind)) }) {
			return true
		}
	}
	return false
}

var injected = regexp.MustCompile(`(?i)(cainjector|inject).*updated object|updated object.*WebhookConfiguration|` +
	`(updated|patched|injected) .*(ca ?bundle|WebhookConfiguration)`)

// bundleArrival looks for the line in which an injector gives a webhook its CA, just after a call to it was not trusted.
func (w *Window) bundleArrival(message string, at time.Time) Course {
	if !strings.Contains(message, "calling webhook") || !strings.Contains(message, "unknown authority") || at.IsZero() {
		return Course{}
	}
	for _, log := range w.graph.Snapshot.Logs {
		for _, line := range log.Tail {
			if log.Dated() && line.Time.After(at) && line.Time.Sub(at) < time.Minute && injected.MatchString(line.Text) {
				return passed(log.Quote(line), "The CA bundle is injected only afterwards")
			}
		}
	}
	return Course{}
}

// definitions lists the CRDs of a kind or a resource.
func (w *Window) definitions(name string) []*object {
	kind := kinds.Guess(name)
	return slices.DeleteFunc(w.Resolve(testlog.Ref{Kind: "CustomResourceDefinition"}), func(crd *object) bool {
		return !kinds.Same(cmp.Or(crd.Str("status", "acceptedNames", "kind"), kinds.Guess(crd.Name)), kind)
	})
}

var apiAway = regexp.MustCompile(`unable to handle the request|complete list of server APIs|(?i:metrics) (API )?not available`)

// apiArrival looks for the aggregated API that an error is about, and that became Available just then.
func (w *Window) apiArrival(message string, at time.Time) Course {
	if !apiAway.MatchString(message) || at.IsZero() {
		return Course{}
	}
	for _, api := range w.Resolve(testlog.Ref{Kind: "APIService"}) {
		_, group, _ := strings.Cut(api.Name, ".")
		meant := group != "" && strings.Contains(message, group) || group == "metrics.k8s.io" && strings.Contains(message, "not available")
		if available := api.Condition("Available"); meant && available.Status == "True" && available.Since.After(at.Add(-scope.Slack)) {
			return passed(available.Quote(), "`"+api.String()+"` becomes Available only then")
		}
	}
	return Course{}
}

var forbidden = regexp.MustCompile(`User \\*"system:serviceaccount:([^:]+):([^"\\]+)\\*" cannot (\w+) resource \\*"([^"\\]+)\\*" ` +
	`in API group \\*"([^"\\]*)\\*"(?: in the namespace \\*"([^"\\]+))?`)

// grantArrival looks for a binding that was made just as a request was refused, and whose role allows that request.
func (w *Window) grantArrival(message string, at time.Time) Course {
	match := forbidden.FindStringSubmatch(message)
	if match == nil || at.IsZero() {
		return Course{}
	}
	isAccount := func(subject *lazyyaml.Node) bool {
		return subject.Str("namespace") == match[1] && subject.Str("name") == match[2]
	}
	allows := func(rule *lazyyaml.Node) bool {
		listed := covers(rule, "verbs", match[3]) && covers(rule, "resources", match[4]) && covers(rule, "apiGroups", match[5])
		return listed && len(rule.Items("resourceNames")) == 0
	}
	for _, cluster := range w.graph.Snapshot.Clusters {
		for _, binding := range slices.Concat(cluster.In("RoleBinding", match[6]), cluster.All("ClusterRoleBinding")) {
			name := binding.Str("roleRef", "name")
			role := cluster.Get("ClusterRole", "", name)
			if binding.Str("roleRef", "kind") == "Role" {
				role = cluster.Get("Role", binding.Namespace, name)
			}
			fresh := binding.Created().After(at.Add(-scope.Slack)) && binding.Created().Sub(at) < time.Minute
			if role != nil && fresh && slices.ContainsFunc(binding.Items("subjects"), isAccount) && slices.ContainsFunc(role.Items("rules"), allows) {
				made := evidence.QuoteOf(binding.Get("metadata", "creationTimestamp")).At(binding.Created(), "metadata")
				return passed(made, "`"+binding.String()+"`, which allows it, is made only then")
			}
		}
	}
	return Course{}
}

func covers(rule *lazyyaml.Node, list, value string) bool {
	return slices.ContainsFunc(rule.Items(list), func(item *lazyyaml.Node) bool { return item.Value == value || item.Value == "*" })
}

// endpointsLag covers the moment in which a Pod is Ready and its Service does not know yet.
func (w *Window) endpointsLag(o *object, message string) Course {
	if o != nil || !strings.Contains(message, "no endpoints available") {
		return Course{}
	}
	for _, target := range w.Targets {
		for _, pod := range w.backends(target) {
			if ready := w.ready(pod); ready.Since.After(w.End.Add(-5 * time.Second)) {
				return passed(ready.Quote(), "The Service's Pod has only just become Ready")
			}
		}
	}
	return Course{}
}
