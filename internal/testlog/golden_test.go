package testlog

import (
	"fmt"
	"strings"
	"time"
)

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
	for _, ref := range test.WaitedFor {
		fmt.Fprintf(&b, "  waited for %s %s/%s\n", ref.Kind, ref.Namespace, ref.Name)
	}
	return b.String()
}

func describeTimes(start, end time.Time) string {
	if start.IsZero() && end.IsZero() {
		return ""
	}
	return " " + start.Format(time.DateTime) + ".." + end.Format(time.TimeOnly)
}
