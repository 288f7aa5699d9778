package rules_test

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/rules"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// catalogue loads the rules as a user's would be, so that every expression is compiled.
func catalogue(t *testing.T) rule.Set {
	t.Helper()
	set, problems := rule.Load([]rule.Dir{{Name: "rules", FS: rules.FS}}, nil)
	for _, problem := range problems {
		t.Error(problem)
	}
	if len(set) == 0 {
		t.Fatal("the catalogue is empty")
	}
	return set
}

func TestFixtures(t *testing.T) {
	set := catalogue(t)
	runner := ruletest.NewRunner(set, nil)
	for _, r := range set {
		t.Run(r.ID, func(t *testing.T) {
			if path.Base(r.Path) != r.ID+".yaml" {
				t.Errorf("%s is not named for its id", r.File())
			}
			results, err := runner.Run(t.Context(), r)
			if err != nil {
				t.Fatal(err)
			}
			if _, misses := results.Count(); misses == 0 {
				t.Errorf("%s has no near miss", ruletest.FixturesFile(r))
			}
			for _, result := range results {
				if result.Fault != "" {
					t.Error("\n" + result.Account(""))
				} else if result.WantsMatch() && r.Class != rule.Harmless {
					checkCause(t, r, result)
				}
			}
		})
	}
}

// checkCause asks more of a built-in rule than `rules test` does: that it leads, is as sure as
// the fixture's name says, fills in its text, and quotes lines that are there.
func checkCause(t *testing.T, r *rule.Rule, result *ruletest.Result) {
	t.Helper()
	causes, want := result.Verdict.Causes, verdict.Identified
	cause := causes[slices.IndexFunc(causes, func(c verdict.Cause) bool { return c.Rule == r.ID })]
	if r.Outcome != "" && !strings.Contains(result.Name, "persisted") || strings.Contains(result.Name, "suspected") {
		want = verdict.Suspected
	}
	if cause.Outcome != want || causes[0].Outcome != want || want == verdict.Identified && causes[0].Rule != r.ID {
		t.Errorf("%s: the rule should lead as %s\n%s", result.Name, want, result.Account(""))
	}
	if unfilled.MatchString(cause.Summary + " " + cause.Key) {
		t.Errorf("%s: a value is missing from %q, or from the key %q", result.Name, cause.Summary, cause.Key)
	}
	if len(cause.Evidence) == 0 {
		t.Errorf("%s: nothing is quoted", result.Name)
	}
	for _, quote := range cause.Evidence {
		data, err := fs.ReadFile(result.FS, quote.File)
		lines := strings.Split(string(data), "\n")
		words := strings.FieldsFunc(quote.Text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if err != nil || quote.Line > len(lines) || !strings.Contains(lines[quote.Line-1], words[len(words)-1]) {
			t.Errorf("%s: %s:%d does not say %q", result.Name, quote.File, quote.Line, quote.Text)
		}
	}
}

var unfilled = regexp.MustCompile("(^|[ `])\\?|``|`nothing`|\\{\\{")
