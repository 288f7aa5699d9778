package testlog

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	goFrame = lazyregexp.New(`^(\S+\.go:\d+)(?: \+0x[0-9a-f]+)?$`)
	// exception matches the line that Python or Java prints for one: its class and its text.
	exception = lazyregexp.New(`^(?:Caused by: )?((?:[\w$]+\.)*(?:[A-Z][\w$]*)?(?:Error|Exception|Expired|Timeout|Failure)|` +
		`(?:[a-z_]\w*\.)+(?:[A-Z][a-z]\w*|timeout|gaierror)|Failed)(?::(?: (.*))?)?$`)
	// callException matches the classes that say that a request or a command failed, and not the test's own code.
	callException = lazyregexp.New(`(?i)api|http|connect|client|process|request|url|socket|retry|ssl|rpc|resolution|ReadTimeout`)
	pythonAssert  = lazyregexp.New(`^(?:AssertionError: )?assert (?:(.+?) (==|in|is) (.+)|.+)$`)
	otherFrame    = lazyregexp.New(`^(?:(\S+\.py:\d+):(?: |$)|File "(\S+\.py)", line (\d+)|at (?:[\w$./<>]+)\((\w+\.(?:java|kt|` +
		`groovy|scala):\d+)\))`)
)

// readPanic reads a panic of Go, as the runtime or Ginkgo prints it.
func readPanic(lines []Line) (Complaint, bool) {
	lines = appendLines(nil, maxMessage, lines...)
	if len(lines) == 0 {
		return Complaint{}, false
	}
	line := lines[0]
	if limit, ok := strings.CutPrefix(line.Text, "panic: test timed out after "); ok || line.Text == killedByGo {
		return Complaint{Kind: Waited, Line: line, Message: "test timed out", Timeout: duration(limit)}, true
	}
	if line.Text == "Test Panicked" {
		if at := slices.IndexFunc(lines[1:], func(l Line) bool { return !isFiller(l.Text) }); at >= 0 {
			line = lines[1+at]
		}
	} else if !hasAnyPrefix(line.Text, "panic: ", "fatal error: ") {
		return Complaint{}, false
	}
	text, _, _ := strings.Cut(line.Text, " [recovered")
	return Complaint{Kind: Crashed, Line: line, Message: text, Error: text}, true
}

// ownFrame returns the position in a line of a stack, unless it is in the runtime or a library.
func ownFrame(text string) string {
	text = strings.TrimSpace(text)
	if containsAny(text, "/src/runtime/", "/src/testing/", "/src/reflect/", "/src/time/", "/src/syscall/", "/src/os/", "/src/sync/", "/src/internal/poll/",
		"/src/net/", "/pkg/mod/", "/vendor/", "site-packages/", "/lib/python",
		"at java.", "at jdk.", "at sun.", "at org.junit.", "at org.awaitility.", "at org.assertj.", "at org.hamcrest.", "at io.fabric8.") {
		return ""
	}
	if match := matchIf(strings.Contains(text, ".go:"), goFrame, text); match != nil {
		return clip(match[1])
	}
	if match := otherFrame.FindStringSubmatch(text); match != nil {
		return clip(strings.Trim(match[1]+match[2]+":"+match[3]+match[4], ":"))
	}
	return ""
}

// readException reads an exception of Python or Java. The innermost is that of Java's last "Caused by".
func readException(lines []Line) (Complaint, bool) {
	lines = appendLines(nil, maxMessageLines, lines...)
	if len(lines) == 0 {
		return Complaint{}, false
	}
	if match := pythonAssert.FindStringSubmatch(lines[0].Text); match != nil {
		c := Complaint{Kind: Asserted, Line: lines[0], Message: lines[0].Text, Got: unquote(match[1]), Want: unquote(match[3])}
		if match[2] == "in" {
			c.Got, c.Want = c.Want, c.Got
		}
		return c, true
	}
	at := slices.IndexFunc(lines, func(l Line) bool { return isException(l.Text) })
	if at < 0 || at > 1 && lines[0].Text != "Traceback (most recent call last):" {
		return Complaint{}, false
	}
	outer := exception.FindStringSubmatch(lines[at].Text)[1]
	for i, line := range lines {
		if strings.HasPrefix(line.Text, "Caused by: ") && isException(line.Text) {
			at = i
		}
	}
	c := readRaised(lines[at:])
	if strings.Contains(outer, "Timeout") && !callException.MatchString(outer) || strings.HasSuffix(outer, "WaitException") {
		c.Kind = Waited
	}
	return c, true
}

// isException tells an exception from a tool's "Error: …".
func isException(text string) bool {
	match := exception.FindStringSubmatch(text)
	return match != nil && !slices.Contains([]string{"Error", "Timeout", "Failure"}, match[1]) && text != "Failed"
}

// readRaised reads an exception from its first line on.
func readRaised(lines []Line) Complaint {
	line := lines[0]
	match := exception.FindStringSubmatch(line.Text)
	class, words := match[1], line
	words.Text = match[2]
	own := slices.Clone(lines[1:min(len(lines), maxBurst)])
	own = slices.DeleteFunc(own, func(l Line) bool {
		return isFiller(l.Text) || hasAnyPrefix(l.Text, "HTTP response headers", "assert ", "+ ")
	})
	var c Complaint
	switch {
	case containsAny(class, "Assertion", "Comparison") || class == "Failed":
		c = readProse(append([]Line{words}, own...))
		if c.Line.Text == "" {
			c = Complaint{Kind: Asserted, Line: line, Message: line.Text}
		}
		return c
	case containsAny(class, "Timeout", "WaitException") && !callException.MatchString(class):
		c = readProse([]Line{line})
		c.Kind, c.Error = Waited, lastTry(words.Text)
	case strings.HasSuffix(class, "ApiException"):
		// The status, the reason and the API server's message each have a line.
		c = readError([]Line{joinLines(append([]Line{line}, own...))})
	default:
		c = readError([]Line{line})
		if !callException.MatchString(class) {
			c.Kind, c.Error = Crashed, line.Text
		}
	}
	return c
}
