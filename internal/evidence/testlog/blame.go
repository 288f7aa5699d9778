package testlog

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	selectorInText = lazyregexp.New(`(?i:selector|labels?|matching)[ :=]+["'{\[]?((?:[\w./-]+!?==?[\w.-]+,? ?)+)`)
	timeoutInText  = lazyregexp.New(`(?i:after|within|up to|timeout(?: of)?:?|>) ?((?:\d+(?:\.\d+)?(?:ms|[hms]))+\b|` +
		`\d+(?:\.\d+)?)(?: ?(sec|min|ms))?`)
	// stateInText matches the state that a wait was for, in prose.
	stateInText = lazyregexp.New(`(?i)\b(?:be|become|became|is|are|not|get|condition) "?(?:running and )?(ready|available|` +
		`established|complete|deleted|removed|gone)d?\b|\b(deletion|disappear)\b`)
	httpStatus = lazyregexp.New(`\b[45]\d\d\b`)
	// genericMessage matches a message that any assertion could have.
	genericMessage = lazyregexp.New(`^(?:Expected |Should |Not equal|should have |Condition never|An error is expected|assert |` +
		`(?i:(?:error: )?(?:context deadline exceeded|timed out waiting for the condition|exit status \d+|test timed out|` +
		`timed out after \S+)$)|A \w+ timeout occurred|actual resource not found|signal: killed)`)
)

// conditionsInProse holds the kinds of which a word means the condition of that name. A Deployment has no condition Ready.
var conditionsInProse = map[string][]string{
	"ready": {"Pod", "Node", "Certificate", "HelmRelease", "Kustomization"}, "available": {"Deployment", "APIService"},
	"established": {"CustomResourceDefinition"}, "complete": {"Job"},
}

// fail gives the test the complaint of a framework's message.
func (r *testRun) fail(m *message) {
	c := m.complaint()
	// Where the message is only an exit status or a false, the reason is in what was printed before it.
	if printed := r.lastError(c); printed.Number > 0 {
		inner := readError([]Line{printed})
		c.Kind, c.Line, c.Message, c.Error, c.Want, c.Got = inner.Kind, inner.Line, inner.Message, inner.Error, "", ""
		c.Command = cmp.Or(c.Command, r.command)
	} else if c.Kind == Exited {
		c.Command = cmp.Or(c.Command, r.command)
	}
	if c.Kind == Waited && c.Error == "" && c.Got == "" && len(r.recent) > 0 {
		c.Error, c.LastTry = pollError(r.recent, c.Line)
	}
	r.blame(c, m.words())
}

var bareFalse = lazyregexp.New(`^(?:Should be true|Expected (?:<bool>: )?false to (?:be|equal) (?:<bool>: )?true|assertion failed)$`)

// lastError returns the printed error that a complaint without words of its own stands for, or a zero Line.
func (r *testRun) lastError(c Complaint) Line {
	const moment = 2 * time.Second
	printed := slices.DeleteFunc(slices.Clone(r.recent), func(l Line) bool { return c.Message != "" && strings.HasSuffix(l.Text, c.Message) })
	if c.Kind == Exited {
		return innermost(printed)
	}
	if c.Kind != Asserted || !bareFalse.MatchString(c.Message) {
		return Line{}
	}
	printed = slices.DeleteFunc(printed, func(l Line) bool {
		return l.Number > c.Line.Number || c.Line.Time.Sub(l.Time) > moment || weigh(l.Text) < plainError || isRetry(l.Text)
	})
	return innermost(printed)
}

// pollError returns the error of a wait's last poll: one that the test said it would retry, or logged again and again.
func pollError(recent []Line, gaveUp Line) (string, Line) {
	recent = slices.DeleteFunc(slices.Clone(recent), func(l Line) bool {
		return l.Number > gaveUp.Number || l.Text == "" || strings.HasSuffix(gaveUp.Text, l.Text)
	})
	if len(recent) == 0 {
		return "", Line{}
	}
	const alike = 20
	last := recent[len(recent)-1].Text
	repeated := len(recent) > 1 && strings.HasPrefix(recent[len(recent)-2].Text, last[:min(len(last), alike)])
	text := cmp.Or(lastTry(last), last)
	isError := statesError(text) && !isBareTimeout(text) && !wantsAnError(last) && !strings.Contains(text, "returned an error: ")
	if !isError || !repeated && !isRetry(last) {
		return "", Line{}
	}
	return text, kept(recent[len(recent)-1])
}

// blame fails the test with a complaint, which it completes from what the test was doing. The other lines go into the assertion.
func (r *testRun) blame(c Complaint, others []Line) {
	if c.Line.Text == "" && len(others) > 0 {
		c.Line, c.Message = kept(others[0]), strings.TrimPrefix(others[0].Text, errorMarker)
	}
	doing := r.doing(c)
	if c.Command.Number == 0 && r.isAboutLastCommand(c) {
		c.Command = r.command
	}
	c.aim(others, doing)
	for i, target := range c.Targets {
		c.Targets[i] = r.place(target)
	}
	c.Targets = addRefs(nil, c.Targets...)
	if c.Kind == Waited {
		c.describeWait(doing)
	}
	if genericMessage.MatchString(c.Message) && c.Line.Text != r.Name {
		file, _, _ := strings.Cut(path.Base(c.Source), ":")
		if c.For == "rollout" && len(c.Targets) > 0 {
			doing.Text = "rollout of " + c.Targets[0].Kind + " " + c.Targets[0].Name
		}
		context := cmp.Or(r.step.Text, doing.Text, shorten(c.Command.Text), strings.Trim(file, "."))
		c.Message = strings.TrimPrefix(strings.TrimRight(context, ".: ")+": ", ": ") + c.Message
	}
	c.Message = cmp.Or(strings.TrimSpace(c.Message), strings.TrimSpace(c.Line.Text))
	c.Line, c.Command = kept(c.Line), kept(c.Command)
	c.Message, c.Error, c.Want, c.Got = clip(c.Message), clip(c.Error), clip(c.Want), clip(c.Got)
	r.Failed, r.Complaint, r.WaitedFor = true, c, c.Targets
	r.Assertion = assertion(c.Line, others)
}

// isAboutLastCommand reports whether a failure that names no command is of the last one that the test logged.
func (r *testRun) isAboutLastCommand(c Complaint) bool {
	if r.command.Number == 0 || r.command.Number < r.activity.Number || r.command.Number > c.Line.Number {
		return false
	}
	reads := containsAny(r.command.Text, " get ", " logs ", " exec ", " wait ", "curl ", "wget ")
	return toolError.MatchString(c.Line.Text) || reads && (c.Kind == Waited || c.Kind == Asserted && r.step.Number > 0)
}

// assertion returns the lines of a failure with the complaint's first. Where that was joined from several they stay
// apart, so that a rule can tell what the test got from what it wanted.
func assertion(complaint Line, lines []Line) []Line {
	at := slices.IndexFunc(lines, func(l Line) bool { return l.Number == complaint.Number && strings.HasPrefix(complaint.Text, l.Text) })
	if at >= 0 {
		return appendLines(nil, maxAssertion, slices.Concat(lines[at:], lines[:at])...)
	}
	return appendLines([]Line{complaint}, maxAssertion, lines...)
}

// doing returns the line in which the test last said that it was waiting or checking, if it then went on to nothing else.
func (r *testRun) doing(c Complaint) Line {
	for _, line := range []Line{r.activity, r.step} {
		if line.Number != c.Line.Number && c.Kind != Crashed && waitNarration.MatchString(line.Text) {
			return line
		}
	}
	return Line{}
}

// quotedCommand matches a command that a complaint quotes in words of its own.
var quotedCommand = lazyregexp.New(`\b(kubectl|helm) [^"\x60]*? -[^"\x60]*`)

// aim fills in what the complaint is about: from its own words, its command, and else from what the test was doing.
func (c *Complaint) aim(others []Line, doing Line) {
	own := c.Message
	if c.Error == "" && c.Want != "" {
		own = strings.ReplaceAll(own, c.Want, "")
	}
	c.Targets = addRefs(c.Targets, refsInText(own)...)
	c.Targets = addRefs(c.Targets, refsInText(c.Error)...)
	if c.Want == "" || c.Kind == Waited {
		for _, line := range others[:min(len(others), maxAssertion)] {
			// A script's other errors are of other commands.
			if !toolError.MatchString(line.Text) && (c.Command.Number == 0 || line.Number != c.Command.Number) {
				c.Targets = addRefs(c.Targets, refsInText(line.Text)...)
			}
		}
	}
	called := parseCommand(cmp.Or(c.Command.Text, quotedCommand.FindString(c.Line.Text)))
	if len(c.Targets) > 0 {
		// What a command lists by selector is already named, one by one.
		called.targets = slices.DeleteFunc(called.targets, func(ref Ref) bool { return ref.Name == "" && c.Kind != Waited })
	}
	for i, target := range c.Targets {
		if target.Namespace == "" && len(called.namespaces) == 1 && target.Name != "" {
			c.Targets[i] = newRef(target.Kind, called.namespaces[0], target.Name)
		}
	}
	c.Targets = addRefs(c.Targets, called.targets...)
	if len(c.Targets) == 0 || c.Kind == Waited && c.Targets[0].Name == "" {
		c.Targets = addRefs(c.Targets, refsInText(doing.Text)...)
	}
	c.Selector, c.Release = called.selector, called.release
	if match := selectorInText.FindStringSubmatch(own + "\n" + doing.Text); match != nil && c.Selector == "" {
		c.Selector = strings.ReplaceAll(strings.TrimRight(match[1], ", ."), " ", "")
		if len(c.Targets) == 0 && containsAny(own+doing.Text, "pod", "Pod") {
			c.Targets = []Ref{{Kind: "Pod"}}
		}
	}
	c.Addresses = appendNew(c.Addresses, maxAddresses, slices.Concat(called.addresses, addressesInError(c.Error))...)
	if httpStatus.MatchString(c.Got) {
		c.Addresses = appendNew(c.Addresses, maxAddresses, addressesInError(own)...)
	}
	if c.Kind == Exited && len(called.addresses) > 0 && !called.waits {
		// A silent curl has still failed to get an answer.
		c.Kind = Called
	}
	if c.Kind == Exited && called.waits {
		c.Kind = Waited
	}
	if c.Kind == Waited || called.waits && called.waitsFor != "" {
		c.For, c.Timeout = cmp.Or(c.For, called.waitsFor), cmp.Or(c.Timeout, called.timeout)
	}
}

// describeWait fills in from prose what a wait was for, and how long it lasted.
func (c *Complaint) describeWait(doing Line) {
	text := c.Message + "\n" + doing.Text
	if match := stateInText.FindStringSubmatch(text); match != nil && c.For == "" && c.Release.Name == "" && len(c.Targets) > 0 {
		state := strings.ToLower(match[1] + match[2])
		if kinds, isCondition := conditionsInProse[state]; !isCondition {
			c.For = "delete"
		} else if slices.Contains(kinds, c.Targets[0].Kind) || strings.HasPrefix(match[0], "condition") {
			c.For = "condition=" + strings.ToUpper(state[:1]) + state[1:]
		}
	}
	if match := timeoutInText.FindStringSubmatch(text); match != nil && c.Timeout == 0 {
		if unit := match[2]; unit != "" {
			c.Timeout = duration(match[1] + strings.NewReplacer("sec", "s", "min", "m").Replace(unit))
		} else if strings.ContainsAny(match[1], "hms") {
			c.Timeout = duration(match[1])
		}
	}
	if c.Timeout == 0 && !doing.Time.IsZero() {
		c.Timeout = max(c.Line.Time.Sub(doing.Time), 0).Round(time.Second)
	}
}

// place completes an object's namespace from the test's earlier use of it, since kubectl's errors leave it out.
func (r *testRun) place(ref Ref) Ref {
	for _, u := range slices.Backward(r.uses) {
		if ref.Namespace == "" && ref.Name != "" && strings.EqualFold(u.Kind, ref.Kind) && u.Name == ref.Name {
			ref.Namespace = u.Namespace
		}
	}
	return ref
}
