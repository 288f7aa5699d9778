package cellib

import (
	"regexp"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

var (
	// wanted matches the part of an assertion that says what should have happened.
	wanted = regexp.MustCompile(`(?i)\b(?:expected|expecting|wanted|want|(?:does not|should|to) (?:contain|match|equal))` +
		`(?: (?:an?|the|err|error|message|value|string|output|containing|matching|like|to|be|contain|match))*\s*[:=]?\s*"(?:[^"\\]|\\.)*"|[,;] want(?:ed)?:? .*`)
	// wantedBelow matches a Gomega matcher's line, under which the wanted value stands.
	wantedBelow = regexp.MustCompile(`^\s*to (?:equal|contain substring|match error|match regular expression|have prefix|have suffix)\s*$`)
)

// testQuote quotes a line of the test's output.
func (c *Context) testQuote(number int, text string, at time.Time) evidence.Quote {
	return evidence.Quote{File: c.Test.File, Line: number, Text: text, Time: at, Clock: "job log"}
}

// assertion lists the lines of the test's assertion, less what the test hoped to see.
func (c *Context) assertion() []health.Statement {
	if c.Test == nil {
		return nil
	}
	var statements []health.Statement
	for _, line := range c.Test.Assertion {
		quote := c.testQuote(line.Number, line.Text, line.Time)
		if text := c.withoutWanted(quote); text != "" {
			statements = append(statements, health.Statement{Text: text, Quote: quote, Count: 1})
		}
	}
	return statements
}

// withoutWanted returns what a line of the test's output says really happened.
// A test that wanted an error and got none is no proof of that error.
func (c *Context) withoutWanted(line evidence.Quote) string {
	for _, above := range c.Test.Assertion {
		if above.Number == line.Line-1 && wantedBelow.MatchString(above.Text) {
			return ""
		}
	}
	return wanted.ReplaceAllString(line.Text, "")
}
