package testlog

import (
	"regexp"
	"slices"
	"strings"
)

var (
	sourceLocation = regexp.MustCompile(`^(?:\[[\w ()]+\] )?\S+\.go:\d+(?: \+0x[0-9a-f]+)?$`)
	// messageFiller matches rules, framing and the fields of a Go value that Gomega dumps.
	messageFiller = regexp.MustCompile(`^(?:[-=_ ]+$|=== [A-Z]+\b|--- (?:FAIL|PASS|SKIP): |In \[.*\] at: |[\]{}\[],?$|<[^>]*>: ?\{?$|` +
		`\w+: .*[,{\[]$|<[^>]*>\{$|0x[0-9a-f]+,|Failed$|occurred$)`)
	diffStart    = regexp.MustCompile(`^--- (?:expected$|\w+:\S*/\S+$)`)
	failureLabel = regexp.MustCompile(`^\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\] `)
	// leadIn matches lines that only announce the complaint.
	leadIn = regexp.MustCompile(`^(?:Timed out after [\d.]+s\.|Failed after [\d.]+s\.|Test Panicked|(?:Received u|U)nexpected error:|Expected error:|` +
		`Expected success, but got an error:|The function passed to \w+ (?:failed|returned) .*:|\S*v\d\w*/[A-Z]\w*/\S+|(?:\S+\.go:\d+: )?failed in step \S+)$`)
)

// message gathers a framework's failure message, without its filler, diffs and stack traces.
type message struct {
	lines  []Line
	inDiff bool
	ended  bool
}

func (m *message) add(line Line) {
	text := strings.TrimSpace(line.Text)
	switch {
	case m.ended || len(m.lines) >= maxMessage:
	case hasAnyPrefix(text, "Full Stack Trace", "goroutine ", "This is the Progress Report", "Here's a current progress report"):
		m.ended = true
	case diffStart.MatchString(text):
		m.inDiff = true
	case m.inDiff && (text == "" || hasAnyPrefix(line.Text, " ", "\t", "+", "-", "@@")):
	default:
		m.inDiff = false
		if !sourceLocation.MatchString(text) && !messageFiller.MatchString(text) {
			line.Text = failureLabel.ReplaceAllLiteralString(text, "")
			m.lines = appendLines(m.lines, maxMessage, line)
		}
	}
}

// assertion returns the message with its complaint first.
func (m *message) assertion() []Line {
	lines := slices.Clone(m.lines)
	first := slices.IndexFunc(lines, func(l Line) bool { return !leadIn.MatchString(l.Text) })
	// A bare "Expected" needs the lines after it, and says less than the timeout before it.
	if first > 0 && lines[first].Text != "Expected" {
		complaint := lines[first]
		lines = slices.Insert(slices.Delete(lines, first, first+1), 0, complaint)
	}
	return lines[:min(len(lines), maxAssertion)]
}

// blame gives a failed test its assertion and the objects that it names.
func (t *Test) blame(assertion []Line) {
	t.Failed, t.Assertion = true, assertion
	t.WaitedFor = addRefs(t.WaitedFor, refsInLines(assertion)...)
}
