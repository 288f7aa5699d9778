package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func (h *Health) workload(o *Object) *Trouble {
	wanted, ready := cmp.Or(o.Get("spec", "replicas"), o.Get("status", "replicas")), o.Int("status", "readyReplicas")
	if o.Type == "DaemonSet" {
		wanted, ready = o.Get("status", "desiredNumberScheduled"), o.Int("status", "numberReady")
	}
	ready = max(ready, o.Int("status", "availableReplicas"))
	stalled := o.Condition("Progressing")
	if o.Inert || ready >= wanted.Int() && stalled.Status != "False" {
		return nil
	}
	for _, event := range slices.Backward(h.Complaints(o)) {
		if event.Reason == "FailedCreate" {
			return eventTrouble(Failing, event)
		}
	}
	if refused := o.Condition("ReplicaFailure"); refused.Status == "True" {
		return ConditionTrouble(Failing, refused)
	}
	trouble := FieldTrouble(Waiting, "ReplicasNotReady", fmt.Sprintf("%d of %d replicas are ready", ready, wanted.Int()), wanted)
	if available := o.Condition("Available"); available.Status == "False" {
		trouble.Quote, trouble.Since = available.Quote(), available.Since
	} else if stalled.Status == "False" {
		return ConditionTrouble(Waiting, stalled)
	}
	return trouble
}

func (h *Health) job(o *Object) *Trouble {
	if failed := o.Condition("Failed"); failed.Status == "True" && !rerun(o) {
		return ConditionTrouble(Failing, failed)
	}
	if complaints := h.Complaints(o); len(complaints) > 0 && len(o.Owned) == 0 && !completed(o) && !rerun(o) {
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

func (h *Health) claim(o *Object) *Trouble {
	phase := o.Get("status", "phase")
	if phase.Str() != "Pending" && phase.Str() != "Lost" {
		return h.repeatedWarnings(o)
	}
	if complaints := h.Complaints(o); len(complaints) > 0 {
		return eventTrouble(Failing, complaints[len(complaints)-1])
	}
	if last := len(o.Events) - 1; last >= 0 && strings.HasPrefix(o.Events[last].Reason, "WaitFor") {
		return eventTrouble(Faint, o.Events[last])
	}
	return FieldTrouble(Waiting, phase.Value, "is "+phase.Value, phase)
}
