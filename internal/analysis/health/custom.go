package health

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Condition types by what True means. The rest, such as Paused or LiveMigratable, say nothing of health.
var (
	goodWhenTrue = regexp.MustCompile(`(Ready|Available|Healthy|Provisioned|Established|Synced|Accepted|Programmed|Reconciled|Released|ResolvedRefs|Created)$`)
	badWhenTrue  = regexp.MustCompile(`^(Stalled|Degraded|Failed|Failure|Error|Failing|ReconcileError)$|Failure$`)
	errorReason  = regexp.MustCompile(`(?i)fail|err|invalid|denied|forbidden|exceeded|unschedulable|backoff`)
	// pointer matches the words of an object that only passes on another's trouble.
	pointer = regexp.MustCompile(`(?i)timeout waiting for|timed out waiting|stalled resources|context deadline exceeded|preflight ?check|DependenciesNotReady|DependencyNotReady|NodeConditionsFailed|InspectionFailed`)
)

// Unhealthy reports whether the condition is bad news.
func Unhealthy(c evidence.Condition) bool {
	if badWhenTrue.MatchString(c.Type) {
		return c.Status == "True"
	}
	return c.Status != "True" && goodWhenTrue.MatchString(c.Type)
}

// custom judges any resource by the conventions that operators share.
func (h *Health) custom(o *Object) *Trouble {
	if o.Inert {
		return cmp.Or(Untouched(o), h.repeatedWarnings(o))
	}
	if resting(o) {
		return nil
	}
	trouble := cmp.Or(fromConditions(o), fromFields(o), Untouched(o))
	if trouble == nil {
		return h.repeatedWarnings(o)
	}
	if complaints := h.Complaints(o); trouble.Level < Failing && len(complaints) > 0 && o.Type != "Machine" && o.Type != "HelmRelease" {
		if last := complaints[len(complaints)-1]; errorReason.MatchString(last.Reason) && !pointer.MatchString(last.Message) && last.Count > 1 {
			return eventTrouble(Failing, last)
		}
	}
	return trouble
}

// resting reports whether the object is off or finished by design.
func resting(o *Object) bool {
	switch o.Type {
	case "CustomResourceDefinition":
		return o.Condition("Established").Status != "False"
	case "VirtualMachine":
		return o.Str("status", "printableStatus") == "Stopped"
	case "PersistentVolume":
		return o.Str("status", "phase") != "Failed"
	}
	phase := o.Str("status", "phase")
	return phase == "Succeeded" || phase == "Completed" || o.Type == "HelmRelease" && o.Str("spec", "suspend") == "true"
}

func fromConditions(o *Object) *Trouble {
	conditions := o.Conditions()
	// Ready sums up the others, except in Cluster API, where it leaves out the Node and the control plane's Pods.
	summary := cmp.Or(o.Condition("Ready").Status, o.Condition("Available").Status) == "True" && !strings.HasSuffix(o.Group, "cluster.x-k8s.io")
	var worst *Trouble
	for _, c := range conditions {
		if !Unhealthy(c) || summary && !badWhenTrue.MatchString(c.Type) && c.Type != "WorkloadsReady" {
			continue
		}
		level := Waiting
		if (c.Severity == "Error" || c.Status == "True" || errorReason.MatchString(c.Reason)) && !pointer.MatchString(c.Reason+" "+c.Message) {
			level = Failing
		}
		if worst == nil || level > worst.Level || level == worst.Level && (c.Type == "Ready" && c.Message != "" || worst.Reason == "NotReady") {
			worst = ConditionTrouble(level, c)
		}
	}
	return worst
}

var (
	badPhase     = regexp.MustCompile(`(?i)^(fail|error|crash|degraded|notready|not_ready|unhealthy|invalid)`)
	pendingPhase = regexp.MustCompile(`(?i)^(pending|provisioning|creating|initializing|scheduling|scheduled|starting|expanding|import|clone|waiting)`)
	readyFlag    = regexp.MustCompile(`^(ready|accessGranted|readyToUse|[a-z]\w*Ready)$`)
)

// fromFields judges an object by its phase, flags and counts.
func fromFields(o *Object) *Trouble {
	status := o.Get("status")
	if failure := cmp.Or(status.Get("failureMessage"), status.Get("errorMessage"), status.Get("deprecated", "v1beta1", "failureMessage")); failure.Str() != "" {
		return FieldTrouble(Failing, "Failed", failure.Value, failure)
	}
	if o.Condition("Ready").Status == "True" && !strings.HasPrefix(o.Type, "Machine") {
		return nil
	}
	for _, phase := range [...]*lazyyaml.Node{status.Get("phase"), status.Get("state"), status.Get("updateStatus"), status.Get("printableStatus"), status.Get("kubernetesResources", "version", "status")} {
		detail := cmp.Or(status.Get("message"), status.Get("reason"), phase)
		switch value := phase.Str(); {
		case badPhase.MatchString(value) && !pointer.MatchString(detail.Value):
			return FieldTrouble(Failing, value, strings.TrimSuffix(value+": "+detail.Value, ": "+value), detail)
		case badPhase.MatchString(value):
			return FieldTrouble(Waiting, value, value+": "+detail.Value, detail)
		case pendingPhase.MatchString(value), o.Type == "Machine" && strings.EqualFold(value, "Provisioned"):
			return FieldTrouble(Waiting, value, "is "+value, phase)
		}
	}
	for _, flag := range status.Items() {
		if flag.Value == "false" && readyFlag.MatchString(flag.Key) {
			return FieldTrouble(Waiting, "NotReady", flag.Key+" is false", flag)
		}
	}
	if strings.HasSuffix(o.Group, "cluster.x-k8s.io") && o.Int("status", "readyReplicas") < o.Int("spec", "replicas") && o.Str("status", "ready") != "true" {
		why := fmt.Sprintf("%d of %d replicas are ready", o.Int("status", "readyReplicas"), o.Int("spec", "replicas"))
		return FieldTrouble(Waiting, "ReplicasNotReady", why, cmp.Or(status.Get("readyReplicas"), o.Get("spec", "replicas")))
	}
	return nil
}

// Untouched is the trouble of an object that its controller should have given a status by now.
func Untouched(o *Object) *Trouble {
	expected := o.Type == "HelmRelease" || o.Type == "Machine" || o.Type == "DataVolume" ||
		o.Owner != nil && o.Owner.Type == "Machine" && strings.HasSuffix(o.Group, "cluster.x-k8s.io")
	if !expected || !blank(o) || o.Created().IsZero() {
		return nil
	}
	created := o.Get("metadata", "creationTimestamp")
	trouble := FieldTrouble(Waiting, "NoStatus", "has no status", created)
	trouble.Since, trouble.Quote = o.Created(), trouble.Quote.At(o.Created(), "metadata")
	return trouble
}

// blank reports whether the status holds no more than the API's defaults.
func blank(o *Object) bool {
	return !slices.ContainsFunc(o.Items("status"), func(field *lazyyaml.Node) bool { return field.Value != "-1" && field.Value != "false" })
}
