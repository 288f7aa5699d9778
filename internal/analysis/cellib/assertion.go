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

func (c *Context) assertion() []evidence.Quote {
	if c.Test == nil {
		return nil
	}
	var quotes []evidence.Quote
	for _, line := range c.Test.Assertion {
		quotes = append(quotes, c.testQuote(line.Number, line.Text, line.Time))
	}
	return quotes
}

// onlyWanted reports whether a line of the test's output matches just in what the test hoped to see.
// A test that wanted an error and got none is no proof of that error.
func (c *Context) onlyWanted(re *regexp.Regexp, line evidence.Quote) bool {
	for _, above := range c.Test.Assertion {
		if above.Number == line.Line-1 && wantedBelow.MatchString(above.Text) {
			return true
		}
	}
	return wanted.MatchString(line.Text) && !re.MatchString(wanted.ReplaceAllString(line.Text, ""))
}

// asserted returns the first line of the test's assertion that matches in what really happened.
func (c *Context) asserted(re *regexp.Regexp) *Fact {
	var statements []health.Statement
	for _, statement := range asStatements(c.assertion()) {
		if !c.onlyWanted(re, statement.Quote) {
			statements = append(statements, statement)
		}
	}
	return c.firstMatch(nil, re, statements)
}
