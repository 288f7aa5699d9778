package health

import (
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// Owed says what work the object's controller has left undone, or returns nil.
func (h *Health) Owed(o *Object) *Trouble {
	if trouble := h.Untouched(o); trouble != nil {
		return trouble
	}
	if seen := o.Get("status", "observedGeneration"); seen != nil && seen.Int() < o.Int("metadata", "generation") {
		trouble := FieldTrouble(Waiting, "NotObserved", "has a change that its controller has not seen", seen)
		for _, entry := range o.Items("metadata", "managedFields") {
			trouble.Since = evidence.Latest(trouble.Since, entry.Time("time"))
		}
		return trouble
	}
	return h.Kinds.Owed(o)
}
