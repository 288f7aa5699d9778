package rule

import (
	"errors"
	"fmt"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/interpreter"
)

// Costs are in CEL's own units of roughly one operation. A million take a third of a second.
const (
	// maxCost bounds one evaluation of one expression.
	maxCost = 1_000_000
	// maxTotalCost bounds all that one rule does in one diagnosis, however many objects it is tried on.
	maxTotalCost = 20 * maxCost
)

// Meter adds up what each rule has cost in one diagnosis. The zero value is ready for use.
type Meter struct {
	spent map[*Rule]uint64
}

// charge takes the outcome of an evaluation, and returns its error or that of going past a limit.
func (m *Meter) charge(r *Rule, details *cel.EvalDetails, err error) error {
	const advice = "look through fewer objects, or put a cheaper clause first"
	if m.spent == nil {
		m.spent = map[*Rule]uint64{}
	}
	if cost := details.ActualCost(); cost != nil {
		m.spent[r] += *cost
	}
	switch {
	case errors.As(err, &interpreter.EvalCancelledError{}):
		return fmt.Errorf("this takes more than %d steps; %s", maxCost, advice)
	case m.spent[r] > maxTotalCost:
		return fmt.Errorf("the rule has taken more than %d steps in all; %s", maxTotalCost, advice)
	}
	return err
}
