package testlog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestHowAFileWasSavedDoesNotMatter(t *testing.T) {
	for name, data := range fixtures(t, anyFixture) {
		want, wantLines := read(name, data)
		data = bytes.TrimPrefix(data, []byte(byteOrderMark))
		for how, variant := range map[string][]byte{
			"CRLF":             bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")),
			"BOM":              append([]byte(byteOrderMark), data...),
			"no final newline": bytes.TrimSuffix(data, []byte("\n")),
		} {
			if got, lines := read(name, variant); !reflect.DeepEqual(got, want) || !slices.Equal(lines, wantLines) {
				t.Errorf("%s with %s: got\n%s\nwant\n%s", name, how, describe(got), describe(want))
			}
		}
	}
}

func TestCutOffReportIsNeverPassed(t *testing.T) {
	for name, data := range fixtures(t, "*.xml") {
		for size := 0; size < len(bytes.TrimSpace(data)); size += 7 {
			result, lines := read(name, data[:size])
			checkInvariants(t, data, result, lines)
			if result.Passed || len(result.Gaps) != 1 || !strings.HasPrefix(result.Gaps[0], name) {
				t.Fatalf("%s cut to %d bytes:\n%s", name, size, describe(result))
			}
		}
	}
}

func TestCutOffReportKeepsWhatWasRead(t *testing.T) {
	const report = "<testsuite name=\"s\">\n<testcase name=\"a\"/>\n<testcase name=\"b\"><failure message=\"no pod\"/><system-out>and th"
	got := describe(ReadJUnit("r.xml", strings.NewReader(report), nil))
	const want = `failed=true passed=false
gap: r.xml is cut off at line 3; any tests after that are missing.
pass "a" lines 2-2 suite=s
FAIL "b" lines 3-3 suite=s
  3: no pod
  asserted: no pod
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestReportPassesOnlyOnEvidence(t *testing.T) {
	for report, want := range map[string]string{
		`<testsuite><testcase name="a"/></testsuite>`:                                                "failed=false passed=true",
		`<testsuite><testcase name="a"><skipped/></testcase></testsuite>`:                            "failed=false passed=false",
		`<testsuite><testcase name="[BeforeSuite]"/></testsuite>`:                                    "failed=false passed=false",
		`<testsuite errors="1"><testcase name="a"/></testsuite>`:                                     "failed=true passed=false",
		`<testsuite><testcase name="a" status="interrupted"/></testsuite>`:                           "failed=true passed=false",
		`<testsuite><property name="SuiteSucceeded" value="false"/><testcase name="a"/></testsuite>`: "failed=true passed=false",
	} {
		if got := describe(ReadJUnit("r.xml", strings.NewReader(report), nil)); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got\n%s", report, got)
		}
	}
}

func TestFailedJobCutOffIsNeverPassed(t *testing.T) {
	for name, data := range fixtures(t, "*.log") {
		whole, _ := read(name, data)
		// Bare output has nothing to mark its end.
		if !whole.Failed || !bytes.Contains(data, []byte(runnerVersion)) {
			continue
		}
		size := 0
		for line := range bytes.Lines(data) {
			size += len(line)
			result, lines := read(name, data[:size])
			checkInvariants(t, data, result, lines)
			if result.Passed {
				t.Errorf("%s passed when cut after %q", name, line)
			}
		}
	}
}

func TestReadErrorIsAGap(t *testing.T) {
	broken := func(text string) io.Reader {
		return io.MultiReader(strings.NewReader(text), iotest.ErrReader(errors.New("bad checksum")))
	}
	for _, result := range []Result{
		ReadLog("f", broken("--- PASS: TestA (0.00s)\n"), nil),
		ReadJUnit("f", broken(`<testsuite><testcase name="TestA"/>`), nil),
	} {
		if result.Passed || len(result.Tests) != 1 || !slices.Equal(result.Gaps, []string{"f could not be read past line 1: bad checksum."}) {
			t.Errorf("got\n%s", describe(result))
		}
	}
}

func TestLongLineIsCut(t *testing.T) {
	result, lines := read("a.log", []byte("--- FAIL: TestA (0.00s)\n    "+strings.Repeat("é", 3*maxLine)+"\nnext\n"))
	if len(lines) != 3 || len(lines[1].Text) > maxLine || lines[2] != (Line{Number: 3, Text: "next"}) {
		t.Fatalf("got %d lines", len(lines))
	}
	if size := len(result.Tests[0].Assertion[0].Text); size != maxKeptText {
		t.Errorf("kept %d bytes", size)
	}
}

func TestFailureAfterTooManyTestsIsKept(t *testing.T) {
	var log, report strings.Builder
	for i := range maxPassed + 5 {
		fmt.Fprintf(&log, "=== RUN   TestN%d\n--- PASS: TestN%[1]d (0.00s)\n", i)
		fmt.Fprintf(&report, `<testcase name="n%d"/>`, i)
	}
	for name, text := range map[string]string{
		"a.log": log.String() + "--- FAIL: TestLast (0.00s)\n",
		"a.xml": "<testsuite>" + report.String() + `<testcase name="TestLast"><error/></testcase></testsuite>`,
	} {
		result, _ := read(name, []byte(text))
		if len(result.Tests) != maxPassed+1 || result.Tests[maxPassed].Name != "TestLast" || !slices.Equal(result.Gaps, []string{tooManyTests(name)}) {
			t.Errorf("%s: %d tests, gaps %q", name, len(result.Tests), result.Gaps)
		}
	}
}

func TestReportPastALimitIsRefused(t *testing.T) {
	for want, report := range map[error]string{
		errTooDeep:     strings.Repeat("<testsuite>", maxDepth+1),
		errHugeElement: "<testsuite>" + strings.Repeat("x", maxElement+1),
	} {
		if gaps := ReadJUnit("r.xml", strings.NewReader(report), nil).Gaps; len(gaps) != 1 || !strings.Contains(gaps[0], want.Error()) {
			t.Errorf("got %q, want %q", gaps, want)
		}
	}
}

func TestStepPrefersAnErrorThatItHasNotSurvived(t *testing.T) {
	const noise = "Error response from daemon: no such network\n"
	log := "##[group]Run ./test.sh\n##[endgroup]\n" + noise + strings.Repeat("working\n", 2*burstGap) + noise +
		"ERROR: the server did not start\n##[error]Process completed with exit code 1.\n"
	if got := ReadLog("a.log", strings.NewReader(log), nil).Tests[0].Assertion[0].Text; got != "ERROR: the server did not start" {
		t.Errorf("got %q", got)
	}
}

func TestLaterRunReplacesAnEarlierOne(t *testing.T) {
	for log, wantFailed := range map[string]bool{
		"1..1\nnot ok 1 a\n1..1\nok 1 a\n": false,
		"1..2\nnot ok 1 a\nok 2 a\n":       true,
		"--- FAIL: TestA (0.00s)\nFAIL\tp\t1s\n--- PASS: TestA (0.00s)\nok  \tp\t1s\n":     false,
		"--- FAIL: TestA (0.00s)\n--- PASS: TestA (0.00s)\nFAIL\tp\t1s\n":                  true,
		"--- FAIL: TestA (0.00s)\nFAIL\tp\t1s\nAttempt 1 failed, retrying...\ndeleted\n":   true,
		"Running Suite: s\nSUCCESS! -- 1 Passed | 0 Failed\n--- FAIL: TestOther (0.00s)\n": true,
	} {
		if result := ReadLog("a.log", strings.NewReader(log), nil); result.Failed != wantFailed || result.Passed == wantFailed {
			t.Errorf("%q: got\n%s", log, describe(result))
		}
	}
}
