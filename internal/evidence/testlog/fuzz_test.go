package testlog

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math/rand/v2"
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
		if c := test.Complaint; test.Failed && (c.Message == "" || c.Key() == "" || len(c.Message) > maxKeptText) {
			t.Errorf("bad complaint: %s", describeTest(test))
		}
		if !test.End.IsZero() && test.Start.After(test.End) {
			t.Errorf("it ends before it starts: %s", describeTest(test))
		}
		if output = append(output, test.Assertion...); test.Failed {
			output = append(output, test.Complaint.Line)
		}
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

// TestSplicedSamples mixes the lines of all samples, as logs of several frameworks and cut-off ones do.
func TestSplicedSamples(t *testing.T) {
	var lines []string
	files := fixtures(t, "complaints/*.txtar")
	maps.Copy(files, fixtures(t, "*.log"))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		lines = slices.AppendSeq(lines, strings.Lines(string(files[name])))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var text strings.Builder
		for range 1 + random.IntN(4) {
			from := random.IntN(len(lines))
			for _, line := range lines[from:min(from+random.IntN(12), len(lines))] {
				if random.IntN(8) == 0 {
					line = line[:random.IntN(len(line))] + "\n"
				}
				text.WriteString(line)
			}
		}
		name := []string{"a.log", "a.ginkgo", "a.go", "a.sh"}[random.IntN(4)]
		data := []byte(frame(name, text.String()))
		result, output := read(name, data)
		if checkInvariants(t, data, result, output); t.Failed() {
			t.Fatalf("of:\n%s", data)
		}
	}
}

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
