package testlog

import (
	"strings"
	"testing"
)

func TestDetection(t *testing.T) {
	const runner, kubelet = "2026-03-04T10:00:00.1234560Z ", "2026-03-04T10:00:00.123456789Z "
	for name, c := range map[string]struct {
		head        string
		log, report bool
	}{
		"job log":                    {head: "\uFEFF" + runner + "Current runner version: '2.330.0'\n", log: true},
		"one step's log":             {head: runner + "##[group]Run make\r\n", log: true},
		"excerpt of a job log":       {head: runner + "=== RUN   TestCart\n", log: true},
		"gh run view":                {head: "e2e\tSet up job\t\uFEFF" + runner + "Runner name: 'x'\n", log: true},
		"coloured Chainsaw row":      {head: "    l.go:53: \b\b| 10:00:00 | \x1b[32ma\x1b[0m | b | APPLY | OK |\n", log: true},
		"go test after its set-up":   {head: "go: downloading x v1\nok  \texample.com/x\t0.1s\n", log: true},
		"pod log":                    {head: kubelet + "starting\n"},
		"pod log with zeros trimmed": {head: "2026-03-04T10:00:00.1234567Z starting\n2026-03-04T10:00:01.1234568Z ready\n"},
		"pod that runs tests":        {head: "2026-03-04T10:00:00.1234567Z === RUN   TestCart\n" + kubelet + "--- PASS: TestCart (0.00s)\n"},
		"pod that is a runner":       {head: kubelet + "##[group]Run make\n"},
		"tab-separated log":          {head: "info\tsetup\t2026-03-04T10:00:00Z starting\n"},
		"manifest that quotes tests": {head: "kind: ConfigMap\ndata:\n  out: |\n    === RUN   TestCart\n"},
		"empty":                      {},
		"binary":                     {head: "\x1f\x8b\x08\x00\xff\xfe"},
		"marker after a long set-up": {head: strings.Repeat("x\n", headSize) + "=== RUN   TestCart\n", log: true},
		"JSON log with an action":    {head: `{"Time":"2026-03-04T10:00:00Z","Action":"login"}`},
		"report":                     {head: "\uFEFF<?xml version=\"1.0\"?>\n<!-- made\nby CI -->\n <testsuite\n name=\"a\">", report: true},
		"empty report":               {head: "<testsuites/>", report: true},
		"other XML":                  {head: "<?xml version=\"1.0\"?><project><testsuite>"},
		"log that quotes a report":   {head: "writing <testsuites>\n"},
	} {
		if log, report := IsJobLog([]byte(c.head)), IsJUnit([]byte(c.head)); log != c.log || report != c.report {
			t.Errorf("%s: IsJobLog = %t, IsJUnit = %t", name, log, report)
		}
	}
}
