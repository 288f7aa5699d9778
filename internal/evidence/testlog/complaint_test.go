package testlog

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/flaketriage/flaketriage/internal/testutil/golden"
)

// shortStamp matches the "mm:ss " that stands for the runner's timestamp in the samples.
var shortStamp = regexp.MustCompile(`(?m)^(\d\d:\d\d) `)

// TestComplaints pins what is made of each sample in testdata/complaints. A sample named "*.ginkgo" is one spec's
// output, "*.go" one Go test's, and "*.sh" one step's; any other is a whole file.
func TestComplaints(t *testing.T) {
	for name, data := range fixtures(t, filepath.Join("complaints", "*.txtar")) {
		t.Run(name, func(t *testing.T) {
			var got strings.Builder
			for _, sample := range txtar.Parse(data).Files {
				text := []byte(shortStamp.ReplaceAllString(frame(sample.Name, string(sample.Data)), "2026-03-04T10:$1.0000000Z "))
				result, output := read(sample.Name, text)
				checkInvariants(t, text, result, output)
				fmt.Fprintf(&got, "-- %s --\n%s", sample.Name, describeFailures(Merge(result)))
			}
			golden.File(t, filepath.Join("testdata", "complaints", name+".golden"), got.String())
		})
	}
}

func frame(name, text string) string {
	switch filepath.Ext(name) {
	case ".ginkgo":
		return "Running Suite: e2e\n" + ginkgoDivider + "\n• [FAILED] [9.000 seconds]\nShop [It] works\n/src/shop_test.go:7\n\n" + text + ginkgoDivider + "\n"
	case ".go":
		return "=== RUN   TestShop\n" + text + "--- FAIL: TestShop (900.00s)\nFAIL\n"
	case ".sh":
		return "##[group]Run ./e2e.sh\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" + text + "##[error]Process completed with exit code 1.\n"
	}
	return text
}

func describeFailures(result Result) string {
	var b strings.Builder
	if result.Passed {
		b.WriteString("passed\n")
	}
	for _, test := range result.Tests {
		if !test.Failed && !test.Retried {
			continue
		}
		fmt.Fprintf(&b, "%s%s", test.Name, describeTimes(test.Start, test.End))
		if test.Retried {
			b.WriteString(" (retried)")
		}
		fmt.Fprintf(&b, "\n  line: %s\n%s", test.Complaint.Line.Text, describeComplaint(test.Complaint))
		if len(test.Used)+len(test.Namespaces) > 0 {
			fmt.Fprintf(&b, "  used: [%s] in %v\n", describeRefs(test.Used...), test.Namespaces)
		}
	}
	return b.String()
}

func complaintOf(t *testing.T, name, text string) Complaint {
	t.Helper()
	result, _ := read(name, []byte(frame(name, text)))
	if len(result.Tests) != 1 {
		t.Fatalf("got\n%s", describe(result))
	}
	return result.Tests[0].Complaint
}

func TestAWantedErrorIsNoError(t *testing.T) {
	const wanted = "etcdserver: request timed out"
	testify := "    a_test.go:9: \n        \tError Trace:\ta_test.go:9\n        \tError:      \t%s\n"
	for name, formats := range map[string][]string{
		"a.ginkgo": {
			"  [FAILED] Expected\n      <string>: ok\n  to contain substring\n      <string>: %s\n",
			"  [FAILED] Expected an error, got nil\n  Expected\n      <nil>: nil\n  to match error\n      <*errors.errorString | 0xc0>: \n      %s\n",
			"  [FAILED] should have failed with %s\n  Expected an error to have occurred.  Got:\n      <nil>: nil\n",
			"  [FAILED] Timed out after 3.000s.\n  expected the write to fail: %s\n  Expected\n      <bool>: false\n  to be true\n",
			"  [FAILED] Expected\n      <*errors.errorString | 0xc0>: \n      bad name\n      {s: \"bad name\"}\n  to match error\n      <string>: %s\n",
		},
		"a.go": {
			"    a_test.go:9: got nil, want %s\n", "    a_test.go:9: expected error %q, got nil\n", "    a_test.go:9: wanted the write to fail with: %s\n",
			"    a_test.go:9: Update() error = <nil>, want %q\n", "    a_test.go:9: the write did not fail with %q\n",
			"    a_test.go:8: got the expected error: %s\n    a_test.go:9: the total is 3\n",
			fmt.Sprintf(testify, `Error "bad name" does not contain %q`), fmt.Sprintf(testify, "An error is expected but got nil.\n        \tMessages:   \t%s"),
			fmt.Sprintf(testify, "Error message not equal:\n        \t            \texpected: %q\n        \t            \tactual  : \"bad name\""),
		},
		"a.sh": {"+ grep -q '%s' out.txt\n", "FAIL: expected '%s' but got 'ok'\n", "ERROR: the write should have been refused with: %s\n"},
	} {
		for _, format := range formats {
			text := fmt.Sprintf(format, wanted)
			if c := complaintOf(t, name, text); strings.Contains(c.Error, wanted) {
				t.Errorf("%s\ngot %s", text, describeComplaint(c))
			}
		}
	}
}

func TestKeyHoldsAcrossValuesAndDiffersBetweenAssertions(t *testing.T) {
	const gomega = "  STEP: %s @ 03/04/26 10:00:00.1\n  [FAILED] Expected\n      <string>: %s\n  to equal\n      <string>: Running\n"
	for name, format := range map[string]string{"a.ginkgo": gomega, "a.go": "    a_test.go:9: %s: got %q, want \"Running\"\n"} {
		key := func(step, got string) string { return complaintOf(t, name, fmt.Sprintf(format, step, got)).Key() }
		if a, b := key("starting the API", "Pending"), key("starting the API", "Unknown"); a != b {
			t.Errorf("the key changes with the value: %q and %q", a, b)
		}
		if a, b := key("starting the API", "Pending"), key("starting the cache", "Pending"); a == b {
			t.Errorf("two assertions share the key %q", a)
		}
	}
}
