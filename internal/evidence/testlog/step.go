package testlog

import (
	"cmp"
	"hash"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var sectionHeading = lazyregexp.New(`^(?:(?:-{3,}|={2,}>?|#{2,}|>{2,}) +\S|\W*(?i:test)(?: \d+)?: )`)

// step reads the output of one step of a job. A log that the runner did not write is a single step.
type step struct {
	name    string
	started time.Time

	header              hash.Hash64
	hasHeader, inHeader bool
	// isScript is set for a `run:` step, which may print errors and still succeed.
	isScript bool
	// script holds the last lines of its source.
	script     []Line
	pastScript bool

	*attempt
	// earlier is the last attempt that was retried and had something to say.
	earlier *attempt
	// inDiagnostics is set inside a group of diagnostics.
	inDiagnostics bool

	exit      *Line  // the runner's report of an exit code
	aborts    []Line // the runner's reports of a cancellation, a timeout or its own end
	lastShown Line   // the last line of output
	anyError  bool   // an error annotation was printed
	lastError bool   // and it is the last line so far
}

// attempt is a step's output since it began or last said that it would retry.
type attempt struct {
	frameworks []framework
	own        testRun
	shell      shellOutput
	// wrapperFailed is the line at which make, Prow, Jenkins or GitLab gave up: all that a bare log may have to show for a failure.
	wrapperFailed int
	// dumped is set once diagnostics have been printed.
	dumped bool
	// framed is set once a framework has claimed a line.
	framed bool
	// passedCheck is set when the last line said that a check passed, and sectioned once another has begun after one.
	passedCheck, sectioned bool
	done                   *outcome
}

func newStep(name string) *step {
	return &step{name: clip(strings.TrimSuffix(name, ` \`)), header: fnv.New64a(), attempt: newAttempt()}
}

func newAttempt() *attempt {
	return &attempt{frameworks: newFrameworks(), shell: shellOutput{errors: errorLines{keepFirst: true}}}
}

func (s *step) openHeader(title string) {
	s.hasHeader, s.inHeader, s.isScript = true, true, !actionTitle.MatchString(title)
	s.readHeader(Line{Text: title})
}

func (s *step) readHeader(line Line) {
	text := line.Text
	_, _ = s.header.Write([]byte(text)) // A hash never fails.
	s.inHeader = text != endGroupMarker
	s.isScript = s.isScript || strings.HasPrefix(text, "shell: ")
	s.pastScript = s.pastScript || hasAnyPrefix(text, "shell: ", endGroupMarker) || text == "with:" || text == "env:"
	if !s.pastScript && line.Number > 0 {
		s.shell.source(line)
		s.script = appendLatest(s.script, maxMessage, kept(line))
	}
}

// read takes a line of the step. It returns the line as output, unless it is blank.
func (s *step) read(line Line) (Line, bool) {
	switch {
	case isExitCode(line.Text):
		exit := kept(line)
		s.exit = &exit
		s.endAt(line)
		return line, true
	case isAbort(line.Text):
		s.aborts = appendLines(s.aborts, maxAssertion, line)
		s.own.extend(line)
		return line, true
	case isRetryNotice(line.Text) && !slices.ContainsFunc(s.frameworks, framework.busy):
		s.retry()
		return line, true
	}
	e := s.offer(line)
	if e.annotated {
		e.Text, e.Echo = errorMarker+e.Text, false
	}
	shown := strings.TrimSpace(e.Text) != ""
	if shown && !e.Echo {
		s.lastShown = e.Line
	}
	switch {
	case e.Diagnostic:
		s.dumped = true
	case !e.claimed:
		s.readOwn(&e)
	case !e.Echo:
		s.own.extend(line)
	}
	return e.Line, shown
}

// offer passes a line to each framework until one claims it.
func (s *step) offer(line Line) entry {
	e := entry{Line: line}
	e.Echo = isRunnerEcho(line.Text)
	// A problem matcher puts the marker before a framework's own line.
	e.Text, e.annotated = strings.CutPrefix(line.Text, errorMarker)
	s.anyError = s.anyError || e.annotated
	if e.Text != "" {
		s.lastError = e.annotated
	}
	if title, ok := strings.CutPrefix(e.Text, groupMarker); ok || e.Text == endGroupMarker {
		s.inDiagnostics = ok && strings.HasPrefix(strings.ToLower(title), "diagnostics")
	}
	if s.inDiagnostics {
		e.Diagnostic, e.claimed = true, true
	}
	if _, traced := cutTrace(e.Text); traced {
		e.Echo = true
	}
	for _, f := range s.frameworks {
		if !e.claimed {
			e.claimed = f.read(&e)
		}
	}
	s.framed = s.framed || e.claimed
	e.Diagnostic = e.Diagnostic || e.aftermath && !e.claimed
	return e
}

// readOwn takes a line that belongs to no test.
func (s *step) readOwn(e *entry) {
	if command, ok := cutTrace(e.Text); ok {
		s.shell.command(&s.own, e.Line, command)
	}
	if e.Echo || e.Text == "" {
		return
	}
	if s.passedCheck && !s.shell.errors.final.confirmed && sectionHeading.MatchString(e.Text) {
		// A script of several checks has gone on to the next, and what the others used is not this one's.
		s.own, s.sectioned = testRun{}, true
		s.shell = shellOutput{waits: s.shell.waits, errors: errorLines{keepFirst: true}}
	}
	s.passedCheck = saysPassed(e.Text)
	s.own.extend(e.Line)
	s.shell.output(&s.own, e.Line)
	gaveUp := strings.HasPrefix(e.Text, "make") && strings.Contains(e.Text, ": *** ") ||
		hasAnyPrefix(e.Text, "Error: exit status ", "ERROR: script returned exit code", "Finished: FAILURE", "ERROR: Job failed") ||
		strings.HasPrefix(e.Text, `{"component":"entrypoint"`) && strings.Contains(e.Text, "process failed")
	if gaveUp && weigh(e.Text) == boilerplate {
		s.wrapperFailed = e.Number
	}
}

// endAt ends the step's output at the runner's last word, unless diagnostics lie between.
func (s *step) endAt(line Line) {
	if s.own.LastLine == 0 || !s.dumped {
		s.own.extend(line)
	}
}

func (s *step) retry() {
	if s.shell.errors.present() || anyFailed(s.outcome().tests) {
		s.earlier = s.attempt
	}
	s.attempt = newAttempt()
}

func (s *step) finish(endOfFile, fromRunner bool) outcome {
	done := s.outcome()
	done.failed = s.exit != nil || len(s.aborts) > 0 || s.anyError && (!s.isScript || endOfFile && s.lastError)
	if !fromRunner {
		done.failed = done.broken || s.wrapperFailed > 0 && !slices.ContainsFunc(done.tests, func(t Test) bool { return t.LastLine > s.wrapperFailed })
		// Prow's log of one step has no word of its exit status, and simply ends on the error.
		final := s.shell.errors.final
		done.failed = done.failed || len(done.tests) == 0 && final.finality >= ofTool && final.Number == s.lastShown.Number
	}
	// Only running them again clears an earlier attempt's tests, unless the step is known to have succeeded.
	if s.earlier != nil && len(done.tests) == 0 && done.running == nil && len(s.aborts) == 0 && (done.failed || !fromRunner) {
		earlier := s.earlier.outcome()
		done.tests = earlier.tests
		if s.shell.errors.telling() {
			done.broken = done.failed
		} else if done.failed {
			s.attempt, done.broken = s.earlier, earlier.broken
		}
	}
	if done.broken || done.failed && (len(s.aborts) > 0 || !anyFailed(done.tests)) {
		done.tests = append(done.tests, s.failure(done))
	}
	return done
}

// failure describes the step itself as a failed test.
func (s *step) failure(done outcome) Test {
	run := s.own
	if !s.started.IsZero() && s.earlier == nil && !s.sectioned {
		run.Start = s.started
	}
	running := done.running
	if running != nil {
		end, last := run.End, run.LastLine
		run = *running
		run.Interrupted, run.End, run.LastLine = running.Name, end, last
	} else if !s.sectioned {
		s.useScript(&run)
	}
	run.Name, run.Step = s.name, true
	s.blame(&run, running != nil)
	test := run.result()
	if test.FirstLine == 0 && len(test.Assertion) > 0 {
		test.extend(test.Assertion[0])
	}
	if running == nil {
		test.leaveOut(done.tests)
	}
	// An error may have come before the interrupted test began.
	for _, line := range test.Assertion {
		test.FirstLine = min(test.FirstLine, line.Number)
	}
	if c := test.Complaint; c.Kind != Exited && toolError.MatchString(c.Line.Text) && c.Line.Time.After(test.Start) {
		test.End = c.Line.Time
	}
	test.LastLine = max(test.LastLine, test.FirstLine)
	test.Duration = test.End.Sub(test.Start)
	return test
}

// useScript takes the namespaces that a step's own script names. Its objects are known from what it printed.
func (s *step) useScript(run *testRun) {
	for _, line := range s.script {
		if !isInspection(line.Text) && !strings.HasPrefix(line.Text, "#") {
			for _, namespace := range parseCommand(line.Text).namespaces {
				run.use(line, Ref{Namespace: namespace})
			}
		}
	}
}

// blame gives the step its complaint. An interrupted test's own comes before any error that the step survived.
func (s *step) blame(run *testRun, interrupted bool) {
	var exit []Line
	if s.exit != nil && !s.shell.errors.telling() {
		exit = []Line{*s.exit}
	}
	if len(s.script) == 1 && s.isScript && s.shell.last.Number == 0 && len(parseCommand(s.script[0].Text).addresses) > 0 {
		// The script is a single request, which may fail without a word.
		s.shell.last, s.shell.action = s.script[0], s.script[0]
	}
	switch {
	case len(s.aborts) > 0:
		// The step was stopped while its last command ran.
		run.blame(Complaint{Command: cmp.Or(run.Complaint.Command, run.command), Targets: run.WaitedFor}, s.aborts)
	case interrupted && !s.shell.errors.telling() && len(run.recent) > 0 && run.Complaint.Line.Text == "":
		run.blame(readError([]Line{innermost(run.recent)}), slices.Concat(s.shell.errors.best(), exit))
	case !interrupted || s.shell.errors.telling() || run.Complaint.Line.Text == "":
		s.shell.blame(run, exit...)
	}
	if run.Complaint.Line.Text == "" {
		run.blame(Complaint{}, []Line{s.lastShown})
	}
	run.Failed = true
}

// leaveOut narrows a step's bounds so that they do not take in the tests that ran before or after its error.
func (t *Test) leaveOut(tests []Test) {
	if len(t.Assertion) == 0 {
		return
	}
	byNumber := func(a, b Line) int { return a.Number - b.Number }
	first, last := slices.MinFunc(t.Assertion, byNumber).Number, slices.MaxFunc(t.Assertion, byNumber).Number
	for _, other := range tests {
		if other.LastLine < first && other.LastLine >= t.FirstLine {
			t.FirstLine = other.LastLine + 1
		}
		if other.FirstLine > last && other.FirstLine <= t.LastLine {
			t.LastLine = other.FirstLine - 1
		}
	}
}
