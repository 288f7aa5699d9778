package testlog

import (
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// finality says how likely an error is to be the one that ended a script.
type finality int

const (
	notFinal finality = iota
	// oftenSurvived is for what scripts ignore, poll through, or meet while they dump the cluster.
	oftenSurvived
	ofTool
	// conclusive is for a wait that gave up, and a check that failed.
	conclusive
)

var (
	// toolError matches the line with which kubectl, Helm, curl, a shell and their like give up.
	toolError = lazyregexp.New(`^(?:##\[error\]|Command Output: )?(?:error: |Error: |Error from server|Error response from daemon|` +
		`ERROR: failed to |curl: \(\d+\)|wget: |Unable to connect to the server|The connection to the server |The \w+ "\S+" is invalid|` +
		`✗ |fatal: |panic: |\S+: line \d+: |X Exiting due to |timed out waiting for the condition)`)
	// scriptError matches a script's own word that it failed. Only FAIL is sure not to be survived.
	scriptError = lazyregexp.New(`^(?:\W*(?:(FAIL(?:ED|URE)?)\b|ERROR\b|FATAL\b)|(❌) |##\[error\])`)
	// dumpStart matches the first line of what kubectl prints of a cluster, and a script's heading for that.
	dumpStart = lazyregexp.New(`^(?:NAME(?:SPACE)? {2,}[A-Z]|LAST SEEN {2,}|Name: {2,}\S|[-=#>]+ .*(?i:logs|diagnostics|debug|` +
		`describe|events))`)
	// checkPassed matches a script's word that one of its checks passed.
	checkPassed = lazyregexp.New(`^\W*(?:ok|(?:OK|PASS(?:ED)?)(?:[:\]] .*)?|(?i:test)\b.* passed\W*)$`)
)

// finalError follows which of a script's errors is the one that it ended on.
type finalError struct {
	Line
	finality finality
	// command is the one that printed it, if that is known, and before the error that it took the place of.
	command, before Line
	// unfinished is set while the line that gives the reason is yet to come.
	unfinished bool
	// confirmed is set when the script has said that it failed, and dumped when it has printed the cluster's state since.
	confirmed, dumped bool
}

// follow takes a line of output, of the given command. It reports whether the line shows that all errors so far were survived.
func (f *finalError) follow(line Line, w weight, command Line) (survived bool) {
	const longestError, moment, longestDump = 6, 2 * time.Second, time.Minute
	near := line.Number-f.Number <= longestError && line.Time.Sub(f.Time) <= moment
	if f.unfinished && near && hasAnyPrefix(line.Text, "* ", `for: "`) {
		if strings.HasPrefix(line.Text, "* ") {
			line = joinLines([]Line{f.Line, line})
		}
		f.Line, f.finality, f.unfinished = line, max(f.finality, f.rank(line, w, command)), false
		return false
	}
	if f.Number > 0 && (saysPassed(line.Text) || !near && showsProgress(line.Text)) {
		f.finality, f.dumped = notFinal, false
		return !f.confirmed
	}
	if w < mention {
		f.dumped = f.dumped || f.Number > 0 && strings.ContainsAny(line.Text[:1], "NL-=#>") && dumpStart.MatchString(line.Text)
		return false
	}
	rank, byScript := f.rank(line, w, command), !toolError.MatchString(line.Text)
	// A script often repeats in its own words what a tool has just said.
	repeats := byScript && near && (f.finality == conclusive || f.finality > notFinal && rank < conclusive)
	// kubectl names each object that it gave up on in a line of its own.
	repeats = repeats || near && f.finality == conclusive && strings.Contains(f.Text, "the condition on ")
	if rank > notFinal && !repeats && (rank >= f.finality || rank >= ofTool && line.Time.Sub(f.Time) > longestDump) {
		*f = finalError{Line: line, finality: rank, command: command, before: f.Line, unfinished: strings.HasSuffix(line.Text, ":")}
	}
	if match := matchIf(containsAny(line.Text, "FAIL", "❌"), scriptError, line.Text); match != nil && match[1]+match[2] != "" {
		f.confirmed = true
	}
	return false
}

func (f *finalError) rank(line Line, w weight, command Line) finality {
	text := line.Text
	if !toolError.MatchString(text) && (len(text) > weighedBytes || !mayConclude(text, w)) {
		return notFinal
	}
	ofDump := f.dumped || f.Number > 0 && f.command != command && isInspection(command.Text) && !isInspection(f.command.Text)
	switch byTool := toolError.MatchString(text); {
	case isRetry(text) || strings.Contains(text, "xit") && onlyExited.MatchString(text) && !strings.HasPrefix(text, "* "):
		return notFinal
	case byTool && mayConclude(text, noError) && (bareTimeout.MatchString(text) || gaveUp.MatchString(text)):
		return conclusive
	case byTool && containsAny(text, "(NotFound)", "(AlreadyExists)", "(BadRequest)"),
		byTool && ofDump && !strings.HasPrefix(text, "Error from server"):
		return oftenSurvived
	case byTool:
		return ofTool
	case ofDump && !scriptError.MatchString(text) || withoutLogPrefix(text) != text && f.finality > oftenSurvived:
		return notFinal
	case gaveUp.MatchString(text) && !isNarration(text), scriptError.MatchString(text) && assertionWords.MatchString(text):
		return conclusive
	case w == plainError && !ofDump && (isException(text) || f.Number > 0 && scriptError.MatchString(text)):
		return ofTool
	}
	return notFinal
}

// mayConclude spares most lines the patterns of a wait that gave up.
func mayConclude(text string, w weight) bool {
	return w == plainError || containsAny(text, "ime", "deadline", "ait", " up", "ever ", "did", "after ", "within ", "killed", "not ready")
}

func saysPassed(text string) bool {
	const longest = 200
	if len(text) > longest {
		return false
	}
	mayPass := strings.HasSuffix(text, "ok") || containsAny(text, "OK", "PASS", "passed")
	passed := mayPass && checkPassed.MatchString(text) || strings.Contains(text, " as expected")
	return passed && !scriptError.MatchString(text) && !strings.Contains(text, "not ")
}

// showsProgress reports whether a line shows that a script went on with its work.
func showsProgress(text string) bool {
	return endsAsResult(text) && !strings.Contains(text, " deleted") && objectResult.MatchString(text)
}

// lastPoll returns the error that came just before the script said that it gave up waiting, or "".
func (f *finalError) lastPoll() (string, Line) {
	// kubectl and Helm print nothing of their polls.
	const longestPoll = 8
	if f.before.Number == 0 || toolError.MatchString(f.Text) || f.before.Number < f.Number-longestPoll {
		return "", Line{}
	}
	if said := readError([]Line{f.before}).Error; said != "" {
		return said, f.before
	}
	return "", Line{}
}
