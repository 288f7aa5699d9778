package markup

import (
	"fmt"
	"regexp"
	"strings"
)

// Count writes a number with its noun, as in "1 job" and "3 near misses".
func Count(n int, noun string) string { return fmt.Sprint(n, " ", Plural(n, noun)) }

// Plural returns a noun with a regular plural in the form that goes with a number.
func Plural(n int, noun string) string {
	switch {
	case n == 1:
		return noun
	case endsInSibilant.MatchString(noun):
		return noun + "es"
	case endsInConsonantY.MatchString(noun):
		return strings.TrimSuffix(noun, "y") + "ies"
	default:
		return noun + "s"
	}
}

var (
	endsInSibilant   = regexp.MustCompile(`(s|x|z|ch|sh)$`)
	endsInConsonantY = regexp.MustCompile(`[^aeiou]y$`)
)
