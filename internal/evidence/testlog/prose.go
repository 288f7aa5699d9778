package testlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	// errorWords matches what errors say and a bare assertion does not.
	errorWords = lazyregexp.New(`(?i)(?:^|[\s"'(\[=:])(?:err(?:ors?)?|fail(?:ed|ure|s)?|fatal|unable to|cannot|can't|could ?n[o']t|` +
		`denied|refused|` +
		`killed|exceeded|not found|invalid|forbidden|unauthorized|unavailable|EOF|no such|already exists|broken pipe|too many|` +
		`etcdserver|x509|tls|http2|(?:i/o|handshake) timeout|connection (?:reset|lost|closed|timed out)|no route to|unreachable|` +
		`no (?:endpoints|matches for|space left|healthy upstream)|bad gateway|gateway time-?out|not allowed|not permitted|being terminated)` +
		`(?:$|[\s"'),:;\]!]|\.$|\. )|^(?:curl|wget): |\b(?:HTTP\S*|status(?: code)?):? [45]\d\d\b`)
	vagueWords = lazyregexp.New(`(?i)\b(?:errors?|fail(?:ed|ure|s)?|invalid)\b`)
	// gaveUp matches the words with which a wait ends.
	gaveUp = lazyregexp.New(`(?i)\btime(?:d ?| )?out\b.*\b(?:wait|for the condition)|\btime(?:d | )?out (?:hit |reached |` +
		`expired )?after \d|` +
		`\bwait\w*\b.*(?:time(?:d |-)?out|deadline exceeded)|\bfailed (?:to wait|waiting)|\b(?:gave|giving) up\b|\bnever (?:became|came|` +
		`reached|got|went|satisfied)|` +
		`\b(?:not|n't|still|fewer than)\b.*\b(?:within|after|in) \d+(?:\.\d+)? ?(?:m?s|m|h|sec|min|attempts|retries|tries)|` +
		`\bunsuccessful after \d+ retries|` +
		`\bdid(?: not|n't) (?:become|reach|come up|converge)|^wait(?:ing)? (?:for|until)\b|\bin time\b|not ready\. status: |` +
		`\btimeout (?:occurred|exceeded)|` +
		`exceeded its progress deadline|exceeded \d+ sec timeout|^Timeout [>(]`)
	// bareTimeout matches an error that ends by saying only that time ran out. client-go's rate limiter is merely the first to notice.
	bareTimeout = lazyregexp.New(`(?i)(?:^|[:*;,✗] |\()(?:context deadline exceeded|timed out waiting for the condition(?: on \S+)?|` +
		`rate: Wait\(n=\d+\) would exceed context deadline|timed? ?out|signal: killed|exit (?:status|code) 124)[.)"]*$`)
	// ownDeadline matches a poll of the API server that the deadline of its wait cut short.
	ownDeadline = lazyregexp.New(`Get "[^"]*/apis?/[^"]*": context deadline exceeded$`)
	// remoteCall matches the errors of a request, whose deadline is its own and no wait's.
	remoteCall = lazyregexp.New(`(?:Get|Post|Put|Patch|Delete|Head) \\?"\w+://|\bdial |rpc error|calling webhook|Error from server|` +
		`etcdserver|Unable to connect`)
	lastError = lazyregexp.New(`(?i)(?:\blast (?:seen |observed )?err(?:or)?(?: was)?[:=]? |deadline exceeded[:;,] |` +
		`for the condition[:;,] |` +
		`after \d[\w. ]*: |returned an error: )(.+?)(?:\.? Sleeping for .*)?$`)
	retryWords = lazyregexp.New(`(?i)\bretry(?:ing)?\b|\btry(?:ing)? again(?: in |\.\.\.)|will try again|\bignor(?:ed|ing)\b|` +
		`\bnot \w+ yet\b|\battempt #?\d`)

	// comparisons match the ways in which tests say what they got and wanted.
	comparisons = []*lazyregexp.Regexp{
		lazyregexp.New(`(?i)\b(?:expected|expecting|expect|wanted|want)\b:? ?(?P<want>.*?)[,;]? \(?(?:but )?(?:got|was|found|` +
			`actual(?:ly)?|received|have|saw)\b *[:=]? ?(?P<got>.*?)\)?$`),
		lazyregexp.New(`(?i)(?:\b(?:got|have|actual|found|received|returned|was|is)\b[:=]?| =) ?(?P<got>.*?)[,;]? \(?(?:but )?` +
			`(?:wanted|want|expected|expecting)\b[:=]? ?(?P<want>.*?)\)?$`),
		lazyregexp.New(`assertion failed: (?P<got>.*) \(.*\) != (?P<want>.*) \(.*\)`),
	}
	// wantsError matches a test that says it wanted an error.
	wantsError = lazyregexp.New(`(?i)\b(?:expect(?:ed|ing|s)?|want(?:ed|s)?|should(?: have)?|must|supposed)\b[^:]*?` +
		`(?:\berr|\bfail|\bden[iy]|\breject|\bforbid|\brefus|\bconflict|not ?found)`)
	didNotFail = lazyregexp.New(`(?i)\b(?:did(?: not|n't) (?:fail|raise|return (?:an |the )?err)|succeeded (?:while|but|although)|` +
		`(?:no|missing) error (?:was )?returned)`)
	wantsNoError = lazyregexp.New(`(?i)\b(?:not|no|never|without|nil)\b[\w ]{0,20}\b(?:err|fail)|n't [\w ]{0,20}\b(?:err|fail)|` +
		`\berr\w* to be nil|^<?nil>?$`)
	// assertionWords matches a complaint about a value.
	assertionWords = lazyregexp.New(`(?i)\b(?:expect(?:ed|ing)?|want(?:ed)?|should|must|mismatch|differs?|not equal|` +
		`assertion failed)\b|\(-\w+,? \+\w+\)`)
)

func soundsLikeError(text string) bool { return errorWords.MatchString(text) }

func wantsAnError(text string) bool {
	return didNotFail.MatchString(text) || wantsError.MatchString(text) && !wantsNoError.MatchString(text)
}

func isRetry(text string) bool {
	return containsAny(text, "etry", "again", "gnor", " yet", "ttempt") && retryWords.MatchString(text) &&
		(strings.Contains(text, "will try again") || !gaveUp.MatchString(text))
}

// readProse reads a failure in a test's own words, which may be an error, a comparison or neither.
func readProse(lines []Line) Complaint {
	lines = slices.DeleteFunc(appendLines(nil, maxMessage, lines...), func(l Line) bool { return isFiller(l.Text) })
	if len(lines) == 0 {
		return Complaint{}
	}
	line := lines[0]
	if isEchoedCommand(line.Text) {
		c := silentFailure(line)
		if printed := innermost(lines[1:]); printed.Number > 0 {
			c = readError([]Line{printed})
		}
		c.Command = line
		return c
	}
	if len(lines) > 1 && hasAnyPrefix(strings.ToLower(lines[1].Text), "got", "want", "expected", "actual", "but") {
		line = joinLines(lines[:min(len(lines), 3)])
	}
	if _, _, ok := cutCommand(line.Text); ok && !wantsAnError(line.Text) {
		return readError(lines)
	}
	if got := innermost(lines[1:]); strings.HasSuffix(line.Text, " got:") && got.Number > 0 {
		return readError([]Line{got}).describedAs(lines[:1])
	}
	c := Complaint{Kind: Asserted, Line: line, Message: withoutLogPrefix(line.Text)}
	wanted := wantsAnError(line.Text)
	switch compared := c.readComparison(); {
	case compared:
		if wantsNoError.MatchString(c.Want) && !wanted || soundsLikeError(c.Got) && !wantsNoError.MatchString(c.Got) {
			c.Error = c.Got
		}
		if c.Error != "" && wantsNoError.MatchString(c.Want) {
			c.Kind = Called
		}
	case wanted:
	case statesError(line.Text), bareTimeout.MatchString(line.Text), onlyExited.MatchString(line.Text):
		return readError(lines)
	default:
		// An error may follow a line that only introduces it.
		at := slices.IndexFunc(lines, func(l Line) bool { return weigh(l.Text) == plainError })
		if introduces := strings.HasSuffix(line.Text, ":") && len(lines) > 1; introduces && statesError(lines[1].Text) {
			at = 1
		}
		if at > 0 && !assertionWords.MatchString(line.Text) {
			return readError(lines[at:]).describedAs(lines[:1])
		}
		if strings.HasSuffix(line.Text, ":") && len(lines) > 1 {
			c.Line = joinLines(lines[:min(len(lines), 3)])
		}
	}
	if gaveUp.MatchString(line.Text) {
		c.Kind, c.Error = Waited, cmp.Or(c.Error, lastTry(line.Text))
	}
	return c
}

// statesError tells an error from a test's own remark that something failed, which passes no error on.
func statesError(text string) bool {
	if label := scriptError.FindString(text); strings.Contains(label, "FAIL") {
		text = strings.TrimLeft(text[len(label):], "]: ")
	}
	if assertionWords.MatchString(text) {
		return soundsLikeError(afterColon(text)) || strings.Contains(text, "denied the request: ")
	}
	return soundsLikeError(text) && (afterColon(text) != "" || soundsLikeError(vagueWords.ReplaceAllLiteralString(text, "")))
}

// isErrorChain reports whether text is the start of an error that one function has passed on to another.
func isErrorChain(text string) bool {
	text = strings.TrimPrefix(text, scriptError.FindString(text))
	return strings.HasSuffix(text, ": ") && (strings.Count(text, ": ") > 1 && soundsLikeError(afterColon(text)) ||
		containsAny(text, "denied the request", "error validating", "error parsing", "Error from server", "rpc error"))
}

func afterColon(text string) string {
	_, rest, _ := strings.Cut(text, ": ")
	return rest
}

// readComparison fills Want and Got, if the message has both.
func (c *Complaint) readComparison() bool {
	for _, pattern := range comparisons {
		if match := pattern.FindStringSubmatch(c.Message); match != nil {
			// Servers and parsers say "expected X, got Y" within their errors.
			if before, _, _ := strings.Cut(c.Message, match[0]); isErrorChain(before) {
				return false
			}
			got := match[pattern.SubexpIndex("got")]
			c.Want, c.Got = unquote(match[pattern.SubexpIndex("want")]), unquote(got)
			if !soundsLikeError(got) {
				c.Message = strings.Replace(c.Message, got, cmp.Or(briefly(got), got), 1)
			}
			return true
		}
	}
	return false
}

// readError reads text that is known to be an error, and may hold a command and all that it printed.
func readError(lines []Line) Complaint {
	lines = appendLines(nil, maxMessage, lines...)
	if len(lines) == 0 {
		return Complaint{}
	}
	var c Complaint
	line, context := lines[0], ""
	if wrapped, before, ok := cutCommand(line.Text); ok {
		if context = before; wrapped.command != "" {
			c.Command = Line{Number: line.Number, Text: wrapped.command, Time: line.Time}
		}
		if printed := append(unquoteLines(line, wrapped.output), lines[1:]...); len(printed) > 0 {
			line = cmp.Or(innermost(printed), line)
		}
	} else if len(lines) > 1 && onlyWraps(line.Text) {
		if inner := innermost(lines); inner.Number > 0 && inner.Text != line.Text {
			line = inner
		}
	}
	c.Kind, c.Line, c.Error = Called, line, strings.TrimPrefix(line.Text, errorMarker)
	c.Message = strings.TrimPrefix(context+": ", ": ") + withoutLogPrefix(c.Error)
	limited := strings.Contains(c.Error, "client rate limiter Wait")
	switch {
	case compileError.MatchString(c.Error):
		c.Kind = Crashed
	case remoteCall.MatchString(c.Error) && !limited:
		before := c.Error[:remoteCall.FindStringIndex(c.Error)[0]]
		if !gaveUp.MatchString(before) && !strings.Contains(before, " waiting ") {
			break
		}
		c.Kind = Waited
		if ownDeadline.MatchString(c.Error) {
			c.Error = ""
		}
	case bareTimeout.MatchString(c.Error):
		c.Kind, c.Error = Waited, ""
	case gaveUp.MatchString(c.Error):
		c.Kind, c.Error = Waited, lastTry(c.Error)
	case onlyExited.MatchString(c.Error):
		c.Kind, c.Error = Exited, ""
	}
	return c
}

// onlyWraps reports whether the first line of an error leaves its reason to the others.
func onlyWraps(text string) bool {
	return strings.HasSuffix(text, ":") || strings.Contains(text, "exit status ") || !soundsLikeError(text)
}

// lastTry returns the error of the last poll from the message with which a wait gave up, or "".
func lastTry(text string) string {
	if containsAny(text, "status: Failed", "exceeded its progress deadline") {
		return text
	}
	if match := lastError.FindStringSubmatch(text); match != nil && soundsLikeError(match[1]) && !isBareTimeout(match[1]) {
		return match[1]
	}
	// The reason may follow on what was waited for.
	rest := afterColon(text[max(strings.Index(text, "wait"), strings.Index(text, "Wait"), 0):])
	if soundsLikeError(rest) && !gaveUp.MatchString(rest) && !isBareTimeout(rest) {
		return rest
	}
	return ""
}

func isBareTimeout(text string) bool {
	return bareTimeout.MatchString(text) && !remoteCall.MatchString(text)
}

// describedAs adds what the test said of an assertion or a call.
func (c Complaint) describedAs(described []Line) Complaint {
	if len(described) == 0 {
		return c
	}
	description := joinLines(described[:min(len(described), 2)])
	description.Text = withoutLogPrefix(description.Text)
	if c.Error == "" && c.Want+c.Got == "" {
		// A bare failure says less than its description, which may hold the command's output.
		own := readProse(described)
		c.Line, c.Error = cmp.Or(own.Line, description), ""
		if c.Kind == Exited && own.Error != "" {
			return own
		}
		if c.Kind == Waited || gaveUp.MatchString(description.Text) {
			c.Kind, c.Error = Waited, lastTry(description.Text)
		}
	}
	if !strings.Contains(description.Text, c.Message) {
		description.Text = strings.TrimRight(shorten(description.Text), ".: ") + ": " + c.Message
	}
	c.Message = description.Text
	return c
}
