package rules_test

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/flaketriage/flaketriage/internal/analysis/diagnose"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
)

// TestPartialEvidence takes each part of each match away in turn. Snapshots are often partial,
// and then a rule may stop matching, but it may not break or leave a hole in its text.
func TestPartialEvidence(t *testing.T) {
	set := catalogue(t)
	reader := load.NewReader(set.Patterns())
	for _, r := range set {
		fixtures, err := ruletest.Fixtures(r)
		if err != nil {
			t.Fatal(err)
		}
		for _, fixture := range slices.DeleteFunc(fixtures, func(f ruletest.Fixture) bool { return !f.WantsMatch() }) {
			for lacking, files := range partsOf(t, fixture.FS) {
				report, err := reader.ReadFS(t.Context(), files)
				if err != nil {
					t.Fatal(err)
				}
				diagnoser := diagnose.Diagnoser{Rules: set, Warn: func(err error) { t.Errorf("%s/%s without %s: %v", r.ID, fixture.Name, lacking, err) }}
				for _, cause := range diagnoser.Diagnose(t.Context(), report).Causes {
					if unfilled.MatchString(cause.Summary) {
						t.Errorf("%s/%s without %s: %s says %q", r.ID, fixture.Name, lacking, cause.Rule, cause.Summary)
					}
				}
			}
		}
	}
}

// part matches a whole document, a section of one, and the times in one.
var part = []*regexp.Regexp{
	regexp.MustCompile(`(?ms)^apiVersion:.*?(^---\n|\z)`),
	regexp.MustCompile(`(?m)^(spec|status):.*\n( .*\n)*`),
	regexp.MustCompile(`(, |\n +)(creationTimestamp|lastTransitionTime): '[^']+'`),
}

// partsOf returns copies of a fixture, by what each lacks.
func partsOf(t *testing.T, fixture fs.FS) map[string]fstest.MapFS {
	t.Helper()
	whole := fstest.MapFS{}
	err := fs.WalkDir(fixture, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			whole[name] = &fstest.MapFile{}
			whole[name].Data, err = fs.ReadFile(fixture, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	copies := map[string]fstest.MapFS{}
	for name, file := range whole {
		copies[name] = maps.Clone(whole)
		delete(copies[name], name)
		for _, re := range part {
			for _, at := range re.FindAllIndex(file.Data, -1) {
				lacking := name + ": " + strings.Join(strings.Fields(string(file.Data[at[0]:min(at[1], at[0]+100)])), " ")
				copies[lacking] = maps.Clone(whole)
				copies[lacking][name] = &fstest.MapFile{Data: slices.Concat(file.Data[:at[0]], file.Data[at[1]:])}
			}
		}
	}
	return copies
}
