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
	badPhase     = regexp.MustCompile(`(?i)^(fail|error|crash|degraded|notready|not_ready|unhealthy|invalid)`)
	pendingPhase = regexp.MustCompile(`(?i)^(pending|provisioning|creating|initializing|scheduling|scheduled|starting|expanding|import|clone|waiting)`)
	readyFlag    = regexp.MustCompile(`^(ready|accessGranted|readyToUse|[a-z]\w*Ready)$`)
	// The further phases are less sure, and count only where nothing else shows trouble or sums up the object.
	furtherBadPhase = regexp.MustCompile(`(?i)^[\w -]*(failed|failure|error|unavailable|unrecoverable|rejected|degraded|unhealthy|broken|not[ _-]?ready)$|^red$`)
	phaseKey        = regexp.MustCompile(`(?i)(phase|state|status|health)$`)
	busyPhase       = regexp.MustCompile(`(?i)^(in[ _-]?progress|progressing|reconciling|updating|upgrading|installing|deploying)$`)
)

// fromFields judges an object by its phase and its flags.
func (s status) fromFields() *Trouble {
	fields := s.Get("status")
	if failure := cmp.Or(fields.Get("failureMessage"), fields.Get("errorMessage")); failure.Str() != "" {
		return FieldTrouble(Failing, "Failed", failure.Value, failure)
	}
	if s.Condition("Ready").Status == "True" && !s.traits.PhaseDespiteReady {
		return nil
	}
	phases := []*lazyyaml.Node{fields.Get("phase"), fields.Get("state"), fields.Get("updateStatus")}
	for _, path := range s.traits.PhaseFields {
		phases = append(phases, s.Get(path...))
	}
	for _, phase := range phases {
		switch value := phase.Str(); {
		case value == "" || s.traits.HealthyPhases.Match(value):
		case s.traits.FailingPhases.Match(value), badPhase.MatchString(value) && !s.traits.WaitingPhases.Match(value):
			return failedPhase(fields, phase)
		case s.traits.WaitingPhases.Match(value), pendingPhase.MatchString(value):
			return FieldTrouble(Waiting, value, "is "+value, phase)
		}
	}
	for _, flag := range fields.Items() {
		if flag.Value == "false" && readyFlag.MatchString(flag.Key) {
			return FieldTrouble(Waiting, "NotReady", flag.Key+" is false", flag)
		}
	}
	return nil
}

// failedPhase is the trouble of a bad phase, with the words that stand beside it.
func failedPhase(beside, phase *lazyyaml.Node) *Trouble {
	detail := cmp.Or(beside.Get("message"), beside.Get("reason"), phase)
	why := strings.TrimSuffix(phase.Value+": "+detail.Value, ": "+phase.Value)
	trouble := FieldTrouble(Failing, phase.Value, why, detail)
	if pointer.MatchString(detail.Value) {
		trouble.Level = Waiting
	}
	if errors := errorFields(beside); detail == phase && len(errors) > 0 {
		trouble.Quote = evidence.QuoteOf(errors[0])
	}
	return trouble
}

// errorFields lists the texts of errors in a status, beside its message.
func errorFields(status *lazyyaml.Node) []*lazyyaml.Node {
	const most = 5
	found := []*lazyyaml.Node{
		status.Get("failureReason"), status.Get("errorMessage"), status.Get("error"), status.Get("error", "message"), status.Get("phaseReason"),
	}
	found = slices.Concat(found, status.Items("validationErrors"), status.Items("errors"))
	found = slices.DeleteFunc(found, func(field *lazyyaml.Node) bool { return field.Str() == "" || field.Kind != lazyyaml.String })
	return found[:min(len(found), most)]
}

// fromFurtherPhases looks for a phase under more names, and knows more of its values.
func (s status) fromFurtherPhases() *Trouble {
	fields := s.Get("status")
	var worst *Trouble
	for _, phase := range fields.Items() {
		if !phaseKey.MatchString(phase.Key) || past.MatchString(phase.Key) {
			continue
		}
		beside := fields
		if phase.Kind == lazyyaml.Map {
			beside, phase = phase, cmp.Or(phase.Get("status"), phase.Get("state"), phase.Get("phase"))
		}
		value := phase.Str()
		denied := absence.MatchString(value) && !strings.HasSuffix(value, "NotReady")
		switch {
		case denied || s.traits.HealthyPhases.Match(value):
		case badPhase.MatchString(value), furtherBadPhase.MatchString(value):
			worst = worse(worst, failedPhase(beside, phase))
		case pendingPhase.MatchString(value), busyPhase.MatchString(value):
			worst = worse(worst, FieldTrouble(Faint, value, "is "+value, phase))
		}
	}
	return worst
}
