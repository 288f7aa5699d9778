package logs

import (
	"bytes"
	"strings"
)

// Severity says how bad a line claims to be.
type Severity uint8

// The severities that matter to a diagnosis.
const (
	Routine Severity = iota
	// Worrying is a line with no level whose words suggest trouble.
	Worrying
	Error
	Fatal
)

func isKlog(line []byte) bool {
	return len(line) > 14 && line[5] == ' ' && line[8] == ':' && line[11] == ':' && line[1]-'0' <= 1 &&
		(line[0] == 'I' || line[0] == 'W' || line[0] == 'E' || line[0] == 'F')
}

// severityOf trusts a line's level where it has one, and else goes by its words.
func severityOf(line []byte) Severity {
	if isKlog(line) {
		switch line[0] {
		case 'E':
			return Error
		case 'F':
			return Fatal
		}
		return Routine
	}
	if len(line) > 0 && line[0] == '{' {
		return jsonSeverity(line)
	}
	head := line[:min(len(line), 80)]
	if at := indexBy(head, "level=", 5); at >= 0 {
		return levelSeverity(bytes.TrimPrefix(line[at+len("level="):], []byte(`"`)))
	}
	return wordSeverity(line)
}

func jsonSeverity(line []byte) Severity {
	if bytes.HasPrefix(line, []byte(`{"level":"`)) {
		return levelSeverity(line[len(`{"level":"`):])
	}
	for _, key := range [...]string{"level", "severity"} {
		if level := value(line, key); level != nil {
			return levelSeverity(level)
		}
	}
	// klog's JSON has no level: errors carry "err" and no verbosity.
	if bytes.Contains(line, []byte(`"err":`)) && !bytes.Contains(line, []byte(`"v":`)) || bytes.Contains(line, []byte(`"error":"`)) {
		return Error
	}
	return Routine
}

func levelSeverity(level []byte) Severity {
	switch {
	case hasFoldedPrefix(level, "err"):
		return Error
	case hasFoldedPrefix(level, "fatal"), hasFoldedPrefix(level, "panic"), hasFoldedPrefix(level, "crit"), hasFoldedPrefix(level, "emerg"):
		return Fatal
	}
	return Routine
}

// wordSeverity reads the words at the start of a line, until one of them is a level.
func wordSeverity(line []byte) Severity {
	const searched, levelWithin = 300, 60
	line = line[:min(len(line), searched)]
	worst := Routine
	for start := 0; start < len(line); start++ {
		end := start
		for end < len(line) && (line[end]|0x20)-'a' < 26 {
			end++
		}
		if end-start < 3 {
			start = end
			continue
		}
		word := line[start:end]
		switch string(word) {
		case "INFO", "DEBUG", "TRACE", "WARN", "WARNING", "info", "debug", "warn", "Note", "notice":
			if start < levelWithin && worst == Routine {
				return Routine
			}
		case "FATAL", "Fatal", "fatal", "panic", "PANIC", "emerg", "CRITICAL":
			return Fatal
		case "ERROR", "Error", "error", "err", "SEVERE":
			worst = Error
		case "failed", "Failed", "FAILED", "failure", "denied", "refused", "cannot", "Cannot", "unable", "Unable",
			"invalid", "Invalid", "unknown", "Unknown", "missing", "timeout", "forbidden", "Unauthorized",
			"unrecognized", "illegal", "Illegal", "undefined", "unbound", "unexpected", "unsupported", "Segmentation":
			worst = max(worst, Worrying)
		default:
			if bytes.HasSuffix(word, []byte("Exception")) || bytes.HasSuffix(word, []byte("Error")) {
				worst = Error
			}
		}
		start = end
	}
	return worst
}

// everyday lists what healthy clusters log as errors all day.
var everyday = [][]byte{
	[]byte("the object has been modified"),
	[]byte("TLS handshake error from"),
	[]byte("client-side throttling"),
	[]byte("unable to decode an event from the watch stream"),
	[]byte("couldn't get resource list for"),
	[]byte("stale GroupVersion discovery"),
	[]byte("client rate limiter Wait returned an error"),
}

func isEveryday(line []byte) bool {
	for _, noise := range everyday {
		if bytes.Contains(line, noise) {
			return true
		}
	}
	return false
}

// isFrame reports whether the line is blank or part of a stack trace.
func isFrame(line []byte) bool {
	if len(line) == 0 {
		return true
	}
	if line[0] != '\t' && line[0] != ' ' {
		return false
	}
	line = bytes.TrimLeft(line, " \t")
	return len(line) == 0 || bytes.HasPrefix(line, []byte("at ")) || bytes.HasPrefix(line, []byte("... ")) ||
		bytes.HasPrefix(line, []byte(`File "`)) || bytes.Contains(line, []byte(".go:")) && !bytes.Contains(line, []byte(": "))
}

// indexBy finds needle by way of its rarest byte, which is much quicker than bytes.Index on log text.
func indexBy(text []byte, needle string, rare int) int {
	for at := rare; at < len(text); at++ {
		next := bytes.IndexByte(text[at:], needle[rare])
		if next < 0 {
			break
		}
		at += next
		if start := at - rare; len(text)-start >= len(needle) && string(text[start:start+len(needle)]) == needle {
			return start
		}
	}
	return -1
}

// value returns the quoted value of a key in klog text, JSON or zap's console format, or nil.
func value(line []byte, key string) []byte {
	for at := 0; ; {
		next := bytes.Index(line[at:], []byte(key))
		if next < 0 {
			return nil
		}
		start := at + next
		at = start + len(key)
		rest := bytes.TrimPrefix(line[at:], []byte(`"`))
		if start > 0 && line[start-1] != ' ' && line[start-1] != '"' || len(rest) < 2 || rest[0] != '=' && rest[0] != ':' {
			continue
		}
		if rest, quoted := bytes.CutPrefix(bytes.TrimLeft(rest[1:], " "), []byte(`"`)); quoted {
			return untilQuote(rest)
		}
	}
}

func untilQuote(text []byte) []byte {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[:i]
		}
	}
	return text
}

// Message returns what a line says, without its header and fields: the error if it has one.
func Message(line string) string {
	// klog puts an error with line breaks between "err=<" and ">".
	if _, rest, found := strings.Cut(line, " err=< "); found {
		inner, _, _ := strings.Cut(rest, " >")
		return inner
	}
	text := []byte(line)
	for _, key := range [...]string{"err", "error", "msg", "message"} {
		if found := value(text, key); len(found) > 0 {
			return string(bytes.ReplaceAll(found, []byte(`\"`), []byte(`"`)))
		}
	}
	if _, rest, found := bytes.Cut(text, []byte("] ")); found && isKlog(text) {
		text = rest
	}
	return string(bytes.TrimSpace(text))
}

// FullMessage is Message with the words that stand before the error, and without the escapes of its quotes.
func FullMessage(line string) string {
	message := Message(line)
	for _, key := range [...]string{"msg", "message"} {
		if before := string(value([]byte(line), key)); before != "" && !strings.Contains(before, `\"`) && before != message {
			return before + ": " + message
		}
	}
	return strings.ReplaceAll(message, `\"`, `"`)
}

// Gravest returns the first of the most severe lines of a short text, or its last if none looks like trouble.
func Gravest(text string) string {
	gravest, worst := "", Routine
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if severity := severityOf([]byte(line)); severity > worst || worst == Routine {
			gravest, worst = line, severity
		}
	}
	return strings.TrimSpace(gravest)
}

// IsRoutine reports whether a line claims to be no error, and is not one that healthy clusters log all day either.
func IsRoutine(line string) bool {
	return severityOf([]byte(line)) == Routine && !isEveryday([]byte(line))
}
