package config_test

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
	"github.com/flaketriage/flaketriage/internal/testutil/golden"
)

const manual = "../../docs/configuration.md"

func TestAMistakeNamesItsLineAndKeepsTheDefault(t *testing.T) {
	for source, want := range map[string]string{
		"lifecycle:\n  stale-day: 30":                          `c.yaml:2:3: .*did you mean "stale-days"`,
		"baseline: latest-gren":                                `c.yaml:1:11: .*latest-green`,
		"lifecycle: {stale-days: soon}":                        `c.yaml:1:25: .*whole number`,
		"lifecycle: {rotten-days: 0}":                          `c.yaml:1:26: .*1`,
		"labels:\n  tracking: a,b":                             `c.yaml:2:13: .*comma`,
		"labels:\n  stale: FlakeTriage":                        `c.yaml:2:10: .*differ`,
		"known-issues:\n- issue: 7":                            `c.yaml:2:3: .*"rule", "test" or "fingerprint"`,
		"known-issues:\n- {issue: 7, fingerprint: not-so-hex}": `c.yaml:2:27: .*16 hex digits`,
		"shared-paths: ['hack/[a']":                            `c.yaml:1:16: .*glob`,
	} {
		got, problems := config.Parse("c.yaml", []byte(source))
		if len(problems) != 1 || !regexp.MustCompile(want).MatchString(problems[0].Error()) {
			t.Errorf("%q gives %v, want %s", source, problems, want)
		}
		if !reflect.DeepEqual(got, config.Default()) {
			t.Errorf("%q changed the settings to %+v", source, got)
		}
	}
}

func TestAMistakeLeavesTheOtherKeysInForce(t *testing.T) {
	got, problems := config.Parse("c.yaml", []byte("jbos: [e2e]\nreruns: {enabled: true}\nshared-paths: [./hack/]"))
	if len(problems) != 1 || !got.Reruns.Enabled || fmt.Sprint(got.SharedPaths) != "[hack]" {
		t.Errorf("got %+v and %v", got, problems)
	}
}

func TestTheMostSpecificKnownIssueWins(t *testing.T) {
	c, _ := config.Parse("c.yaml", []byte(`known-issues:
- {test: TestCart, issue: 1}
- {rule: a, issue: 2}
- {rule: a, test: "harbor-*", issue: 3}
- {fingerprint: 043D5FCA3D47726E, issue: 4}`))
	for _, cause := range []struct {
		rule, test, fingerprint string
		want                    int
	}{
		{test: "TestCart", want: 1},
		{test: "TestCart/empty", want: 1},
		{test: "TestCartoon"},
		{test: "harbor-push"},
		{rule: "a", test: "TestCart", want: 2},
		{rule: "a", test: "harbor-push", want: 3},
		{rule: "a", test: "harbor-push", fingerprint: "043d5fca3d47726e", want: 4},
	} {
		if got := c.KnownIssue(cause.rule, []string{cause.test}, []string{cause.fingerprint}); got != cause.want {
			t.Errorf("%+v: got issue %d", cause, got)
		}
	}
}

func TestPatterns(t *testing.T) {
	patterns := config.Patterns{"e2e (*)", "*-report*", "[x]"}
	for name, want := range map[string]bool{"E2E (in-tree / 1.34)": true, "chainsaw-report": true, "[x]": true, "x": false, "e2e": false, "my e2e (a)": false} {
		if patterns.Match(name) != want {
			t.Errorf("%q: want %t", name, want)
		}
	}
}

func TestTheManualListsEveryKey(t *testing.T) {
	golden.File(t, "../../docs/config.schema.json", string(strictyaml.Schema("flaketriage configuration", config.Default())))
	golden.Part(t, manual, "keys", "| Key | Default | Meaning |\n|---|---|---|\n"+keyRows("", reflect.ValueOf(config.Default())))
}

func keyRows(prefix string, settings reflect.Value) (rows string) {
	for field, value := range settings.Fields() {
		key := prefix + field.Tag.Get("json")
		if value.Kind() == reflect.Struct {
			rows += keyRows(key+".", value)
			continue
		}
		var shown string
		if !value.IsZero() || value.Kind() == reflect.Bool {
			shown = "`" + strings.ReplaceAll(fmt.Sprint(value), " ", ", ") + "`"
		}
		rows += fmt.Sprintf("| `%s` | %s | %s |\n", key, shown, strings.ReplaceAll(field.Tag.Get("doc"), "*", "`*`"))
		if value.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct {
			rows += keyRows(key+"[].", reflect.Zero(field.Type.Elem()))
		}
	}
	return rows
}

func TestTheManualsExampleIsValid(t *testing.T) {
	page, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1]
	if c, problems := config.Parse(manual, example); len(problems) > 0 || len(c.Components) == 0 {
		t.Errorf("got %+v and %v", c, problems)
	}
}
