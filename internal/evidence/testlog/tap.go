package testlog

import (
	"path"
	"regexp"
	"strconv"
	"strings"
)

var (
	tapPlan   = regexp.MustCompile(`^1\.\.(\d+)$`)
	tapResult = regexp.MustCompile(`^(not )?ok \d+ (?:- )?(.*?)(?: (?:# )?in (\d+) ?ms)?(?: # (?i:(skip|todo)\b.*|timeout after .*))?$`)
	batsFile  = regexp.MustCompile(`in test file (\S+?)\.bats, line (\d+)`)
	// batsCommand matches the source line that bats quotes.
	batsCommand = regexp.MustCompile("^\\s*`(.*)' failed(?: with status \\d+| due to timeout)?$")
)

// tap reads the Test Anything Protocol, which bats prints when it has no terminal.
type tap struct {
	tests         ledger
	planned, seen int
	// earlier holds, by name, the first indexed tests: those of the runs before this one.
	earlier map[string][]*Test
	indexed int
	// previous is the last result or the plan: the next test began there.
	previous Line
	failure  *batsFailure
}

func (t *tap) read(e *entry) bool {
	if t.failure != nil && hasAnyPrefix(e.Text, "#", "  ") && !strings.HasPrefix(e.Text, "##[") {
		e.Text = strings.TrimPrefix(strings.TrimPrefix(e.Text, "#"), " ")
		t.failure.read(e)
		return true
	}
	if !hasAnyPrefix(e.Text, "1..", "ok ", "not ok ") {
		return false
	}
	if match := tapPlan.FindStringSubmatch(e.Text); match != nil {
		t.closeFailure()
		if t.planned > 0 {
			t.startAgain()
		}
		t.planned, _ = strconv.Atoi(match[1]) // A plan too large to read is as good as none.
		t.previous = kept(e.Line)
		return true
	}
	match := tapResult.FindStringSubmatch(e.Text)
	if match == nil || match[2] == "" {
		return false
	}
	t.closeFailure()
	t.record(match, e.Line)
	return true
}

func (t *tap) startAgain() {
	if t.earlier == nil {
		t.earlier = map[string][]*Test{}
	}
	for _, test := range t.tests.tests[t.indexed:] {
		t.earlier[test.Name] = append(t.earlier[test.Name], test)
	}
	t.seen, t.indexed = 0, len(t.tests.tests)
}

func (t *tap) record(match []string, line Line) {
	const millisecondsPerSecond = 1000
	test := Test{Name: clip(match[2]), Duration: seconds(match[3]) / millisecondsPerSecond}
	test.extend(line)
	if test.Duration > 0 {
		test.endAt(line.Time)
	} else if t.previous.Number > 0 {
		test.Start = t.previous.Time
	}
	// Within a run, files may share a title; only a later run is a retry.
	for _, earlier := range t.earlier[test.Name] {
		if match[1] == "" && (earlier.Failed || earlier.Retried) {
			test.Retried, test.Complaint = true, earlier.Complaint
		}
		earlier.Name = ""
	}
	delete(t.earlier, test.Name)
	t.seen++
	t.previous = kept(line)
	switch {
	case match[4] != "":
	case match[1] != "":
		t.failure = &batsFailure{test: testRun{Test: test}, result: t.previous}
	default:
		t.tests.add(test)
	}
}

func (t *tap) closeFailure() {
	if t.failure != nil {
		t.tests.add(t.failure.finish())
		t.failure = nil
	}
}

func (t *tap) busy() bool { return t.seen < t.planned }

func (t *tap) outcome() outcome {
	t.closeFailure()
	done := t.tests.outcome()
	done.concluded = t.planned > 0 && !t.busy() && len(done.tests) > 0
	if t.busy() {
		done.running = &testRun{Test: Test{Name: "test " + strconv.Itoa(t.seen+1)}}
		done.running.extend(t.previous)
	}
	return done
}

// batsFailure reads what bats says of a failed test: where it failed, the command, and then its output.
type batsFailure struct {
	test   testRun
	result Line
	source string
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
	if b.shell.blame(test); test.Complaint.Line.Text == "" {
		test.blame(Complaint{}, []Line{b.result})
	}
	test.Complaint.Source = b.source
	// bats prints the command before its output, so all that the test printed came before the failure.
	for i := range test.uses {
		test.uses[i].line = 0
	}
}
