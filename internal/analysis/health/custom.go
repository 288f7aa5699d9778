package health

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

var (
	errorReason = regexp.MustCompile(`(?i)fail|err|invalid|denied|forbidden|exceeded|unschedulable|backoff`)
	// pointer matches the words of an object that only passes on another's trouble.
	pointer = regexp.MustCompile(`(?i)timeout waiting for|timed out waiting|stalled resources|context deadline exceeded|preflight ?check|` +
		`DependenciesNotReady|DependencyNotReady|NodeConditionsFailed|InspectionFailed`)
	finishedPhase = regexp.MustCompile(`(?i)^(succeeded|successful|completed?)$`)
)

// custom judges an object by its kind's files, and by the conventions that operators share.
func (h *Health) custom(o *Object) *Trouble {
	if trouble, decided := h.Kinds.Judge(o); decided {
		return trouble
	}
	if o.Inert {
		return cmp.Or(h.Untouched(o), h.repeatedWarnings(o))
	}
	if finished(o) {
		return nil
	}
	trouble := h.general(o)
	switch {
	case trouble == nil:
		return h.repeatedWarnings(o)
	case suspended(o), trouble.Level == Waiting && o.Str("spec", "replicas") == "0":
		// It is off by design, and yet it can hold up another object.
		trouble.Level = Faint
	case trouble.Level < Failing && !h.Kinds.Of(o).WarningsInform:
		return cmp.Or(h.repeatedError(o), trouble)
	}
	return trouble
}

// general tries the surest signs first. Their order decides the reason, and so the fingerprint.
func (h *Health) general(o *Object) *Trouble {
	status := h.statusOf(o)
	if trouble := cmp.Or(status.fromConditions(), status.fromFields()); trouble != nil {
		return trouble
	}
	if trouble := cmp.Or(h.Kinds.Fallback(o), h.Untouched(o)); trouble != nil || status.summedUp {
		return trouble
	}
	return worse(status.fromFurtherConditions(), status.fromFurtherPhases())
}

// worse returns the first of two troubles, unless the second is of a higher level. Either may be nil.
func worse(first, second *Trouble) *Trouble {
	if first == nil || second != nil && second.Level > first.Level {
		return second
	}
	return first
}

// repeatedError is the trouble of an object whose latest warning is an error of its own, and has come more than once.
func (h *Health) repeatedError(o *Object) *Trouble {
	complaints := h.Complaints(o)
	if len(complaints) == 0 {
		return nil
	}
	last := complaints[len(complaints)-1]
	if last.Count > 1 && errorReason.MatchString(last.Reason) && !pointer.MatchString(last.Message) {
		return eventTrouble(Failing, last)
	}
	return nil
}

// finished reports whether the object has done all that it is for.
func finished(o *Object) bool {
	switch o.Type {
	case "CustomResourceDefinition":
		return o.Condition("Established").Status != "False"
	case "PersistentVolume":
		return o.Str("status", "phase") != "Failed"
	}
	return finishedPhase.MatchString(o.Str("status", "phase")) || o.Condition("Succeeded").Status == "True" && o.Condition("Ready").Type == ""
}

func suspended(o *Object) bool {
	return o.Str("spec", "suspend") == "true" || o.Str("spec", "suspended") == "true"
}

// Untouched is the trouble of an object that its controller should have given a status by now.
func (h *Health) Untouched(o *Object) *Trouble {
	if o.Type == "Pod" || !blank(o) || !h.Kinds.ExpectsStatus(o) || o.Created().IsZero() {
		return nil
	}
	trouble := FieldTrouble(Waiting, "NoStatus", "has no status", o.Get("metadata", "creationTimestamp"))
	trouble.Since, trouble.Quote = o.Created(), trouble.Quote.At(o.Created(), "metadata")
	return trouble
}

// blank reports whether the status holds no more than the API's defaults.
func blank(o *Object) bool {
	isSet := func(field *lazyyaml.Node) bool { return field.Value != "-1" && field.Value != "false" }
	return o.Inert || !slices.ContainsFunc(o.Items("status"), isSet)
}

// furtherStatements lists what a custom resource says of its trouble in places that core Kubernetes has not.
func (h *Health) furtherStatements(o *Object, known []Statement) []Statement {
	trouble := h.Trouble(o)
	if trouble == nil || !strings.Contains(o.Group, ".") && o.Get("apiVersion") != nil {
		return nil
	}
	var found []Statement
	add := func(statement Statement) {
		said := func(other Statement) bool {
			return other.Quote.File == statement.Quote.File && other.Quote.Line == statement.Quote.Line && other.Quote.Text == statement.Quote.Text ||
				strings.HasSuffix(statement.Text, other.Text)
		}
		if !slices.ContainsFunc(known, said) && !slices.ContainsFunc(found, said) {
			found = append(found, statement)
		}
	}
	status := h.statusOf(o)
	for _, c := range status.furtherConditions() {
		add(Statement{Text: cmp.Or(c.Reason, c.Type) + ": " + c.Message, Quote: c.quote, Count: 1, Lasted: since(h.Now, c.Since)})
	}
	if trouble.Level == Failing && trouble.Quote.Clock != "event" {
		add(Statement{Text: trouble.Why, Quote: trouble.Quote, Count: 1, Lasted: since(h.Now, trouble.Since)})
	}
	for _, field := range errorFields(o.Get("status")) {
		add(Statement{Text: field.Value, Quote: evidence.QuoteOf(field), Count: 1})
	}
	return found
}
