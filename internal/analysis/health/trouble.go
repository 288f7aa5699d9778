package health

import (
	"cmp"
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
	// Ended quotes what shows that the trouble has passed, with the time at which it did. It is zero while the trouble stands.
	Ended evidence.Quote
}

// Over reports whether the trouble has passed.
func (t *Trouble) Over() bool { return !t.Ended.Time.IsZero() }

// FieldTrouble is trouble that a field shows.
func FieldTrouble(level Level, reason, why string, field *lazyyaml.Node) *Trouble {
	return &Trouble{Level: level, Reason: reason, Why: why, Quote: evidence.QuoteOf(field)}
}

// ConditionTrouble is trouble that a condition shows.
func ConditionTrouble(level Level, c evidence.Condition) *Trouble {
	return &Trouble{Level: level, Reason: cmp.Or(c.Reason, "Not"+c.Type), Why: c.String(), Quote: c.Quote(), Since: c.Since}
}

func eventTrouble(level Level, event *evidence.Event) *Trouble {
	return &Trouble{Level: level, Reason: event.Reason, Why: event.Reason + ": " + event.Message, Quote: event.Quote(), Since: event.First}
}
