package testlog

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	// chainsawMismatch matches a field of an assert that did not hold: its path, and then what was wrong.
	chainsawMismatch = lazyregexp.New(`^(?:\* |\S*v\d\w*/[A-Z]\S+ - )(.+?): (?:Invalid value: (.*): (?:Expected value: (.*)|` +
		`lengths of slices don't match)|(?:Required value|Internal error): .*)$`)
	// kuttlMismatch matches the same of kuttl.
	kuttlMismatch = lazyregexp.New(`^resource \S+: \.(\S+): (?:value mismatch, expected: (.*) != actual: (.*)|` +
		`key is missing from map|(?:slice length|type) mismatch.*)$`)
	conditionType = lazyregexp.New(`conditions\[\? ?type ?== ?['"](\w+)['"]\]`)
	plainPath     = lazyregexp.New(`^\w+(?:\.\w+)+$`)
)

// readDeclarative reads an assert of Chainsaw or kuttl, which polls until an object has the given fields.
func readDeclarative(lines []Line) (Complaint, bool) {
	for _, line := range lines {
		line = kept(line)
		line.Text = withoutLogPrefix(line.Text)
		c := Complaint{Kind: Waited, Line: line, Message: strings.TrimPrefix(line.Text, "* ")}
		path, isMismatch := c.readMismatch()
		switch {
		case isMismatch && hasAnyPrefix(path, "($", "(contains($"):
			// This is a check of a script's output, which is made once.
			c.Kind = Asserted
		case isMismatch:
			c.For = awaitedField(path, c.Want, lines)
		case hasAnyPrefix(line.Text, "actual resource not found", "no actual resource found", "no resources matched of kind"):
			c.For = "create"
		case !containsAny(line.Text, "resource matches expectation", "matched error assertion"):
			continue
		}
		return c, true
	}
	return Complaint{}, false
}

// readMismatch fills Want and Got from the complaint's line, and returns the path of the field that differs.
func (c *Complaint) readMismatch() (path string, ok bool) {
	if match := chainsawMismatch.FindStringSubmatch(c.Line.Text); match != nil && !strings.HasPrefix(match[1], "($error") {
		c.Got, c.Want = unquote(match[2]), unquote(match[3])
		return match[1], true
	}
	if match := kuttlMismatch.FindStringSubmatch(c.Line.Text); match != nil {
		c.Want, c.Got = match[2], match[3]
		return match[1], true
	}
	return "", false
}

// awaitedField spells an assert as kubectl would. Where the whole status is missing, the diff names the condition.
func awaitedField(path, want string, lines []Line) string {
	match := conditionType.FindStringSubmatch(path)
	if at := slices.IndexFunc(lines, func(l Line) bool { return conditionType.MatchString(l.Text) }); path == "status" && at >= 0 {
		match = conditionType.FindStringSubmatch(lines[at].Text)
	}
	switch {
	case match != nil && want == "False":
		return "condition=" + match[1] + "=False"
	case match != nil && (want == "" || want == "True"):
		return "condition=" + match[1]
	case !plainPath.MatchString(path) || strings.Contains(path, ".conditions"):
		return ""
	case want == "":
		return "jsonpath={." + path + "}"
	}
	return "jsonpath={." + path + "}=" + want
}
