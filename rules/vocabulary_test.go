package rules_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/flaketriage/flaketriage/internal/analysis/diagnose"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
)

// TestVocabulary gives a step each error as its last line, with nothing else to go by.
func TestVocabulary(t *testing.T) {
	table, err := os.ReadFile("testdata/vocabulary.txt")
	if err != nil {
		t.Fatal(err)
	}
	set := catalogue(t)
	reader := load.NewReader(set.Patterns())
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		fields := strings.SplitN(row, " ", 3)
		class, id, message := fields[0], fields[1], fields[2]
		log := "##[group]Run make e2e\n##[endgroup]\n" + message + "\n##[error]Process completed with exit code 1.\n"
		report, err := reader.ReadFS(t.Context(), fstest.MapFS{"job.log": {Data: []byte(log)}})
		if err != nil {
			t.Fatal(err)
		}
		diagnoser := diagnose.Diagnoser{Rules: set, Warn: func(err error) { t.Error(err) }}
		cause := diagnoser.Diagnose(t.Context(), report).Causes[0]
		if string(cause.Class) != class || id != "-" && cause.Rule != id {
			t.Errorf("%s\n\tis %s by %q, want %s by %q", message, cause.Class, cause.Rule, class, id)
		}
	}
}
