package testlog

import (
	"regexp"
	"slices"
	"strings"
)

var (
	goLogLine    = regexp.MustCompile(`^\s*[\w.-]+\.go:\d+:(?: |$)`)
	testifyField = regexp.MustCompile(`^\s*(Error Trace|Error|Test|Messages|Diff):\s*`)
	kuttlLogLine = regexp.MustCompile(`^\s*logger\.go:\d+: \d\d:\d\d:\d\d \| \S+ \| ?`)
)

// goOutput follows what a Go test prints. t.Log and t.Error look alike, so it takes, in this order:
// a panic, kuttl's or testify's own report, the errors among the lines, and the last message.
type goOutput struct {
	panic []Line
	// report is testify's first failure, or kuttl's failed step.
	report   message
	inReport bool
	kuttl    bool
	testify  bool
	last     []Line
	errors   errorLines
	shell    shellOutput
	result   Line
}

// read takes a line, and reports whether it is the test's own and not a diagnostic.
func (o *goOutput) read(e *entry) bool {
	if frame := kuttlLogLine.FindString(e.Text); frame != "" {
		return o.readKuttlLog(e, e.Text[len(frame):])
	}
	logged := goLogLine.MatchString(e.Text)
	if logged && strings.Contains(e.Text, ": failed in step ") {
		o.kuttl, o.inReport = true, true
	}
	switch {
	case o.kuttl:
		o.readKuttlReport(e, logged)
		return o.inReport
	case e.echo || len(o.panic) > 0 || isGoFraming(e.Text):
		return true
	case strings.HasPrefix(e.Text, "panic: "):
		o.panic = []Line{kept(e.Line)}
		return true
	case logged:
		o.last, o.inReport = nil, false
	}
	o.readTestify(e.Line)
	o.last = appendLines(o.last, maxBurst, e.Line)
	o.errors.add(e.Line, weigh(e.Text[len(goLogLine.FindString(e.Text)):]))
	return true
}

func (o *goOutput) readKuttlLog(e *entry, text string) bool {
	command, traced := cutTrace(text)
	if started, ok := strings.CutPrefix(text, "running command: ["); ok {
		command, traced = strings.TrimSuffix(started, "]"), true
	}
	e.echo = traced
	if o.kuttl {
		// After the failure come the namespace's events and its deletion.
		o.inReport, e.Diagnostic = false, true
		return false
	}
	line := Line{Number: e.Number, Text: text, Time: e.Time}
	switch {
	case strings.HasPrefix(text, "starting test step "):
		o.shell = shellOutput{}
	case strings.HasPrefix(text, "collecting log output for "):
		o.shell.dumping = true
	case traced:
		o.shell.command(line, command)
	case !hasAnyPrefix(text, "test step failed ", "command failure, skipping"):
		e.Diagnostic = !o.shell.output(line)
	}
	return true
}

func (o *goOutput) readKuttlReport(e *entry, logged bool) {
	e.Diagnostic = !o.inReport
	if !o.inReport {
		return
	}
	line := e.Line
	if logged {
		line.Text = line.Text[len(goLogLine.FindString(line.Text)):]
	}
	o.report.add(line)
}

func (o *goOutput) readTestify(line Line) {
	if match := testifyField.FindStringSubmatch(line.Text); match != nil {
		if match[1] == "Error Trace" {
			o.report.ended = len(o.report.lines) > 0
			o.testify = true
		}
		o.inReport = o.testify && (match[1] == "Error" || match[1] == "Messages")
		line.Text = line.Text[len(match[0]):]
	}
	if o.inReport {
		o.report.add(line)
	}
}

// blame gives a failed test its assertion.
func (o *goOutput) blame(test *Test) {
	lines := o.report.assertion()
	switch {
	case o.kuttl && len(lines) > 0:
		if at := lines[0].Time; !at.IsZero() {
			test.End = at
		}
		if containsAny(lines[0].Text, "exit status ", "command \"") {
			o.shell.blame(test, lines...)
			return
		}
	case len(lines) > 0:
	case o.errors.telling() && len(o.last) > 0 && max(o.errors.latest[mention], o.errors.latest[plainError]) < o.last[0].Number:
		lines = appendLines(o.errors.best(), maxAssertion, o.last...)
	default:
		lines = o.last
	}
	lines = appendLines(slices.Clone(o.panic), maxAssertion, lines...)
	if len(lines) == 0 {
		lines = appendLines(nil, 1, o.result)
	}
	test.blame(lines)
}

func isGoFraming(text string) bool {
	_, isMarker := parseGoMarker(text)
	return isMarker || text == verbFail || strings.HasPrefix(text, "FAIL\t") && !isBuildFailure(text)
}

func isBuildFailure(text string) bool {
	return strings.HasSuffix(text, " [build failed]") || strings.HasSuffix(text, " [setup failed]")
}
