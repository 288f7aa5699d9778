package testlog

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	pytestSection = lazyregexp.New(`^=+ (.+?) =+$`)
	pytestTotals  = lazyregexp.New(`^(?:=+ )?((?:\d+ [a-z]+(?: [a-z]+)?(?:, )?)+|no tests ran) in [\d.]+ ?s(?:econds)?(?: \(.*\))?` +
		`(?: =+)?$`)
	pytestHeading = lazyregexp.New(`^_+ (?:ERROR (?:at \w+ of|collecting) )?(.*[^_ ].*?) _+$`)
	pytestCapture = lazyregexp.New(`^-+ Captured \w+(?: (\w+))? -+$`)
	// pytestResult matches a result before its test's id, as in the summary and with xdist, or after it.
	pytestResult = lazyregexp.New(`^(?:(?:\[gw\d+\] \[ *\d+%\] )?(PASSED|FAILED|ERROR|RERUN) (\S+\.py)(?:::(.+?))?(?: - .*)?|` +
		`(\S+\.py)::(.+?) (PASSED|FAILED|ERROR|RERUN)(?: +\[ *\d+%\])?)$`)
	pytestFailed = lazyregexp.New(`\d+ (?:failed|error)`)
)

// pytest reads pytest's terminal output, which reports failures together after the last test.
type pytest struct {
	tests ledger
	// results holds this session's one-line results, and failures its full reports, which lack the file.
	results, failures ledger
	failure           *pytestFailure
	first             Line

	// distributed is set when xdist runs the tests at once.
	distributed bool

	inSession, inFailures, concluded, broken bool
}

func (p *pytest) read(e *entry) bool {
	section := ""
	if strings.HasPrefix(e.Text, "=") {
		if match := pytestSection.FindStringSubmatch(e.Text); match != nil {
			section = match[1]
		}
	}
	reports := section == "FAILURES" || section == "ERRORS"
	if !p.inSession && (reports || section == "test session starts" || section == "short test summary info") {
		p.inSession, p.first = true, kept(e.Line)
	}
	switch {
	case !p.inSession:
		return false
	case strings.Contains(e.Text, " in ") && p.readTotals(e.Text):
	case section != "":
		p.closeFailure()
		p.inFailures = reports
	case p.inFailures:
		p.readFailures(e)
	default:
		return p.readResult(e.Line)
	}
	return true
}

func (p *pytest) readTotals(text string) bool {
	match := pytestTotals.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	failed := p.endSession()
	p.concluded = p.concluded || strings.Contains(match[1], " passed")
	p.broken = p.broken || !failed && pytestFailed.MatchString(match[1])
	return true
}

func (p *pytest) readFailures(e *entry) {
	if match := pytestHeading.FindStringSubmatch(e.Text); match != nil && !strings.HasPrefix(e.Text, "_ _ ") {
		p.closeFailure()
		p.failure = &pytestFailure{heading: kept(e.Line)}
		p.failure.test.Test = Test{Name: pytestName(match[1]), FirstLine: e.Number, LastLine: e.Number}
	} else if p.failure != nil {
		p.failure.read(e)
	}
}

func (p *pytest) readResult(line Line) bool {
	if !containsAny(line.Text, "PASSED", "FAILED", "ERROR", "RERUN") {
		return false
	}
	match := pytestResult.FindStringSubmatch(line.Text)
	if match == nil {
		return false
	}
	file, id := clip(match[2]+match[4]), match[3]+match[5]
	test := testRun{Test: Test{Name: pytestName(id), Suite: file, FirstLine: line.Number, LastLine: line.Number}}
	if id == "" {
		test.Name = file
	}
	earlier := p.results.index[testID{test.Suite, test.Name}]
	if match[1]+match[6] != "PASSED" {
		var m message
		if _, reason, ok := strings.Cut(line.Text, " - "); ok {
			m.add(Line{Number: line.Number, Text: reason, Time: line.Time})
		}
		test.blame(m.complaint(), []Line{line})
		test.Retried = match[1]+match[6] == "RERUN"
	} else if earlier != nil && earlier.Failed && !earlier.Retried {
		return true
	}
	// Only a result printed as the test ends says when that was.
	if earlier != nil {
		test.End = earlier.End
	} else if match[6] != "" || strings.HasPrefix(line.Text, "[gw") {
		test.End, p.distributed = line.Time, match[6] == ""
	}
	p.results.put(test.result())
	return true
}

// pytestName returns a test's function and parameters, which is all that its JUnit name has.
func pytestName(id string) string {
	function, _, _ := strings.Cut(id, "[")
	if strings.HasSuffix(function, ".py") {
		return clip(id)
	}
	return clip(id[strings.LastIndexAny(function, ".:")+1:])
}

func (p *pytest) closeFailure() {
	if p.failure != nil {
		p.failures.add(p.failure.finish())
		p.failure = nil
	}
}

// endSession joins each full report to its result, and reports whether any test failed.
func (p *pytest) endSession() bool {
	p.closeFailure()
	reports := map[string][]Test{}
	for _, report := range p.failures.list() {
		reports[report.Name] = append(reports[report.Name], report)
	}
	results, previous := p.results.list(), p.first.Time
	for _, test := range results {
		if same := reports[test.Name]; test.Failed && len(same) > 0 {
			same[0].Suite, same[0].End = test.Suite, test.End
			test, reports[test.Name] = same[0], same[1:]
		}
		if !test.End.IsZero() {
			test.Start = previous
		}
		if test.End.After(previous) && !p.distributed {
			previous = test.End
		}
		if test.Failed && test.Retried {
			// Only its rerun is listed, so it then passed.
			test.recover()
		}
		p.tests.put(test)
	}
	for _, report := range p.failures.list() {
		if left := reports[report.Name]; len(left) > 0 && left[0].FirstLine == report.FirstLine {
			p.tests.put(report)
		}
	}
	failed := anyFailed(results) || len(reports) > 0
	p.tests.overflowed = p.tests.overflowed || p.results.overflowed || p.failures.overflowed
	p.results, p.failures, p.inSession, p.inFailures = ledger{}, ledger{}, false, false
	return failed
}

func (p *pytest) busy() bool { return p.inSession }

func (p *pytest) outcome() outcome {
	var running *testRun
	if p.inSession {
		running = &testRun{Test: Test{Name: "pytest"}}
		running.extend(p.first)
	}
	p.endSession()
	done := p.tests.outcome()
	done.running, done.concluded, done.broken = running, p.concluded, p.broken
	return done
}
