package testlog

import (
	"path"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	cozyStart     = "╭ » Run test: "
	cozyReplay    = "----- captured output -"
	cozyReplayEnd = "----------------------------------------------------------------"
)

var (
	cozyFrame  = lazyregexp.New(`^┊\[\d+:\d\d\] ?`)
	cozyEnd    = lazyregexp.New(`^╰\[(\d+):(\d\d)\] (?:✅ Test OK: (.*)|❌ Test failed: (.*?)(?: \(exit \d+\))?)$`)
	cozyRun    = lazyregexp.New(`cozytest\.sh (\S+)\.bats`)
	appFailed  = lazyregexp.New(`^❌ Test (\S+) failed`)
	capturedTo = lazyregexp.New(`» capturing crust-gather .*snapshots/([^/\s]+)`)
	softRed    = lazyregexp.New(`^» (\S+): failed on .*does not block on`)
	// tracedCommand guesses at commands, from which cozytest has taken the trace's "+ ".
	// Words that also start sentences count only with arguments that a sentence would not have.
	tracedCommand = lazyregexp.New(`^(?:(?:kubectl|helm|talosctl|flux|virtctl|docker|curl|wget|echo|printf|sleep|grep|awk|sed|jq|yq|` +
		`cat|tr|wc|seq|mkdir|mktemp|` +
		`rm|cp|mv|chmod|cd|tee|xargs|base64|nc|mc|iptables|qemu-\S+|xz|true|false|break|continue|:|\[\[?)(?: |$)|` +
		`(?:sh|bash|set|read|test|command|head|tail|sort|cut|kill|date|ip|make) [-+]|timeout [-\d]|(?:exit|return|wait) \d+$|` +
		`(?:export|local|trap) \S|(?:\./|hack/)\S+\.sh(?: |$)|(?:[a-z_][a-z\d_]*|[A-Z_][A-Z\d_]*)=)`)
	shellKeyword = lazyregexp.New(`^(?:#|(?:until|while|for|if|elif|case|do|then) |(?:do|done|then|else|fi|esac)$)`)
	// commandLookalike matches output that starts as a command does: a sentence about one, or logfmt.
	commandLookalike = lazyregexp.New(`^(?:(?:kubectl|helm|talosctl|flux|docker|curl|wget) (?:\S+ )?(?:failed|exited|error)\b|` +
		`(?:time|ts|level)=\S+ .*\w=)`)
)

// toleratedTest returns the test that Cozystack's workflow says it does not block on.
func toleratedTest(text string) (string, bool) {
	if !strings.HasPrefix(text, "» ") {
		return "", false
	}
	match := softRed.FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	return match[1], true
}

// snapshotIn returns the folder that a line says a snapshot goes to, or "".
func snapshotIn(text string) string {
	if strings.Contains(text, "» capturing") {
		if match := capturedTo.FindStringSubmatch(text); match != nil {
			return clip(match[1])
		}
	}
	return ""
}

// cozytest reads the output of Cozystack's hack/cozytest.sh, which runs bats files without bats.
type cozytest struct {
	tests   ledger
	suite   string
	current *testRun
	shell   shellOutput
	// failed is the test whose diagnostics are being printed.
	failed    *Test
	replaying bool
	// inCommand is set when the last line was a traced command.
	inCommand bool
	// suiteFailed is set when a test of the current suite has failed.
	suiteFailed bool
	suiteStart  Line
	// loose is the suite's output outside its tests.
	loose     shellOutput
	concluded bool
}

func (c *cozytest) read(e *entry) bool {
	switch {
	case strings.HasPrefix(e.Text, cozyStart):
		c.current = &testRun{Test: Test{Name: clip(strings.TrimPrefix(e.Text, cozyStart)), Suite: c.suite}}
		c.current.extend(e.Line)
		c.shell, c.failed, c.replaying = shellOutput{}, nil, false
	case c.replaying && snapshotIn(e.Text) == "":
		e.Echo, c.replaying = true, e.Text != cozyReplayEnd
	case strings.HasPrefix(e.Text, "┊["):
		c.readFramed(e)
	case strings.HasPrefix(e.Text, "╰["):
		return c.readEnd(e)
	case strings.HasPrefix(e.Text, cozyReplay):
		e.Echo, c.replaying = true, true
	default:
		return c.readBetween(e)
	}
	return true
}

func (c *cozytest) readFramed(e *entry) {
	e.Text = e.Text[len(cozyFrame.FindString(e.Text)):]
	if c.inCommand && continuesCommand(e.Text) {
		e.Echo = true
		c.shell.source(e.Line)
		return
	}
	command, traced := cutTrace(e.Text)
	if !traced {
		command, traced = e.Text, looksLikeCommand(e.Text)
	}
	e.Echo, c.inCommand = traced, traced
	if c.current == nil {
		return
	}
	if traced {
		c.shell.command(c.current, e.Line, command)
	} else {
		e.Diagnostic = !c.shell.output(c.current, e.Line)
	}
	if !c.shell.dumping || c.shell.verdict.Number == e.Number {
		c.current.extend(e.Line)
	}
}

func looksLikeCommand(text string) bool {
	return tracedCommand.MatchString(text) && !commandLookalike.MatchString(text)
}

// continuesCommand recognises the further lines of a script that was passed to a traced `sh -c`.
func continuesCommand(text string) bool {
	code := strings.TrimSpace(text)
	return indentation(text) > 0 && (looksLikeCommand(code) || shellKeyword.MatchString(code))
}

func (c *cozytest) readEnd(e *entry) bool {
	match := cozyEnd.FindStringSubmatch(e.Text)
	if match == nil {
		return false
	}
	e.Text = e.Text[strings.IndexByte(e.Text, ' ')+1:]
	test := testRun{Test: Test{Name: clip(match[3] + match[4]), Suite: c.suite, Duration: 60*seconds(match[1]) + seconds(match[2])}}
	if c.current == nil {
		c.shell = shellOutput{}
		test.extend(e.Line)
		test.endAt(e.Time)
	} else {
		c.current.Duration = test.Duration
		test = *c.current
	}
	failed := match[4] != ""
	if !c.shell.dumping || !failed {
		test.extend(e.Line)
	}
	if failed {
		c.shell.blame(&test, e.Line)
	}
	if added := c.tests.put(test.result()); failed {
		c.failed, c.suiteFailed = added, true
	}
	c.current = nil
	return true
}

// readBetween takes what the workflow and the exit trap print around the tests.
func (c *cozytest) readBetween(e *entry) bool {
	if app, ok := strings.CutPrefix(e.Text, groupMarker+"Testing "); ok {
		c.startSuite(app, e.Line)
	} else if strings.Contains(e.Text, "cozytest.sh ") {
		if match := cozyRun.FindStringSubmatch(e.Text); match != nil {
			c.startSuite(path.Base(match[1]), e.Line)
		}
	}
	if strings.HasPrefix(e.Text, "✅ All ") && strings.HasSuffix(e.Text, " tests passed") {
		c.concluded = true
	}
	if strings.HasPrefix(e.Text, "❌ Test ") && !c.suiteFailed {
		c.failApp(e.Line)
	}
	if c.failed == nil {
		if c.suite != "" && !e.Echo {
			c.loose.output(&testRun{}, e.Line)
		}
		return false
	}
	if snapshot := snapshotIn(e.Text); snapshot != "" {
		c.failed.Snapshot, c.failed.Suite, c.replaying = snapshot, snapshot, false
	}
	e.aftermath = true
	return false
}

func (c *cozytest) startSuite(name string, line Line) {
	c.suiteStart, c.loose = kept(line), shellOutput{}
	c.suite, c.failed, c.suiteFailed = clip(name), nil, false
}

// failApp records an app whose file failed before or between its tests.
func (c *cozytest) failApp(line Line) {
	if match := appFailed.FindStringSubmatch(line.Text); match != nil && match[1] == c.suite {
		test := testRun{Test: Test{Name: c.suite, Suite: c.suite, FirstLine: c.suiteStart.Number, Start: c.suiteStart.Time}}
		test.extend(line)
		c.loose.blame(&test, line)
		c.tests.put(test.result())
	}
}

func (c *cozytest) busy() bool { return c.current != nil || c.replaying }

func (c *cozytest) outcome() outcome {
	done := c.tests.outcome()
	done.concluded = c.concluded
	if c.current != nil {
		c.shell.blame(c.current)
		done.running = c.current
	}
	return done
}
