package testlog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
)

// chainsawReport is what Chainsaw writes with --report-format JSON.
type chainsawReport struct {
	StartTime, EndTime time.Time
	Tests              []chainsawReportTest
}

type chainsawReportTest struct {
	BasePath, Name, Namespace string
	StartTime, EndTime        time.Time
	Skipped                   bool
	Status                    string
	Steps                     []struct {
		Name       string
		Operations []chainsawOperation
	}
}

type chainsawOperation struct {
	Type               string
	StartTime, EndTime time.Time
	Failure            *struct{ Error string }
}

// ReadChainsawReport reads Chainsaw's JSON report. It calls output, which may be nil, with each line of the failures.
func ReadChainsawReport(file string, r io.Reader, output func(Line)) Result {
	var report chainsawReport
	data, err := io.ReadAll(io.LimitReader(r, maxElement))
	if err == nil {
		err = json.Unmarshal(data, &report)
	}
	if err != nil {
		return Result{Gaps: []string{fmt.Sprintf("%s could not be read as a report of Chainsaw: %s.", file, clip(clean(err.Error())))}}
	}
	var result Result
	var tests ledger
	result.span(report.StartTime.UTC())
	result.span(report.EndTime.UTC())
	position := textPosition{rest: string(data), line: 1}
	for _, reported := range report.Tests {
		if test, ran := reported.test(&position, output); ran {
			test.File, test.FromReport = file, true
			tests.add(test)
		}
	}
	result.Tests = tests.list()
	result.Failed = anyFailed(result.Tests)
	result.Passed = len(result.Tests) > 0 && !result.Failed
	if tests.overflowed {
		result.Gaps = append(result.Gaps, tooManyTests(file))
	}
	return result
}

func (t chainsawReportTest) test(position *textPosition, output func(Line)) (Test, bool) {
	var run testRun
	run.Name, run.Suite = cmp.Or(clip(clean(t.Name)), "unnamed test"), clip(clean(t.BasePath))
	run.Start, run.End, run.Duration = t.StartTime.UTC(), t.EndTime.UTC(), max(t.EndTime.Sub(t.StartTime), 0)
	run.FirstLine = position.next(`"startTime"`, t.StartTime)
	run.LastLine = run.FirstLine
	run.addNamespace(literal(t.Namespace))
	for _, step := range t.Steps {
		for _, operation := range step.Operations {
			if operation.Failure == nil {
				continue
			}
			// The errors after the first are those of its cleanup.
			if number := position.next(`"error"`, time.Time{}); !run.Failed {
				run.LastLine, run.End = number, operation.EndTime.UTC()
				operation.blame(&run, clip(clean(step.Name)), output)
			}
		}
	}
	if t.Status == "failed" && !run.Failed {
		run.blame(Complaint{}, []Line{{Number: run.FirstLine, Text: run.Name}})
	}
	return run.result(), run.Failed || !t.Skipped && t.Status != "skipped"
}

func (o chainsawOperation) blame(run *testRun, step string, output func(Line)) {
	var text message
	for part := range strings.Lines(o.Failure.Error) {
		line := Line{Number: run.LastLine, Text: clean(strings.TrimSuffix(part, "\n")), Time: run.End}
		if text.add(line); output != nil && strings.TrimSpace(line.Text) != "" {
			output(line)
		}
	}
	c := operationComplaint(o.Type, &text, o.EndTime.Sub(o.StartTime))
	// The report names no object, but a step's name may.
	run.step = Line{Number: run.LastLine, Text: step}
	c.Targets = addRefs(c.Targets, refsInText(step)...)
	run.blame(c, appendLines(text.words(), maxAssertion, Line{Number: run.LastLine, Text: cmp.Or(step, run.Name)}))
}

// textPosition finds the lines of a report's fields, which the decoder does not tell.
type textPosition struct {
	rest string
	line int
}

// next moves on to the next field of that name, whose value is the given time unless that is zero, and returns its line.
func (p *textPosition) next(field string, value time.Time) int {
	for {
		before, after, found := strings.Cut(p.rest, field+":")
		if !found {
			p.rest = ""
			return p.line
		}
		p.rest, p.line = after, p.line+strings.Count(before, "\n")
		if value.IsZero() || strings.HasPrefix(strings.TrimLeft(after, ` "`), value.Format(time.RFC3339Nano)) {
			return p.line
		}
	}
}
