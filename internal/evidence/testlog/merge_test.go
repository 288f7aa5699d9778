package testlog

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func names(tests []Test) []string {
	var list []string
	for _, test := range tests {
		list = append(list, test.Name)
	}
	slices.Sort(list)
	return list
}

func TestMergeJoinsALogAndItsReport(t *testing.T) {
	for _, c := range []struct {
		log, report  string
		onlyInReport []string
	}{
		{"chainsaw-parallel.log", "chainsaw-tests.xml", nil},
		{"chainsaw-parallel.log", "chainsaw-steps.xml", nil},
		{"ginkgo-v2.log", "ginkgo-v2.xml", []string{"[BeforeSuite]"}},
		{"ginkgo-v1.log", "ginkgo-v1.xml", nil},
		{"gotestsum.log", "gotestsum.xml", []string{"TestSlow"}},
		{"kuttl.log", "kuttl.xml", nil},
		{"pytest.log", "pytest.xml", nil},
		{"bats.log", "bats.xml", nil},
	} {
		log := readFixture(t, c.log)
		merged := Merge(readFixture(t, c.report), log)
		want := slices.Sorted(slices.Values(append(names(log.Tests), c.onlyInReport...)))
		if got := names(merged.Tests); !slices.Equal(got, want) {
			t.Errorf("%s and %s: got %q, want %q", c.log, c.report, got, want)
		}
		for _, test := range merged.Tests {
			if test.File != c.log && !slices.Contains(c.onlyInReport, test.Name) {
				t.Errorf("%s is quoted from %s, not from the log", test.Name, test.File)
			}
		}
	}
}

func TestMergeRules(t *testing.T) {
	one := func(test Test) Result {
		return Result{Tests: []Test{test}, Failed: test.Failed, Passed: !test.Failed}
	}
	says := func(text string) []Line { return []Line{{Number: 1, Text: text}} }
	reported := Test{Name: "a [slow]", Suite: "e2e", File: "r.xml", FromReport: true, Failed: true, Assertion: says("no pod"), Namespaces: []string{"n"}}
	for name, c := range map[string]struct {
		other Test
		want  []Test
	}{
		"a failure outweighs a pass, with or without labels": {Test{Name: "a", File: "job.log"}, []Test{reported}},
		"a report explains a bare result": {
			Test{Name: "a [slow]", File: "job.log", Failed: true, Assertion: says("--- FAIL: a (0.00s)")}, []Test{reported},
		},
		"a report explains a bare exit code": {
			Test{Name: "Run e2e", Step: true, Failed: true, Assertion: says("##[error]Process completed with exit code 1.")}, []Test{reported},
		},
		"a log gains the report's suite and namespaces": {
			Test{Name: "a [slow]", File: "job.log", Failed: true, Assertion: says("x")},
			[]Test{{Name: "a [slow]", Suite: "e2e", File: "job.log", Failed: true, Assertion: says("x"), Namespaces: []string{"n"}}},
		},
		"other labels are another test": {Test{Name: "a [fast]", File: "s.log"}, []Test{reported, {Name: "a [fast]", File: "s.log"}}},
		"another suite is another test": {
			Test{Name: "a [slow]", Suite: "unit", File: "s.log"}, []Test{reported, {Name: "a [slow]", Suite: "unit", File: "s.log"}},
		},
	} {
		if got := Merge(one(c.other), one(reported)); !reflect.DeepEqual(got, Result{Tests: c.want, Failed: true}) {
			t.Errorf("%s: got\n%s", name, describe(got))
		}
	}
}

func TestMergeIgnoresOrder(t *testing.T) {
	var results []Result
	files := fixtures(t, anyFixture)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		result, _ := read(name, files[name])
		results = append(results, result)
	}
	want := Merge(results...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		random.Shuffle(len(results), func(i, j int) { results[i], results[j] = results[j], results[i] })
		if got := Merge(results...); !reflect.DeepEqual(got, want) {
			t.Fatalf("got\n%s\nwant\n%s", describe(got), describe(want))
		}
	}
}

func TestStepThatQuotesAReportedFailureIsDropped(t *testing.T) {
	report, _ := read("r.xml", []byte(`<testsuite><testcase name="totalIncludesTax"><failure message="no tax"/></testcase></testsuite>`))
	for output, want := range map[string]int{"[ERROR] ShopIT.totalIncludesTax:31 no tax\n": 1, "error: no space left on device\n": 2} {
		log, _ := read("a.sh", []byte(frame("a.sh", output)))
		if merged := Merge(log, report); len(merged.Tests) != want {
			t.Errorf("after %q got\n%s", output, describe(merged))
		}
	}
}

func TestJobWhoseTestsPassedHasPassed(t *testing.T) {
	step := func(script, output string) string {
		return "##[group]Run " + script + "\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" + output + "\n"
	}
	const noise = "Error from server (NotFound): pods \"a\" not found\n"
	for log, want := range map[string]bool{
		step("bash hack/e2e.sh", noise+"ok") + step("kubectl cluster-info dump", "Cluster info dumped"):     true,
		step("bats shop.bats", "1..1\nok 1 a\n"+noise) + step("hack/report.sh", "Error: cannot list nodes"): true,
		step("make test", "ok") + step("kind create cluster", "Creating cluster"):                           false,
		step("bash hack/e2e.sh", noise): false,
	} {
		if result, _ := read("a.log", []byte(log)); result.Passed != want {
			t.Errorf("%s\ngot %s", log, describe(result))
		}
	}
}
