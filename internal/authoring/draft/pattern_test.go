package draft

import "testing"

func TestGistReadsAsATitle(t *testing.T) {
	for line, want := range map[string]string{
		"cache warm-up timed out after 30s.":         "cache warm-up timed out after",
		"cannot connect (connection refused)":        "cannot connect (connection refused)",
		"cannot connect (connection refused), again": "cannot connect (connection refused), again",
		"cannot connect (3 tries) to the broker":     "cannot connect … tries to the broker",
	} {
		pattern, got := generalise(line, line, nil)
		if pattern == nil || got != want {
			t.Errorf("generalise(%q) = %v, %q; want a pattern and %q", line, pattern, got, want)
		}
	}
}
