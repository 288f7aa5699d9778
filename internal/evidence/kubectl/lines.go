package kubectl

import (
	"strings"
	"unicode"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// line is a line of a file, without colours and trailing space.
type line struct {
	from   *Excerpt
	number int
	text   string
	indent int
	// unfinished marks a last line with no line break, which may have been cut short.
	unfinished bool
}

func (l line) trimmed() string { return l.text[l.indent:] }

var (
	colourCode = lazyregexp.New(`\x1b\[[0-9;?]*[A-Za-z]`)
	// warningLine and failureLine are what kubectl, or the script around it, writes amid the output.
	warningLine = lazyregexp.New(`^(Warning: |Flag --|[IWE]\d{4} \d\d:\d\d:\d\d\.\d+ +\d+ \S+\.go:\d+\] )`)
	failureLine = lazyregexp.New(`^(error: |Error from server|Unable to connect to the server|The connection to the server )`)
	cutMarker   = lazyregexp.New(`(?i)^(#|\[|\.\.\.).*\b(truncated|cut off|cut short|timed out|incomplete)\b`)
	banner      = lazyregexp.New(`^(={2,}>?|-{3,}|#{1,4}|\*{3,}) +\S`)
)

// cleanLines returns an excerpt's lines but for kubectl's own complaints, and whether any of those
// says that output is missing. A complaint is kept where it continues a message.
func cleanLines(from *Excerpt) (lines []line, failed bool) {
	inMessage := false
	for i, raw := range from.Lines {
		text := strings.ToValidUTF8(raw.Text, "\uFFFD")
		if strings.Contains(text, "\x1b") {
			text = colourCode.ReplaceAllString(text, "")
		}
		l := line{from: from, number: raw.Number, text: strings.TrimRightFunc(text, unicode.IsSpace)}
		l.unfinished = from.Unfinished && i == len(from.Lines)-1
		l.indent = len(l.text) - len(strings.TrimLeftFunc(l.text, unicode.IsSpace))
		switch {
		case l.indent > 0:
			inMessage = strings.HasPrefix(l.trimmed(), "Message:") || inMessage && !paddedLabel.MatchString(l.text)
		case inMessage && !endsMessage(l.text):
		case warningLine.MatchString(l.text):
			continue
		case failureLine.MatchString(l.text), cutMarker.MatchString(l.text):
			failed = true
			continue
		default:
			inMessage = false
		}
		lines = append(lines, l)
	}
	return lines, failed
}

// isName tells whether s can be an object's name. RBAC objects may have colons in theirs.
func isName(s string) bool {
	for i, c := range []byte(s) {
		alphanumeric := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
		if !alphanumeric && (i == 0 || !strings.ContainsRune("-._:@", rune(c))) {
			return false
		}
	}
	return s != "" && !strings.HasSuffix(s, ":")
}
