package draft

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/flaketriage/flaketriage/internal/redact"
)

const (
	// A pattern keeps the start of a long message, and its end, where a chain of wrapped errors names its cause.
	wordsAtEachEnd = 7
	// fewestLetters keeps a pattern from matching every other line.
	fewestLetters = 10
	longestWord   = 40
)

// word matches what stands between spaces, quotes and brackets. Logs escape those in many ways.
var word = regexp.MustCompile("[^\\s\"'`\\\\<>&()\\[\\]{},;]+")

// boilerplate matches what Kubernetes adds to a message whatever its cause.
var boilerplate = regexp.MustCompile(`^\(combined from similar events\): | preemption: .*`)

// generalise returns an expression for the words of a message that should hold from run to run,
// and those words. It matches the line both as it is and redacted, or else it is nil.
func generalise(line, message string, names []string) (*regexp.Regexp, string) {
	// The line goes first, since its other words may be what gives a secret away.
	masked := shorten(redact.Text(line))
	for _, text := range []string{message, line} {
		text, _, _ = strings.Cut(strings.TrimSpace(strings.ReplaceAll(shorten(redact.Text(text)), redact.Mask, "0")), "\n")
		text = boilerplate.ReplaceAllString(text, "")
		spans := slices.DeleteFunc(word.FindAllStringIndex(text, -1), func(span []int) bool {
			return varies(text[span[0]:span[1]], names) || !strings.Contains(masked, text[span[0]:span[1]])
		})
		if len(spans) > 2*wordsAtEachEnd {
			spans = slices.Delete(spans, wordsAtEachEnd, len(spans)-wordsAtEachEnd)
		}
		pattern, gist := join(text, spans)
		re, err := regexp.Compile(pattern)
		if err == nil && len(strings.ReplaceAll(gist, " … ", "")) >= fewestLetters && re.MatchString(line) && re.MatchString(masked) {
			return re, gist
		}
	}
	return nil, ""
}

// varies reports whether a word is likely to differ next time: a number, an address, a generated name.
func varies(word string, names []string) bool {
	return len(word) > longestWord || strings.ContainsFunc(word, unicode.IsDigit) || !strings.ContainsFunc(word, unicode.IsLetter) ||
		slices.ContainsFunc(strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("/=:.", r) }), func(part string) bool { return slices.Contains(names, part) })
}

// plainGap matches punctuation that no log format escapes.
var plainGap = regexp.MustCompile(`^[ ,;'()]{1,3}$`)

// join keeps plain gaps between words, and lets anything else between them vary.
func join(text string, spans [][]int) (pattern, gist string) {
	for i, span := range spans {
		if i > 0 {
			if between := text[spans[i-1][1]:span[0]]; plainGap.MatchString(between) {
				pattern, gist = pattern+regexp.QuoteMeta(between), gist+between
			} else {
				pattern, gist = pattern+".*", gist+" … "
			}
		}
		pattern, gist = pattern+regexp.QuoteMeta(text[span[0]:span[1]]), gist+text[span[0]:span[1]]
	}
	return pattern, pairBrackets(strings.TrimRight(gist, ".:"))
}

// pairBrackets mends the round brackets that lost their other half with the words around it.
func pairBrackets(gist string) string {
	var paired strings.Builder
	open := 0
	for _, r := range gist {
		switch {
		case r == '(':
			open++
		case r == ')' && open == 0:
			continue
		case r == ')':
			open--
		}
		paired.WriteRune(r)
	}
	return paired.String() + strings.Repeat(")", open)
}
