package testlog

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

var errTooDeep = fmt.Errorf("suites are nested more than %d deep", maxDepth)

// ReadJUnit reads a JUnit report as a stream. Of one that is cut off or broken it returns what came before, and a gap.
//
// It calls output, which may be nil, with each line of the failures' messages and bodies. Lines that the
// report joins with character references share a number. The text is a string that the caller may keep.
func ReadJUnit(file string, r io.Reader, output func(Line)) Result {
	report := junitReader{file: file, output: output, source: xmlSource{reader: bufio.NewReader(r), line: 1}}
	err := report.read()
	if err == nil && !report.began {
		err = errors.New("it holds no test suite")
	}
	if report.current != nil && report.current.Failed {
		report.endCase()
	}
	for len(report.suites) > 0 {
		report.endSuite()
	}
	result := report.result
	result.Tests = report.tests.list()
	result.Failed = result.Failed || anyFailed(result.Tests)
	result.Passed = err == nil && report.anyPassed && !result.Failed
	if err != nil {
		result.Gaps = append(result.Gaps, report.gap(err))
	}
	if report.tests.overflowed {
		result.Gaps = append(result.Gaps, tooManyTests(file))
	}
	return result
}

type junitReader struct {
	file   string
	output func(Line)
	source xmlSource
	result Result
	tests  ledger

	suites  []*junitSuite
	current *junitCase
	// element is the child of the current case whose text is being read.
	element string
	// open counts the suites and lists of suites that have yet to end.
	open             int
	began, anyPassed bool
}

func (j *junitReader) read() error {
	decoder := xml.NewDecoder(&j.source)
	decoder.Strict, decoder.Entity, decoder.CharsetReader = false, xml.HTMLEntity, asIs
	for {
		line := j.source.line
		j.source.startToken()
		// RawToken keeps no stack of open elements, which a file could grow without end.
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && j.open == 0:
			return nil
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := j.start(element(token), line); err != nil {
				return err
			}
		case xml.EndElement:
			j.end(token.Name.Local)
		case xml.CharData:
			j.text(token, line)
		}
	}
}

func (j *junitReader) gap(err error) string {
	reason := err.Error()
	if syntax := (*xml.SyntaxError)(nil); errors.As(err, &syntax) {
		reason = clip(clean(syntax.Msg))
	}
	if errors.Is(err, io.EOF) || strings.HasPrefix(reason, "unexpected EOF") {
		return fmt.Sprintf("%s is cut off at line %d; any tests after that are missing.", j.file, j.source.line)
	}
	return fmt.Sprintf("%s could not be read past line %d: %s.", j.file, j.source.line, reason)
}

func (j *junitReader) start(e element, line int) error {
	switch name := e.Name.Local; {
	case name == "testsuites":
		j.open, j.began = j.open+1, true
	case name == "testsuite":
		if len(j.suites) >= maxDepth {
			return errTooDeep
		}
		j.open, j.began = j.open+1, true
		j.suites = append(j.suites, newSuite(e))
	case len(j.suites) == 0:
	case name == "testcase":
		j.current = newCase(e, line, j.suites[len(j.suites)-1].name)
	case j.current == nil:
		if name == "property" {
			j.suites[len(j.suites)-1].property(e)
		}
	case name == "failure" || name == "error":
		j.element = "failure"
		j.current.fail(e, line, j.source.messageLine)
	case name == "flakyFailure" || name == "flakyError" || name == "rerun":
		// Surefire lists each failed attempt of a case that then passed, or else did not.
		if !j.current.Failed && !j.current.Retried {
			j.element, j.current.Retried = "failure", true
			j.current.summary, j.current.summaryLine = e.rawAttribute("message"), max(line, j.source.messageLine)
		}
	case name == "skipped":
		j.current.skipped = true
	case name == "system-out" || name == "system-err":
		j.element = "timeline"
	}
	return nil
}

func (j *junitReader) text(data []byte, line int) {
	if j.current == nil {
		return
	}
	switch j.element {
	case "failure":
		j.current.readBody(string(data), line, j.output)
	case "timeline":
		eachTextLine(string(data), line, func(line Line) {
			j.current.readTimeline(line)
			// A report does not say which of a case's output is its own, and which a dump.
			if line.Diagnostic = true; j.output != nil && j.current.Failed && strings.TrimSpace(line.Text) != "" {
				j.output(line)
			}
		})
	}
}

func (j *junitReader) end(name string) {
	switch {
	case name == "testsuites":
		j.open = max(j.open-1, 0)
	case name == "testsuite" && len(j.suites) > 0:
		j.open = max(j.open-1, 0)
		j.endSuite()
	case j.current == nil:
	case name == "testcase":
		j.endCase()
	case j.element == "failure":
		j.current.flushMessage(j.output)
		j.current.LastLine = j.source.line
	}
	j.element = ""
}

func (j *junitReader) endCase() {
	c := j.current
	j.current = nil
	c.flushMessage(j.output)
	j.suites[len(j.suites)-1].add(c, len(j.suites) > 1)
}

func (j *junitReader) endSuite() {
	suite, parent := j.suites[len(j.suites)-1], ""
	j.suites, j.current = j.suites[:len(j.suites)-1], nil
	if len(j.suites) > 0 {
		parent = j.suites[len(j.suites)-1].name
	}
	tests := suite.tests(parent)
	j.result.Failed = j.result.Failed || suite.failed
	j.tests.overflowed = j.tests.overflowed || suite.cases.overflowed
	if !suite.start.IsZero() {
		j.result.span(suite.start)
		j.result.span(suite.start.Add(suite.duration))
	}
	for _, test := range tests {
		test.File, test.FromReport = j.file, true
		j.result.span(test.Start)
		j.result.span(test.End)
		j.anyPassed = j.anyPassed || !test.Failed && !test.Step && !suiteNode.MatchString(test.Name)
		if test.Failed || !test.Step {
			j.tests.add(test)
		}
	}
}

// element is a start tag.
type element xml.StartElement

func (e element) rawAttribute(name string) string {
	for _, attribute := range e.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (e element) attribute(name string) string {
	return clip(strings.TrimSpace(clean(strings.ReplaceAll(e.rawAttribute(name), string(softBreak), " "))))
}

// timestamp reads when a suite or a case began. A time without a zone is taken for UTC.
func (e element) timestamp() time.Time {
	text := cmp.Or(e.attribute("timestamp"), e.attribute("start-time"))
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		if at, err := time.Parse(layout, text); err == nil && at.Unix() > 0 {
			return at.UTC()
		}
	}
	return time.Time{}
}
