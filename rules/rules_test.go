package rules_test

import (
	"path"
	"testing"

	"github.com/flaketriage/flaketriage/internal/rule"
	"github.com/flaketriage/flaketriage/internal/ruletest"
	"github.com/flaketriage/flaketriage/rules"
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
	runner := ruletest.NewRunner(set)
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
				}
			}
		})
	}
}
