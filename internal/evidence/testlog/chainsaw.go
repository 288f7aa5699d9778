package testlog

import (
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	// chainsawRow matches "| time | test | [scenario |] step | OPERATION | STATUS | [object]".
	chainsawRow = lazyregexp.New(`^\s*(?:\w+\.go:\d+: *)?(\| \d\d:\d\d:\d\d \| ([^|]+?) *\|(?:[^|]*\|)?([^|` +
		`]*)\| ([A-Z]+) *\| ([A-Z]+) *\|(?: (.*))?)$`)
	chainsawSection = lazyregexp.New(`^=== (COMMAND|STDOUT|STDERR|ERROR|WARNING)$`)
	chainsawTotal   = lazyregexp.New(`^- (Passed|Failed) +tests (\d+)$`)
	// chainsawName matches a name, its folder if --full-name is on, and the suffix of a scenario or a namesake.
	chainsawName = lazyregexp.New(`^(?:(.*?)\[([^\]]*[^\]\d][^\]]*)\]|([^/\[#]+))`)
)

// row is a line of Chainsaw's table.
type row struct {
	text, test, step, operation, status, object string
}

func parseRow(text string) *row {
	if !strings.Contains(text, " | ") {
		return nil
	}
	match := chainsawRow.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	return &row{text: match[1], test: match[2], step: strings.TrimSpace(match[3]), operation: match[4], status: match[5], object: match[6]}
}

// chainsaw reads Chainsaw's output. Each row names its test, so tests that run at once stay apart.
type chainsaw struct {
	runs  map[string]*chainsawRun
	order []*chainsawRun
	// current is the test of the last row, and section the part of that row's text being read.
	current *chainsawRun
	section string
	indent  int
	// clock is the time of the last row.
	clock time.Time

	started, summed, concluded, anyFailed, overflowed bool
}

type chainsawRun struct {
	testRun
	// shell and object belong to the operation under way.
	shell     shellOutput
	object    []Ref
	began     time.Time
	operation string
	// errorRow is the first error; the rows after it are diagnostics and cleanup.
	errorRow   Line
	errorText  message
	settled    bool // the error's text is over
	tidying    bool // the test's last row was of its cleanup
	reported   bool // its result was printed
	skipped    bool
	resultLine Line
}

func (c *chainsaw) read(e *entry) bool {
	if r := parseRow(e.Text); r != nil && (c.section == "" || c.indent == 0 || indentation(e.Text) < c.indent) {
		c.readRow(e, r)
		return true
	}
	if c.section != "" && c.indent > 0 && indentation(e.Text) >= c.indent {
		c.readBody(e)
		return true
	}
	if c.readMarker(e) {
		c.leaveRow()
		return true
	}
	if c.current == nil {
		return false
	}
	// The runner turns an indented workflow command into an unindented annotation.
	annotation := e.annotated || strings.HasPrefix(e.Text, warningMarker)
	if chainsawSection.MatchString(strings.TrimSpace(e.Text)) {
		c.indent = indentation(e.Text)
	} else if c.section == "" || c.indent > 0 && !annotation {
		return false
	}
	c.readBody(e)
	return true
}

// run returns the record of a test, as a row or `go test` names it.
func (c *chainsaw) run(fullName string) *chainsawRun {
	name, suite := fullName, ""
	if match := chainsawName.FindStringSubmatch(fullName); match != nil {
		name, suite = match[2]+match[3], match[1]
	}
	key := suite + "/" + strings.ReplaceAll(name, " ", "_")
	if run := c.runs[key]; run != nil {
		return run
	}
	run := &chainsawRun{}
	run.Name, run.Suite = clip(name), clip(suite)
	if len(c.order) >= maxRunning {
		c.overflowed = true
		return run
	}
	if c.runs == nil {
		c.runs = map[string]*chainsawRun{}
	}
	c.runs[clip(key)], c.order = run, append(c.order, run)
	return run
}

func (c *chainsaw) leaveRow() {
	if c.current != nil && c.current.errorRow.Number > 0 {
		c.current.settled = true
	}
	c.current, c.section = nil, ""
}

func (c *chainsaw) readRow(e *entry, r *row) {
	c.leaveRow()
	c.clock = onClock(r.text[len("| "):len("| 15:04:05")], e.Time)
	e.Text, e.Time, c.started = r.text, c.clock, true
	run := c.run(r.test)
	c.current = run
	if e.Time.Before(run.Start) {
		// The output was held back.
		run.Start = e.Time
	}
	if run.settled {
		e.Diagnostic = true
		return
	}
	if r.operation == "CLEANUP" || r.operation == "FINALLY" || r.operation == "TRY" {
		run.tidying = r.operation != "TRY"
	}
	if r.status == "RUN" || r.status == "BEGIN" {
		run.shell, run.object, run.began = shellOutput{}, nil, e.Time
		run.command, run.activity = Line{}, Line{}
		run.step = Line{Number: e.Number, Text: clip(r.step)}
	}
	if run.object = refsInText(r.object); len(run.object) > 0 {
		run.use(e.Line, run.object[0])
	}
	if r.status == "ERROR" {
		run.errorRow, run.operation, run.tidying = kept(e.Line), r.operation, false
		run.End = e.Time
	}
	run.own(e.Line)
}

// own counts a line as the test's, unless its script has begun to dump diagnostics or its work is done.
func (r *chainsawRun) own(line Line) {
	if r.FirstLine == 0 || !r.tidying && (!r.shell.dumping || r.shell.verdict.Number == line.Number) {
		r.extend(line)
	}
}

func (c *chainsaw) readBody(e *entry) {
	run := c.current
	e.Text = e.Text[min(c.indent, indentation(e.Text)):]
	e.Diagnostic, e.Time = run.settled, c.clock
	if match := chainsawSection.FindStringSubmatch(e.Text); match != nil {
		c.section, e.Echo = match[1], true
		return
	}
	if snapshot := snapshotIn(e.Text); snapshot != "" && c.section != "COMMAND" {
		run.Snapshot = snapshot
	}
	command, traced := cutTrace(e.Text)
	e.Echo = c.section == "COMMAND" || traced && c.section != "ERROR"
	switch {
	case run.settled:
		return
	case c.section == "COMMAND":
		run.shell.source(e.Line)
		run.noteCommand(e.Line)
	case c.section == "ERROR":
		if run.errorRow.Number > 0 {
			run.errorText.add(e.Line)
		}
	case traced:
		run.shell.command(&run.testRun, e.Line, command)
	default:
		e.Diagnostic = !run.shell.output(&run.testRun, e.Line)
	}
	run.own(e.Line)
}

// readMarker takes the lines of Go's test runner that are about Chainsaw, and Chainsaw's summary.
func (c *chainsaw) readMarker(e *entry) bool {
	if marker, ok := parseGoMarker(e.Text); ok && (marker.name == "chainsaw" || strings.HasPrefix(marker.name, "chainsaw/")) {
		c.started = true
		if name, ok := strings.CutPrefix(marker.name, "chainsaw/"); ok {
			c.run(name).mark(marker, e.Line)
		}
		c.anyFailed = c.anyFailed || marker.verb == verbFail
		return true
	}
	if !c.started {
		return false
	}
	if match := chainsawTotal.FindStringSubmatch(e.Text); match != nil {
		if match[1] == "Passed" {
			c.concluded = match[2] != "0"
		} else {
			c.anyFailed, c.summed = c.anyFailed || match[2] != "0", true
		}
		return true
	}
	return e.Text == "PASS" || e.Text == "FAIL" || e.Text == "Tests Summary..."
}

func (r *chainsawRun) mark(marker goMarker, line Line) {
	switch marker.verb {
	case verbContinue:
		if r.FirstLine == 0 {
			r.extend(line)
		}
	case verbPass, verbFail, verbSkip:
		r.Failed = r.Failed || marker.verb == verbFail
		r.skipped = marker.verb == verbSkip && !r.Failed
		r.Duration = max(r.Duration, marker.duration)
		if !r.reported || marker.verb == verbFail {
			r.reported, r.resultLine = true, kept(line)
		}
	}
}

func (c *chainsaw) busy() bool { return c.started && !c.summed }

func (c *chainsaw) outcome() outcome {
	done := outcome{concluded: c.concluded && c.summed, overflowed: c.overflowed}
	var latest *chainsawRun
	for _, run := range c.order {
		if run.errorRow.Number > 0 && !run.reported {
			run.Failed = true
		}
		switch {
		// Rows of the suite's own set-up stand under its name.
		case run.Name == "chainsaw" && !run.Failed:
		case run.skipped || run.FirstLine == 0 && !run.reported:
		case run.Failed || run.reported || c.summed:
			done.tests = append(done.tests, run.finish())
		case latest == nil || run.LastLine > latest.LastLine:
			latest = run
		}
	}
	if latest != nil {
		latest.WaitedFor = latest.object
		done.running = &latest.testRun
	}
	done.broken = c.anyFailed && !anyFailed(done.tests)
	return done
}
