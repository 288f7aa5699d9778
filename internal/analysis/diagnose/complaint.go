package diagnose

import (
	"cmp"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func complaintLine(test *testlog.Test) testlog.Line {
	if test.Complaint.Line.Number == 0 && len(test.Assertion) > 0 {
		return test.Assertion[0]
	}
	return test.Complaint.Line
}

// complaintKey is the complaint without what varies from run to run.
func complaintKey(test *testlog.Test) string {
	return normalize.Complaint(redact.Text(cmp.Or(test.Complaint.Message, complaintLine(test).Text)))
}

func complaintFingerprint(test *testlog.Test) string {
	return hash("complaint", normalize.Name(test.Name), complaintKey(test))
}

func complaintCause(test *testlog.Test) verdict.Cause {
	line, key := complaintLine(test), complaintKey(test)
	said := code(excerpt(cmp.Or(test.Complaint.Message, line.Text), "", maxWhy))
	return verdict.Cause{
		Complaint: true, Vague: len(strings.Fields(key)) < 2 || strings.Contains(key, "exit code"), Key: key, Fingerprint: complaintFingerprint(test),
		Title: code(test.Name) + " fails: " + code(key), Summary: code(test.Name) + " fails with " + said + ".",
		Outcome: verdict.Unknown, Class: verdict.Undetermined, Confidence: verdict.Low, Tests: []string{test.Name}, Chain: []verdict.Link{},
		Evidence: []verdict.Evidence{quotation(evidence.Quote{File: test.File, Line: line.Number, Text: line.Text, Time: line.Time}, "The test's complaint")},
		Remedy:   "Start from the quoted line.",
	}
}
