package health

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
)

// Owed says what work the object's controller has left undone, or returns nil.
func (h *Health) Owed(o *Object) *Trouble {
	if trouble := Untouched(o); trouble != nil {
		return trouble
	}
	if seen := o.Get("status", "observedGeneration"); seen != nil && seen.Int() < o.Int("metadata", "generation") {
		trouble := FieldTrouble(Waiting, "NotObserved", "has a change that its controller has not seen", seen)
		for _, entry := range o.Items("metadata", "managedFields") {
			trouble.Since = evidence.Latest(trouble.Since, entry.Time("time"))
		}
		return trouble
	}
	if ready := o.Condition("Ready"); o.Owner != nil && strings.Contains(ready.Reason, "WaitingForBootstrapData") {
		if given := o.Owner.Condition("BootstrapReady"); given.Status == "True" {
			trouble := ConditionTrouble(Waiting, ready)
			trouble.Since = given.Since
			return trouble
		}
	}
	return nil
}
