package transcript

import (
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// margin is what stands before each line of a block. Its numbers may differ from line to line, as a clock's do.
type margin string

// cut returns the text without the margin, and whether it has it. A blank line has any margin.
func (m margin) cut(text string) (string, bool) {
	at := 0
	for i := 0; i < len(m); {
		switch {
		case at == len(text):
			return "", strings.TrimSpace(string(m[i:])) == "" || strings.TrimSpace(text) == ""
		case isDigit(m[i]) && isDigit(text[at]):
			i, at = skipDigits(string(m), i), skipDigits(text, at)
		case m[i] == text[at]:
			i, at = i+1, at+1
		default:
			return "", strings.TrimSpace(text) == ""
		}
	}
	return text[at:], true
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func skipDigits(text string, at int) int {
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	return at
}

// marginOf finds a block's margin from what stands before its first line, and from its second line.
// A logger often puts its own words before the first line alone, and indents the rest or leaves it bare.
func marginOf(lead, second string) margin {
	if _, same := margin(lead).cut(second); same && strings.TrimSpace(lead) != "" {
		return margin(lead)
	}
	return margin(decoration.FindString(second))
}

// decoration matches indentation, and the marks with which pytest and others set off quoted output.
var decoration = lazyregexp.New(`^(?:[ \t]*(?:E  |[*|>│] ))?[ \t]*`)

var (
	// specMarker matches Ginkgo's own lines, which are indented even where the output around them is not.
	specMarker = lazyregexp.New(`^(?:STEP: |running: "|\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|SKIPPED)\]|[<>] (?:Enter|Exit) \[|<< \w|Timeline >>)`)
	// testMarker matches the lines with which frameworks, make and the runner take over from a command.
	testMarker = lazyregexp.New(`^(?:• |S \[SKIPPED|\[(?:After|Before|JustAfter|DeferCleanup|It\])|=== |--- (?:FAIL|PASS|SKIP)|-{20,}$|##\[|::(?:end)?group::|` +
		`make(?:\[\d+\])?: |FAIL(?:$|\t|!)|PASS$|(?:not )?ok +\d|[╭╰»❌✅]|(?:\w+\.go:\d+: *)?\| \d\d:\d\d:\d\d \||\w+_test\.go:\d+:(?: |$)|` +
		`-- /?std(?:out|err) --|\*\* /?stderr \*\*|_{3,} \S+ _{3,}$|test step (?:failed|completed)|(?:starting test step|Deleting namespace))`)
	banner = lazyregexp.New(`^(?:={2,}>?|-{3,}|#{1,6}|\*{3,}|>{3,}|―{3,}) ?[^\s=#*>-]`)
)

func isSpecMarker(text string) bool {
	text = strings.TrimLeft(text, " ")
	return hasAnyPrefix(text, "STEP", "running", "[", "<", ">", "Timeline") && specMarker.MatchString(text)
}

// isBoundary reports whether a line belongs to whatever runs the commands, and so ends a command's output.
func isBoundary(text string) bool {
	return isSpecMarker(text) || testMarker.MatchString(strings.TrimLeft(text, " \t"))
}

var quotedOutput = lazyregexp.New(`"(?:NAME(?:SPACE)?  |LAST SEEN  |Name:  |apiVersion: |\{\\n)`)

// unquoted returns the lines of output that a test printed as one quoted string, or else the line itself.
func unquoted(line Line) []string {
	if line.Echo || !strings.Contains(line.Text, `\n`) {
		return []string{line.Text}
	}
	if at := quotedOutput.FindStringIndex(line.Text); at != nil {
		quoted, _ := strconv.QuotedPrefix(line.Text[at[0]:])
		if text, err := strconv.Unquote(quoted); err == nil {
			return strings.Split(text, "\n")
		}
	}
	return []string{line.Text}
}
