package testlog

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// The verbs of `go test`'s "===" and "---" lines.
const (
	verbRun      = "RUN"
	verbContinue = "CONT"
	verbPause    = "PAUSE"
	verbPass     = "PASS"
	verbFail     = "FAIL"
	verbSkip     = "SKIP"
)

const kuttlPrefix = "kuttl/harness/"

var (
	goMarkerLine = lazyregexp.New(`^(?:=== (RUN|CONT|PAUSE|NAME) +(\S+)|--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\))$`)
	// goPackageLine matches a package's result, and gotestsum's line for one test.
	goPackageLine = lazyregexp.New(`^(?:(ok|FAIL) *\t(\S+)(?:[\t ].*)?|(PASS|FAIL) (\S*?)\.(Test\S*)(?: \(re-run \d+\))? \(` +
		`([\d.]+)s\))$`)
	goCompileError = lazyregexp.New(`^\S+\.go:\d+:\d+: `)
	goRunningTest  = lazyregexp.New(`^\t\t(\S+) \((\S+)\)$`)
)

type goMarker struct {
	verb, name string
	duration   time.Duration
}

func parseGoMarker(text string) (goMarker, bool) {
	text = strings.TrimSpace(text)
	if !hasAnyPrefix(text, "=== ", "--- ") {
		return goMarker{}, false
	}
	match := goMarkerLine.FindStringSubmatch(text)
	if match == nil {
		return goMarker{}, false
	}
	return goMarker{verb: match[1] + match[3], name: match[2] + match[4], duration: seconds(match[5])}, true
}

// goTest reads the output of `go test`, and of kuttl and gotestsum, which are built on it.
type goTest struct {
	// specs tells which Go test is only the frame of a Ginkgo suite.
	specs *ginkgo
	tests ledger
	// runs holds the tests of the package being read, which is named only at its end.
	runs    map[string]*goRun
	passed  ledger
	timings []goTiming
	current *goRun
	// crash is the panic that is ending the package.
	crash   *goCrash
	summary gotestsumSummary

	// unfinished is the last test that began and had no result.
	unfinished *testRun
	// framed is set when a test of this package held a Ginkgo suite.
	framed bool

	concluded, broken bool
}

type goRun struct {
	testRun
	output goOutput
	// reported is set once the result is printed. Without -v the test's output comes after that.
	reported, paused bool
	// announced is set when the test's start was printed, and heldBack when that was only after it had ended.
	announced, heldBack bool
	parallel            bool
}

func (g *goTest) read(e *entry) bool {
	if g.summary.read(e) {
		return true
	}
	if marker, ok := parseGoMarker(e.Text); ok {
		g.mark(marker, e.Line)
		return true
	}
	if hasAnyPrefix(e.Text, "ok ", "ok\t", verbFail, "PASS ") {
		if match := goPackageLine.FindStringSubmatch(e.Text); match != nil {
			g.readResult(match, e.Line)
			return !isBuildFailure(e.Text)
		}
	}
	if g.crash != nil && !goCompileError.MatchString(e.Text) || hasAnyPrefix(e.Text, "panic: ", "fatal error: ", killedByGo) {
		return g.readCrash(e.Line)
	}
	g.concluded = g.concluded || e.Text == verbPass && len(g.passed.tests) > 0
	// terratest names the test in each line, which keeps parallel ones apart.
	if name, _, _ := strings.Cut(e.Text, " "); strings.HasPrefix(name, "Test") && g.runs[name] != nil && !g.runs[name].reported {
		// A testify suite's methods log under the suite's name.
		if g.current == nil || !strings.HasPrefix(g.current.Name, name+"/") || g.current.reported {
			g.current = g.runs[name]
		}
	}
	run := g.current
	if run == nil || run.reported && indentation(e.Text) == 0 || e.Text == verbPass || e.Text == verbFail {
		g.current = nil
		return false
	}
	if run.output.read(&run.testRun, e) {
		run.LastLine = e.Number
	}
	return true
}

// run returns the record of a test of the current package, or nil if there is no room for one.
func (g *goTest) run(name string, room int) *goRun {
	if run := g.runs[name]; run != nil || len(g.runs) >= room {
		return run
	}
	if g.runs == nil {
		g.runs = map[string]*goRun{}
	}
	run := &goRun{}
	run.Name = clip(name)
	if parent := g.runs[path.Dir(name)]; parent != nil {
		run.inherit(&parent.testRun)
	}
	g.runs[run.Name] = run
	return run
}

func (g *goTest) mark(marker goMarker, line Line) {
	g.crash, g.current = nil, nil
	isResult := marker.verb == verbPass || marker.verb == verbFail || marker.verb == verbSkip
	room := maxRunning
	if isResult {
		room += maxFailed
	}
	run := g.run(marker.name, room)
	switch {
	case run == nil:
		g.tests.overflowed = true
	case run.Failed:
		// With -count, the first failure stands for all runs.
	case isResult:
		g.report(run, marker, line)
	case marker.verb == verbPause:
		run.paused, run.parallel = true, true
	default:
		if run.FirstLine == 0 || run.paused {
			run.FirstLine, run.paused = 0, false
			run.extend(line)
		}
		g.current, run.announced = run, true
	}
}

func (g *goTest) report(run *goRun, marker goMarker, line Line) {
	run.Duration, run.reported = marker.duration, true
	if run.FirstLine == 0 {
		run.extend(line)
	}
	// Output that was held back arrives all at once, and then only its end is on the clock.
	if len(g.timings) < maxRunning {
		g.timings = append(g.timings, goTiming{run.Name, run.Duration, run.parallel})
	}
	if !run.Start.IsZero() && (run.output.clock.IsZero() || marker.verb != verbFail) {
		if run.End = run.Start.Add(run.Duration); run.End.After(line.Time.Add(time.Second)) {
			run.Start, run.End, run.heldBack = time.Time{}, time.Time{}, true
			run.endAt(line.Time)
		}
	}
	frame := !strings.Contains(run.Name, "/") && g.specs.takeSuite(line, marker.verb == verbFail)
	if marker.verb == verbFail && !frame {
		run.Failed, run.output.result, g.current = true, kept(line), run
		return
	}
	g.framed = g.framed || frame
	if marker.verb == verbPass && !frame {
		g.passed.put(run.result())
	}
	delete(g.runs, run.Name)
}

func (g *goTest) readResult(match []string, line Line) {
	failed := match[1] == verbFail || match[3] == verbFail
	if name := match[5]; name != "" {
		if g.runs[name] == nil || !g.runs[name].reported {
			g.mark(goMarker{verb: match[3], name: name, duration: seconds(match[6])}, line)
		}
		g.endPackage(clip(match[4]), line)
		return
	}
	g.concluded = g.concluded || !strings.Contains(line.Text, "[no tests to run]")
	framed := g.framed
	if explained := g.endPackage(clip(match[2]), line); failed && !explained && !framed {
		g.broken = true
	}
}

// endPackage records the tests read since the last package, and reports whether any failed.
func (g *goTest) endPackage(suite string, end Line) (failed bool) {
	took := duration(end.Text[strings.LastIndexByte(end.Text, '\t')+1:])
	g.settleCrash()
	var tests []Test
	for _, run := range g.runs {
		if run.Failed {
			run.output.blame(&run.testRun)
			run.settleTimes(g.timings, took, end)
			tests = append(tests, run.result())
		} else if run.FirstLine > 0 && (g.unfinished == nil || run.FirstLine > g.unfinished.FirstLine) {
			g.unfinished = &run.testRun
		}
	}
	slices.SortFunc(tests, compareLines)
	failed = len(tests) > 0
	for _, test := range append(g.passed.list(), tests...) {
		test.Suite = suite
		g.tests.put(test)
	}
	g.tests.overflowed = g.tests.overflowed || g.passed.overflowed
	g.timings = nil
	g.runs, g.passed, g.current, g.framed = nil, ledger{}, nil, false
	return failed
}

func (g *goTest) busy() bool { return g.current != nil && !g.current.reported }

func (g *goTest) outcome() outcome {
	g.endPackage("", Line{})
	done := g.tests.outcome()
	done.tests = leaves(g.summary.amend(done.tests))
	done.concluded = g.concluded || g.summary.concluded
	done.broken = g.broken || g.summary.broken
	if !anyFailed(done.tests) {
		done.running = g.unfinished
	}
	for i := range done.tests {
		done.tests[i].Name = strings.TrimPrefix(done.tests[i].Name, kuttlPrefix)
	}
	return done
}

func compareLines(a, b Test) int {
	if a.FirstLine != b.FirstLine {
		return a.FirstLine - b.FirstLine
	}
	return strings.Compare(a.Name, b.Name)
}
