package testlog

import (
	"slices"
	"strings"
	"time"
)

func (r *chainsawRun) finish() Test {
	if r.FirstLine == 0 {
		// Results are printed together at the end, so this line's time says nothing of the test.
		r.FirstLine, r.LastLine = r.resultLine.Number, r.resultLine.Number
	}
	words := r.errorText.words()
	checksOutput := len(words) > 0 && strings.HasPrefix(words[0].Text, "* ($std")
	switch {
	case !r.Failed:
	case r.errorRow.Number == 0:
		r.blame(Complaint{}, []Line{r.resultLine})
	case slices.Contains([]string{"SCRIPT", "CMD", "COMMAND"}, r.operation) && !checksOutput:
		if len(words) == 0 {
			words = []Line{r.errorRow}
		}
		r.shell.blame(&r.testRun, words...)
		if c := &r.Complaint; c.Kind == Waited && c.Timeout == 0 && !r.began.IsZero() {
			c.Timeout = r.errorRow.Time.Sub(r.began).Round(time.Second)
		}
	default:
		c := operationComplaint(r.operation, &r.errorText, r.errorRow.Time.Sub(r.began))
		c.Targets = addRefs(c.Targets, r.object...)
		r.blame(c, appendLines(words[:min(len(words), maxAssertion-1)], maxAssertion, r.errorRow))
	}
	return r.result()
}

// operationComplaint reads the error of one of Chainsaw's operations, which took the given time.
func operationComplaint(operation string, text *message, took time.Duration) Complaint {
	c := text.complaint()
	switch operation = strings.ToUpper(operation); {
	case operation == "ASSERT" || operation == "ERROR":
		c.Kind = Waited
	case operation == "DELETE" && c.Kind == Waited:
		c.For = "delete"
	case c.Kind == Asserted && !strings.HasPrefix(c.Line.Text, "* "):
		c = readError(text.words())
	}
	const longestJob = 24 * time.Hour
	if c.Kind == Waited && took < longestJob {
		c.Timeout = took.Round(time.Second)
	}
	return c
}
