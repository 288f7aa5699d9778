package rule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
)

const (
	yes   = `self.name == "mute"`
	no    = `self.name == "other"`
	maybe = `lastWords(self).found`
)

func TestAClauseHasThreeValues(t *testing.T) {
	for check, want := range map[string]rule.Truth{
		yes: rule.True, no: rule.False, maybe: rule.Unknown,

		"!" + maybe:          rule.Unknown,
		maybe + " && " + yes: rule.Unknown,
		maybe + " && " + no:  rule.False,
		no + " && " + maybe:  rule.False,
		maybe + " || " + yes: rule.True,
		maybe + " || " + no:  rule.Unknown,

		maybe + " ? true : true":                                   rule.Unknown,
		`objects(self, "Pod").exists(p, lastWords(p).found)`:       rule.True,
		`objects(self, "Pod").all(p, lastWords(p).found)`:          rule.Unknown,
		`objects(self, "Pod").exists(p, lastWords(p).text == "x")`: rule.Unknown,

		// What is absent is empty. What was not collected is unknown.
		`field(self, "spec.no.such").found`:            rule.False,
		`field(self, "spec.no.such").text == ""`:       rule.True,
		`owner(owner(self)).name == ""`:                rule.True,
		`get(self, "Pod", "shop", "absent").found`:     rule.False,
		`get(self, "ConfigMap", "shop", "conf").found`: rule.Unknown,
		`field(self, "spec.no.such").time < now`:       rule.Unknown,
	} {
		got := mustTry(t, when(check), "mute").When[0]
		if got.Truth != want {
			t.Errorf("%s is %s, want %s", check, got.Truth, want)
		}
		if want == rule.Unknown && len(got.Gaps) == 0 {
			t.Errorf("%s does not say what it lacks", check)
		}
	}
}

func TestAFindingIsTheLeastOfItsClauses(t *testing.T) {
	for _, c := range []struct {
		checks    []string
		want      rule.Truth
		evaluated int
	}{
		{[]string{yes, yes}, rule.True, 2},
		{[]string{yes, maybe, yes}, rule.Unknown, 3},
		{[]string{yes, maybe, no, yes}, rule.False, 3},
		{[]string{no, yes}, rule.False, 1},
		// Without its deciding clause a rule would be suspected wherever a log is missing.
		{[]string{maybe, yes}, rule.False, 1},
	} {
		if got := mustTry(t, when(c.checks...), "mute"); got.Truth != c.want || len(got.When) != c.evaluated {
			t.Errorf("%q is %s after %d clauses, want %s after %d", c.checks, got.Truth, len(got.When), c.want, c.evaluated)
		}
	}
}

func TestSupportsDoNotDecide(t *testing.T) {
	got := mustTry(t, when(yes)+"supports:\n- check: '"+no+"'\n- check: "+maybe, "mute")
	if got.Truth != rule.True || got.Supports[0].Truth != rule.False || got.Supports[1].Truth != rule.Unknown {
		t.Errorf("got %s with %+v", got.Truth, got.Supports)
	}
}

func TestShorthands(t *testing.T) {
	for _, c := range []struct {
		body, pod string
		want      rule.Truth
	}{
		{"log: is cold", "talker", rule.True},
		{"log: |\n  is cold$\n", "talker", rule.True},
		{"log: is warm", "talker", rule.False},
		{"log: is cold", "mute", rule.Unknown},
		{"message: '^CrashLoopBackOff: back-off'", "mute", rule.True},
		{"message: ImagePullBackOff", "mute", rule.False},
	} {
		if got := mustTry(t, c.body, c.pod).When[0].Truth; got != c.want {
			t.Errorf("%q on %s is %s, want %s", c.body, c.pod, got, c.want)
		}
	}
}

func TestAClauseQuotesWhatItRead(t *testing.T) {
	got := mustTry(t, `
let:
  phase: field(self, "status.phase")
when:
- check: phase.text == "Running"
- check: phase.found
- check: phase.found
  quote: field(self, "metadata.name")
`, "mute")
	for i, want := range []string{"pods.yaml:7 phase: Running", "pods.yaml:7 phase: Running", "pods.yaml:3 name: mute"} {
		if q := got.When[i].Quotes; len(q) != 1 || fmt.Sprintf("%s:%d %s", q[0].File, q[0].Line, q[0].Text) != want {
			t.Errorf("clause %d quotes %+v, want %s", i, q, want)
		}
	}
}

func TestTexts(t *testing.T) {
	for template, want := range map[string]string{
		"{{self}} is down":                        "`Pod shop/talker` is down",
		"{{match.groups.cache}}":                  "'users'",
		"at {{match.time}}":                       "at 10:08:00",
		`{{duration("90.4s")}} and {{1 + 1}}`:     "1m30s and 2",
		`{{objects(self, "Pod").map(p, p.name)}}`: "mute, talker, well",
		`{{get(self, "Job", "shop", "x").name}}`:  "?",
		"two\n  lines":                            "two lines",
	} {
		got := mustTry(t, "log: cache (?P<cache>\\S+) is cold\nsummary: |\n  "+template, "talker")
		if got.Summary != want {
			t.Errorf("%s gives %q, want %q", template, got.Summary, want)
		}
	}
}

func TestSubjectExplainsAndLost(t *testing.T) {
	got := mustTry(t, when(yes)+`
subject: get(self, "Pod", "shop", "well")
explains: objects(self, "Pod").filter(p, trouble(p).found)
lost: {from: self.created, to: exit(self).time, what: "{{self.name}} crashed"}
`, "mute")
	if got.Subject.Name != "well" || fmt.Sprint(got.Explains) != "[Pod shop/mute Pod shop/talker]" {
		t.Errorf("subject %s, explains %s", got.Subject, got.Explains)
	}
	if got.Lost == nil || got.Lost.To.Sub(got.Lost.From) != 9*time.Minute || got.Lost.What != "mute crashed" {
		t.Errorf("lost %+v", got.Lost)
	}
	if plain := mustTry(t, when(yes)+"subject: owner(self)\nlost: {from: now, to: self.created, what: x}", "mute"); plain.Subject.Name != "mute" || plain.Lost != nil {
		t.Errorf("an absent subject gives %s, and a span that runs backwards %+v", plain.Subject, plain.Lost)
	}
}

func TestCandidates(t *testing.T) {
	for body, want := range map[string][]string{
		"":                       {"Pod shop/mute", "Pod shop/talker"},
		"for: Pod\nstate: any\n": {"Pod shop/mute", "Pod shop/talker", "Pod shop/well"},
		"for: [Job, Test]\n":     nil,
		"for: Run\n":             {"cluster cluster"},
	} {
		var got []string
		for _, self := range candidates(t, mustLoad(t, head+body+when("true")), crashed...) {
			got = append(got, self.String())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q is tried on %q, want %q", body, got, want)
		}
	}
}

func TestAnErrorAtRunTimeBreaksTheRule(t *testing.T) {
	const digits = "[0,1,2,3,4,5,6,7,8,9]"
	nested := "true"
	for range 7 {
		nested = digits + ".all(x, " + nested + ")"
	}
	for body, want := range map[string]string{
		when(yes, "1 / (container(self).count - 4) == 1"):     "rules/sample.yaml:9:5: on Pod shop/mute: division by zero",
		"message: back-off\nsummary: a {{match.groups.typo}}": "rules/sample.yaml:6:14: on Pod shop/mute: no such key: typo",
		when(`dyn("text")`):                           "rules/sample.yaml:7:5: on Pod shop/mute: this gives string, where bool is needed",
		when(`said(self, "(" + self.name).found`):     "missing closing )",
		"let:\n  n: 1 / 0\n" + when("n == 1 || true"): "rules/sample.yaml:6:6: on Pod shop/mute: division by zero",
		when(nested): "this takes more than 1000000 steps",
	} {
		if _, err := try(t, body, "mute"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %s", body, err, want)
		}
	}
}

func TestARuleHasABudgetForAllItsObjects(t *testing.T) {
	// Each search costs about half of what one expression may.
	r := mustLoad(t, head+when(fmt.Sprintf("%q.contains(%q)", strings.Repeat("a", 7000), strings.Repeat("b", 7000))))
	self, meter := candidates(t, r, crashed...)[0], &rule.Meter{}
	for tries := 1; tries < 50; tries++ {
		if _, err := r.Try(self, meter); err != nil {
			if tries < 40 || !strings.Contains(err.Error(), "steps in all") {
				t.Fatalf("try %d: %v", tries, err)
			}
			return
		}
	}
	t.Error("the rule was never stopped")
}
