package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Level says how strongly an object's state points at a fault.
type Level int

// The levels of trouble.
const (
	// Faint is a state that healthy clusters show too. It counts only with a rule or a victim.
	Faint Level = iota
	// Waiting is an object that is not ready, and has no error of its own.
	Waiting
	// Failing is an object with an error of its own.
	Failing
)

// Trouble is what is wrong with an object.
type Trouble struct {
	Level Level
	// Reason is one word that holds from run to run, and Why a phrase for people.
	Reason, Why string
	Quote       evidence.Quote
	// Since is zero where the object does not say.
	Since time.Time
}

func fieldTrouble(level Level, reason, why string, field *lazyyaml.Node) *Trouble {
	return &Trouble{Level: level, Reason: reason, Why: why, Quote: evidence.QuoteOf(field)}
}

func conditionTrouble(level Level, c evidence.Condition) *Trouble {
	return &Trouble{Level: level, Reason: cmp.Or(c.Reason, "Not"+c.Type), Why: c.String(), Quote: c.Quote(), Since: c.Since}
}

func eventTrouble(level Level, event *evidence.Event) *Trouble {
	return &Trouble{Level: level, Reason: event.Reason, Why: event.Reason + ": " + event.Message, Quote: event.Quote(), Since: event.First}
}

func (g *Graph) judge(o *Object) *Trouble {
	if o.Uncollected {
		if complaints := g.Complaints(o); len(complaints) > 0 {
			return eventTrouble(Faint, complaints[len(complaints)-1])
		}
		return nil
	}
	if !o.Inert && o.Get("metadata", "deletionTimestamp") != nil {
		return g.deletion(o)
	}
	switch o.Type {
	case "Pod":
		return g.pod(o)
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ReplicationController":
		return g.workload(o)
	case "Job":
		return g.job(o)
	case "Service":
		return g.service(o)
	case "PersistentVolumeClaim":
		return g.claim(o)
	case "Node":
		return node(o)
	case "ComponentStatus", "CertificateSigningRequest", "MachineHealthCheck", "HorizontalPodAutoscaler", "PodDisruptionBudget", "CronJob", "Endpoints":
		// Their conditions and warnings are about others, or are routine.
		return nil
	}
	return g.custom(o)
}

// deletionGrace is how long a deletion may take before it counts as stuck.
const deletionGrace = 2 * time.Minute

func (g *Graph) deletion(o *Object) *Trouble {
	since := o.Time("metadata", "deletionTimestamp")
	trouble := fieldTrouble(Waiting, "Terminating", "is being deleted", o.Get("metadata", "deletionTimestamp"))
	trouble.Since, trouble.Quote = since, trouble.Quote.At(since, "metadata")
	if since.IsZero() || g.Now.Sub(since) < deletionGrace {
		trouble.Level = Faint
	} else {
		trouble.Why = fmt.Sprintf("has been terminating for %s", g.Now.Sub(since).Round(time.Second))
	}
	return trouble
}

func (g *Graph) workload(o *Object) *Trouble {
	wanted, ready := cmp.Or(o.Get("spec", "replicas"), o.Get("status", "replicas")), o.Int("status", "readyReplicas")
	if o.Type == "DaemonSet" {
		wanted, ready = o.Get("status", "desiredNumberScheduled"), o.Int("status", "numberReady")
	}
	ready = max(ready, o.Int("status", "availableReplicas"))
	stalled := o.Condition("Progressing")
	if o.Inert || ready >= wanted.Int() && stalled.Status != "False" {
		return nil
	}
	for _, event := range slices.Backward(g.Complaints(o)) {
		if event.Reason == "FailedCreate" {
			return eventTrouble(Failing, event)
		}
	}
	if refused := o.Condition("ReplicaFailure"); refused.Status == "True" {
		return conditionTrouble(Failing, refused)
	}
	trouble := fieldTrouble(Waiting, "ReplicasNotReady", fmt.Sprintf("%d of %d replicas are ready", ready, wanted.Int()), wanted)
	if available := o.Condition("Available"); available.Status == "False" {
		trouble.Quote, trouble.Since = available.Quote(), available.Since
	} else if stalled.Status == "False" {
		return conditionTrouble(Waiting, stalled)
	}
	return trouble
}

func (g *Graph) job(o *Object) *Trouble {
	if failed := o.Condition("Failed"); failed.Status == "True" && !rerun(o) {
		return conditionTrouble(Failing, failed)
	}
	if complaints := g.Complaints(o); len(complaints) > 0 && len(o.Owned) == 0 && !completed(o) && !rerun(o) {
		return eventTrouble(Failing, complaints[len(complaints)-1])
	}
	return nil
}

func completed(job *Object) bool {
	return job.Condition("Complete").Status == "True" || job.Int("status", "succeeded") >= max(1, job.Int("spec", "completions"))
}

// rerun reports whether a later Job of the same CronJob has completed.
func rerun(job *Object) bool {
	return job.Owner != nil && job.Owner.Type == "CronJob" &&
		slices.ContainsFunc(job.Owner.Owned, func(other *Object) bool { return other.Name > job.Name && completed(other) })
}

func (g *Graph) claim(o *Object) *Trouble {
	phase := o.Get("status", "phase")
	if phase.Str() != "Pending" && phase.Str() != "Lost" {
		return g.repeatedWarnings(o)
	}
	if complaints := g.Complaints(o); len(complaints) > 0 {
		return eventTrouble(Failing, complaints[len(complaints)-1])
	}
	if last := len(o.Events) - 1; last >= 0 && strings.HasPrefix(o.Events[last].Reason, "WaitFor") {
		return eventTrouble(Faint, o.Events[last])
	}
	return fieldTrouble(Waiting, phase.Value, "is "+phase.Value, phase)
}

func node(o *Object) *Trouble {
	if ready := o.Condition("Ready"); ready.Status != "" && ready.Status != "True" {
		if lacksNetwork(o) {
			return conditionTrouble(Waiting, ready)
		}
		return conditionTrouble(Failing, ready)
	}
	for _, condition := range o.Conditions() {
		if condition.Status == "True" && (strings.HasSuffix(condition.Type, "Pressure") || condition.Type == "NetworkUnavailable") {
			return conditionTrouble(Failing, condition)
		}
	}
	return nil
}

func lacksNetwork(node *Object) bool {
	message := node.Condition("Ready").Message
	return strings.Contains(message, "NetworkPluginNotReady") || strings.Contains(message, "cni plugin not initialized")
}

// repeatedWarnings is the trouble of a healthy-looking object about which warnings keep coming.
func (g *Graph) repeatedWarnings(o *Object) *Trouble {
	const often, lately = 3, 5 * time.Minute
	for _, event := range slices.Backward(g.Complaints(o)) {
		if event.Count >= often && event.Age(g.Now) <= lately {
			return eventTrouble(Faint, event)
		}
	}
	return nil
}
