package testlog

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	robotResult = lazyregexp.New(`^(\S.*?)(?: :: .*?)? +\| (PASS|FAIL) \|$`)
	// robotTotals follows the result of a suite, which otherwise looks like a test's.
	robotTotals = lazyregexp.New(`^\d+ (?:critical )?(?:test|task)s?(?: total)?, \d+ passed, \d+ failed`)
)

// robot reads the console output of Robot Framework: a line with a test's result, its message, and a rule.
type robot struct {
	tests ledger
	// current is the test whose result has been read, and message what has followed that.
	current *testRun
	result  Line
	message message
	// previous is the rule that ended the test before, where this one began.
	previous  Line
	concluded bool
}

func (r *robot) read(e *entry) bool {
	if match := matchIf(strings.HasSuffix(e.Text, " |"), robotResult, e.Text); match != nil {
		r.closeTest()
		r.current, r.result = &testRun{Test: Test{Name: clip(match[1]), Failed: match[2] == "FAIL"}}, kept(e.Line)
		r.current.extend(e.Line)
		r.current.Start = r.previous.Time
		return true
	}
	switch {
	case r.current == nil:
		return false
	case robotTotals.MatchString(e.Text):
		r.current, r.message, r.concluded = nil, message{}, true
	case hasAnyPrefix(e.Text, "--------", "========"):
		r.closeTest()
		r.previous = kept(e.Line)
	default:
		r.message.add(e.Line)
		r.current.LastLine = e.Number
	}
	return true
}

func (r *robot) closeTest() {
	if test := r.current; test != nil {
		if test.Failed {
			test.fail(&r.message)
		}
		if test.Failed && test.Complaint.Line.Text == "" {
			test.blame(Complaint{}, []Line{r.result})
		}
		r.tests.put(test.result())
	}
	r.current, r.message = nil, message{}
}

func (r *robot) busy() bool { return false }

func (r *robot) outcome() outcome {
	r.closeTest()
	done := r.tests.outcome()
	done.concluded = r.concluded
	return done
}
