// Package markup keeps untrusted text as text: in GitHub's Markdown, HTML, Mermaid charts,
// shell commands, terminals and Actions logs.
//
// Functions take raw text and return markup, unless a parameter is named markdown.
// Truncate text first and mark it up afterwards, so that no cut goes through markup.
package markup

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// ansiEscape matches control sequences (colours), string commands (titles, links) and character set choices.
	ansiEscape = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z])`)
	// workflowCommand matches the start of "::name::" where the Actions runner obeys it: first in a line, after any spaces.
	// The address "::1" is no command.
	workflowCommand = regexp.MustCompile(`(?m)^([\t\p{Z}]*):(:(?:[^\d\n]|$))`)
)

// Log returns text that is safe to print to a terminal or an Actions log. Line feeds and tabs stay.
// Escapes and invisible characters go, and a space breaks up whatever the runner would take for a command.
func Log(text string) string {
	text = strings.ReplaceAll(Visible(text), "##[", "## [")
	if strings.Contains(text, "::") {
		text = workflowCommand.ReplaceAllString(text, "$1: $2")
	}
	return text
}

// Line is Log for text that must stay on one line. Each run of white space becomes one space.
func Line(text string) string {
	return Log(strings.Join(strings.Fields(Visible(text)), " "))
}

// Visible returns valid UTF-8 without ANSI escapes, control, bidi or zero-width characters.
// Tabs stay, and every kind of line ending becomes a line feed.
func Visible(text string) string {
	if isPrintableASCII(text) {
		return text
	}
	if strings.Contains(text, "\x1b") {
		text = ansiEscape.ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r', r == '\v', r == '\f', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case invisible(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\n' && r != '\t' || r == '\x7f'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Truncate cuts text to at most limit characters, of which the last is "…" if anything was cut.
func Truncate(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	if limit < 1 {
		return ""
	}
	return strings.TrimRightFunc(string([]rune(text)[:limit-1]), unicode.IsSpace) + "…"
}
