package redact

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	// quote matches one of either kind, as Python, Go and JSON within JSON write it.
	quote = `[bu]?\\*["']`
	// quotedValue matches a string, and captures its text.
	quotedValue = quote + `([^"'\\\n]+)`
)

var (
	// typePrefix matches what Python, Go, Gomega, spew and shells print between a name and its value.
	typePrefix = lazyregexp.New(`^(?:\[\]string\{|<(?:string|\[\]uint8)[^<>]*>:? ?|\((?:string|\[\]uint8)\) \(len=[^)]*\) |` +
		`(?:SecretStr|bytearray)\()?[bur$]?\\*["']`)
	// byteList matches a []byte as Go prints it, in decimal or in hex.
	byteList = lazyregexp.New(`^(?:\[(\d{1,3}(?:,? \d{1,3})+)|\[\](?:uint8|byte)\{((?:0x)?[0-9a-f]{1,3}(?:, ?(?:0x)?[0-9a-f]{1,3})*))`)
	// namedArguments match a name and its value that stand side by side: in a tuple or a call, and in Go's %v of an EnvVar.
	namedArguments = []*lazyregexp.Regexp{
		lazyregexp.New(`\(` + quote + `([\w.-]+)\\*["'], ?` + quotedValue + `\\*["']\)`),
		lazyregexp.New(`\{([A-Z][A-Z0-9_]+) ([^\s{}]+) <?nil>?\}`),
	}
	// textInBytes matches a []byte of printable characters in a map, as a Secret's data is printed. Like base64, it tells a reader nothing.
	textInBytes = lazyregexp.New(`(:\[)((?:(?:3[2-9]|[4-9]\d|1[01]\d|12[0-6]|10) ){3,}\d{2,3})\]`)
	// patchPath matches the path of an operation of a JSON patch, and patchValue its value.
	patchPath  = lazyregexp.New(`\bpath\\*["']?: ?\\*["']?(/[\w./~-]+)`)
	patchValue = lazyregexp.New(`\bvalue\\*["']?: ?`)
	// userInfo matches what stands alone before the host of a URL, which brokers take as a token.
	userInfo = lazyregexp.New(`(?:\\n|[^\\a-z]|^)([a-z][a-z+]*)://([^\s/:"'@\[]+)@[\w.-]+`)
)

// maskPrinted masks what only the printing of a language sets beside its name.
func maskPrinted(text string, seen *sketch) string {
	if seen.hasAny(`", `, `', `, `","`, `','`, "nil}", "nil>}") {
		for _, pattern := range namedArguments {
			text = maskSecondGroup(text, pattern, func(name, value string) bool {
				return secrecyOf(name).keeps(value) || isErrorWord(value) || strings.EqualFold(name, "authorization")
			})
		}
	}
	if seen.hasAny(":[") {
		text = maskSecondGroup(text, textInBytes, func(_, _ string) bool { return false })
	}
	if seen.hasAny("@") && seen.hasAny("://") {
		text = maskSecondGroup(text, userInfo, isUserName)
	}
	if seen.hasAny("path") && seen.hasAny("value") {
		text = maskPatchValues(text)
	}
	return text
}

func maskSecondGroup(text string, pattern *lazyregexp.Regexp, keeps func(first, second string) bool) string {
	edit := editor{text: text}
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if !keeps(text[match[2]:match[3]], text[match[4]:match[5]]) {
			edit.replace(match[4], match[5], Mask)
		}
	}
	return edit.result()
}

// isUserName tells the user of a URL from a token. A name has only small letters, or else the scheme has no tokens.
func isUserName(scheme, word string) bool {
	if slices.Contains([]string{"docker", "oci", "containerd", "file"}, scheme) || isPlaceholder(word) {
		return true
	}
	takesTokens := slices.Contains([]string{"nats", "tls", "amqp", "amqps", "mqtt", "redis", "rediss"}, scheme)
	return !looksGenerated(word) && (!takesTokens || !strings.ContainsAny(word, "0123456789"))
}

// maskPatchValues masks the value of each operation whose path ends in a secret's name, or leads into a Secret's data.
func maskPatchValues(text string) string {
	edit := editor{text: text}
	for _, match := range patchPath.FindAllStringSubmatchIndex(text, -1) {
		path := text[match[2]:match[3]]
		name := path[strings.LastIndexByte(path, '/')+1:]
		ofConfigMap := strings.Contains(strings.ToLower(around(text, match[0])), "configmap")
		if strings.HasPrefix(path, "/stringData/") || strings.HasPrefix(path, "/data/") && !ofConfigMap {
			name = "password"
		}
		// The value is in the same object, before or after the path.
		from := max(0, match[0]-glance)
		if open := strings.LastIndexByte(text[from:match[0]], '{'); open >= 0 {
			from += open
		} else {
			from = match[1]
		}
		operation, _, _ := strings.Cut(text[from:min(len(text), match[1]+glance)], "}")
		if at := patchValue.FindStringIndex(operation); at != nil {
			maskEnvValue(&edit, name, from+at[1])
		}
	}
	return edit.result()
}

func around(text string, at int) string {
	return text[max(0, at-glance):min(len(text), at+glance)]
}

// readBytes returns where the numbers of a printed []byte stand, if one starts at text[start].
func readBytes(text string, start int) (value, bool) {
	if !strings.HasPrefix(text[start:], "[") {
		return value{}, false
	}
	match := byteList.FindStringSubmatchIndex(text[start:])
	if match == nil {
		return value{}, false
	}
	return value{start: start + max(match[2], match[4]), end: start + match[1], quoted: true}, true
}

// inQuotedWord returns the quote that opens the shell word which ends with before, as in 'NAME=two words', or 0.
func inQuotedWord(before string) byte {
	word := strings.TrimLeft(before[strings.LastIndexByte(before, ' ')+1:], `\`)
	if strings.Contains(before, " ") && word != "" && (word[0] == '\'' || word[0] == '"') && !strings.ContainsAny(word[1:], `'"?&`) {
		return word[0]
	}
	return 0
}
