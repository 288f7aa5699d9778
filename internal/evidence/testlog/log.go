package testlog

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"
)

// ReadLog reads an Actions job log, or a test framework's bare output, as a stream.
//
// It calls output, which may be nil, with each line that is not blank, cleaned but with its indentation.
// The line's text is a string that the caller may keep.
func ReadLog(file string, r io.Reader, output func(Line)) Result {
	log := logReader{file: file, output: output, step: newStep(path.Base(file))}
	if err := eachLine(r, log.read); err != nil {
		log.unfinished = true
		log.result.Gaps = append(log.result.Gaps, fmt.Sprintf("%s could not be read past line %d: %v.", file, log.lastLine, err))
	}
	log.goEvents.flush(log.replayed)
	return log.finish()
}

// logReader splits a log into the runner's steps, and gathers what they say.
type logReader struct {
	file   string
	output func(Line)
	result Result
	tests  ledger

	lastLine int
	now      time.Time
	columns  prefix
	step     *step
	goEvents goEvents
	// opening is a "Run …" group that the next line shows to be a step's header or a script's own group.
	opening *Line
	// failedSteps holds the failures of each step by its header, for when the same step is run again.
	failedSteps map[uint64][]*Test
	tolerated   []string

	fromRunner bool // the runner wrote this log
	jobEnded   bool // it got as far as its cleanup
	stepFailed bool // a step failed, even if it was then run again
	suiteRan   bool // some suite ran to its summary
	concluded  bool // the last step that did more than collect evidence ran its tests to their end
	unfinished bool // a test or the log itself was cut short
}

func (l *logReader) read(number int, raw string) {
	before, text := splitPrefix(raw)
	l.lastLine = number
	if !before.time.IsZero() {
		l.now = before.time
		l.result.span(before.time)
	}
	l.followColumns(before)
	event, isEvent := parseGoEvent(text)
	if !isEvent {
		if isRunnerLine(text) {
			l.goEvents.flush(l.replayed)
		}
		l.readText(number, text)
		return
	}
	if before.time.IsZero() && !event.Time.IsZero() {
		l.now = event.Time.UTC()
		l.result.span(l.now)
	}
	l.goEvents.replay(event, Line{Number: number, Time: l.now}, l.replayed)
}

// replayed reads a line of `go test -json` that may have been held back.
func (l *logReader) replayed(line Line) {
	now := l.now
	l.now = line.Time
	l.readText(line.Number, line.Text)
	l.now = now
}

func (l *logReader) readText(number int, text string) {
	line := Line{Number: number, Text: clean(text), Time: l.now}
	if l.readStructure(line, text) || line.Text == "" && l.step.own.FirstLine == 0 {
		return
	}
	if name, ok := toleratedTest(line.Text); ok {
		l.tolerated = appendNew(l.tolerated, maxFailed, clip(name))
	}
	shown, ok := l.step.read(line)
	if ok {
		l.show(shown)
	}
	if ok && !shown.Echo && strings.Contains(line.Text, "» crust-gather ") && strings.Contains(line.Text, " snapshot TRUNCATED") {
		l.result.Gaps = appendNew(l.result.Gaps, maxAssertion, fmt.Sprintf("%s says at line %d that a snapshot was cut off.", l.file, number))
	}
}

func (l *logReader) show(line Line) {
	if l.output != nil && strings.TrimSpace(line.Text) != "" {
		l.output(line)
	}
}

// followColumns starts a step where the columns of `gh run view --log` change.
func (l *logReader) followColumns(now prefix) {
	if now.job == "" || now.job == l.columns.job && now.step == l.columns.step {
		return
	}
	l.endStep(false)
	if now.job != l.columns.job {
		l.failedSteps, l.jobEnded = nil, false
	}
	l.columns, l.fromRunner = now, true
	l.step = newStep(l.stepName(now.job))
}

func (l *logReader) stepName(fallback string) string {
	if l.columns.step != "" && l.columns.step != "UNKNOWN STEP" {
		return clean(l.columns.step)
	}
	return clean(fallback)
}

// readStructure handles the lines that open a step and echo its script, and reports whether line was one.
func (l *logReader) readStructure(line Line, raw string) bool {
	if opening := l.opening; opening != nil {
		l.opening = nil
		title := strings.TrimPrefix(opening.Text, groupMarker)
		if continuesHeader(title, line.Text, raw) {
			l.startStep(title, *opening)
			l.step.openHeader(title)
		} else {
			l.step.read(*opening)
		}
	}
	l.fromRunner = l.fromRunner || isRunnerLine(line.Text)
	switch {
	case l.step.inHeader && !strings.HasPrefix(line.Text, errorMarker):
		l.step.readHeader(line)
		line.Echo = true
		l.show(line)
	case strings.HasPrefix(line.Text, groupMarker+"Run "):
		l.opening = &Line{Number: line.Number, Text: line.Text, Time: line.Time}
	case endsJob(line.Text):
		l.startStep(strings.TrimSuffix(line.Text, "."), line)
		l.jobEnded = true
	case strings.HasPrefix(line.Text, runnerVersion) && l.step.own.FirstLine == 0:
		l.step.name = l.stepName("Set up job")
		return false
	default:
		l.step.inHeader = false
		return false
	}
	return true
}

func (l *logReader) startStep(name string, first Line) {
	l.endStep(false)
	l.step = newStep(l.stepName(name))
	l.step.started = first.Time
}

func (l *logReader) endStep(endOfFile bool) {
	done := l.step.finish(endOfFile, l.fromRunner)
	l.stepFailed = l.stepFailed || done.failed
	l.suiteRan = l.suiteRan || done.concluded
	l.tests.overflowed = l.tests.overflowed || done.overflowed
	// A step that was followed by another has ended, and the runner would have said if it had failed.
	isTestScript := !l.step.framed && runsTests.MatchString(l.step.name)
	ranTests := !endOfFile && l.step.isScript && (len(done.tests) > 0 || isTestScript)
	l.suiteRan = l.suiteRan || ranTests
	if done.concluded || ranTests {
		l.concluded = true
	} else if l.step.own.FirstLine != 0 && !collectsEvidence.MatchString(l.step.name) {
		l.concluded = false
	}
	if done.running != nil && !done.failed {
		l.unfinished = true
		if endOfFile {
			l.result.Gaps = append(l.result.Gaps, fmt.Sprintf("%s ends while the test %q is still running.", l.file, done.running.Name))
		}
	}
	l.recordStep(done, endOfFile)
}

// recordStep keeps a step's tests. A step that passes clears the failures of an identical one before it.
func (l *logReader) recordStep(done outcome, endOfFile bool) {
	header, known := l.step.header.Sum64(), l.step.hasHeader
	if known && !endOfFile && !done.failed && !anyFailed(done.tests) {
		for _, test := range l.failedSteps[header] {
			*test = Test{}
		}
		delete(l.failedSteps, header)
	}
	for _, test := range done.tests {
		test.File = l.file
		if added := l.tests.add(test); added != nil && test.Failed && done.failed && known {
			if l.failedSteps == nil {
				l.failedSteps = map[uint64][]*Test{}
			}
			l.failedSteps[header] = append(l.failedSteps[header], added)
		}
	}
}

func (l *logReader) finish() Result {
	l.endStep(true)
	result := l.result
	result.Tests = l.tests.list()
	greenJob := l.jobEnded && !l.stepFailed
	for i := range result.Tests {
		test := &result.Tests[i]
		test.LastLine = max(test.LastLine, test.FirstLine)
		if !test.End.IsZero() && test.Start.After(test.End) {
			// The two were read from clocks that disagree.
			test.Start = test.End.Add(-max(test.Duration, 0))
		}
		test.Tolerated = test.Failed && (greenJob || slices.Contains(l.tolerated, test.Name))
	}
	if l.tests.overflowed {
		result.Gaps = append(result.Gaps, tooManyTests(l.file))
	}
	result.Failed = anyFailed(result.Tests)
	ran := len(result.Tests) > 0 || l.suiteRan
	result.Passed = ran && !result.Failed && !l.unfinished && (l.jobEnded || l.concluded || !l.fromRunner)
	if l.fromRunner && !l.jobEnded && !result.Failed && !result.Passed && len(result.Gaps) == 0 {
		result.Gaps = append(result.Gaps, fmt.Sprintf("%s ends in the step %q, before the job did.", l.file, l.step.name))
	}
	return result
}

// span widens the result's times to hold at.
func (r *Result) span(at time.Time) {
	if at.IsZero() {
		return
	}
	if r.Start.IsZero() || at.Before(r.Start) {
		r.Start = at
	}
	if at.After(r.End) {
		r.End = at
	}
}
