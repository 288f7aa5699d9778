package triage_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/flaketriage/flaketriage/internal/analysis/diagnose"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	model "github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
)

// plainRules each match their own id in a message, so that a case shows one comparison and none of the catalogue's judgement.
func plainRules(t *testing.T) rule.Set {
	t.Helper()
	files := fstest.MapFS{}
	for id, keys := range map[string]string{
		"loser":     "for: Kiln\nclass: undetermined",
		"fault":     "for: [Kiln, Pod]\nclass: undetermined",
		"defect":    "for: Kiln\nclass: defect",
		"guess":     "for: Kiln\nclass: undetermined\noutcome: suspected",
		"refusal":   "for: Test\nclass: defect",
		"wait-note": "for: Test\nclass: undetermined",
	} {
		files[id+".yaml"] = &fstest.MapFile{Data: fmt.Appendf(nil, "id: %[1]s\ntitle: A %[1]s\nmessage: %[1]s\nremedy: Look.\n%s\n", id, keys)}
	}
	set, problems := rule.Load([]rule.Dir{{Name: "plain", FS: files}}, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return set
}

func TestEachComparisonDecidesACase(t *testing.T) {
	kiln := func(name, message string) string { return kilnWith(name, "reason: Failed, message: "+message) }
	waiting := func(name, message string) string { return kilnWith(name, "reason: Waiting, message: "+message) }
	since := func(clock, object string) string { return strings.ReplaceAll(object, inTheTest, clock) }
	owned := strings.Replace(waiting("pot", "no heat"), "namespace: shop,",
		"namespace: shop, ownerReferences: [{apiVersion: example.org/v1, kind: Kiln, name: c, controller: true}],", 1)
	failedToo := strings.Replace(owned, "reason: Waiting, message: no heat", "reason: Failed, message: fault", 1)
	both, loser := waitFor("kilns/a kilns/b"), kiln("a", "loser")
	for reason, c := range map[string]struct {
		red, green evidence
		watch      string
	}{
		"is an error that the test's own call met": {
			red: slices.Concat(goTests(`shop_test.go:58: "kubectl -n shop delete kiln/a" failed: error: refusal`, "TestFire"), snapshot(loser))},
		"says why something in the test's scope failed": {
			red: slices.Concat(waitFor("kilns/a"), snapshot(waiting("a", "guess"), kiln("b", "fault"))), watch: "guess"},
		"is more closely tied to the test": {red: slices.Concat(waitFor("kilns/b"), snapshot(loser, kiln("b", "fault")))},
		"is not in the green run":          {red: slices.Concat(both, snapshot(loser, kiln("b", "fault"))), green: snapshot(loser)},
		"began during the test":            {red: slices.Concat(both, snapshot(since(beforeTheTest, loser), kiln("b", "fault")))},
		"is better proved":                 {red: snapshot(kiln("a", "guess"), kiln("b", "fault")), watch: "guess"},
		"is a defect":                      {red: snapshot(loser, kiln("b", "defect"))},
		"is a fault, and not an error that a fault leads to": {
			red: slices.Concat(goTests("shop_test.go:58: wait-note: timed out waiting for the condition on kilns/b", "TestFire"),
				snapshot(kiln("b", "fault"))), watch: "wait-note"},
		"is in graver trouble": {red: snapshot(waiting("a", "loser"), kiln("b", "fault"))},
		"blocks more":          {red: snapshot(loser, waiting("c", "no pot"), failedToo)},
		"is newer":             {red: snapshot(loser, since("10:27:00", kiln("b", "fault")))},
	} {
		t.Run(reason, func(t *testing.T) {
			set := plainRules(t)
			watched, err := set.Find(cmp.Or(c.watch, "loser"))
			if err != nil {
				t.Fatal(err)
			}
			read := func(files evidence) *model.Report {
				report, err := load.NewReader(set.Patterns()).Read(t.Context(), []string{files.pack(t)})
				if err != nil {
					t.Fatal(err)
				}
				return report
			}
			diagnoser := diagnose.Diagnoser{Rules: set, Watch: watched, Warn: func(err error) { t.Error(err) }}
			if c.green != nil {
				diagnoser.Discount(t.Context(), read(c.green))
			}
			v := diagnoser.Diagnose(t.Context(), read(c.red))
			var fates string
			for _, trial := range diagnoser.Trials() {
				fates += trial.Fate
			}
			if !strings.Contains(fates, ", which "+reason+".") {
				t.Errorf("of %s: %q\n%s", watched.ID, fates, outline(v))
			}
		})
	}
}

// A bare root has no trial to tell of this comparison. Without it, the newer root would lead.
func TestWhatARuleKnowsComesBeforeABareRoot(t *testing.T) {
	newer := strings.ReplaceAll(kilnWith("a", "reason: Failed, message: odd"), inTheTest, "10:27:00")
	const guess = "id: guess\ntitle: A guess\nfor: Kiln\nclass: undetermined\noutcome: suspected\nmessage: guess\nremedy: Look.\n"
	v := snapshot(newer, kilnWith("b", "reason: Failed, message: guess")).analyze(t, withRule(guess))
	if got := outline(v); got != "suspected\nguess: Kiln/b\n: Kiln/a\n" {
		t.Error(got)
	}
}
