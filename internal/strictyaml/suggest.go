package strictyaml

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// Suggest returns the candidate that word is most likely a slip for, or "" if none is near.
// It sees through case, separators, typos, and a word that is cut short or drawn out.
func Suggest(word string, candidates []string) string {
	const shortestStem = 4
	fold := func(s string) string { return separators.Replace(strings.ToLower(s)) }
	word = fold(word)
	best, bestDistance := "", 0
	for _, candidate := range candidates {
		folded := fold(candidate)
		distance := typos(word, folded)
		near := distance <= max(len(word), len(folded))/3
		stem := min(len(word), len(folded)) >= shortestStem && (strings.HasPrefix(word, folded) || strings.HasPrefix(folded, word))
		if (near || stem) && (best == "" || distance < bestDistance) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// typos is the edit distance, but counts two swapped letters as one slip.
func typos(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return distance
}
