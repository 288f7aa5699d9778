package testlog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	gotestsumFailure = lazyregexp.New(`^=== FAIL: (\S+) (\S*)(?: \(re-run (\d+)\))? \((?:([\d.]+)s|\w+)\)$`)
	gotestsumDone    = lazyregexp.New(`^DONE (?:(\d+) runs, )?(\d+) tests?(.*) in \S+$`)
)

// gotestsumSummary reads the summary with which gotestsum ends. In some of its formats that is all
// there is; in others it repeats what `go test` printed.
type gotestsumSummary struct {
	failures ledger
	current  *goRun
	// lastRerun holds the number of the last rerun that each test failed.
	lastRerun map[testID]int
	// recovered marks the tests that passed a rerun.
	recovered map[testID]bool
	// ofPackage is the last failure that named no test.
	ofPackage *goRun

	concluded, broken bool
}

func (s *gotestsumSummary) read(e *entry) bool {
	switch {
	case strings.HasPrefix(e.Text, "=== FAIL: "):
		s.closeFailure()
		return s.openFailure(e.Line)
	case e.Text == "=== Errors":
		s.closeFailure()
		s.broken = true
	case strings.HasPrefix(e.Text, "DONE "):
		if match := gotestsumDone.FindStringSubmatch(e.Text); match != nil {
			s.closeFailure()
			s.conclude(match[1])
			s.concluded = s.concluded || match[2] != "0"
			return true
		}
	case s.current != nil:
		if s.current.output.read(&s.current.testRun, e) && e.Text != "" {
			s.current.LastLine = e.Number
		}
		return true
	}
	return false
}

func (s *gotestsumSummary) openFailure(line Line) bool {
	match := gotestsumFailure.FindStringSubmatch(line.Text)
	if match == nil {
		return false
	}
	test := Test{Suite: clip(match[1]), Name: clip(match[2]), Duration: seconds(match[4]), FirstLine: line.Number, LastLine: line.Number}
	s.current = &goRun{testRun: testRun{Test: test}, output: goOutput{result: kept(line)}}
	if rerun, err := strconv.Atoi(match[3]); err == nil && len(s.lastRerun) < maxFailed {
		if s.lastRerun == nil {
			s.lastRerun = map[testID]int{}
		}
		s.lastRerun[testID{test.Suite, test.Name}] = rerun
	}
	return true
}

func (s *gotestsumSummary) closeFailure() {
	run := s.current
	s.current = nil
	switch {
	case run == nil:
	case run.Name == "":
		// The package's own output: a build failure, or the panic that ended the tests listed next.
		s.ofPackage = run
		saysMore := slices.ContainsFunc(run.output.logged, func(m goMessage) bool { return !isBuildFailure(m.text()) })
		if len(run.output.crash.lines) == 0 && !saysMore {
			s.broken = true
		} else {
			run.Name = run.Suite
			run.output.blame(&run.testRun)
			s.failures.put(run.result())
		}
	default:
		if crash := s.ofPackage; crash != nil && crash.Suite == run.Suite && run.FirstLine == run.LastLine {
			run.output.crash, run.FirstLine, run.LastLine = crash.output.crash, crash.FirstLine, crash.LastLine
			if whole := s.failures.index[testID{run.Suite, run.Suite}]; whole != nil {
				whole.Name = ""
			}
		}
		run.output.blame(&run.testRun)
		s.failures.put(run.result())
	}
}

// conclude notes the tests that did not fail the last of several runs.
func (s *gotestsumSummary) conclude(runs string) {
	count, err := strconv.Atoi(runs)
	if err != nil {
		return
	}
	s.recovered = map[testID]bool{}
	for _, test := range s.failures.tests {
		id := testID{test.Suite, test.Name}
		s.recovered[id] = s.lastRerun[id] < count-1
	}
}

// amend adds the failures that tests lacks, and clears those that a rerun passed.
func (s *gotestsumSummary) amend(tests []Test) []Test {
	s.closeFailure()
	for _, failure := range s.failures.list() {
		// The summary shortens a package's path.
		at := slices.IndexFunc(tests, func(t Test) bool {
			return t.Name == failure.Name && (t.Suite == "" || failure.Suite == "." || strings.HasSuffix(t.Suite, failure.Suite))
		})
		if at < 0 {
			at, tests = len(tests), append(tests, failure)
		}
		if test := &tests[at]; s.recovered[testID{failure.Suite, failure.Name}] {
			test.recover()
			if test.Complaint.Line.Text == "" {
				test.Complaint = failure.Complaint
			}
		} else if !test.Failed || test.FirstLine == test.LastLine {
			*test = failure
		}
	}
	return tests
}
