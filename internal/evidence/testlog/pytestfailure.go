package testlog

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// exitedBadly matches an assertion about the exit status of a command, whose output then says more.
var exitedBadly = lazyregexp.New(`(?i)return(?:ed)? ?code|exit[ _]?(?:code|status)|non-zero`)

// pytestFailure reads one failure's traceback and captured output.
type pytestFailure struct {
	test    testRun
	heading Line
	// raised is the last exception of a chain: the lines that pytest marks with "E".
	raised   message
	inRaised bool
	// statement is the source that pytest marks with ">", and source the last position in the test's own code.
	statement, source string
	errors            errorLines
	captured          bool
	tornDown          bool
}

func (f *pytestFailure) read(e *entry) {
	if match := pytestCapture.FindStringSubmatch(e.Text); match != nil {
		f.captured, f.tornDown = true, match[1] == "teardown"
		return
	}
	if e.Diagnostic = f.tornDown; f.tornDown {
		return
	}
	f.test.LastLine = e.Number
	text, raised := strings.CutPrefix(e.Text+" ", "E ")
	switch {
	case f.captured:
		f.errors.add(e.Line, weigh(e.Text))
		// The output stands after the failure in the file, but came before it.
		f.test.note(Line{Number: f.heading.Number, Text: e.Text})
	case raised:
		if !f.inRaised {
			f.raised = message{}
		}
		f.raised.add(Line{Number: e.Number, Text: text, Time: e.Time})
	case hasAnyPrefix(e.Text, "    ", ">"):
		e.Echo = true
		if statement, ok := strings.CutPrefix(e.Text, ">"); ok {
			f.statement = clip(strings.TrimSpace(statement))
		}
	default:
		f.errors.add(e.Line, weigh(e.Text))
		if source := ownFrame(e.Text); source != "" {
			f.source = source
		}
	}
	f.inRaised = raised
}

// blame gives a test the failure's complaint.
func (f *pytestFailure) blame(test *testRun) {
	c := f.raised.complaint()
	c.Source = f.source
	if pythonAssert.MatchString(c.Message) && strings.HasPrefix(f.statement, "assert ") {
		// The source is the same in every run, and the values are not.
		c.Message = f.statement
	}
	if printed := f.errors.final.Line; (c.Kind == Exited || c.Error == "" && exitedBadly.MatchString(c.Message)) && printed.Number > 0 {
		command := c.Command
		c = readError([]Line{printed})
		c.Command, c.Source = command, f.source
	}
	lines := f.raised.words()
	if len(lines) == 0 {
		lines = f.errors.best()
	}
	lines = appendLines(lines[:min(len(lines), maxBurst)], maxAssertion, f.errors.bursts[plainError]...)
	if c.Error != "" {
		// What `kubectl port-forward` or a client library printed may say where a call failed.
		lines = appendLines(lines, maxAssertion, f.errors.bursts[mention]...)
	}
	test.blame(c, lines)
}

func (f *pytestFailure) finish() Test {
	if f.blame(&f.test); f.test.Complaint.Line.Text == "" {
		f.test.blame(Complaint{}, []Line{f.heading})
	}
	return f.test.result()
}
