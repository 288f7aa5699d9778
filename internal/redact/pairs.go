package redact

import (
	"regexp"
	"strings"
)

const (
	// longestName and glance bound the work done for each ":" and "=", which keeps redaction linear.
	longestName = 80
	glance      = 256
)

// pair is a name followed by ":" or "=", as YAML, JSON, logfmt, shells, URLs and Go's own printing write them.
type pair struct {
	name string
	// before is the text that leads up to the name.
	before     string
	quotedName bool
	// spacedColon is set for "name: value", which is also how a sentence goes on after the word "token".
	spacedColon bool
	valueAt     int
}

// maskPairs masks the value of every pair whose name says that it is secret.
func maskPairs(text string) string {
	edit := editor{text: text}
	for at := 0; at < len(text); at++ {
		if text[at] != ':' && text[at] != '=' {
			continue
		}
		p := readPair(text, at)
		if level := secrecyOf(p.name); level != public && !p.keeps(text, level) {
			v := readValue(text, p.valueAt)
			if p.spacedColon && !v.quoted && !p.quotedName && p.startsLine() {
				v.end = lineEnd(text, v.start)
			}
			edit.replace(v.start, v.end, Mask)
			at = max(at, v.end-1)
		}
	}
	return edit.result()
}

func readPair(text string, separator int) pair {
	head := text[max(0, separator-longestName):separator]
	spaced := strings.TrimRight(head, " ")
	unquoted := strings.TrimRight(spaced, `"'\`)
	start := len(unquoted)
	for start > 0 && (isAlnum(unquoted[start-1]) || strings.IndexByte("_.-", unquoted[start-1]) >= 0) {
		start--
	}
	if start > 0 && start < len(unquoted) && unquoted[start-1] == '\\' {
		start++ // The "n" of an escaped line break.
	}
	rest := text[separator+1:]
	if text[separator] == '=' {
		rest = strings.TrimPrefix(rest, ">")
	}
	p := pair{name: unquoted[start:], before: unquoted[:start], quotedName: unquoted != spaced}
	trimmed := strings.TrimLeft(rest, " \t")
	p.spacedColon = text[separator] == ':' && trimmed != rest
	if text[separator] == ':' || spaced != head {
		rest = trimmed // "a= b=c" has an empty value, and "a = b" has not.
	}
	p.valueAt = len(text) - len(rest)
	return p
}

var (
	// lineStart matches what may stand before a YAML key: indentation, a list's dash, a diff's sign, a log's timestamp.
	lineStart = regexp.MustCompile(`(?:^|\n|\\n|\dZ )[ \t+>#-]*$`)
	// quotedInSentence matches the text before a name that a message quotes, as in: for volume "token": not found.
	quotedInSentence = regexp.MustCompile(`[a-z] \\*["'][\w./-]*$`)
	// describedSize matches what `kubectl describe secret` prints in place of a value.
	describedSize = regexp.MustCompile(`^\d+ bytes\b`)
	// versionOrPort matches what follows the colon in "registry/auth:v1.2" and "http://token:8080/".
	versionOrPort = regexp.MustCompile(`^(?:v?\d+(?:\.\d+)+|\d{1,5}(?:/|:|$)|latest$|[0-9a-f]{7,12}$)`)
)

func (p pair) startsLine() bool {
	return lineStart.MatchString(p.before)
}

// keeps reports whether the pair's value may be shown although its name is of the given secrecy.
func (p pair) keeps(text string, level secrecy) bool {
	text = text[:min(len(text), p.valueAt+glance)]
	v := readValue(text, p.valueAt)
	word := text[v.start:v.end]
	switch {
	case level.keeps(word) || isAuthScheme(p.name, word):
		return true
	case v.quoted:
		return false
	case text[p.valueAt-1] == ':':
		// An image's tag, a host's port, a user before a URL's password, or a part of an ARN or a user name.
		return versionOrPort.MatchString(word) || hasAnySuffix(p.before, "/", ":") || strings.HasPrefix(word, ":")
	case !p.spacedColon:
		return false
	}

	goesOn := v.end < lineEnd(text, v.end)
	if p.startsLine() {
		return goesOn && isErrorWord(word) || describedSize.MatchString(text[v.start:])
	}
	// A token is never a plain word, but a password may be.
	mayBeWord := strings.Contains(strings.ToLower(p.name), "pass") && !quotedInSentence.MatchString(p.before)
	return isErrorWord(word) || sentenceStart.MatchString(word) && (!mayBeWord || strings.HasSuffix(word, ":"))
}

var authScheme = regexp.MustCompile(`^(?i:` + authSchemes + `)$`)

// isAuthScheme is true for the "Bearer" of an Authorization header. What follows it has a shape of its own.
func isAuthScheme(name, word string) bool {
	return strings.HasSuffix(strings.ToLower(name), "authorization") && authScheme.MatchString(word)
}

// gap is what separates two items in a command line, a YAML list or a JSON array, escaped or not.
const gap = `(?:\\*["'],\s*|\\*["']?(?:\n|\\+n)(?:` + timestamp + `)?\s*- | +)`

var (
	flagThenValue = regexp.MustCompile(`(?:^|[\s"'\[])--?([A-Za-z][\w.-]*)` + gap)
	nameThenValue = regexp.MustCompile(`(?i)(?:\b|\\n)(?:name|key)\\*"?: *\\*["']?([\w.-]+)\\*["']?(?:[\s,+-]|\\+n|` + timestamp + `)+\\*"?value\\*"?: *`)
	valueThenName = regexp.MustCompile(`(?i)(?:- |\{\s*)\\*"?value\\*"?: *([^\n]{1,256}?)(?:[\s,]|\\+n|` + timestamp + `)+\\*"?name\\*"?: *\\*["']?([\w.-]+)`)
)

// maskNamedValues masks values that stand apart from their names: after a flag, or in an entry of a container's env.
func maskNamedValues(text string) string {
	lower := strings.ToLower(text)
	if containsAny(lower, "pass", "token", "secret", "key", "auth", "cred") && strings.Contains(text, "-") {
		text = maskFlagValues(text)
	}
	if !containsAny(lower, "value:", `value"`, `value\`) {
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
		if word := text[v.start:v.end]; level.keeps(word) || strings.HasPrefix(word, "-") || isErrorWord(word) || text[valueAt-1] == ' ' && word == "string" {
			continue
		}
		v = readValue(text, valueAt)
		edit.replace(v.start, v.end, Mask)
		at = v.end
	}
}
