package testlog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	// goLogLine matches the position before a message of t.Log or t.Error, and the name and time that terratest adds.
	goLogLine    = lazyregexp.New(`^\s*(?:Test\S+ \d{4}-\S+ )?[\w.-]+\.go:\d+:(?: |$)`)
	kuttlLogLine = lazyregexp.New(`^\s*logger\.go:\d+: (\d\d:\d\d:\d\d) \| \S+ \| ?`)
	// relayedLog matches a message that a logger passed on to t.Log, with its own time and level.
	relayedLog = lazyregexp.New(`\.go:\d+: (?:[DIWE] \d\d:|[IWE]\d{4} |\d{4}-\S+\s+(?i:debug|info|warn|error)\s|time=|"level"=)`)
	// postMortem matches the message with which a failed test starts to dump the cluster.
	postMortem = lazyregexp.New(`(?i)post-?mortem|\bFAILED at \d|^\W*(?:test failed[,.:;]? )?(?:dumping|collecting|gathering|` +
		`exporting|capturing) ` +
		`.*(?:logs?|objects|state|diagnostics|events|artifacts|debug|bundle|resources)`)
	// tidying matches an error of a test's cleanup.
	tidying = lazyregexp.New(`(?i)\b(?:clean(?:ing)? ?up|tear(?:ing)? ?down|(?:to|error|not) (?:delet|destroy|remov|uninstall|` +
		`collect|dump|export|archiv)\w+|(?:get|fetch)\w* (?:\w+ )?logs)\b`)
	// complaintWords matches a message that finds fault without a word of error.
	complaintWords = lazyregexp.New(`(?i)\b(?:unexpected(?:ly)?|missing|wrong|incorrect|never|not|no|bad|stuck|timeout|timed out)\b|` +
		`n't\b`)
)

// goOutput follows what a Go test prints.
type goOutput struct {
	// crash is a panic and its stack.
	crash message
	// report holds what is known to be a failure: testify's and Gomega's, or kuttl's failed step.
	report   message
	inReport bool
	kuttl    bool
	// logged holds the last messages, each with its further lines. t.Log and t.Error look alike.
	logged []goMessage
	// dumping is set once the test has failed and begun its post-mortem.
	dumping bool
	shell   shellOutput
	result  Line
	// clock is the time of kuttl's last line, and stepBegan that of the start of its step.
	clock, stepBegan time.Time
}

// goMessage is a message, and what the test was doing when it logged that.
type goMessage struct {
	lines                   []Line
	activity, command       Line
	recent                  []Line
	positioned, isNarration bool
}

func (m goMessage) text() string { return withoutLogPrefix(m.lines[0].Text) }

// read takes a line, and reports whether it is the test's own and not a diagnostic.
func (o *goOutput) read(run *testRun, e *entry) bool {
	if match := matchIf(strings.Contains(e.Text, "logger.go:"), kuttlLogLine, e.Text); match != nil {
		o.clock = onClock(match[1], e.Time)
		return o.readKuttlLog(run, e, Line{Number: e.Number, Text: e.Text[len(match[0]):], Time: o.clock})
	}
	positioned := strings.Contains(e.Text, ".go:") && goLogLine.MatchString(e.Text)
	if positioned && strings.Contains(e.Text, ": failed in step ") {
		o.kuttl, o.inReport = true, true
	}
	switch {
	case o.kuttl:
		if e.Diagnostic = !o.inReport; o.inReport {
			o.report.add(Line{Number: e.Number, Text: e.Text[len(goLogLine.FindString(e.Text)):], Time: e.Time})
		}
		return o.inReport
	case e.Echo || isGoFraming(e.Text) || strings.TrimSpace(e.Text) == "":
		return true
	case len(o.crash.lines) > 0 || strings.HasPrefix(e.Text, "panic: ") && !o.dumping:
		o.crash.add(e.Line)
		return true
	}
	o.readMessage(run, e.Line, positioned)
	e.Diagnostic = o.dumping && !o.inReport
	return !e.Diagnostic
}

func (o *goOutput) readMessage(run *testRun, line Line, positioned bool) {
	text := strings.TrimSpace(line.Text)
	last := len(o.logged) - 1
	continues := !positioned && last >= 0 && indentation(line.Text) > indentation(o.logged[last].lines[0].Text)
	o.inReport = o.inReport && continues
	if continues && !o.inReport && startsReport(text) && !o.report.ended {
		o.inReport = true
		o.report.addAll(o.logged[last].lines)
	}
	switch {
	case o.inReport:
		o.report.add(line)
	case o.dumping && positioned:
		o.logged = append(o.logged[:min(len(o.logged), maxMessage)], goMessage{lines: []Line{line}, isNarration: true})
	case o.dumping:
	case continues:
		if lines := &o.logged[last].lines; len(*lines) < maxMessage {
			*lines = append(*lines, line)
		}
	case last >= 0 && containsAny(text, "ortem", "FAILED", "ing ") && postMortem.MatchString(withoutLogPrefix(text)) && o.hasComplained():
		o.dumping = true
	default:
		logged := goMessage{lines: []Line{line}, activity: run.activity, command: run.command, recent: slices.Clone(run.recent)}
		// terratest and loggers print a position too, but never fail a test that way.
		logged.positioned = positioned && !strings.HasPrefix(text, "Test") && !relayedLog.MatchString(text)
		if len(o.report.lines) == 0 {
			run.note(line)
		}
		logged.isNarration = run.activity.Number == line.Number || run.command.Number == line.Number
		o.logged = appendLatest(o.logged, maxMessage, logged)
	}
}

// startsReport recognises the line that shows a message to be a failure of testify or Gomega.
func startsReport(text string) bool {
	return strings.HasPrefix(text, "Error Trace:") || strings.HasPrefix(text, "<") && gomegaValue.MatchString(text) ||
		strings.HasPrefix(text, "Timed out after ")
}

func (o *goOutput) hasComplained() bool {
	return len(o.report.lines) > 0 || slices.ContainsFunc(o.logged[max(0, len(o.logged)-maxBurst):], goMessage.complains)
}

func (m goMessage) complains() bool {
	text := m.text()
	if text == "" && len(m.lines) > 1 {
		text = m.lines[1].Text
	}
	if isRetry(text) || isHarmless(strings.ToLower(text)) {
		return false
	}
	if m.isNarration {
		// "waiting for the API: got 0, want 1" says what the test was doing, and then what went wrong.
		text = afterColon(text)
	}
	return soundsLikeError(text) || assertionWords.MatchString(text) || gaveUp.MatchString(text) || complaintWords.MatchString(text)
}

func (o *goOutput) readKuttlLog(run *testRun, e *entry, line Line) bool {
	command, traced := cutTrace(line.Text)
	if started, ok := strings.CutPrefix(line.Text, "running command: ["); ok {
		command, traced = strings.TrimSuffix(started, "]"), true
	}
	e.Echo = traced
	if o.kuttl {
		// After the failure come the namespace's events and its deletion.
		o.inReport, e.Diagnostic = false, true
		run.noteNamespace(line.Text)
		return false
	}
	switch {
	case strings.HasPrefix(line.Text, "starting test step "):
		o.shell, o.stepBegan = shellOutput{}, line.Time
	case strings.HasPrefix(line.Text, "collecting log output for "):
		o.shell.dumping = true
	case traced:
		o.shell.command(run, line, command)
	case !hasAnyPrefix(line.Text, "test step failed ", "command failure, skipping"):
		e.Diagnostic = !o.shell.output(run, line)
	}
	if !o.shell.dumping {
		run.extend(line)
	}
	return true
}

// blame gives a failed test its complaint: a panic, a report that is known to be a failure, or the likeliest message.
func (o *goOutput) blame(run *testRun) {
	switch {
	case len(o.crash.lines) > 0 && (len(o.report.lines) == 0 || o.kuttl):
		run.fail(&o.crash)
	case o.kuttl:
		o.blameKuttl(run)
	case len(o.report.lines) > 0:
		run.fail(&o.report)
	case len(o.logged) > 0:
		chosen := o.likeliest()
		run.activity, run.command, run.recent = chosen.activity, chosen.command, chosen.recent
		var m message
		m.addAll(chosen.lines)
		if len(m.lines) > 0 && !chosen.positioned {
			m.lines[0].Text = chosen.text()
		}
		run.fail(&m)
	}
	if run.Complaint.Line.Text == "" {
		run.blame(Complaint{}, appendLines(nil, 1, append([]Line{o.result}, o.crash.lines...)...))
	}
}

func (o *goOutput) blameKuttl(run *testRun) {
	words := o.report.words()
	if len(words) > 0 && containsAny(words[0].Text, "exit status ", "command \"") {
		o.shell.blame(run, words...)
		return
	}
	run.command, run.activity, run.recent = Line{}, Line{}, nil
	run.fail(&o.report)
	c := &run.Complaint
	if strings.HasSuffix(c.Error, `" not found`) && len(c.Targets) > 0 {
		c.Kind, c.For, c.Error = Waited, "create", ""
	}
	if c.Kind == Waited && !o.stepBegan.IsZero() {
		c.Timeout = run.End.Sub(o.stepBegan).Round(time.Second)
	}
}

// likeliest returns the message that failed the test. A fatal one is the last but for the cleanup's,
// and an earlier error may well have been survived: so it is the last one that finds fault.
func (o *goOutput) likeliest() goMessage {
	logged := o.logged
	if last := logged[len(logged)-1]; toolError.MatchString(last.text()) && len(logged) > 1 && logged[len(logged)-2].isNarration {
		// The test ended on what a command printed.
		return last
	}
	if slices.ContainsFunc(logged, func(m goMessage) bool { return m.positioned }) {
		// t.Error always gives a position. The rest is the output of programs and libraries.
		logged = slices.DeleteFunc(slices.Clone(logged), func(m goMessage) bool { return !m.positioned })
	}
	var ofCleanup, plain *goMessage
	for i := len(logged) - 1; i >= 0; i-- {
		m := &logged[i]
		const moment = 5 * time.Second
		switch {
		case plain != nil && (m.isNarration || plain.lines[0].Time.Sub(m.lines[0].Time) > moment):
			// The test went on after whatever it logged before this.
			return *plain
		case m.complains() && tidying.MatchString(m.text()):
			ofCleanup = m
		case m.complains():
			return *m
		case plain == nil && ofCleanup == nil && !m.isNarration && !isRetry(m.text()):
			plain = m
		}
	}
	return *cmp.Or(ofCleanup, plain, &logged[len(logged)-1])
}

func isGoFraming(text string) bool {
	_, isMarker := parseGoMarker(text)
	return isMarker || text == verbFail || strings.HasPrefix(text, "FAIL\t") && !isBuildFailure(text)
}

func isBuildFailure(text string) bool {
	return strings.HasSuffix(text, " [build failed]") || strings.HasSuffix(text, " [setup failed]")
}
