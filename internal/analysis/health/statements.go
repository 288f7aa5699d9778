package health

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Statement is something that an object, or an event about it, says of its trouble.
type Statement struct {
	// Text is "Reason: message".
	Text  string
	Quote evidence.Quote
	Count int
	// Lasted is for how long it has been said.
	Lasted time.Duration
	// Age is set on a statement that may no longer stand.
	Age time.Duration
	// Speaker is the Pod that logged it, where it comes from a log.
	Speaker *Object
}

// EventStatement returns what an event says.
func EventStatement(event *evidence.Event) Statement {
	return Statement{Text: event.Reason + ": " + event.Message, Quote: event.Quote(), Count: event.Count, Lasted: event.Span()}
}

// Statements lists all that the object says of its trouble now: standing warnings, latest first,
// then its containers' states, its conditions and its status message.
func (h *Health) Statements(o *Object) []Statement {
	all, known := h.statements[o]
	if !known {
		all = h.findStatements(o)
		h.statements[o] = all
	}
	return all
}

func (h *Health) findStatements(o *Object) []Statement {
	var all []Statement
	for _, event := range slices.Backward(h.Complaints(o)) {
		all = append(all, EventStatement(event))
	}
	add := func(node *lazyyaml.Node, message string) {
		if text := strings.Trim(node.Str("reason")+": "+node.Str(message), ": "); text != "" {
			all = append(all, Statement{Text: text, Quote: evidence.QuoteFields(node, "reason", message), Count: 1})
		}
	}
	if o.Type == "Pod" {
		for _, c := range Containers(o) {
			add(c.Status.Get("state", "waiting"), "message")
		}
		add(Culprit(o).Exit(), "message")
	}
	var fromConditions []Statement
	for _, c := range o.Conditions() {
		failed := c.Status == "False" && (c.Type == "PodScheduled" || errorReason.MatchString(c.Reason))
		raised := c.Status == "True" && (o.Type == "Namespace" || strings.HasSuffix(c.Type, "Pressure"))
		if (Unhealthy(c) || failed || raised) && !h.Kinds.Of(o).Ignored.Match(c.Type) {
			fromConditions = append(fromConditions, Statement{Text: cmp.Or(c.Reason, c.Type) + ": " + c.Message, Quote: c.Quote(), Count: 1, Lasted: since(h.Now, c.Since)})
		}
	}
	// An installer's conditions sum up its last attempt, while its events may be of earlier ones.
	if h.Kinds.Of(o).Installer && slices.ContainsFunc(fromConditions, func(s Statement) bool { return errorReason.MatchString(s.Text) }) {
		all = nil
	}
	all = append(all, fromConditions...)
	add(o.Get("status"), "message")
	add(o.Get("status"), "failureMessage")
	return append(all, h.furtherStatements(o, all)...)
}

func since(now, then time.Time) time.Duration {
	if then.IsZero() {
		return 0
	}
	return now.Sub(then)
}

var mayPass = regexp.MustCompile(`(?i)refused|time(d)? ?out|deadline|unavailable|unreachable|no route|no such host|bad address|reset by peer|EOF\b|` +
	`broken pipe|closed|(unable to|could not|cannot|can't|failed to) connect|too many|rate limit|throttl|\b(429|50[0234])\b|etcdserver|` +
	`leader ?election|renew lease|stopped leading|not (yet )?(ready|available)|waiting|already|conflict|in progress|in use|busy|try again|temporar`)

// MayPass reports whether the words are those of an error that can pass by itself.
func MayPass(text string) bool { return mayPass.MatchString(text) }
