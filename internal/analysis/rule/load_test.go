package rule_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
)

func TestMistakes(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{head + "mesage: x", `5:1: unknown key "mesage": did you mean "message"?`},
		{strings.Replace(head, "flake", "flaky", 1) + "log: x", `3:8: `},
		{strings.Replace(head, "sample", "My_Rule", 1) + "log: x", `1:5: "My_Rule" is no id`},
		{"id: a\ntitle: A\nclass: flake\nlog: x", `the key "remedy" is missing`},
		{head, `a rule needs "message", "log", "error" or "when"`},
		{head + "log: (x", "5:6: regexp: missing closing )"},
		{head + "log: x|", "5:6: this expression matches everything"},
		{head + "log: x\nfor: pod", `6:6: "pod" is no kind`},
		{head + "message: x\nstate: any", `6:8: "state: any" needs "for"`},
		{head + "log: x\nlet:\n  self: 1", `the name "self" is taken`},
		{head + "log: x\nlet:\n  my-pod: self", "a name is made of letters"},
		{head + "log: x\nsupersedes: [sampel]", `6:14: "sampel": there is no such rule; did you mean "sample"?`},

		{head + "when:\n- check: redy(self)", `6:14: undeclared reference to 'redy'; did you mean "ready"?`},
		{head + "when:\n- check: self.nmae == ''", `6:14: undefined field 'nmae'; did you mean "name"?`},
		{head + "when:\n- check: >\n    ready(self) &&\n    trouble(self).resaon == ''", `8:18: undefined field 'resaon'; did you mean "reason"?`},
		{head + "when:\n- check: trouble(self)", "6:10: this gives Fact, where bool is needed; read one of its fields"},
		{head + "when:\n- check: exit(self).count == 3.0", "with a whole number"},
		{head + "when:\n- check: ready(self", "Syntax error"},
		{head + "when:\n- check: match.found", "undeclared reference to 'match'"},
		{head + "when:\n- check: said(self, '(x').found", "6:21: regexp: missing closing )"},
		{head + "when:\n- check: self.age > duration('5 minutes')", "invalid duration"},
		{head + "when:\n- check: logged(self, 'text').found", `name the expression under "patterns"`},
		{head + "log: x\nlet:\n  a: b\n  b: 1", "7:6: undeclared reference to 'b'"},
		{head + "log: x\nsummary: It is {{slef}}", `6:18: undeclared reference to 'slef'; did you mean "self"?`},
		{head + "log: x\nsummary: It is {{self}} and {{self}", `6:29: this "{{" has no "}}"`},
		{head + "log: x\nsubject: self.name", "6:10: this gives string, where Object is needed"},
		{head + "log: x\nlost: {from: self.age, to: now, what: x}", "this gives duration, where timestamp is needed"},
	} {
		_, problems := rule.Load([]rule.Dir{folder("rules", "sample.yaml", c.source)}, nil)
		if len(problems) != 1 || !strings.HasPrefix(problems[0].Error(), "rules/sample.yaml:") || !strings.Contains(problems[0].Error(), c.want) {
			t.Errorf("%s\ngives %q, want %s", c.source, problems, c.want)
		}
	}
}

func named(id string) string { return strings.Replace(head, "sample", id, 1) + "log: x\n" }

func TestFoldersAddReplaceAndDisable(t *testing.T) {
	base := folder("base", "x/a.yaml", named("a"), "x/b.yaml", named("b"), "c.yaml", named("c"))
	for _, c := range []struct {
		name           string
		own, disabled  []string
		want, problems string
	}{
		{name: "add", own: []string{"deep/er/d.YML", named("d")}, want: "base/x/a.yaml base/x/b.yaml base/c.yaml own/deep/er/d.YML"},
		{name: "replace", own: []string{"mine.yaml", named("b")}, want: "base/x/a.yaml own/mine.yaml base/c.yaml"},
		{name: "disable", own: []string{"d.yaml", named("d") + "unlike: a"}, disabled: []string{"a", "c"}, want: "base/x/b.yaml own/d.yaml"},
		{name: "disable all", disabled: []string{"*"}},
		{name: "disable a typo", disabled: []string{"a", "b", "cc"}, want: "base/c.yaml", problems: `cannot disable "cc": there is no such rule`},
		{name: "other files", own: []string{"README.md", "x", "._a.yaml", "\x00", ".old/a.yaml", "x", "a.yaml~", "x"}, want: "base/x/a.yaml base/x/b.yaml base/c.yaml"},
		{
			name: "a broken rule is skipped alone", own: []string{"a.yaml", named("a") + "fro: Pod", "d.yaml", named("d")},
			want: "base/x/a.yaml base/x/b.yaml base/c.yaml own/d.yaml", problems: "own/a.yaml:6:1: ",
		},
		{
			name: "twins", own: []string{"1.yaml", named("a"), "2.yaml", named("a")},
			want: "own/1.yaml base/x/b.yaml base/c.yaml", problems: `own/2.yaml:1:5: own/1.yaml already has the id "a"`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, problems := rule.Load([]rule.Dir{base, folder("own", c.own...)}, c.disabled)
			var files []string
			for _, r := range set {
				files = append(files, r.File())
			}
			if got := strings.Join(files, " "); got != c.want {
				t.Errorf("loaded %s, want %s", got, c.want)
			}
			if got := fmt.Sprint(errors.Join(problems...)); (c.problems == "") != (len(problems) == 0) || !strings.HasPrefix(got, c.problems) {
				t.Errorf("problems: %s, want %s", got, c.problems)
			}
		})
	}
}
