package testlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	testifyField = lazyregexp.New(`^\s*(Error Trace|Error|Test|Messages):\s*`)
	testifySide  = lazyregexp.New(`^(expected|actual|in chain) *: (.*)$`)
	// testifyComparison matches the assertions that put what they got first, and what they wanted last.
	testifyComparison = lazyregexp.New(`^(Error )?(".*"|.*?) (?:does not contain|should not contain|is not (?:greater|` +
		`less) than(?: or equal to)?) (.*)$`)
	testifyLength = lazyregexp.New(`should have (\d+) item\(s\), but has (\d+)$`)
)

// testifyReport is one failed assertion, by its fields.
type testifyReport map[string][]Line

// splitTestify returns the reports among the lines.
func splitTestify(lines []Line) []testifyReport {
	var reports []testifyReport
	field := ""
	for _, line := range lines {
		// A field's name is padded and followed by a tab, which tells it from a line of its text that starts alike.
		match := testifyField.FindStringSubmatch(line.Text)
		if match != nil && (field == "" || !strings.Contains(line.Text, "            \t"+match[1])) {
			field, line.Text = match[1], line.Text[len(match[0]):]
			if field == "Error Trace" {
				reports = append(reports, testifyReport{})
			}
		} else if goLogLine.MatchString(line.Text) {
			field = ""
		}
		if line = kept(line); len(reports) > 0 && field != "" && line.Text != "" {
			reports[len(reports)-1][field] = append(reports[len(reports)-1][field], line)
		}
	}
	return slices.DeleteFunc(reports, func(r testifyReport) bool { return len(r["Error"]) == 0 })
}

// readTestify reads the first failed assertion. EventuallyWithT reports its last try first, and then that it gave up.
func readTestify(lines []Line) (Complaint, bool) {
	reports := splitTestify(lines)
	if len(reports) == 0 {
		return Complaint{}, false
	}
	first := reports[0]
	c := readTestifyError(first["Error"])
	if trace := first["Error Trace"]; len(trace) > 0 {
		c.Source = trace[0].Text
	}
	described := first["Messages"]
	if at := slices.IndexFunc(reports, testifyReport.gaveUp); at >= 0 {
		c.Kind = Waited
		if len(described) == 0 {
			described = reports[at]["Messages"]
		}
	}
	return c.describedAs(described), true
}

func (r testifyReport) gaveUp() bool { return r["Error"][0].Text == "Condition never satisfied" }

func readTestifyError(lines []Line) Complaint {
	if at := slices.IndexFunc(lines, func(l Line) bool { return l.Text == "Diff:" }); at > 0 {
		lines = lines[:at]
	}
	head := lines[0]
	if head.Text == "Received unexpected error:" && len(lines) > 1 {
		return readError(lines[1:])
	}
	if value, ok := strings.CutPrefix(head.Text, "Expected nil, but got: "); ok && errorType.MatchString(value) {
		if match := errorField.FindStringSubmatch(value); match != nil {
			return readError(unquoteLines(head, match[1]))
		}
	}
	c := Complaint{Kind: Asserted, Line: joinLines(lines[:min(len(lines), maxBurst)]), Message: head.Text}
	for _, line := range lines[1:] {
		if match := testifySide.FindStringSubmatch(line.Text); match != nil && match[1] == "expected" {
			c.Want = unquote(match[2])
		} else if match != nil {
			c.Got = unquote(match[2])
		}
	}
	aboutErrors := hasAnyPrefix(head.Text, "Error ", "Target error should be")
	if match := testifyComparison.FindStringSubmatch(head.Text); match != nil {
		c.Got, c.Want = unquote(match[2]), unquote(match[3])
		c.Message = strings.Replace(head.Text, match[2], briefly(match[2]), 1)
		aboutErrors = aboutErrors || strings.Contains(head.Text, " does not contain ") && len(c.Got) < maxQuotedValue && soundsLikeError(c.Got)
	} else if match := testifyLength.FindStringSubmatch(head.Text); match != nil {
		c.Want, c.Got, c.Message = match[1], match[2], match[0]
	} else if c.Want+c.Got != "" {
		c.Message = joinWords(head.Text, "expected", briefly(c.Want)+", actual", briefly(c.Got))
	} else if !hasAnyPrefix(head.Text, "Should ", "Expect", "An error is expected", "Condition ", "elements differ") {
		// assert.Fail and its like pass on the test's own words.
		return readProse(lines)
	}
	if aboutErrors {
		c.Error = cmp.Or(c.Error, c.Got)
	}
	return c
}
