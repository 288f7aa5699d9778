package health

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Condition types by what True means. The rest, such as Paused or LiveMigratable, say nothing of health.
var (
	goodWhenTrue = regexp.MustCompile(`(Ready|Available|Healthy|Provisioned|Established|Synced|Accepted|Programmed|Reconciled|Released|ResolvedRefs|Created)$`)
	badWhenTrue  = regexp.MustCompile(`^(Stalled|Degraded|Failed|Failure|Error|Failing|ReconcileError)$|Failure$`)
	// negated matches a type such as NotReady, which ends like a good one.
	negated = regexp.MustCompile(`Not(Ready|Available|Healthy|Synced|Accepted|Reconciled)$`)
	// The further types are less sure, and count only where nothing else shows trouble or sums up the object.
	furtherGood = regexp.MustCompile(`^(Succeeded|Successful|Success|Admitted|Installed|Valid|Validated|Applied|Deployed|Resolved|Bound)$|ReconcileSuccess$`)
	furtherBad  = regexp.MustCompile(`(Degraded|Failed|Error|Stalled|Unhealthy|Unavailable)$|^Invalid|^(Denied|Rejected|Conflicted|ErrorOccurred)$`)
	// absence matches a word such as NoError, which says the opposite of its ending.
	absence = regexp.MustCompile(`(No|Not|Without)[A-Z]`)
)

var (
	// restingReason matches the reason of a condition that is False by design.
	restingReason = regexp.MustCompile(`^(Succeeded|Completed|PodCompleted|Hibernated|Hibernating|ScaledToZero|Stopped|Disabled|NotRequired|NotApplicable)$`)
	// refusal matches the types whose False is an answer, and not a stage on the way to True.
	refusal = regexp.MustCompile(`^(Succeeded|Successful|Accepted|ResolvedRefs|Valid|Validated)$`)
	// failureReason gives away a bad condition whose type is not known.
	failureReason = regexp.MustCompile(`^Failed|(Failed|Failure|Error)$`)
	pendingReason = regexp.MustCompile(`(?i)pending|progress|waiting|running|reconciling|NotReconciled|creating|initializing`)
)

// Unhealthy reports whether the condition is bad news.
func Unhealthy(c evidence.Condition) bool {
	if badWhenTrue.MatchString(c.Type) || negated.MatchString(c.Type) {
		return c.Status == "True"
	}
	return c.Status != "True" && goodWhenTrue.MatchString(c.Type) && !restingReason.MatchString(c.Reason)
}

// status is an object's status, as its kind's traits say to read it.
type status struct {
	*Object
	traits *Traits
	// summedUp is set where Ready, or else Available, is True.
	summedUp bool
}

func (h *Health) statusOf(o *Object) status {
	return status{o, h.Kinds.Of(o), cmp.Or(o.Condition("Ready").Status, o.Condition("Available").Status) == "True"}
}

// counts reports whether a condition at the top of the status is trouble.
func (s status) counts(c evidence.Condition) bool {
	switch {
	case s.traits.Ignored.Match(c.Type):
		return false
	case s.traits.Bad.Match(c.Type):
		return c.Status == "True"
	case s.traits.Good.Match(c.Type):
		return c.Status != "True"
	}
	return Unhealthy(c) && (!s.summedUp || c.Status == "True" || s.traits.DespiteReady.Match(c.Type))
}

func (s status) fromConditions() *Trouble {
	var worst *Trouble
	for _, c := range s.Conditions() {
		if !s.counts(c) {
			continue
		}
		level := levelOf(c)
		moreTelling := worst != nil && level == worst.Level && (c.Type == "Ready" && c.Message != "" || worst.Reason == "NotReady")
		if worst == nil || level > worst.Level || moreTelling {
			worst = ConditionTrouble(level, c)
			if negated.MatchString(c.Type) {
				worst.Reason = cmp.Or(c.Reason, c.Type)
			}
		}
	}
	return worst
}

// levelOf tells an error of the object's own from a wait, for a condition that is bad news.
func levelOf(c evidence.Condition) Level {
	raised := c.Status == "True" && (!negated.MatchString(c.Type) || strings.HasSuffix(c.Reason, "Exception"))
	if (raised || c.Severity == "Error" || errorReason.MatchString(c.Reason)) && !pointer.MatchString(c.Reason+" "+c.Message) {
		return Failing
	}
	return Waiting
}

// furtherCondition is a bad condition of a less usual type, or from deeper in the status.
type furtherCondition struct {
	evidence.Condition
	level Level
	quote evidence.Quote
}

func (s status) fromFurtherConditions() *Trouble {
	var worst *Trouble
	for _, c := range s.furtherConditions() {
		reason := c.Type
		if c.Status == "False" || c.Status == "Unknown" {
			reason = "Not" + c.Type
		}
		worst = worse(worst, &Trouble{Level: c.level, Reason: cmp.Or(c.Reason, reason), Why: c.String(), Quote: c.quote, Since: c.Since})
	}
	return worst
}

func (s status) furtherConditions() []furtherCondition {
	const depth, most = 3, 20
	var found []furtherCondition
	for _, node := range conditionNodes(s.Get("status"), depth) {
		// Each controller writes its own part of such a status, and one that has let go of the object leaves its part behind.
		if seen := node.Int("observedGeneration"); seen > 0 && seen < s.Int("metadata", "generation") {
			continue
		}
		c := evidence.Condition{
			Type: node.Str("type"), Status: node.Str("status"), Reason: node.Str("reason"), Message: node.Str("message"),
			Severity: node.Str("severity"), Since: node.Time("lastTransitionTime"),
		}
		if level, bad := s.furtherLevel(&c); bad && len(found) < most {
			quote := evidence.QuoteFields(node, "type", "status", "reason", "message").At(c.Since, "condition")
			found = append(found, furtherCondition{c, level, quote})
		}
	}
	return found
}

// furtherLevel judges a condition by the wider lists of types. It gives a status to one that counts by being there.
func (s status) furtherLevel(c *evidence.Condition) (level Level, bad bool) {
	if s.traits.Ignored.Match(c.Type) || absence.MatchString(c.Type) && !negated.MatchString(c.Type) {
		return Faint, false
	}
	good := s.traits.Good.Match(c.Type)
	if s.traits.Bad.Match(c.Type) || !good && (badWhenTrue.MatchString(c.Type) || negated.MatchString(c.Type) || furtherBad.MatchString(c.Type)) {
		c.Status = cmp.Or(c.Status, "True")
		return levelOf(*c), c.Status == "True"
	}
	good = good || goodWhenTrue.MatchString(c.Type) || furtherGood.MatchString(c.Type)
	good = good || c.Status == "False" && failureReason.MatchString(c.Reason) && !absence.MatchString(c.Reason)
	switch {
	case !good || restingReason.MatchString(c.Reason):
		return Faint, false
	case c.Status == "Unknown":
		return Faint, true
	case refusal.MatchString(c.Type) && !pendingReason.MatchString(c.Reason) && !pointer.MatchString(c.Message):
		return Failing, c.Status == "False"
	}
	return levelOf(*c), c.Status == "False"
}

// past matches the keys under which a status keeps what is over, or another spelling of its conditions.
var past = regexp.MustCompile(`(?i)history|^(last|previous|retries|deprecated|v1beta)`)

// conditionNodes lists the conditions in a part of a status. Those of a part that is Ready are left out.
func conditionNodes(node *lazyyaml.Node, depth int) []*lazyyaml.Node {
	found := slices.Clip(node.Items("conditions"))
	if slices.ContainsFunc(found, func(c *lazyyaml.Node) bool { return c.Str("type") == "Ready" && c.Str("status") == "True" }) {
		return nil
	}
	if depth == 0 {
		return found
	}
	for _, part := range node.Items() {
		if part.Key != "conditions" && (part.Kind == lazyyaml.Map || part.Kind == lazyyaml.List) && !past.MatchString(part.Key) {
			found = append(found, conditionNodes(part, depth-1)...)
		}
	}
	return found
}
