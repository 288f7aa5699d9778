package testlog

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// eachLine calls visit with each line of r, cut to maxLine bytes.
func eachLine(r io.Reader, visit func(number int, text string)) error {
	reader := bufio.NewReaderSize(r, maxLine)
	for number := 1; ; number++ {
		data, err := reader.ReadSlice('\n')
		if len(data) > 0 {
			visit(number, string(data))
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

const (
	byteOrderMark = "\uFEFF"
	wholeSeconds  = len("2006-01-02T15:04:05")
)

// prefix is what stands before a line's text.
type prefix struct {
	// job and step are the columns of `gh run view --log`.
	job, step string
	time      time.Time
	// digits counts the timestamp's fractional digits.
	digits int
}

// splitPrefix takes the columns and the timestamp off a line, where it has them.
func splitPrefix(raw string) (prefix, string) {
	raw = strings.TrimRight(raw, "\r\n")
	if found, text, ok := splitTimestamp(raw); ok {
		return found, text
	}
	job, rest, _ := strings.Cut(raw, "\t")
	step, rest, _ := strings.Cut(rest, "\t")
	// Only the runner's own precision tells these columns from a tab-separated log.
	if found, text, ok := splitTimestamp(rest); ok && job != "" && found.digits == runnerDigits {
		found.job, found.step = job, step
		return found, text
	}
	return prefix{}, strings.TrimPrefix(raw, byteOrderMark)
}

func splitTimestamp(raw string) (found prefix, text string, ok bool) {
	stamp, text, _ := strings.Cut(strings.TrimPrefix(raw, byteOrderMark), " ")
	if len(stamp) <= wholeSeconds || stamp[len("2006-01-02")] != 'T' {
		return prefix{}, "", false
	}
	at, err := time.Parse(time.RFC3339Nano, stamp)
	if err != nil {
		return prefix{}, "", false
	}
	fraction := strings.TrimPrefix(stamp[wholeSeconds:], ".")
	return prefix{time: at.UTC(), digits: strings.IndexAny(fraction, "Z+-")}, text, true
}

// escapeSequence also matches colours whose escape byte was replaced: XML cannot hold it, and gh prints it as ^[.
var escapeSequence = lazyregexp.New(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()].)|(?:\x{FFFD}|\^\[|` +
	`#x1B)\[[0-9;]*[mK]`)

// clean removes colours, control characters, invalid UTF-8 and trailing space.
func clean(text string) string {
	if !isPlain(text) {
		text = escapeSequence.ReplaceAllLiteralString(strings.ToValidUTF8(text, "\uFFFD"), "")
		// A progress bar redraws its line: what a terminal would show is the last drawing.
		text = strings.TrimRight(text, "\r \t")
		text = strings.Map(dropControl, text[strings.LastIndexByte(text, '\r')+1:])
	}
	return strings.TrimRight(text, " \t")
}

func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' && c != '\t' || c == 0x7f || c == 0xc2 || c == 0xef || c == '^' {
			return false
		}
	}
	return utf8.ValidString(text) && !strings.Contains(text, "#x1B")
}

func dropControl(r rune) rune {
	if r < ' ' && r != '\t' || r >= 0x7f && r < 0xa0 || r == '\uFEFF' {
		return -1
	}
	return r
}

func indentation(text string) int {
	return len(text) - len(strings.TrimLeft(text, " \t"))
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, p := range prefixes {
		if strings.HasPrefix(text, p) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
