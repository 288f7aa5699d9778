package recording

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// runnerLayout is how the Actions runner stamps a job's log.
const runnerLayout = "2006-01-02T15:04:05.0000000Z "

// workflowCommand matches the commands that the runner would have turned into markers.
var workflowCommand = lazyregexp.New(`^::(group|endgroup|error|warning)(?: [^:]*)?::`)

// readOutput reads the command's output as the step of a job's log that it would have been.
func (r *Recording) readOutput(builder *logs.Builder) (testlog.Result, *logs.Digest) {
	lines := func(yield func(int, string) bool) {
		put := func(e entry, text string) bool { return yield(e.line, e.time.Format(runnerLayout)+text) }
		if !put(r.start, "##[group]Run "+r.start.body) || !put(r.start, "shell: flaketriage record") || !put(r.start, "##[endgroup]") {
			return
		}
		for _, e := range r.output {
			text := e.body
			if strings.HasPrefix(text, "::") {
				text = workflowCommand.ReplaceAllString(text, "##[$1]")
			}
			if !put(e, text) {
				return
			}
		}
		if r.commandFailed() && !put(r.exit, "##[error]"+r.exit.body) {
			return
		}
		if r.exit.line > 0 {
			put(r.exit, "Post job cleanup.")
		}
	}
	var text []byte
	result := testlog.ReadNumbered(r.file, lines, func(line testlog.Line) {
		if !line.Diagnostic && !line.Echo {
			text = append(text[:0], line.Text...)
			builder.AddDated(line.Number, text, line.Time)
		}
	})
	// A command that succeeded has passed, whether or not it printed any test.
	result.Passed = result.Passed || r.exit.line > 0 && !r.commandFailed() && !result.Failed
	if r.exit.line == 0 {
		// The recording's own gap says it better.
		result.Gaps = slices.DeleteFunc(result.Gaps, func(gap string) bool { return strings.HasSuffix(gap, "before the job did.") })
	}
	return result, builder.Finish()
}

func (r *Recording) commandFailed() bool { return r.exit.line > 0 && r.exitStatus != "0" }

// isOwnStep reports whether a test from a job's log is the step that ran this recording's command.
func (r *Recording) isOwnStep(test testlog.Test) bool {
	covers := !test.Start.IsZero() && !test.Start.After(r.exit.time) && test.End.After(r.start.time)
	return test.Step && test.Failed && r.commandFailed() && covers
}
