package redact

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// value is where a value stands in a text, without its quotes.
type value struct {
	start, end int
	quoted     bool
}

// nextPair matches the start of the pair after a separator, as in "a=1&b=2". Any other "&" or "," may be part of a password.
var nextPair = lazyregexp.New(`^(?:[&;,]|\\u0026)(?:[\w.-]{1,40}[=:]|\\*["'][\w.-]{1,40}\\*["'])`)

// maskedBytes matches a printed []byte whose numbers are already masked.
var maskedBytes = lazyregexp.New(`^\[\](?:uint8|byte)\{\[REDACTED\]`)

// readValue reads the quoted string or the word that starts at text[start].
func readValue(text string, start int) value {
	if numbers, ok := readBytes(text, start); ok {
		return numbers
	}
	rest := text[start:]
	if prefix := typePrefix.FindString(rest[:min(len(rest), longestName)]); prefix != "" {
		start += len(strings.TrimRight(prefix, `\"'`))
	} else if masked := maskedBytes.FindString(rest[:min(len(rest), longestName)]); masked != "" {
		return value{start: start + len(masked) - len(Mask), end: start + len(masked), quoted: true}
	} else if strings.HasPrefix(rest, "[") && !strings.HasPrefix(rest, Mask) {
		start++ // The first item of a list.
	}
	escapes := backslashesAt(text, start)
	if at := start + escapes; at < len(text) && (text[at] == '"' || text[at] == '\'') {
		return value{start: at + 1, end: closingQuote(text, at+1, text[at], escapes), quoted: true}
	}
	end := start
	for end < len(text) && !endsWord(text[end:]) {
		if strings.HasPrefix(text[end:], `\ `) {
			end++ // A shell's escaped space.
		}
		end++
	}
	return value{start: start, end: start + len(trimClosers(text[start:end]))}
}

func endsWord(rest string) bool {
	switch rest[0] {
	case ' ', '\t', '\n':
		return true
	case '\\':
		return strings.HasPrefix(rest, `\n`) || strings.HasPrefix(rest, `\\n`) || nextPair.MatchString(rest)
	case '"':
		return strings.HasPrefix(rest, `","`)
	case '&', ';', ',':
		return strings.HasPrefix(rest, "&#xA;") || nextPair.MatchString(rest)
	}
	return false
}

// trimClosers takes off the punctuation that closes whatever a word stands in.
func trimClosers(word string) string {
	trimmed := strings.TrimRight(word, ")]},;\\\"'`")
	if strings.HasSuffix(trimmed, Mask[:len(Mask)-1]) && strings.HasPrefix(word[len(trimmed):], "]") {
		return word[:len(trimmed)+1]
	}
	return trimmed
}

// closingQuote finds the end of a string whose opening quote had the given number of backslashes before it,
// as it has in JSON within JSON. A string that was cut off ends with its line.
func closingQuote(text string, from int, quote byte, escapes int) int {
	for i := from; i < len(text); i++ {
		run := backslashesAt(text, i)
		i += run
		switch {
		case i == len(text) || text[i] == '\n':
			return i
		case quote == '\'' && text[i] == quote && backslashesAt(text, i+1) > 0 && strings.HasPrefix(text[i+1+backslashesAt(text, i+1):], `''`):
			i += backslashesAt(text, i+1) + len(`''`) // A shell's quote within quotes.
		case text[i] == quote && run%(2*escapes+2) == escapes:
			return i - escapes
		}
	}
	return len(text)
}

func backslashesAt(text string, at int) int {
	return len(text) - at - len(strings.TrimLeft(text[at:], `\`))
}

// lineEnd returns where the line that holds text[at] ends, at a line break that may be escaped.
func lineEnd(text string, at int) int {
	for at < len(text) && text[at] != '\n' && !strings.HasPrefix(text[at:], `\n`) && !strings.HasPrefix(text[at:], `\\n`) {
		at++
	}
	return at
}

// closingBracket returns the index after the bracket that closes text[open], or the text's length if it was cut off.
func closingBracket(text string, open int) int {
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		case '"', '\\':
			if escapes := backslashesAt(text, i); strings.HasPrefix(text[i+escapes:], `"`) {
				i = closingQuote(text, i+escapes+1, '"', escapes) + escapes
			} else {
				i += escapes - 1
			}
		}
	}
	return len(text)
}
