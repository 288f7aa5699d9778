package testlog

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	sourceLocation = lazyregexp.New(`^(?:\[[\w ()]+\] )?(\S+\.go:\d+)(?: \+0x[0-9a-f]+)?$`)
	// messageFiller matches rules, framing, the frames of Java's stacks and the fields of a Go value that Gomega dumps.
	messageFiller = lazyregexp.New(`^(?:[-=_ ]+$|=== [A-Z]+\b|--- (?:FAIL|PASS|SKIP): |In \[.*\] at: |[\]{}\[],?$|<[^>]*>: ?\{?$|` +
		`\w+: (?:\S+|".*"|\{.*\})?[,{\[]$|\w+: <.*[,{]$|<[^>]*>\{$|0x[0-9a-f]+,|Failed$|occurred$|at [\w$./<>]+\(.*\)$|Std(?:Out|Err)>$|` +
		`Defaulted container |(?:\S+\.go:\d+: )?failed in step \S+$|(?:\S+/)?v\d\w*/[A-Z]\w*/\S+$|Error Trace:|Test: +\t)`)
	diffStart    = lazyregexp.New(`^--- (?:[Ee]xpected$|\w+:\S*/\S+$)`)
	failureLabel = lazyregexp.New(`^\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\] `)
	// failurePosition matches the source position with which Ginkgo ends a failure, or OpenShift's runner and Go begin one.
	failurePosition = lazyregexp.New(`^In \[.*\] at: (\S+:\d+)|^fail \[(\S+:\d+)\]: |^([\w./-]+\.go:\d+):(?: |$)`)
)

func isFiller(text string) bool {
	return sourceLocation.MatchString(text) || ginkgoAnnotation.MatchString(text) || messageFiller.MatchString(text)
}

func isFailureAfterTimeout(text string) bool {
	return strings.Contains(text, " occurred and then the following failure was recorded in the ")
}

// message gathers a framework's failure message, without its stack traces.
type message struct {
	// lines keep their indentation, which is part of Gomega's and testify's formats.
	lines []Line
	// source is where the test failed, and frame the first of its own in a stack.
	source, frame   string
	ended, timedOut bool
}

func (m *message) add(line Line) {
	text := strings.TrimSpace(line.Text)
	m.addFrame(text)
	if isFailureAfterTimeout(text) {
		// What the spec was stuck on says more than that it timed out.
		m.lines, m.ended, m.timedOut = nil, false, true
		return
	}
	if m.ended || text == "" {
		return
	}
	if hasAnyPrefix(text, "Full Stack Trace", "goroutine ", "This is the Progress Report", "Here's a current progress report") {
		m.ended = true
		return
	}
	indent := line.Text[:indentation(line.Text)]
	text = text[len(failureLabel.FindString(text)):]
	if match := failurePosition.FindStringSubmatch(text); match != nil && (len(indent) <= len("        ") || m.source == "") {
		if m.source == "" {
			m.source = clip(match[1] + match[2] + match[3])
		}
		if match[1] == "" && len(m.lines) == 0 {
			text = text[len(match[0]):]
		}
	}
	// What follows the dump of a large value matters more than the rest of the dump.
	const shallow = 6
	deep := len(m.lines) > maxMessage && len(indent) > indentation(m.lines[0].Text)+shallow
	if text != "" && !deep && len(m.lines) < maxMessageLines {
		m.lines = append(m.lines, Line{Number: line.Number, Text: clip(indent + text), Time: line.Time})
	}
}

// addFrame takes a line that may be of a stack.
func (m *message) addFrame(text string) {
	if m.frame == "" {
		m.frame = ownFrame(text)
	}
}

func (m *message) addAll(lines []Line) {
	for _, line := range lines {
		m.add(line)
	}
}

// words returns the lines that say something: no filler and no diff.
func (m *message) words() []Line {
	var words []Line
	diffDepth := -1
	for _, line := range m.lines {
		text := strings.TrimSpace(line.Text)
		switch {
		case diffStart.MatchString(text):
			diffDepth = indentation(line.Text)
		case diffDepth >= 0 && (indentation(line.Text) > diffDepth || hasAnyPrefix(text, "+", "-", "@@")):
		case isFiller(text):
		default:
			diffDepth = -1
			line.Text = testifyField.ReplaceAllLiteralString(line.Text, "")
			words = appendLines(words, maxMessage, line)
		}
	}
	return words
}

// complaint reads the message in the first format that fits it.
func (m *message) complaint() Complaint {
	formats := []func([]Line) (Complaint, bool){readPanic, readTestify, readGomega, readDeclarative, readCiliumAction, readException}
	var c Complaint
	known := slices.ContainsFunc(formats, func(read func([]Line) (Complaint, bool)) (ok bool) {
		c, ok = read(m.lines)
		return ok
	})
	if !known {
		c = readProse(m.words())
	}
	if m.timedOut && c.Kind != Crashed {
		c.Kind = Waited
	}
	for _, line := range m.lines {
		// Chainsaw heads its error with the object.
		if text := strings.TrimSpace(line.Text); c.Kind == Waited && isFiller(text) && strings.Contains(text, "v") {
			c.Targets = addRefs(c.Targets, refsInText(text)...)
		}
	}
	if c.Kind == Crashed && m.frame != "" {
		c.Source = m.frame
	}
	for _, source := range []string{m.source, m.frame} {
		if c.Source == "" {
			c.Source = source
		}
	}
	return c
}
