// Package golden compares what a test made with a committed file. With UPDATE_GOLDEN=1 it rewrites the file instead.
package golden

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

// File checks a whole file.
func File(t testing.TB, path, got string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if changes := diff.Diff(path, []byte(read(t, path)), "got", []byte(got)); changes != nil {
		t.Errorf("%s\nIf this is intended, run the tests with UPDATE_GOLDEN=1.", changes)
	}
}

// Part checks the part of a page between the lines "<!-- generated: NAME -->" and "<!-- end -->".
func Part(t testing.TB, path, name, got string) {
	t.Helper()
	page := read(t, path)
	at := regexp.MustCompile(`(?s)<!-- generated: ` + regexp.QuoteMeta(name) + ` -->\n(.*?)<!-- end -->`).FindStringSubmatchIndex(page)
	if at == nil {
		t.Fatalf("%s has no part marked %q", path, name)
	}
	File(t, path, page[:at[2]]+got+page[at[3]:])
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
