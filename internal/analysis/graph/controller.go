package graph

import (
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// ControllerLogs lists the logs of the controllers that watch the object's kind.
func (g *Graph) ControllerLogs(o *Object) []*evidence.Log {
	kind := strings.ToLower(o.Kind)
	var found []*evidence.Log
	for _, log := range g.Snapshot.Logs {
		if slices.Contains(log.Kinds, kind) && (log.Pod == nil || log.Pod.Cluster == o.Cluster) {
			found = append(found, log)
		}
	}
	return found
}

// History returns the latest record of the object's being reconciled, and the log that holds it.
func (g *Graph) History(o *Object) (log *evidence.Log, latest *logs.History) {
	for _, candidate := range g.ControllerLogs(o) {
		for _, history := range candidate.Reconciles {
			if isAbout(history, o) && (latest == nil || history.Last.Time.After(latest.Last.Time)) {
				log, latest = candidate, history
			}
		}
	}
	return log, latest
}

func isAbout(history *logs.History, o *Object) bool {
	return history.Name == o.Name && history.Namespace == o.Namespace && strings.EqualFold(history.Kind, o.Kind)
}

// Controller returns the Pod that reconciles the object's kind, or nil. Of several replicas
// it is the one that last did so, and so never a standby.
func (g *Graph) Controller(o *Object) *Object {
	var best *Object
	var last time.Time
	for _, log := range g.ControllerLogs(o) {
		if best == nil {
			best = log.Pod
		}
		for _, history := range log.Reconciles {
			if log.Pod != nil && strings.EqualFold(history.Kind, o.Kind) && history.Last.Time.After(last) {
				best, last = log.Pod, history.Last.Time
			}
		}
	}
	if best != nil {
		return best
	}
	for _, pod := range o.Cluster.All("Pod") {
		if operates(pod, o) {
			return pod
		}
	}
	return nil
}

// brokenOperators lists the object's controller if that is in trouble. An object that was never
// reconciled may also belong to another shard of it, which is down and so has logged nothing.
func (g *Graph) brokenOperators(o *Object) []*Object {
	active, neglected := g.Controller(o), untouched(o) != nil
	return g.filter(func(pod *Object) bool {
		return pod.Type == "Pod" && !pod.Uncollected && (pod == active || neglected && pod.Cluster == o.Cluster && g.Trouble(pod).Level == Failing && operates(pod, o))
	})
}

// commonWords are the parts of API groups that tell nothing of whose they are.
var commonWords = []string{"io", "k8s", "x-k8s", "com", "org", "dev", "sh", "apps", "cluster", "infrastructure", "bootstrap", "controlplane", "operator", "toolkit", "networking", "storage"}

// operates guesses from names whether a Pod is the operator of a custom resource. It is
// for operators that have logged nothing, most often because they never started.
func operates(pod, o *Object) bool {
	if !strings.Contains(o.Group, ".") || pod.Owner == o {
		return false
	}
	if role, provider, ok := strings.Cut(pod.Label("cluster.x-k8s.io/provider"), "-"); ok && strings.HasSuffix(o.Group, "cluster.x-k8s.io") {
		provider = strings.TrimPrefix(provider, "plane-")
		return role == "cluster" && o.Group == "cluster.x-k8s.io" || strings.HasPrefix(o.Group, role) && strings.HasPrefix(strings.ToLower(o.Kind), provider)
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
// A Machine is also the charge of its providers, since it shows the delay after their objects have caught up.
func (g *Graph) Reconciled(pod *Object) []*Object {
	reconciles := func(o *Object) bool {
		kind := strings.ToLower(o.Kind)
		return operates(pod, o) || slices.ContainsFunc(pod.Logs, func(log *evidence.Log) bool { return slices.Contains(log.Kinds, kind) })
	}
	return g.filter(func(o *Object) bool {
		return o.Cluster == pod.Cluster && o != pod && (reconciles(o) || o.Type == "Machine" && slices.ContainsFunc(o.Owned, reconciles)) && g.OnlyWaits(o)
	})
}

// Backoff is a controller's backoff over one object.
type Backoff struct {
	logs.Backoff
	Log    *evidence.Log
	Object *Object
}

// LongestBackoff returns the Pod's longest backoff over an object that is in trouble, or whose owner is.
func (g *Graph) LongestBackoff(pod *Object) (longest Backoff, found bool) {
	for _, log := range pod.Logs {
		for _, history := range log.Reconciles {
			backoff, ok := history.Backoff()
			if !ok || found && backoff.Wait <= longest.Wait {
				continue
			}
			for _, troubled := range g.troubled {
				for _, object := range append([]*Object{troubled}, troubled.Owned...) {
					if isAbout(history, object) {
						longest, found = Backoff{backoff, log, object}, true
					}
				}
			}
		}
	}
	return longest, found
}

// Owed says what work the object's controller has left undone, or returns nil.
func (g *Graph) Owed(o *Object) *Trouble {
	if trouble := untouched(o); trouble != nil {
		return trouble
	}
	if seen := o.Get("status", "observedGeneration"); seen != nil && seen.Int() < o.Int("metadata", "generation") {
		trouble := fieldTrouble(Waiting, "NotObserved", "has a change that its controller has not seen", seen)
		for _, entry := range o.Items("metadata", "managedFields") {
			trouble.Since = evidence.Latest(trouble.Since, entry.Time("time"))
		}
		return trouble
	}
	if ready := o.Condition("Ready"); o.Owner != nil && strings.Contains(ready.Reason, "WaitingForBootstrapData") {
		if given := o.Owner.Condition("BootstrapReady"); given.Status == "True" {
			trouble := conditionTrouble(Waiting, ready)
			trouble.Since = given.Since
			return trouble
		}
	}
	return nil
}

// Lease returns the leader lease that the Pod holds, or nil.
func Lease(pod *Object) *Object {
	for _, lease := range pod.Cluster.All("Lease") {
		if holder := lease.Str("spec", "holderIdentity"); holder == pod.Name || strings.HasPrefix(holder, pod.Name+"_") {
			return lease
		}
	}
	return nil
}
