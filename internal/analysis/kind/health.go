package kind

import (
	"cmp"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

const healthy = "healthy"

var levels = map[string]health.Level{"faint": health.Faint, "waiting": health.Waiting, "failing": health.Failing}

func addTraits(to *health.Traits, spec *Spec) {
	if c := spec.Conditions; c != nil {
		to.Good = append(to.Good, c.Good...)
		to.Bad = append(to.Bad, c.Bad...)
		to.Ignored = append(to.Ignored, c.Ignore...)
		to.DespiteReady = append(to.DespiteReady, c.DespiteReady...)
	}
	if p := spec.Phase; p != nil {
		for _, field := range p.Fields {
			to.PhaseFields = append(to.PhaseFields, strings.Split(field, "."))
		}
		to.FailingPhases = append(to.FailingPhases, p.Failing...)
		to.WaitingPhases = append(to.WaitingPhases, p.Waiting...)
		to.HealthyPhases = append(to.HealthyPhases, p.Healthy...)
		to.PhaseDespiteReady = to.PhaseDespiteReady || p.DespiteReady
	}
	to.WarningsInform = to.WarningsInform || spec.Warnings == "inform"
	to.Installer = to.Installer || spec.Installer
	to.Delegates = to.Delegates || spec.Delegates
	to.SpansClusters = to.SpansClusters || spec.SpansClusters
}

// Of implements health.Kinds.
func (a *applied) Of(o *evidence.Object) *health.Traits { return &a.describe(o).traits }

// Judge implements health.Kinds.
func (a *applied) Judge(o *evidence.Object) (*health.Trouble, bool) {
	return a.firstState(o, func(spec *Spec) []State { return spec.Health })
}

// Fallback implements health.Kinds.
func (a *applied) Fallback(o *evidence.Object) *health.Trouble {
	trouble, _ := a.firstState(o, func(spec *Spec) []State { return spec.Fallback })
	return trouble
}

func (a *applied) firstState(o *evidence.Object, states func(*Spec) []State) (*health.Trouble, bool) {
	for _, s := range a.scopes(o) {
		for _, state := range states(s.Spec) {
			s.read = nil
			if s.holds(state.When) {
				return s.trouble(state), true
			}
		}
	}
	return nil, false
}

// trouble words a state whose test has just held.
func (s *scope) trouble(state State) *health.Trouble {
	if state.Is == healthy {
		return nil
	}
	level := levels[state.Is]
	tested := evidence.QuoteOf(s.self.Get("metadata", "name"))
	if len(s.read) > 0 {
		tested = s.read[len(s.read)-1]
	}
	if state.Condition != "" {
		if condition := s.self.Condition(state.Condition); condition.Type != "" {
			return health.ConditionTrouble(level, condition)
		}
		return &health.Trouble{Level: level, Reason: "Not" + state.Condition, Why: "has no condition " + state.Condition, Quote: tested}
	}
	s.read = nil
	trouble := &health.Trouble{Level: level, Why: s.template(state.Says), Quote: tested}
	if len(s.read) > 0 {
		trouble.Quote = s.read[0]
	}
	trouble.Since = trouble.Quote.Time
	trouble.Reason = cmp.Or(s.template(state.Reason), "NotReady")
	// An error reads "Reason: message", wherever it comes from.
	if level == health.Failing || trouble.Why == "" {
		trouble.Why = strings.TrimSuffix(trouble.Reason+": "+trouble.Why, ": ")
	}
	return trouble
}

// ExpectsStatus implements health.Kinds.
func (a *applied) ExpectsStatus(o *evidence.Object) bool {
	return a.anyHolds(o, func(spec *Spec) string { return spec.ExpectsStatus })
}

// Owed implements health.Kinds.
func (a *applied) Owed(o *evidence.Object) *health.Trouble {
	for _, s := range a.scopes(o) {
		for _, owed := range s.Spec.Owed {
			if !s.holds(owed.When) {
				continue
			}
			trouble := health.ConditionTrouble(health.Waiting, o.Condition(owed.Condition))
			value, _ := s.eval(owed.Since)
			if since, ok := value.(*cellib.Fact); ok {
				trouble.Since = since.Quote.Time
			}
			return trouble
		}
	}
	return nil
}
