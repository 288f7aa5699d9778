package graph

import (
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

type operatorKey struct {
	cluster     *evidence.Cluster
	kind, group string
}

// operators are the Pods that reconcile one kind in one cluster.
type operators struct {
	// active is the Pod whose log last shows it at work on the kind, or nil.
	active *Object
	// likely are the Pods whose names or labels suggest it.
	likely []*Object
}

func (g *Graph) operatorsOf(o *Object) *operators {
	key := operatorKey{o.Cluster, o.Kind, o.Group}
	if known := g.operators[key]; known != nil {
		return known
	}
	found := &operators{}
	var last time.Time
	for _, log := range g.ControllerLogs(o) {
		if found.active == nil {
			found.active = log.Pod
		}
		for _, history := range log.Reconciles {
			if log.Pod != nil && strings.EqualFold(history.Kind, o.Kind) && history.Last.Time.After(last) {
				found.active, last = log.Pod, history.Last.Time
			}
		}
	}
	var described bool
	if found.likely, described = g.knowledge.Controllers(o); !described {
		found.likely = slices.DeleteFunc(slices.Clone(o.Cluster.All("Pod")), func(pod *Object) bool { return !operatesKind(pod, o) })
	}
	g.operators[key] = found
	return found
}

// Controller returns the Pod that reconciles the object's kind, or nil. Of several replicas
// it is the one that last did so, and so never a standby.
func (g *Graph) Controller(o *Object) *Object {
	operators := g.operatorsOf(o)
	if operators.active != nil {
		return operators.active
	}
	for _, pod := range operators.likely {
		if pod.Owner != o {
			return pod
		}
	}
	return nil
}

// brokenOperators lists the object's controller if that is in trouble. An object that was never
// reconciled may also belong to another shard of it, which is down and so has logged nothing.
func (g *Graph) brokenOperators(o *Object) []*Object {
	var found []*Object
	if active := g.Controller(o); g.Trouble(active) != nil && !active.Uncollected {
		found = append(found, active)
	}
	if g.Untouched(o) != nil {
		for _, pod := range g.operatorsOf(o).likely {
			if trouble := g.Trouble(pod); trouble != nil && trouble.Level == health.Failing && pod.Owner != o {
				found = append(found, pod)
			}
		}
	}
	slices.SortFunc(found, g.Compare)
	return slices.Compact(found)
}

// commonWords are the parts of API groups that tell nothing of whose they are.
var commonWords = []string{"io", "k8s", "x-k8s", "com", "org", "dev", "sh", "apps", "cluster", "infrastructure", "bootstrap", "controlplane", "operator", "toolkit", "networking", "storage"}

// operatesKind guesses from names whether a Pod is the operator of a custom resource. It is
// for operators that have logged nothing, most often because they never started.
func operatesKind(pod, o *Object) bool {
	if !strings.Contains(o.Group, ".") {
		return false
	}
	if !strings.Contains(pod.Name, "operator") && !strings.Contains(pod.Name, "controller") {
		return false
	}
	word, _, _ := strings.Cut(o.Group, ".")
	for _, part := range strings.Split(o.Group, ".") {
		if slices.Contains(commonWords, word) {
			word = part
		}
	}
	return len(word) > 3 && !slices.Contains(commonWords, word) && strings.Contains(pod.Namespace+"/"+pod.Name, word)
}

// Reconciled lists the troubled objects, with nothing failed below them, that a Pod reconciles.
// An object that delegates counts for its parts' controllers too, since it shows the delay after its parts have caught up.
func (g *Graph) Reconciled(pod *Object) []*Object {
	// Rules ask this of every Pod, and few are controllers.
	logsKinds := slices.ContainsFunc(pod.Logs, func(log *evidence.Log) bool { return len(log.Kinds) > 0 })
	if !logsKinds && !g.operatesTrouble(pod) {
		return nil
	}
	reconciles := func(o *Object) bool {
		kind := strings.ToLower(o.Kind)
		likely := pod.Owner != o && slices.Contains(g.operatorsOf(o).likely, pod)
		return likely || slices.ContainsFunc(pod.Logs, func(log *evidence.Log) bool { return slices.Contains(log.Kinds, kind) })
	}
	return g.Filter(func(o *Object) bool {
		return o.Cluster == pod.Cluster && o != pod && (reconciles(o) || g.Kinds.Of(o).Delegates && slices.ContainsFunc(o.Owned, reconciles)) && g.OnlyWaits(o)
	})
}

// operatesTrouble reports whether a Pod is a likely operator of any troubled object, or of the parts that one delegates to.
func (g *Graph) operatesTrouble(pod *Object) bool {
	if g.troubleOperators == nil {
		found := map[*Object]bool{}
		for _, troubled := range g.Troubled() {
			objects := []*Object{troubled}
			if g.Kinds.Of(troubled).Delegates {
				objects = append(objects, troubled.Owned...)
			}
			for _, o := range objects {
				for _, operator := range g.operatorsOf(o).likely {
					found[operator] = true
				}
			}
		}
		g.troubleOperators = found
	}
	return g.troubleOperators[pod]
}
