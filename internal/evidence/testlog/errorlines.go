package testlog

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// weight says how much a line tells of why something failed.
type weight int

const (
	noError     weight = iota
	boilerplate        // says only that something failed
	mention            // has a word of failure
	plainError         // is an error message
)

const (
	// weighedBytes is how much of a line is looked at.
	weighedBytes = 400
	// burstGap is the number of lines after which an error is taken to have been survived.
	burstGap = 100
	maxBurst = 5
)

var (
	// errorStems spares most lines the patterns below, each of which needs one of these.
	errorStems = []string{
		"err", "fail", "fatal", "panic", "time", "exit", "not ", "no ", "unable", "denied", "refused", "killed", "❌", "✗ ", "***", "exce",
		".go:", "curl: (", "wget: ", "e: ", ": line ", "non-ready", "invalid", "fault", "toomany", "expected", "never", "ing up", "gave up",
	}
	boilerplateLine = lazyregexp.New(`^(?:g?make(?:\[\d+\])?: \*\*\* .*Error \d+|(?:Error: )?exit (?:status|code):? \d+$|` +
		`npm (?:ERR!|error) code \d+$|FAIL(?:$|\t)|FAIL! --|Error: some tests failed|Error: failed installing charts|` +
		`Done with failures|Test Suite Failed|` +
		`❌ .*(?:[Ff]ailed \((?:no retry|see|exit|attempt)|Failed tests:)|Attempt \d+ failed|Final attempt failed|` +
		`ninja: build stopped|FAILED: (?:\[code=\d+\] )?\S+\.o\b|command terminated with exit code|` +
		`(?:#\d+ )?ERROR: .*did not complete successfully: exit code|ERROR: Job failed|` +
		`ERROR: script returned exit code|Finished: FAILURE|The process '.*' failed with exit code|error: failed to execute wrapped command|\{"component":"entrypoint"|` +
		`\(\$error == null\): Invalid value|Process completed with exit code)`)
	errorStart = lazyregexp.New(`^(?:(?i:(?:#\d+ )?(?:[\d.]+ )?\[?(?:error|fatal|panic|fail|failed)(?:\[\w+\])?[:\]])|` +
		`(?:#\d+ )?(?:ERROR|FATAL|FAIL|❌|E:|npm (?:ERR!|error)) |\S+\.go:\d+:\d+: |[\w.]*(?:Error|Exception): |--- Non-ready |go: .*: )`)
	errorPhrases = []string{
		": error:", " [error] ", ": fatal error:", ": error ts", ": error cs", "returned error:", "error from server", "error response from daemon", "*** ",
		"timed out waiting", "no space left on device", "command not found", "no such file or directory", "toomanyrequests", "segmentation fault",
	}
	failureWords = []string{
		"error", "errors", "fail", "failed", "failure", "fails", "fatal", "timed out", "unable to", "cannot", "could not", "denied", "refused",
		"killed", "exceeded", "not found", "not ready", "never", "gave up", "giving up", "timeout waiting", "timeout after", "did not",
		"invalid", "expected",
	}
	compileError  = lazyregexp.New(`\S+\.\w+:\d+:\d+: `)
	harmlessStart = lazyregexp.New(`(?i)^(?:##\[warning\]|\[?(?:warn|warning|debug|info|note|hint)\b|\W*(?:ok|pass(?:ed)?)[:\]] )`)
	countOfNone   = lazyregexp.New(`\b0 (?:errors|failures|failed)\b|(?:errors|failures|failed)(?: +tests)?:? 0\b`)
)

func weigh(text string) weight {
	if message, annotated := strings.CutPrefix(text, errorMarker); annotated {
		if boilerplateLine.MatchString(message) {
			return boilerplate
		}
		return plainError
	}
	text = strings.TrimSpace(text)
	text = text[:min(len(text), weighedBytes)]
	lower := strings.ToLower(text)
	switch {
	case !containsAny(lower, errorStems...):
		return noError
	case isBuildFailure(text):
		return plainError
	case boilerplateLine.MatchString(text):
		return boilerplate
	case toolError.MatchString(text):
		return plainError
	}
	w := noError
	hasPhrase := containsAny(lower, errorPhrases...) || strings.HasSuffix(lower, ": not found") || hasWord(text, "FAILURE")
	if hasPhrase || errorStart.MatchString(text) {
		w = plainError
	} else if slices.ContainsFunc(failureWords, func(word string) bool { return hasWord(lower, word) }) {
		w = mention
	}
	if w == noError || isHarmless(lower) {
		return noError
	}
	return w
}

// isHarmless reports whether a line, in lower case, is a warning or a count of no failures.
func isHarmless(lower string) bool {
	return harmlessStart.MatchString(lower) || containsAny(lower, ": warning:", ": note:") || strings.HasSuffix(lower, "(ignored)") ||
		containsAny(lower, "0 err", "0 fail", "s 0", "d 0", ": 0") && countOfNone.MatchString(lower)
}

// hasWord reports whether text has the word by itself, and not as a part of a name or a path.
func hasWord(text, word string) bool {
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		before, after := text[:from+at], text[from+at+len(word):]
		opens := before == "" || strings.ContainsAny(before[len(before)-1:], " \t\"'([=:")
		closes := after == "" || after == "." || strings.HasPrefix(after, ". ") || strings.ContainsAny(after[:1], " \t\"'),:]!")
		if opens && closes {
			return true
		}
		from += at + len(word)
	}
}

// statesAnError reports whether a line of an assertion says more than that something failed.
func statesAnError(line Line) bool {
	return weigh(line.Text) >= mention
}

// errorLines keeps the last burst of error lines of each weight, and the last lines of all.
type errorLines struct {
	// keepFirst prefers the start of a burst, as suits a build, where one error brings on the next.
	// A test is the other way round: it polls through errors until one is final.
	keepFirst bool
	bursts    [plainError + 1][]Line
	latest    [plainError + 1]int
	// survived holds errors of earlier bursts. One that comes up again is likelier noise than news.
	survived []string
	final    finalError
	// command is the one whose output is being read, if that is known.
	command Line
}

func (e *errorLines) add(line Line, w weight) {
	line = kept(line)
	if line.Text == "" || strings.Contains(line.Text, ": Leaving directory ") {
		return
	}
	if e.final.follow(line, w, e.command) {
		*e = errorLines{keepFirst: e.keepFirst, command: e.command}
	}
	burst := e.bursts[w]
	if line.Number-e.latest[w] > burstGap {
		if w == plainError {
			for _, old := range burst {
				e.survived = appendNew(e.survived, maxMessage, old.Text)
			}
		}
		burst = burst[:0]
	}
	switch {
	case w == noError:
		burst = appendLatest(burst, 1, line)
	case e.keepFirst:
		burst = appendLines(burst, maxBurst, line)
	default:
		burst = slices.DeleteFunc(burst, func(l Line) bool { return l.Text == line.Text })
		burst = appendLatest(burst, maxBurst, line)
	}
	e.bursts[w], e.latest[w] = burst, line.Number
}

func (e *errorLines) telling() bool { return e.latest[plainError] > 0 || e.latest[mention] > 0 }

func (e *errorLines) present() bool { return e.telling() || e.latest[boilerplate] > 0 }

// best returns the most telling lines; with no error among them, the last thing said.
func (e *errorLines) best() []Line {
	lines := e.lastBurst()
	// A compiler's error says more than that of the tool which ran it.
	ofBuild := len(lines) > 0 && compileError.MatchString(lines[0].Text)
	// An error that scripts often survive gives way to any that follows it.
	overtaken := e.final.finality <= oftenSurvived && !e.final.confirmed && e.latest[plainError] > e.final.Number
	if overtaken || e.latest[plainError]-e.final.Number > burstGap && e.final.finality < conclusive && !e.final.dumped {
		return slices.DeleteFunc(lines, func(l Line) bool { return l.Number <= e.final.Number })
	}
	if e.final.Number == 0 || ofBuild || slices.Contains(e.survived, e.final.Text) {
		return lines
	}
	// The script was polling for an object, and went on to fail otherwise.
	lines = slices.DeleteFunc(lines, isNotFound)
	return appendLines([]Line{e.final.Line}, maxAssertion, lines...)
}

func isNotFound(line Line) bool {
	return strings.HasPrefix(line.Text, "Error from server (NotFound)")
}

func (e *errorLines) lastBurst() []Line {
	errors, mentions := e.bursts[plainError], e.bursts[mention]
	switch {
	case len(errors) > 0 && e.latest[mention]-e.latest[plainError] <= burstGap:
		isNew := func(l Line) bool { return !slices.Contains(e.survived, l.Text) }
		return slices.SortedStableFunc(slices.Values(errors), func(a, b Line) int { return trueFirst(isNew(a), isNew(b)) })
	case len(mentions) > 0:
		return appendLines(slices.Clone(mentions), maxAssertion, errors...)
	}
	return slices.Concat(e.bursts[noError], e.bursts[boilerplate])
}
