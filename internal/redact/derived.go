package redact

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var wordRun = lazyregexp.New(`[\p{L}\p{N}]+`)

// Derived masks each word of text that is a secret in source. It is for text that was made from
// source, by cutting it or changing its case, and so may have lost what gave the secret away.
func Derived(text, source string) string {
	// A shorter word could be a part of a long secret by chance.
	const shortestPart = 8
	masked := Text(source)
	if masked == source {
		return text
	}
	source, masked = strings.ToLower(source), strings.ToLower(strings.ReplaceAll(masked, Mask, " "))
	all, shown := wordRun.FindAllString(source, -1), wordRun.FindAllString(masked, -1)
	return wordRun.ReplaceAllStringFunc(Text(text), func(word string) string {
		lower := strings.ToLower(word)
		if slices.Contains(all, lower) && !slices.Contains(shown, lower) ||
			len(lower) >= shortestPart && strings.Contains(source, lower) && !strings.Contains(masked, lower) {
			return Mask
		}
		return word
	})
}
