package kubectl

import (
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Paths in this package are keys joined by dots. They are always constants: a key that comes from
// the text goes through addMember.

const (
	conditionsKey  = "conditions"
	conditionsPath = "status.conditions"
	statusTrue     = "True"
	statusFalse    = "False"
	statusUnknown  = "Unknown"
	conditionReady = "Ready"
)

func locate(n *lazyyaml.Node, at line) *lazyyaml.Node {
	n.Line, n.Text = at.number, at.trimmed()
	if at.from != nil {
		n.File = at.from.File
	}
	return n
}

func newMap(at line) *lazyyaml.Node { return locate(&lazyyaml.Node{Kind: lazyyaml.Map}, at) }

func newString(at line, value string) *lazyyaml.Node { return locate(&lazyyaml.Node{Value: value}, at) }

func addMember(to *lazyyaml.Node, key string, member *lazyyaml.Node) *lazyyaml.Node {
	member.Key = key
	to.Kids = append(to.Kids, member)
	return member
}

// ensure returns the node at path, which it makes with the given shape if there is none.
func ensure(n *lazyyaml.Node, at line, path string, shape lazyyaml.Kind) *lazyyaml.Node {
	key, rest, nested := strings.Cut(path, ".")
	kid := n.Get(key)
	if kid == nil {
		kid = addMember(n, key, newMap(at))
		if !nested {
			kid.Kind = shape
		}
	}
	if nested {
		return ensure(kid, at, rest, shape)
	}
	return kid
}

// absent tells whether value is one of kubectl's ways to print nothing.
func absent(value string) bool {
	switch value {
	case "", "<none>", "<unset>", "<nil>", "<unknown>", "<invalid>", "<pending>":
		return true
	}
	return false
}

func put(n *lazyyaml.Node, at line, path, value string) {
	if !absent(value) {
		ensure(n, at, path, lazyyaml.String).Value = value
	}
}

func putLiteral(n *lazyyaml.Node, at line, path, value string) {
	ensure(n, at, path, lazyyaml.Literal).Value = value
}

func putInt(n *lazyyaml.Node, at line, path string, value int) {
	putLiteral(n, at, path, strconv.Itoa(value))
}

func putBool(n *lazyyaml.Node, at line, path string, value bool) {
	putLiteral(n, at, path, strconv.FormatBool(value))
}

// putNumber ignores a value that is not a whole number.
func putNumber(n *lazyyaml.Node, at line, path, value string) {
	if number, err := strconv.Atoi(value); err == nil {
		putInt(n, at, path, number)
	}
}

// putNumberOrName is for ports and the like, which the API holds as either.
func putNumberOrName(n *lazyyaml.Node, at line, path, value string) {
	if number, err := strconv.Atoi(value); err == nil {
		putInt(n, at, path, number)
	} else {
		put(n, at, path, value)
	}
}

// push adds a map to the list at path.
func push(n *lazyyaml.Node, at line, path string) *lazyyaml.Node {
	return addMember(ensure(n, at, path, lazyyaml.List), "", newMap(at))
}

func pushStrings(n *lazyyaml.Node, at line, path string, values ...string) {
	for _, value := range values {
		if !absent(value) {
			addMember(ensure(n, at, path, lazyyaml.List), "", newString(at, value))
		}
	}
}

func pushCondition(n *lazyyaml.Node, at line, kind, status string) *lazyyaml.Node {
	condition := push(n, at, conditionsPath)
	put(condition, at, "type", kind)
	put(condition, at, "status", status)
	return condition
}

func conditionStatus(holds bool) string {
	if holds {
		return statusTrue
	}
	return statusFalse
}

func markTerminating(n *lazyyaml.Node, at line) { put(n, at, "metadata.deletionTimestamp", "unknown") }
