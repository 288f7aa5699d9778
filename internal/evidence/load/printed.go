package load

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/kubectl"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/evidence/transcript"
)

type testReader func(file string, r io.Reader, output func(testlog.Line)) testlog.Result

// testOutput is a job log or a test report, and the evidence that was printed into it.
type testOutput struct {
	*loader
	path     string
	result   testlog.Result
	prints   []*printout
	sections logSections
	// lastDiagnostic is the number of the last line that was dumped after a failure.
	lastDiagnostic int
}

// printout is what one command printed.
type printout struct {
	source
	line    int
	time    time.Time
	context string
	// diagnostic is set on what a framework shows to have been dumped after a failure.
	diagnostic bool
}

// readJobLog reads test output. One that lies among collected files may be the log of the Pod that ran the tests, too.
func (l *loader) readJobLog(s *source, from io.Reader, inContainer bool) {
	if !inContainer {
		l.readTests(s, from, testlog.ReadLog, nil)
		return
	}
	l.readTests(s, from, testlog.ReadLog, l.builder)
	if log := l.finishLog(s.path, l.builder, false); log != nil {
		log.needsOwner = true
		s.logs = append(s.logs, log)
	}
}

// readTests reads a job log or a report. asLog, if not nil, gets its lines as well.
func (l *loader) readTests(s *source, from io.Reader, read testReader, asLog *logs.Builder) {
	output := &testOutput{loader: l, path: s.path, sections: logSections{loader: l}}
	scanner, own := transcript.NewScanner(output, transcript.Tests), logs.NewBuilder(l.patterns)
	var text []byte
	output.result = read(s.path, from, func(line testlog.Line) {
		text = append(text[:0], line.Text...)
		// What is dumped after a failure is other objects' noise, and not the test's own output.
		if !line.Diagnostic && !line.Echo {
			own.AddDated(line.Number, text, line.Time)
		}
		if asLog != nil {
			asLog.Add(line.Number, text)
		}
		scanner.Add(transcript.Line{Number: line.Number, Text: line.Text, Time: line.Time, Echo: line.Echo})
		if line.Diagnostic {
			output.lastDiagnostic = line.Number
		}
	})
	scanner.Close()
	output.sections.finish(false)
	l.report.Outputs[s.path] = own.Finish()
	l.held += l.report.Outputs[s.path].Size()
	l.outputs = append(l.outputs, output)
}

func (o *testOutput) start(line int, at time.Time, context string) *source {
	p := &printout{source: source{path: o.path}, line: line, time: at, context: context, diagnostic: o.lastDiagnostic >= line}
	o.prints = append(o.prints, p)
	return &p.source
}

func (o *testOutput) Text(lines []transcript.Line, from transcript.Command) {
	if o.held <= maxHeld {
		o.start(lines[0].Number, lines[0].Time, from.Context).texts = []*kubectl.Excerpt{o.excerptOf(o.path, lines, from)}
	}
}

func (o *testOutput) Document(doc transcript.Document) {
	if sent := doc.From.Verb != "" && !doc.From.Queries(); sent || o.held > maxHeld {
		return
	}
	s := o.start(doc.Line, doc.Time, doc.From.Context)
	// What frameworks cut short or garble is no loss worth a gap.
	_, _ = o.addDocument(s, doc, doc.From.Queries())
	s.listed = nil
}

func (o *testOutput) Event(event transcript.Event) {
	if o.held <= maxHeld {
		o.start(event.Line, event.Time, "").events = []*evidence.Event{o.eventOf(o.path, event)}
	}
}

func (o *testOutput) LogLine(log *transcript.Log, line transcript.Line) {
	if found := o.sections.add(o.path, log, line); found != nil {
		o.start(line.Number, line.Time, log.Context).logs = []*foundLog{found}
	}
}

func (*testOutput) Other(transcript.Line) {}

// freshFor is how long before a failure an object's printed state still stands for its state at the failure.
const freshFor = 30 * time.Second

// relevant keeps what bears on a failure, and returns the failed test of each printout where there is one.
// What was printed before a failed test began, or by a test that passed, does not.
func (o *testOutput) relevant() map[*printout]*testlog.Test {
	tests := slices.SortedStableFunc(slices.Values(o.result.Tests), func(a, b testlog.Test) int { return cmp.Compare(a.FirstLine, b.FirstLine) })
	anyFailed := slices.ContainsFunc(tests, func(t testlog.Test) bool { return t.Failed })
	kept := map[*printout]*testlog.Test{}
	var failed *testlog.Test
	passedUntil := 0
	for _, p := range o.prints {
		for ; len(tests) > 0 && tests[0].FirstLine <= p.line; tests = tests[1:] {
			if tests[0].Failed {
				failed, passedUntil = &tests[0], 0
			} else {
				passedUntil = max(passedUntil, tests[0].LastLine)
			}
		}
		switch {
		case !anyFailed && !o.result.Passed:
			kept[p] = nil
		case failed == nil:
		case p.line > passedUntil || p.line <= failed.LastLine && !failed.Step:
			kept[p] = failed
			p.settle(failed)
		}
	}
	return kept
}

// settle dates a printout, and leaves only its events and logs if the state that it shows was old by the failure.
func (p *printout) settle(test *testlog.Test) {
	failedAt, failedOn := test.End, test.LastLine
	if len(test.Assertion) > 0 {
		failedAt, failedOn = evidence.Earliest(failedAt, test.Assertion[0].Time), test.Assertion[0].Number
	}
	p.time = cmp.Or(p.time, test.End)
	stale := !p.diagnostic && p.line < failedOn && p.time.Before(failedAt.Add(-freshFor))
	for _, text := range p.texts {
		text.Printed, text.EventsOnly = p.time, stale
	}
	if stale {
		p.objects = nil
	}
}
