package testlog

import (
	"path"
	"strings"
)

// batsFailure reads what bats says of a failed test: where it failed, the command, and then its output.
type batsFailure struct {
	test   testRun
	result Line
	source string
	// report is what bats-assert says of an assertion.
	report []Line
	shell  shellOutput
}

func (b *batsFailure) read(e *entry) {
	if match := batsCommand.FindStringSubmatch(e.Text); match != nil {
		e.Echo = true
		b.shell.action = kept(e.Line)
		b.shell.last = b.shell.action
		b.test.noteCommand(Line{Number: e.Number, Text: match[1], Time: e.Time})
		// The output that follows is also of the commands before this one.
		b.test.namespace = ""
	} else if match := batsFile.FindStringSubmatch(e.Text); match != nil {
		b.test.Suite, b.source = clip(path.Base(match[1])), clip(match[1]+".bats:"+match[2])
	} else if _, traced := cutTrace(e.Text); traced {
		e.Echo = true
	} else if text := strings.TrimSpace(e.Text); len(b.report) > 0 || strings.HasPrefix(text, "-- ") && strings.HasSuffix(text, " --") {
		b.report = appendLines(b.report, maxMessage, e.Line)
	} else if !hasAnyPrefix(strings.TrimSpace(e.Text), "(from function ", "from function ") {
		e.Diagnostic = !b.shell.output(&b.test, e.Line)
	}
	if !e.Diagnostic {
		b.test.LastLine = e.Number
	}
}

func (b *batsFailure) finish() Test {
	b.blame(&b.test)
	return b.test.result()
}

func (b *batsFailure) blame(test *testRun) {
	if len(b.report) > 0 {
		test.blame(b.readReport(), b.report)
	} else if b.shell.blame(test); test.Complaint.Line.Text == "" {
		test.blame(Complaint{}, []Line{b.result})
	}
	test.Complaint.Source = b.source
	// bats prints the command before its output, so all that the test printed came before the failure.
	for i := range test.uses {
		test.uses[i].line = 0
	}
}

// readReport reads the report of bats-assert: a title, and then what was wanted and what the command printed.
func (b *batsFailure) readReport() Complaint {
	c := silentFailure(b.shell.last)
	c.Kind, c.Line = Asserted, joinLines(b.report[:min(len(b.report), maxBurst)])
	var printed []Line
	wanted := false
	for _, line := range b.report[1:] {
		if match := batsSide.FindStringSubmatch(line.Text); match != nil {
			wanted, line.Text = match[1] != "", match[2]
		}
		if wanted {
			c.Want = joinWords(c.Want, line.Text)
		} else if line.Text != "--" {
			printed = append(printed, line)
		}
	}
	c.Got = joinLines(printed).Text
	if inner := innermost(printed); toolError.MatchString(inner.Text) && !strings.Contains(b.report[0].Text, "should not") {
		return readError([]Line{inner})
	}
	return c
}
