package redact

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// gap is what separates two items in a command line, a YAML list or a JSON array, escaped or not.
const gap = `(?:\\*["'](?:,\s*| )|, |\\*["']?(?:\n|\\+n)(?:` + timestamp + `)?\s*- | +)`

var (
	flagThenValue = lazyregexp.New(`(?:^|[\s"'\[])--?([A-Za-z][\w.-]*)` + gap)
	nameThenValue = lazyregexp.New(`(?i)(?:\b|\\n)(?:name|key)\\*["']?[:=] *\\*["']?([\w.-]+)\\*["']?(?:[\s,+-]|` +
		`\\+n|` + timestamp + `)+\\*["']?value\\*["']?[:=] *`)
	valueThenName = lazyregexp.New(`(?i)(?:- |\{\s*)\\*["']?value\\*["']?: *([^\n]{1,256}?)(?:[\s,]|` +
		`\\+n|` + timestamp + `)+\\*["']?name\\*["']?: *\\*["']?([\w.-]+)`)
)

// maskNamedValues masks values that stand apart from their names: after a flag, or in an entry of a container's env.
func maskNamedValues(text string, seen *sketch) string {
	hasFlag := strings.HasPrefix(text, "-") || seen.hasAny(" -", "\t-", "\n-", `"-`, "'-", "[-")
	if hasFlag && seen.hasAny("pass", "token", "secret", "key", "auth", "cred") {
		text = maskFlagValues(text)
	}
	if !seen.hasAny("value:", "value=", "value'", `value"`, `value\`) {
		return text
	}
	edit := editor{text: text}
	for _, match := range nameThenValue.FindAllStringSubmatchIndex(text, -1) {
		maskEnvValue(&edit, text[match[2]:match[3]], match[1])
	}
	text = edit.result()
	edit = editor{text: text}
	for _, match := range valueThenName.FindAllStringSubmatchIndex(text, -1) {
		maskEnvValue(&edit, text[match[4]:match[5]], match[2])
	}
	return edit.result()
}

func maskEnvValue(edit *editor, name string, valueAt int) {
	level := secrecyOf(name)
	if level == public || valueAt < edit.done {
		return
	}
	text := edit.text
	if v := readValue(text[:min(len(text), valueAt+glance)], valueAt); level.keeps(text[v.start:v.end]) {
		return
	}
	v := readValue(text, valueAt)
	if isYAML := text[valueAt-1] == ' '; isYAML && !v.quoted && !strings.HasPrefix(text[v.end:], ",") {
		v.end = lineEnd(text, v.start)
	}
	edit.replace(v.start, v.end, Mask)
}

func maskFlagValues(text string) string {
	edit := editor{text: text}
	for at := 0; ; {
		match := flagThenValue.FindStringSubmatchIndex(text[at:])
		if match == nil {
			return edit.result()
		}
		level, valueAt := secrecyOf(text[at+match[2]:at+match[3]]), at+match[1]
		at += match[3]
		if level == public {
			continue
		}
		v := readValue(text[:min(len(text), valueAt+glance)], valueAt)
		if word := text[v.start:v.end]; level.keeps(word) || strings.HasPrefix(word, "-") || isErrorWord(word) {
			continue
		}
		v = readValue(text, valueAt)
		edit.replace(v.start, v.end, Mask)
		at = v.end
	}
}

// nameInSentence matches the end of what leads up to a secret.
var nameInSentence = lazyregexp.New(`(?i)(?:password|passphrase|requirepass|token|secret|(?:api|access|secret)[ _-]?key)(?: is| was)? $`)

// maskSentences masks a generated word that a sentence or a command gives after a secret's name, with nothing between them.
func maskSentences(text string, seen *sketch) string {
	if !seen.hasAny("password ", "passphrase ", "requirepass ", "token ", "secret ", "key ") {
		return text
	}
	const longestLead = len("requirepass was ")
	edit := editor{text: text}
	for at := 1; at < len(text); at++ {
		if text[at-1] != ' ' {
			continue
		}
		start := len(text) - len(strings.TrimLeft(text[at:], `\"'`))
		end := start
		for end < len(text) && strings.IndexByte(" \t\n\"'\\,;(){}=", text[end]) < 0 {
			end++
		}
		word := text[start:end]
		if looksGenerated(word) && nameInSentence.MatchString(text[max(0, at-longestLead):at]) && !isPlaceholder(word) {
			edit.replace(start, end, Mask)
		}
	}
	return edit.result()
}
