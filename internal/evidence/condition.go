package evidence

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Condition is an entry of one of an object's condition lists.
type Condition struct {
	Type, Status, Reason, Message, Severity string
	Since                                   time.Time

	node *lazyyaml.Node
}

// Conditions returns the object's conditions. Cluster API keeps a second list in its other style;
// that one supplies the types which the first lacks.
func (o *Object) Conditions() []Condition {
	var all []Condition
	status := o.Get("status")
	for _, list := range [...]*lazyyaml.Node{status, status.Get("v1beta2"), status.Get("deprecated", "v1beta1")} {
		for _, node := range list.Items("conditions") {
			typ := node.Str("type")
			if !slices.ContainsFunc(all, func(c Condition) bool { return c.Type == typ }) && len(all) < maxConditions {
				all = append(all, Condition{typ, node.Str("status"), node.Str("reason"), node.Str("message"), node.Str("severity"), node.Time("lastTransitionTime"), node})
			}
		}
	}
	return all
}

const maxConditions = 200

// Condition returns the condition of the given type, or the zero Condition.
func (o *Object) Condition(typ string) Condition {
	for _, condition := range o.Conditions() {
		if condition.Type == typ {
			return condition
		}
	}
	return Condition{}
}

// String returns "Type=Status Reason: message".
func (c Condition) String() string {
	text := strings.TrimSpace(c.Type + "=" + c.Status + " " + c.Reason)
	if c.Message != "" {
		text += ": " + c.Message
	}
	return text
}

// Quote quotes the condition.
func (c Condition) Quote() Quote {
	if c.node == nil {
		return Quote{}
	}
	return QuoteFields(c.node, "type", "status", "reason", "message").At(c.Since, "condition")
}

// QuoteFields quotes some fields of a map on one line, at the position of the last.
func QuoteFields(node *lazyyaml.Node, keys ...string) Quote {
	const near = 10
	var fields []*lazyyaml.Node
	for _, key := range keys {
		if field := node.Get(key); field != nil && field.Value != "" {
			fields = append(fields, field)
		}
	}
	if len(fields) == 0 {
		return QuoteOf(node)
	}
	quote := QuoteOf(fields[len(fields)-1])
	var parts []string
	for _, field := range fields {
		// kubectl's text can have several fields on a line, and one object can come from several files.
		spelling := field.Spelling()
		if field.File == quote.File && max(field.Line-quote.Line, quote.Line-field.Line) <= near && !slices.Contains(parts, spelling) {
			parts = append(parts, spelling)
		}
	}
	quote.Text = cmp.Or(strings.Join(parts, ", "), quote.Text)
	return quote
}
