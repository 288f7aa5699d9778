package testlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	// gomegaValue matches the first line of a value as Gomega formats it: "<type | address>: value".
	gomegaValue = lazyregexp.New(`^<(.+?)(?: \| [^<>]*)?>:(?: (.*))?$`)
	gomegaPoll  = lazyregexp.New(`^(Timed out.*|Failed|Context was cancelled.*|Told to stop trying.*|` +
		`No future change.*) after ([\d.]+)s\.$`)
	// gomegaPolled matches the line between a poll's description and what its last try came to.
	gomegaPolled = lazyregexp.New(`^The (?:function|matcher) passed to \w+ (?:failed at (\S+) with|returned the following error|` +
		`failed with):$`)
	// gomegaError matches the line before an error that was not wanted.
	gomegaError = lazyregexp.New(`(?:^|: )(?:Unexpected error|Expected success, but got an error|Expected error|` +
		`.*[Uu]nexpected non-nil/non-zero [\w ]+ at index \d+|The \w+ passed to \w+ returned the following error):$`)
	errorType     = lazyregexp.New(`(?i)err|aggregate|fundamental|withStack|withMessage`)
	objectType    = lazyregexp.New(`^\*?\w*v\d\w*\.([A-Z]\w+)$`)
	metadataField = lazyregexp.New(`^\s*([Nn]ame|[Nn]amespace): "?([-a-z0-9.]+)"?,?$`)
	errorField    = lazyregexp.New(`\b(?:s|msg|Message): ("(?:[^"\\]|\\.)+")`)
)

// gomegaPart is a line of a Gomega failure, with the value that is indented under it, if any.
type gomegaPart struct {
	Line
	valueType string
	value     []Line
}

// splitGomega cuts a failure into its parts. It returns none if no value is formatted in Gomega's way.
func splitGomega(lines []Line) []gomegaPart {
	var parts []gomegaPart
	depth, found := -1, false
	for _, line := range lines {
		text := strings.TrimSpace(line.Text)
		switch match := gomegaValue.FindStringSubmatch(text); {
		case text == "":
		case depth > 0 && indentation(line.Text) >= depth:
			line.Text = line.Text[depth:]
			parts[len(parts)-1].value = append(parts[len(parts)-1].value, line)
		case match != nil && len(parts) > 0:
			depth, found = indentation(line.Text), true
			line.Text = match[2]
			parts[len(parts)-1].valueType, parts[len(parts)-1].value = match[1], []Line{line}
		default:
			depth, found = -1, found || gomegaPoll.MatchString(text)
			parts = append(parts, gomegaPart{Line: kept(line)})
		}
	}
	if !found {
		return nil
	}
	return parts
}

// readGomega reads "Expected … to …", "Unexpected error: … occurred", and what Eventually and Consistently put around them.
func readGomega(lines []Line) (Complaint, bool) {
	parts := splitGomega(lines)
	if len(parts) == 0 {
		return Complaint{}, false
	}
	var frame Complaint
	var described []Line
	for i, part := range parts {
		if match := gomegaPolled.FindStringSubmatch(part.Text); match != nil {
			frame.Source = match[1]
		}
		switch match := gomegaPoll.FindStringSubmatch(part.Text); {
		case match != nil:
			frame.Line, frame.Timeout = part.Line, seconds(match[2])
			if match[1] != "Failed" {
				frame.Kind = Waited
			}
		case part.value != nil:
			return frame.around(readMatcher(parts[i:], described)), true
		case !gomegaPolled.MatchString(part.Text) && !isFiller(part.Text):
			described = append(described, part.Line)
		}
	}
	if len(described) == 0 {
		frame.Message = frame.Line.Text
		return frame, true
	}
	return frame.around(readDescription(described)), true
}

// around returns the complaint of a poll's last try as that of the poll.
func (c Complaint) around(try Complaint) Complaint {
	try.Source = cmp.Or(c.Source, try.Source)
	if c.Kind == Waited {
		try.Kind, try.Timeout = Waited, c.Timeout
	}
	return try
}

// readMatcher reads what a matcher says, from the line before its first value on.
func readMatcher(parts []gomegaPart, described []Line) Complaint {
	actual, verb := parts[0], gomegaPart{}
	if len(parts) > 1 && hasAnyPrefix(parts[1].Text, "to ", "not to ") {
		verb = parts[1]
		// A bar points at the first difference between two long strings.
		verb.Text = strings.TrimRight(verb.Text, " |")
	}
	met := gomegaError.MatchString(actual.Text) || actual.isError() && slices.Contains([]string{"to be nil", "to succeed", ""}, verb.Text)
	if met {
		if before := gomegaError.ReplaceAllString(actual.Text, ""); before != "" && before != "Expected" && before != "Unexpected error" {
			described = append(described, Line{Number: actual.Number, Text: before, Time: actual.Time})
		}
		return readError(actual.errorText()).describedAs(described)
	}
	c := Complaint{Kind: Asserted, Got: actual.valueText(), Want: cmp.Or(verb.valueText(), strings.TrimPrefix(verb.Text, "to be "))}
	c.Targets = actual.object()
	negated := strings.HasPrefix(verb.Text, "not ")
	if negated && verb.value != nil {
		c.Want = "not " + c.Want
	}
	words := []string{actual.Text, briefly(c.Got), verb.Text}
	if verb.value != nil {
		words = append(words, briefly(verb.valueText()))
	}
	c.Message = joinWords(words...)
	c.Line = Line{Number: actual.Number, Time: actual.Time, Text: actual.quote()}
	// A quotation keeps to lines that stand together, and so leaves out what follows a dump.
	if len(actual.value) <= maxQuotedLines {
		c.Line.Text = joinWords(c.Line.Text, verb.quote())
	}
	// The test wanted one error and met another.
	if actual.isError() && !negated {
		c.Error = c.Got
	} else if actual.valueType == "string" && !negated && len(actual.value) <= maxBurst {
		// The value is what a command printed.
		printed := innermost(actual.value)
		if toolError.MatchString(printed.Text) || soundsLikeError(c.Want) || remoteCall.MatchString(printed.Text) {
			c.Error = printed.Text
		}
	}
	if c.Error != "" {
		c.Line.Number, c.Line.Text = actual.value[0].Number, c.Error
		c.Message = joinWords(c.Error, verb.Text, shorten(verb.valueText()))
	}
	if len(described) > 0 {
		description := joinLines(described[:min(len(described), maxQuotedLines)])
		c.Message = strings.TrimRight(description.Text, ".: ") + ": " + c.Message
		if c.Error == "" && len(described) <= maxQuotedLines {
			c.Line = joinLines([]Line{description, c.Line})
		}
		if actual.valueType == "bool" {
			// The description is all that says anything, and may hold the error.
			prose := readDescription(described)
			prose.Want, prose.Got = cmp.Or(prose.Want, c.Want), cmp.Or(prose.Got, c.Got)
			return prose
		}
	}
	return c
}

// readDescription reads what a test said of an assertion. That is an error only where it passes one on.
func readDescription(described []Line) Complaint {
	c := readProse(described)
	if c.Kind == Called && c.Command.Number == 0 && !strings.Contains(c.Error, ": ") {
		c.Kind, c.Error = Asserted, ""
	}
	return c
}

// object returns the Kubernetes object that the value is a dump of, in YAML or as Go fields.
func (p gomegaPart) object() []Ref {
	kind := objectType.FindStringSubmatch(p.valueType)
	if kind == nil || strings.HasSuffix(kind[1], "List") {
		return nil
	}
	// Labels and managed fields are nested deeper, and may have names of their own.
	fields := map[string]string{}
	depth := -1
	for _, line := range p.value {
		match := metadataField.FindStringSubmatch(line.Text)
		if match != nil && (depth < 0 || indentation(line.Text) < depth) && strings.EqualFold(match[1], "name") {
			depth, fields["name"] = indentation(line.Text), match[2]
		} else if match != nil && indentation(line.Text) == depth {
			fields[strings.ToLower(match[1])] = cmp.Or(fields[strings.ToLower(match[1])], match[2])
		}
	}
	if fields["name"] == "" {
		return nil
	}
	return []Ref{newRef(kind[1], fields["namespace"], fields["name"])}
}

func (p gomegaPart) isError() bool { return errorType.MatchString(p.valueType) }

// errorText returns an error's own words, which stand before the dump of its fields or, in old releases, after it.
func (p gomegaPart) errorText() []Line {
	var words []Line
	inDump := false
	for _, line := range p.value {
		switch {
		case inDump:
			inDump = line.Text != "}" && line.Text != "]"
		case line.Text == "{" || line.Text == "[" || strings.HasPrefix(line.Text, "<") && strings.HasSuffix(line.Text, "{"):
			inDump = true
		case line.Text != "" && (!hasAnyPrefix(line.Text, "{", "[<", "<") || strings.HasPrefix(line.Text, `{"`)):
			words = append(words, line)
		}
	}
	if len(words) > 0 {
		return words
	}
	for _, line := range p.value {
		if match := errorField.FindStringSubmatch(line.Text); match != nil {
			return unquoteLines(line, match[1])
		}
	}
	return []Line{joinLines(append([]Line{p.Line}, p.value...))}
}

func (p gomegaPart) valueText() string {
	if p.isError() {
		return joinLines(p.errorText()).Text
	}
	return joinLines(p.value).Text
}

// quote returns the part on one line, with a long value cut short.
func (p gomegaPart) quote() string {
	if p.value == nil {
		return p.Text
	}
	text := p.valueText()
	if len(p.value) > maxQuotedLines && !p.isError() {
		text = joinLines(p.value[:maxQuotedLines]).Text + " …"
	}
	return joinWords(p.Text, "<"+p.valueType+">:", shorten(text))
}
