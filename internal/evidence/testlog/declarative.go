package testlog

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// chainsawMismatch matches a field of an assert that did not hold: its path, and then what was wrong.
	chainsawMismatch = regexp.MustCompile(`^\* (.+?): (?:Invalid value: (.*): (?:Expected value: (.*)|lengths of slices don't match)|(?:Required value|Internal error): .*)$`)
	// kuttlMismatch matches the same of kuttl.
	kuttlMismatch = regexp.MustCompile(`^resource \S+: \.(\S+): (?:value mismatch, expected: (.*) != actual: (.*)|key is missing from map|(?:slice length|type) mismatch.*)$`)
	conditionType = regexp.MustCompile(`conditions\[\? ?type ?== ?['"](\w+)['"]\]`)
	plainPath     = regexp.MustCompile(`^\w+(?:\.\w+)+$`)
)

// readDeclarative reads an assert of Chainsaw or kuttl, which polls until an object has the given fields.
func readDeclarative(lines []Line) (Complaint, bool) {
	for _, line := range lines {
		line = kept(line)
		line.Text = withoutLogPrefix(line.Text)
		c := Complaint{Kind: Waited, Line: line, Message: strings.TrimPrefix(line.Text, "* ")}
		var path string
		if match := chainsawMismatch.FindStringSubmatch(line.Text); match != nil && !strings.HasPrefix(match[1], "($error") {
			path, c.Got, c.Want = match[1], unquote(match[2]), unquote(match[3])
		} else if match := kuttlMismatch.FindStringSubmatch(line.Text); match != nil {
			path, c.Want, c.Got = match[1], match[2], match[3]
		} else if line.Text == "actual resource not found" || hasAnyPrefix(line.Text, "no actual resource found", "no resources matched of kind") {
			c.For = "create"
			return c, true
		} else if strings.HasSuffix(line.Text, "resource matches expectation") || strings.Contains(line.Text, "matched error assertion") {
			return c, true
		} else {
			continue
		}
		c.For = awaitedField(path, c.Want, lines)
		if hasAnyPrefix(path, "($", "(contains($") {
			// This is a check of a script's output, which is made once.
			c.Kind = Asserted
		}
		return c, true
	}
	return Complaint{}, false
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
