package redact

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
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
func maskPairs(text string, seen *sketch) string {
	if !seen.mayNameSecret() {
		return text
	}
	edit := editor{text: text}
	for at := 0; at < len(text); at++ {
		if text[at] != ':' && text[at] != '=' {
			continue
		}
		p := readPair(text, at)
		level := secrecyOf(p.name)
		if level == public {
			continue
		}
		if end := maskFieldError(&edit, p.valueAt, level); end > p.valueAt {
			at = end - 1
		} else if !p.keeps(text, level) {
			v := readValue(text, p.valueAt)
			if p.spacedColon && !v.quoted && !p.quotedName && p.startsLine() {
				v.end = lineEnd(text, v.start)
			}
			if opening := inQuotedWord(p.before); opening != 0 && text[at] == '=' && !v.quoted && !p.quotedName {
				v.end = quotedWordEnd(text, v, opening)
			}
			edit.replace(v.start, v.end, Mask)
			at = max(at, v.end-1)
		}
	}
	return edit.result()
}

// quotedWordEnd returns where a value ends that may be the rest of a quoted shell word. Further pairs show it to be a message instead.
func quotedWordEnd(text string, v value, opening byte) int {
	rest := text[v.end:min(len(text), v.start+glance)]
	end := strings.IndexByte(rest, opening)
	if end < 0 || strings.ContainsAny(rest[:end], "=\n") {
		return v.end
	}
	return v.end + len(strings.TrimRight(rest[:end], `\`))
}

// fieldError matches how Kubernetes' validation and Chainsaw's assertions lead up to a field's value.
var fieldError = lazyregexp.New(`^(?:\\*": )?(?:Invalid|Expected|Unsupported|Duplicate) value: `)

// maskFieldError masks the values in `Invalid value: "a": Expected value: "b"`, and returns where they end.
func maskFieldError(edit *editor, at int, level secrecy) int {
	for {
		lead := fieldError.FindString(edit.text[at:])
		if lead == "" {
			return at
		}
		v := readValue(edit.text, at+len(lead))
		if v.quoted && !level.keeps(edit.text[v.start:v.end]) {
			edit.replace(v.start, v.end, Mask)
		}
		at = v.end
	}
}

func readPair(text string, separator int) pair {
	head := text[max(0, separator-longestName):separator]
	spaced := strings.TrimRight(head, " ")
	unquoted := strings.TrimRight(spaced, `"'\]`)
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
	p := pair{name: unquoted[start:], before: unquoted[:start], quotedName: hasAnySuffix(spaced, `"`, `'`)}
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
	lineStart = lazyregexp.New(`(?:^|\n|\\n|\dZ )[ \t+>#-]*$`)
	// quotedInSentence matches the text before a name that a message quotes, as in: for volume "token": not found.
	quotedInSentence = lazyregexp.New(`[a-z] \\*["'][\w./-]*$`)
	// describedSize matches what `kubectl describe secret` prints in place of a value.
	describedSize = lazyregexp.New(`^\d+ bytes\b`)
	// versionOrPort matches what follows the colon in "registry/auth:v1.2" and "http://token:8080/".
	versionOrPort = lazyregexp.New(`^(?:v?\d+(?:\.\d+)+|\d{1,5}(?:/|:|$)|latest$|[0-9a-f]{7,12}$)`)
)

func (p pair) startsLine() bool {
	return lineStart.MatchString(p.before)
}

// keeps reports whether the pair's value may be shown although its name is of the given secrecy.
func (p pair) keeps(text string, level secrecy) bool {
	text = text[:min(len(text), p.valueAt+glance)]
	v := readValue(text, p.valueAt)
	word := text[v.start:v.end]
	if strings.EqualFold(p.name, "secret") && (!p.spacedColon || p.quotedName || p.startsLine()) &&
		!strings.Contains(word, "/") && !containsAny(text[max(0, p.valueAt-glance):], "amespace", "not found") {
		level = secret // Nothing nearby suggests the name of a Kubernetes Secret.
	}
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
	if isErrorWord(word) || strings.HasSuffix(word, ":") && sentenceStart.MatchString(word) {
		return true
	}
	// After these names a message usually goes on. After "password" or "apiKey", even a plain word may be the secret.
	inSentence := level != secret || strings.EqualFold(p.name, "token") || quotedInSentence.MatchString(p.before)
	return inSentence && goesOn && sentenceStart.MatchString(word)
}

var authScheme = lazyregexp.New(`^(?i:` + authSchemes + `)$`)

// isAuthScheme is true for the "Bearer" of an Authorization header. What follows it has a shape of its own.
func isAuthScheme(name, word string) bool {
	return strings.HasSuffix(strings.ToLower(name), "authorization") && authScheme.MatchString(word)
}
