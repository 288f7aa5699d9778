package testlog

import (
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	tapPlan    = lazyregexp.New(`^1\.\.(\d+)$`)
	tapResult  = lazyregexp.New(`^(not )?ok \d+ (?:- )?(.*?)(?: (?:# )?in (\d+) ?ms)?(?: # (?i:(skip|todo)\b.*|timeout after .*))?$`)
	batsPretty = lazyregexp.New(`^ ([✓✗]) (.+?)(?: \[(\d+)\])?$`)
	batsTotals = lazyregexp.New(`^\d+ tests?, \d+ failures?`)
	// batsSide matches a value in the report of bats-assert.
	batsSide = lazyregexp.New(`^(?:(expected|substring|regexp|line)|output|actual)(?: \(\d+ lines\))? *:(?: (.*))?$`)
	batsFile = lazyregexp.New(`in test file (\S+?)\.bats, line (\d+)`)
	// batsCommand matches the source line that bats quotes.
	batsCommand = lazyregexp.New("^\\s*`(.*)' failed(?: with status \\d+| due to timeout)?$")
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
	pretty   bool
}

func (t *tap) read(e *entry) bool {
	if t.failure != nil && hasAnyPrefix(e.Text, "#", "  ") && !strings.HasPrefix(e.Text, "##[") {
		e.Text = strings.TrimPrefix(strings.TrimPrefix(e.Text, "#"), " ")
		t.failure.read(e)
		return true
	}
	if t.readPretty(e) {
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

// readPretty takes a line of the format that bats has for terminals. Other tools print such marks too, so a file's name must come first.
func (t *tap) readPretty(e *entry) bool {
	if strings.HasSuffix(e.Text, ".bats") && !strings.Contains(e.Text, " ") {
		t.closeFailure()
		t.pretty, t.previous = true, kept(e.Line)
		return true
	}
	if !t.pretty {
		return false
	}
	if batsTotals.MatchString(e.Text) {
		t.closeFailure()
		t.pretty, t.planned = false, t.seen
		return true
	}
	match := batsPretty.FindStringSubmatch(e.Text)
	if match == nil {
		return false
	}
	t.closeFailure()
	t.record([]string{"", strings.Trim(match[1], "✓"), match[2], match[3], ""}, e.Line)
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
