package redact

import (
	"encoding/base64"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	keyLabel = ` [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	// keyBreak is what stands between two lines of a key: a line break, escaped or not, and a log's timestamp.
	keyBreak  = `(?:\s|\\+[nr]|` + timestamp + `)`
	keyHeader = `(?:Proc-Type|DEK-Info): [\w,-]+`
	keyLine   = `[A-Za-z0-9+/=]`
)

// privateKeys finds a key's body between its two markers, or next to the one that a cut has left.
var privateKeys = []shape{
	{pattern: lazyregexp.New(`(?s)-----BEGIN` + keyLabel + `(.*?)-----END` + keyLabel)},
	{pattern: lazyregexp.New(`-----BEGIN` + keyLabel + `(` + keyBreak + `*(?:` + keyHeader + `|` + keyLine + `[\w+/=-]*)` +
		`(?:` + keyBreak + `+(?:` + keyHeader + `|` + keyLine + `{16,}|` + keyLine + `+(?:…|$)))*)`)},
	{pattern: lazyregexp.New(`((?:` + keyLine + `{16,}` + keyBreak + `+)*` + keyLine + `+` + keyBreak + `*)-----END` + keyLabel)},
}

func maskPrivateKeys(text string) string {
	if strings.Contains(text, "PRIVATE KEY") {
		for _, s := range privateKeys {
			text = s.mask(text)
		}
	}
	return text
}

const (
	// shortestBlob is the length in base64 of four bytes.
	shortestBlob = 8
	// shortestUnpadded is the length from which a word is unlikely to decode to text by chance.
	shortestUnpadded = 16
	// shortestRandomBlob is the length of an AWS secret key. Below it, too many names look random.
	shortestRandomBlob = 40
)

// blobPrefixes are how base64 begins for PEM, gzip, and gzip encoded twice, which is how a Secret holds a Helm release.
var blobPrefixes = []string{"LS0tLS1CRUdJT", "H4sI", "SDRzSU"}

var checksumLabels = []string{"h1:", "SHA256:", "sha256-", "sha384-", "sha512-", "sha256/"}

// maskBlobs masks base64, whatever it holds: a reader learns nothing from it, and it is how
// Secrets, kubeconfigs, Talos configs and single lines of a private key look.
func maskBlobs(text string) string {
	edit := editor{text: text}
	for start := 0; start < len(text); start++ {
		if text[start] == '\\' {
			start++ // The "n" of an escaped line break belongs to no word.
			continue
		}
		end := start
		for end < len(text) && (isAlnum(text[end]) || text[end] == '+' || text[end] == '/') {
			end++
		}
		if end == start {
			continue
		}
		for pad := 0; pad < 2 && end < len(text) && text[end] == '='; pad++ {
			end++
		}
		isKey := text[end-1] == '=' && end < len(text) && isAlnum(text[end])
		if word := text[start:end]; len(word) >= shortestBlob && !isKey && isBlob(word) && !hasAnySuffix(text[:start], checksumLabels...) {
			edit.replace(start, end, Mask)
		}
		start = end - 1
	}
	return edit.result()
}

func isBlob(word string) bool {
	if len(word) < shortestUnpadded {
		return strings.HasSuffix(word, "=") && len(word)%4 == 0 && encodesText(word)
	}
	for _, prefix := range blobPrefixes {
		if strings.HasPrefix(word, prefix) {
			return true
		}
	}
	return len(word) >= shortestRandomBlob && looksRandom(word) || encodesText(word)
}

// encodesText reports whether word is the base64 of printable text, even if its end is cut off.
func encodesText(word string) bool {
	const enough = 64
	word = word[:min(len(word), enough)]
	var buffer [enough]byte
	n, err := base64.StdEncoding.Decode(buffer[:], []byte(word[:len(word)-len(word)%4]))
	for _, b := range buffer[:n] {
		if b > '~' || b < ' ' && b != '\n' && b != '\r' && b != '\t' {
			return false
		}
	}
	return err == nil
}

// looksRandom tells base64 from a long path, a digest or a name in CamelCase, by how its cases and digits mix.
// Random base64 is 41% lower case and 41% upper case, and changes between them or to a digit at 65% of its places.
func looksRandom(word string) bool {
	var upper, lower, changes int
	for i := range len(word) {
		switch b := word[i]; {
		case isUpper(b):
			upper++
		case isLower(b):
			lower++
		}
		if i > 0 && (isUpper(word[i]) != isUpper(word[i-1]) || isLower(word[i]) != isLower(word[i-1])) {
			changes++
		}
	}
	percent := func(count int) int { return 100 * count / len(word) }
	return percent(upper) >= 18 && percent(lower) >= 12 && percent(lower) <= 64 && percent(changes) >= 40
}
