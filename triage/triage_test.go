package triage_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func ExampleAnalyze() {
	v, err := triage.Analyze(context.Background(), []string{"../examples/cozyreport"}, triage.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(v.Outcome, v.Causes[0].Rule, v.Causes[0].Class, v.Causes[0].Subject)
	// Output: identified kcp-status-stale flake Machine e2e/demo-7g6n6
}

// outline gives the outcome, and each cause as its rule and the names on its chain.
func outline(v *verdict.Verdict) string {
	text := string(v.Outcome)
	for _, cause := range v.Causes {
		if cause.Complaint {
			text += "\ncomplaint"
			continue
		}
		text += "\n" + cause.Rule + ":"
		for _, link := range cause.Chain {
			text += " " + link.Kind + "/" + link.Name
		}
	}
	return text + "\n"
}

// TestFailures diagnoses each folder of the files in testdata. Its file "want" holds the outline,
// and "quotes", "gaps" and "bystanders" hold lines that the verdict must contain. "class" is that of the first cause.
func TestFailures(t *testing.T) {
	sets := map[string]triage.Options{"graph.txtar": graphAlone, "ranking.txtar": {}, "window.txtar": {}, "layouts.txtar": {}, "recorded.txtar": {}}
	for name, options := range sets {
		for folder, files := range inputs(t, os.DirFS("testdata"), name) {
			t.Run(folder, func(t *testing.T) {
				expected := map[string]string{}
				var given evidence
				for _, file := range files {
					if slices.Contains([]string{"want", "quotes", "gaps", "bystanders", "class"}, file.Name) {
						expected[file.Name] = string(file.Data)
					} else {
						given = append(given, file)
					}
				}
				v := given.analyze(t, options)
				if got := outline(v); got != expected["want"] {
					t.Fatalf("got:\n%swant:\n%s", got, expected["want"])
				}
				if class := strings.TrimSpace(expected["class"]); class != "" && string(v.Causes[0].Class) != class {
					t.Errorf("the class is %s, want %s", v.Causes[0].Class, class)
				}
				said := map[string]string{"quotes": fmt.Sprint(v.Causes), "gaps": fmt.Sprint(v.Gaps), "bystanders": fmt.Sprint(v.Bystanders)}
				for file, got := range said {
					for line := range strings.Lines(expected[file]) {
						if !strings.Contains(got, strings.TrimSpace(line)) {
							t.Errorf("%q is not in the %s: %s", line, file, got)
						}
					}
				}
			})
		}
	}
}

func TestTheOrderOfFilesChangesNothing(t *testing.T) {
	for name, files := range matches(t) {
		reversed := slices.Clone(files)
		slices.Reverse(reversed)
		if a, b := verdictOf(t, name, files), reversed.analyze(t, triage.Options{}); !reflect.DeepEqual(a, b) {
			t.Errorf("%s:\n%+v\n%+v", name, a, b)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	all := matches(t)
	for way, save := range map[string]func(string) string{
		"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"a BOM":           func(text string) string { return "\uFEFF" + text },
		"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"UTF-16": func(text string) string {
			data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
			return string(data)
		},
	} {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			saved := slices.Clone(all[name])
			for i := range saved {
				saved[i].Data = []byte(save(string(saved[i].Data)))
			}
			if want, got := verdictOf(t, name, all[name]), saved.analyze(t, triage.Options{}); !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %s:\n%+v\nwant\n%+v", name, way, got, want)
			}
		}
	}
}

func TestABaselineDiscountsWhatAGreenRunShows(t *testing.T) {
	all := matches(t)
	noise := all["crash-at-start/match"].rewritten(strings.NewReplacer("api-", "exporter-", "objects.yaml", "noise.yaml").Replace)
	red := slices.Concat(noise, all["storage-class-missing/match"])
	if v := red.analyze(t, triage.Options{}); len(v.Causes) != 2 {
		t.Fatalf("without a baseline: %s", outline(v))
	}
	green := noise.rewritten(strings.NewReplacer("x2k4q", "m2n4p").Replace)
	v := red.analyze(t, triage.Options{Baseline: []string{green.pack(t)}})
	discounted := slices.ContainsFunc(v.RuledOut, func(r verdict.RuledOut) bool {
		return r.Rule == "crash-at-start" && strings.Contains(r.Why, "green run")
	})
	if len(v.Causes) != 1 || v.Causes[0].Rule != "storage-class-missing" || !discounted {
		t.Errorf("with a baseline: %s%+v", outline(v), v.RuledOut)
	}
}

func TestABrokenRuleIsReportedAndTheOthersRun(t *testing.T) {
	var warnings []string
	v, err := triage.Analyze(t.Context(), []string{"../examples/cozyreport"}, triage.Options{
		Rules: []triage.RuleDir{{Name: "ours", FS: fstest.MapFS{"typo.yaml": {Data: []byte("id: typo\ntitel: A\n")}}}},
		Warn:  func(problem string) { warnings = append(warnings, problem) },
	})
	if err != nil || v.Outcome != verdict.Identified || !strings.Contains(fmt.Sprint(warnings), "ours/typo.yaml:2:1") {
		t.Errorf("got %v, %q and %+v", err, warnings, v)
	}
}

func TestErrors(t *testing.T) {
	if _, err := triage.Analyze(t.Context(), []string{"absent.zip"}, triage.Options{}); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "absent.zip") {
		t.Errorf("a missing path gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := triage.Analyze(ctx, []string{"../examples/cozyreport"}, triage.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gives %v", err)
	}
}

// FuzzAnalyze damages one file of a failure. Whatever is left must give a verdict, and break no rule.
func FuzzAnalyze(f *testing.F) {
	all := matches(f)
	names := slices.Sorted(maps.Keys(all))
	for i, name := range names {
		last := len(all[name]) - 1
		f.Add(uint(i), uint(last), all[name][last].Data)
	}
	f.Fuzz(func(t *testing.T, failure, file uint, data []byte) {
		files := slices.Clone(all[names[failure%uint(len(names))]])
		files[file%uint(len(files))].Data = data
		if v := files.analyze(t, triage.Options{}); v.Outcome == verdict.Identified && len(v.Causes) == 0 {
			t.Error("identified, with no cause")
		}
	})
}

func BenchmarkExample(b *testing.B) {
	for b.Loop() {
		if _, err := triage.Analyze(b.Context(), []string{"../examples/cozyreport"}, triage.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
