package health

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/evidence"
)

// LogsErrors is the Reason of a Pod that looks healthy, and logged errors while a test used it.
const LogsErrors = "LogsErrors"

// Note records trouble that the object's state does not show, in place of any that it does.
// The warnings, if there are any, count as standing.
func (h *Health) Note(o *Object, trouble *Trouble, warnings []*evidence.Event) {
	if h.troubles[o] == nil {
		h.order[o] = len(h.order)
		h.troubled = append(h.troubled, o)
	}
	h.troubles[o] = trouble
	if warnings != nil || trouble.Over() {
		h.complaints[o] = slices.Clip(warnings)
		delete(h.statements, o)
	}
}

// Warnings lists every warning about the object, whether or not it still stands, the latest last.
func Warnings(o *Object) []*evidence.Event {
	all := slices.DeleteFunc(slices.Clone(o.Events), func(event *evidence.Event) bool { return !isComplaint(event) })
	return all[max(0, len(all)-maxWarnings):]
}

// BesideDeletion returns the fault that a Pod had before it was told to stop, or nil.
func (h *Health) BesideDeletion(pod *Object) *Trouble {
	trouble := h.podFault(pod)
	if trouble == nil || trouble.Reason == "Unhealthy" || trouble.Reason == "Crashed" && Culprit(pod).Status.Int("restartCount") == 0 {
		return nil
	}
	trouble.Since = pod.Created()
	return trouble
}
