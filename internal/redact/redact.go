// Package redact removes secrets from text. It is the one place that does.
//
// A secret is known by its shape (a private key, a JWT) or by its place (the value of a
// password, the data of a Secret). What explains a failure stays: names, digests, UIDs,
// and messages that merely speak of tokens and passwords.
package redact

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/markup"
)

// Mask stands where a secret was.
const Mask = "[REDACTED]"

// maxRounds bounds the work on text where each mask uncovers another secret. Real text settles in one round.
const maxRounds = 8

// Text returns text with each secret replaced by Mask. Text that holds none, such as an
// earlier result, comes back as it is. Redact before cutting: a cut can part a secret from its name.
func Text(text string) string {
	// A colour code can stand in the middle of a secret, and the reader will not see it.
	visible := markup.Visible(text)
	masked := visible
	for range maxRounds {
		before := masked
		masked = maskOnce(masked)
		if masked == visible {
			return text
		}
		if masked == before {
			return masked
		}
	}
	return Mask
}

func maskOnce(text string) string {
	// A mask takes hints away. The few that it adds are seen in the next round.
	seen := sketchOf(text)
	text = maskPrivateKeys(text)
	text = maskSecretData(text, seen)
	text = maskShapes(text, seen)
	text = maskSentences(text, seen)
	text = maskBlobs(text)
	text = maskPairs(text, seen)
	text = maskNamedValues(text, seen)
	return maskPrinted(text, seen)
}

// editor masks stretches of a text, from left to right.
type editor struct {
	text string
	out  strings.Builder
	// done is how much of text has been dealt with.
	done int
}

// replace puts with in the place of text[start:end], unless that overlaps an earlier edit.
func (e *editor) replace(start, end int, with string) {
	if start < e.done || start >= end {
		return
	}
	e.out.WriteString(e.text[e.done:start])
	e.out.WriteString(with)
	e.done = end
}

func (e *editor) result() string {
	if e.done == 0 {
		return e.text
	}
	return e.out.String() + e.text[e.done:]
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func hasAnySuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		// The last byte rules out most, without a call.
		if text != "" && text[len(text)-1] == suffix[len(suffix)-1] && strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool { return 'a' <= b && b <= 'z' }
func isDigit(b byte) bool { return '0' <= b && b <= '9' }
func isAlnum(b byte) bool { return isLower(b|0x20) || isDigit(b) }
