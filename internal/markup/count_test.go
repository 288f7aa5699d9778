package markup_test

import (
	"testing"

	"github.com/flaketriage/flaketriage/internal/markup"
)

func TestCount(t *testing.T) {
	for noun, want := range map[string]string{"job": "jobs", "near miss": "near misses", "match": "matches", "try": "tries", "day": "days"} {
		if got := markup.Count(0, noun); got != "0 "+want {
			t.Errorf("got %q, want 0 %s", got, want)
		}
		if got := markup.Count(1, noun); got != "1 "+noun {
			t.Errorf("got %q, want 1 %s", got, noun)
		}
	}
}
