package testlog

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/testutil/golden"
)

// anyFixture matches *.log and *.xml.
const anyFixture = "*.[lx][om][gl]"

// fixtures returns the logs and reports in testdata by name.
func fixtures(tb testing.TB, pattern string) map[string][]byte {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no fixtures match %s: %v", pattern, err)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		if files[filepath.Base(path)], err = os.ReadFile(path); err != nil {
			tb.Fatal(err)
		}
	}
	return files
}

// read reads a log or a report, as its name says, and returns the result and the output lines.
func read(name string, data []byte) (Result, []Line) {
	var lines []Line
	reader := ReadLog
	if strings.HasSuffix(name, ".xml") {
		reader = ReadJUnit
	} else if strings.HasSuffix(name, ".json") {
		reader = ReadChainsawReport
	}
	result := reader(name, bytes.NewReader(data), func(line Line) {
		if !line.Echo {
			lines = append(lines, line)
		}
	})
	return result, lines
}

func readFixture(tb testing.TB, name string) Result {
	tb.Helper()
	result, _ := read(name, fixtures(tb, name)[name])
	return result
}

// TestGolden pins each fixture's result, and which of its lines are output ("~" marks a diagnostic).
func TestGolden(t *testing.T) {
	for name, data := range fixtures(t, anyFixture) {
		t.Run(name, func(t *testing.T) {
			if isReport := strings.HasSuffix(name, ".xml"); IsJUnit(data) != isReport || IsJobLog(data) == isReport {
				t.Errorf("IsJUnit = %t, IsJobLog = %t", IsJUnit(data), IsJobLog(data))
			}
			result, lines := read(name, data)
			got := describe(result) + "\noutput:\n"
			for _, line := range lines {
				mark := map[bool]string{false: ":", true: "~"}[line.Diagnostic]
				got += fmt.Sprintf("%d%s %s\n", line.Number, mark, line.Text)
			}
			golden.File(t, filepath.Join("testdata", name+".golden"), got)
		})
	}
}

// describe renders a result for people to read and for golden files.
func describe(result Result) string {
	var b strings.Builder
	fmt.Fprintf(&b, "failed=%t passed=%t%s\n", result.Failed, result.Passed, describeTimes(result.Start, result.End))
	for _, gap := range result.Gaps {
		fmt.Fprintf(&b, "gap: %s\n", gap)
	}
	for _, test := range result.Tests {
		b.WriteString(describeTest(test))
	}
	return b.String()
}

func describeTest(test Test) string {
	var b strings.Builder
	status := "pass"
	switch {
	case test.Tolerated:
		status = "TOLERATED"
	case test.Retried:
		status = "RETRIED"
	case test.Step:
		status = "STEP"
	case test.Failed:
		status = "FAIL"
	}
	fmt.Fprintf(&b, "%s %q lines %d-%d%s", status, test.Name, test.FirstLine, test.LastLine, describeTimes(test.Start, test.End))
	for _, field := range [][2]string{
		{"took", test.Duration.String()}, {"suite", test.Suite}, {"snapshot", test.Snapshot},
		{"interrupted", test.Interrupted}, {"namespaces", strings.Join(test.Namespaces, ",")},
	} {
		if field[1] != "" && field[1] != "0s" {
			fmt.Fprintf(&b, " %s=%s", field[0], field[1])
		}
	}
	b.WriteString("\n")
	for _, line := range test.Assertion {
		fmt.Fprintf(&b, "  %d: %s\n", line.Number, line.Text)
	}
	if test.Failed || test.Retried {
		b.WriteString(describeComplaint(test.Complaint))
	}
	if len(test.Used) > 0 {
		fmt.Fprintf(&b, "  used: %s\n", describeRefs(test.Used...))
	}
	return b.String()
}

func describeComplaint(c Complaint) string {
	kind := []string{"exited", "waited", "called", "asserted", "crashed"}[c.Kind]
	text := fmt.Sprintf("  %s: %s\n", kind, c.Message)
	for _, field := range [][2]string{
		{"error", c.Error}, {"want", c.Want}, {"got", c.Got}, {"command", c.Command.Text}, {"source", c.Source},
		{"targets", describeRefs(c.Targets...)}, {"selector", c.Selector}, {"release", describeRefs(c.Release)},
		{"addresses", strings.Join(c.Addresses, " ")}, {"for", c.For}, {"timeout", c.Timeout.String()},
	} {
		if field[1] != "" && field[1] != "0s" {
			text += fmt.Sprintf("    %s: %s\n", field[0], field[1])
		}
	}
	return text
}

func describeRefs(refs ...Ref) string {
	var names []string
	for _, ref := range refs {
		if ref != (Ref{}) {
			names = append(names, strings.TrimSpace(ref.Kind+" "+ref.Namespace+"/"+ref.Name))
		}
	}
	return strings.Join(names, ", ")
}

func describeTimes(start, end time.Time) string {
	if start.IsZero() && end.IsZero() {
		return ""
	}
	return " " + start.Format(time.DateTime) + ".." + end.Format(time.TimeOnly)
}
