package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func complaintQuote(test *testlog.Test) evidence.Quote {
	line := test.Complaint.Line
	return evidence.Quote{File: test.File, Line: line.Number, Text: line.Text, Time: line.Time, Clock: "job log", Focus: test.Complaint.Error}
}

// complaintKey is the complaint without what varies from run to run.
func complaintKey(test *testlog.Test) string {
	return normalize.Complaint(redact.Text(test.Complaint.Key()))
}

func complaintFingerprint(test *testlog.Test) string {
	return hash("complaint", normalize.Name(test.Name), complaintKey(test))
}

// alike is how many tests must fail in the same words to be one finding.
const alike = 4

// complaintCauses makes a cause of each complaint that has nothing beneath it, those that state an error first.
func complaintCauses(failures []*failure) []verdict.Cause {
	var keys []string
	byKey := map[string][]*testlog.Test{}
	for _, f := range failures {
		if f.Test != nil && len(f.ranked) == 0 && !f.unfinished && f.Test.Complaint.Line.Number > 0 {
			key := complaintKey(f.Test)
			keys, byKey[key] = appendNew(keys, "="+key), append(byKey[key], f.Test)
		}
	}
	var causes []verdict.Cause
	for _, key := range keys {
		tests := byKey[key[1:]]
		if len(tests) >= alike {
			causes = append(causes, sharedComplaint(tests))
			continue
		}
		for _, test := range tests {
			causes = append(causes, complaintCause(test))
		}
	}
	slices.SortStableFunc(causes, func(a, b verdict.Cause) int { return cmp.Compare(count(a.Vague), count(b.Vague)) })
	return causes
}

func complaintCause(test *testlog.Test) verdict.Cause {
	const fewestWords = 2
	complaint, key := test.Complaint, complaintKey(test)
	cause := verdict.Cause{
		Complaint: true, Key: key, Fingerprint: complaintFingerprint(test),
		Vague:   complaint.Kind == testlog.Exited || len(strings.Fields(strings.ReplaceAll(key, normalize.Placeholder, ""))) < fewestWords,
		Title:   strings.TrimSuffix(code(excerpt(test.Name, "", maxTitle))+" fails: "+code(excerpt(key, "", maxTitle)), ": ``"),
		Summary: code(test.Name) + " " + complaintPhrase(complaint) + ".",
		Outcome: verdict.Unknown, Class: verdict.Undetermined, Confidence: verdict.Low,
		Tests: []string{test.Name}, Chain: []verdict.Link{},
		Evidence: []verdict.Evidence{quotation(complaintQuote(test), "The test's complaint")},
		Remedy:   complaintRemedy(complaint),
	}
	if complaint.Error != "" || complaint.Kind == testlog.Crashed {
		cause.Outcome = verdict.Suspected
	}
	if try := complaint.LastTry; try.Number > 0 {
		quote := evidence.Quote{File: test.File, Line: try.Number, Text: try.Text, Time: try.Time, Focus: complaint.Error}
		cause.Evidence = append(cause.Evidence, quotation(quote, "The error of its last try"))
	}
	if command := complaint.Command; command.Number > 0 && command.Number != complaint.Line.Number {
		quote := evidence.Quote{File: test.File, Line: command.Number, Text: command.Text, Time: command.Time}
		cause.Evidence = append(cause.Evidence, quotation(quote, "The command that failed"))
	}
	return cause
}

func sharedComplaint(tests []*testlog.Test) verdict.Cause {
	cause := complaintCause(tests[0])
	cause.Fingerprint = hash("complaint", "", cause.Key)
	cause.Title = "Many tests fail alike: " + code(excerpt(cause.Key, "", maxTitle))
	cause.Summary = fmt.Sprintf("%d tests fail alike. %s", len(tests), cause.Summary)
	for _, test := range tests[1:] {
		cause.Tests = appendNew(cause.Tests, test.Name)
	}
	return cause
}

func complaintPhrase(c testlog.Complaint) string {
	said := code(excerpt(cmp.Or(c.Message, c.Line.Text), c.Error, maxWhy))
	switch c.Kind {
	case testlog.Waited:
		if c.Timeout > 0 {
			return fmt.Sprintf("gave up after %s: %s", c.Timeout.Round(second), said)
		}
		return "gave up waiting: " + said
	case testlog.Called:
		return "met an error: " + said
	case testlog.Asserted:
		return "failed an assertion: " + said
	case testlog.Crashed:
		return "crashed: " + said
	}
	return "failed, and says no more than " + said
}

func complaintRemedy(c testlog.Complaint) string {
	where := "the quoted line"
	if c.Source != "" {
		where = code(c.Source)
	}
	if c.Kind == testlog.Exited {
		return "Have the step print what it does (`set -x` in a shell), so that the next failure says more."
	}
	return "Start from " + where + ". If the test passes on the same code, it is a flake; if not, look for what changed in what it checks."
}
