package redact

import (
	"slices"
	"testing"
)

func TestEverySecretEndingHasAHint(t *testing.T) {
	for _, ending := range slices.Concat(secretEndings, referenceEndings) {
		if !containsAny(ending, nameHints...) {
			t.Errorf("%q has none of nameHints, so its value would be left", ending)
		}
	}
}
