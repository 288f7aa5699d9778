package cellib

import (
	"cmp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
)

// idleStretch is a stretch between one Machine of a set becoming ready and the next being created.
type idleStretch struct {
	From evidence.Quote
	// Next is the Machine whose creation ended it.
	Next *evidence.Object
}

// longestIdle returns the longest stretch in which all of a set's Machines were ready, and yet too few.
func longestIdle(set *evidence.Object) (longest idleStretch, found bool) {
	machines := slices.DeleteFunc(slices.Clone(set.Owned), func(o *evidence.Object) bool { return o.Type != "Machine" })
	slices.SortStableFunc(machines, func(a, b *evidence.Object) int { return a.Created().Compare(b.Created()) })
	var allReady evidence.Quote
	var length time.Duration
	for _, machine := range machines {
		if gap := machine.Created().Sub(allReady.Time); !allReady.Time.IsZero() && gap > length {
			longest, length = idleStretch{allReady, machine}, gap
		}
		ready := cmp.Or(machine.Condition("NodeHealthy"), machine.Condition("Ready"))
		if ready.Status != "True" {
			break
		}
		if ready.Since.After(allReady.Time) {
			allReady = ready.Quote()
		}
	}
	return longest, length > 0
}
