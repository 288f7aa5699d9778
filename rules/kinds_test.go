package rules_test

import (
	"io/fs"
	"path"
	"slices"
	"testing"

	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/rules"
)

// The product only skims the built-in files, so here each is read as a user's would be.
func TestKindFiles(t *testing.T) {
	set, _ := kind.InForce(nil, nil)
	runner := ruletest.NewRunner(nil, set)
	if names, _ := fs.Glob(rules.Kinds, "kinds/*/*.yaml"); len(names) == 0 || len(names) != len(set.Files()) {
		t.Fatalf("%d files give %d ids", len(names), len(set.Files()))
	}
	for _, file := range set.Files() {
		t.Run(file.ID, func(t *testing.T) {
			checked, problems := kind.Read(file.Dir, file.Path)
			if len(problems) > 0 {
				t.Fatal(problems)
			}
			if path.Base(file.Path) != checked.ID+".yaml" || !slices.Equal(checked.Kinds, file.Kinds) || !slices.Equal(checked.Groups, file.Groups) {
				t.Errorf("%s must be named for its id, and give its kinds and groups as lists", file.Name())
			}
			results, err := runner.RunKind(t.Context(), file)
			if err != nil {
				t.Fatal(err)
			}
			for _, result := range results {
				if len(result.Faults) > 0 {
					t.Error("\n" + result.Account(""))
				}
			}
		})
	}
}

// Programs that read rules.FS take every YAML file in it for a rule.
func TestCatalogueHoldsNoKindFile(t *testing.T) {
	if _, err := fs.Stat(rules.FS, "kinds"); err == nil {
		t.Error("rules.FS has a folder of kinds")
	}
}
