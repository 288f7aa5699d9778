package testlog

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// checkInvariants holds a result to what callers rely on, whatever the input.
func checkInvariants(t *testing.T, data []byte, result Result, output []Line) {
	t.Helper()
	lineCount := bytes.Count(data, []byte("\n")) + 1
	if result.Passed && result.Failed || anyFailed(result.Tests) && !result.Failed {
		t.Errorf("the flags disagree with the tests:\n%s", describe(result))
	}
	for _, test := range result.Tests {
		if test.Name == "" || test.FirstLine < 1 || test.FirstLine > test.LastLine || test.LastLine > lineCount {
			t.Errorf("bad name or bounds: %s", describeTest(test))
		}
		if test.Failed != (len(test.Assertion) > 0) || len(test.Assertion) > maxAssertion {
			t.Errorf("bad assertion: %s", describeTest(test))
		}
		output = append(output, test.Assertion...)
	}
	for _, line := range output {
		if line.Number < 1 || line.Number > lineCount || strings.TrimSpace(line.Text) == "" ||
			!utf8.ValidString(line.Text) || strings.ContainsAny(line.Text, "\x00\b\n\r\x1b") {
			t.Errorf("bad line %d: %q", line.Number, line.Text)
		}
	}
}

func fuzzReader(f *testing.F, name string) {
	f.Helper()
	for _, data := range fixtures(f, name) {
		f.Add(data)
	}
	f.Add([]byte(cozyReplay + "\n" + errorMarker + "in a replay that never ends\n"))
	f.Add([]byte(errorMarker + "The operation was canceled.\nAttempt 1 failed, retrying\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		IsJobLog(data)
		IsJUnit(data)
		result, output := read(name, data)
		checkInvariants(t, data, result, output)
		checkInvariants(t, data, Merge(result, result), nil)
	})
}

func FuzzReadLog(f *testing.F) { fuzzReader(f, "*.log") }

func FuzzReadJUnit(f *testing.F) { fuzzReader(f, "*.xml") }

// FuzzShuffledLog splices the fixtures' lines, which reaches states that changing bytes seldom does.
func FuzzShuffledLog(f *testing.F) {
	var lines [][]byte
	files := fixtures(f, "*.log")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		lines = slices.AppendSeq(lines, bytes.Lines(files[name]))
	}
	f.Add([]byte("\x00\x05\x09\x01\x40\x07\x02\x20\x0f"))
	f.Fuzz(func(t *testing.T, plan []byte) {
		var data []byte
		for ; len(plan) >= 3; plan = plan[3:] {
			from := int(binary.BigEndian.Uint16(plan)) % len(lines)
			data = append(data, bytes.Join(lines[from:min(from+int(plan[2]%16), len(lines))], nil)...)
		}
		result, output := read("a.log", data)
		checkInvariants(t, data, result, output)
	})
}

func BenchmarkReadLog(b *testing.B) {
	const stamp = "2026-03-04T10:00:00.1234567Z "
	body := stamp + "┊[00:01] kubectl get hr -A\n" +
		strings.Repeat(stamp+"┊[00:02] cozy-dns   dns   41m   True   Helm install succeeded for release cozy-dns/dns.v1 with chart dns@0.0.0\n", 18) +
		stamp + "┊[00:03] Error from server (NotFound): pods \"dns-0\" not found\n"
	benchmarkReader(b, "a.log", stamp+cozyStart+"Install\n"+strings.Repeat(body, 2000))
}

func BenchmarkReadJUnit(b *testing.B) {
	testCase := `<testcase name="[It] scales" status="passed" time="1"><system-err>` +
		strings.Repeat("STEP: Waiting for the machines - /src/e2e/scale_test.go:7 @ 03/04/26 10:00:00.1&#xA;", 50) + "</system-err></testcase>\n"
	benchmarkReader(b, "a.xml", "<testsuite>"+strings.Repeat(testCase, 500)+"</testsuite>")
}

func benchmarkReader(b *testing.B, name, text string) {
	b.Helper()
	data := []byte(text)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		read(name, data)
	}
}
