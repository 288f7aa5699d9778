package testlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var shellComparison = lazyregexp.New(`^(?:'?\[\[?'?|test) (.*) (?:==?|-eq) (.*?)(?: '?\]\]?'?)?$`)

// assertion returns what the script complained of, the most telling line first.
func (s *shellOutput) assertion() []Line {
	lines := s.errors.best()
	switch {
	case s.verdict.Number > 0:
		const near = 3
		lines = slices.DeleteFunc(lines, func(l Line) bool { return !s.errors.telling() || l.Number < s.verdict.Number-near })
		return appendLines([]Line{s.verdict}, maxAssertion, lines...)
	case s.last.Number == 0:
		return lines
	case s.errors.telling() && (s.answered || s.last == s.action || s.errors.final.finality >= ofTool && !isCheck(s.last.Text)),
		s.errors.final.finality == conclusive:
		return appendLines(lines, maxAssertion, s.action)
	}
	if len(lines) > 0 && s.isLastCommandsWord(lines[0]) {
		return []Line{lines[0], s.last}
	}
	// The command failed without a word.
	return appendLines([]Line{s.last}, maxAssertion, lines...)
}

// isLastCommandsWord reports whether the last command printed a line under its own name, as Unix tools print their errors.
func (s *shellOutput) isLastCommandsWord(line Line) bool {
	program, _, named := strings.Cut(line.Text, ": ")
	return named && line.Number > s.last.Number && slices.Contains(strings.Fields(s.last.Text), program)
}

// blame gives a failed test what its script complained of, and then the framework's own words.
func (s *shellOutput) blame(run *testRun, framework ...Line) {
	own := s.assertion()
	lines := appendLines(own[:min(len(own), maxAssertion-1)], maxAssertion, framework...)
	var c Complaint
	if len(own) > 0 {
		c = s.read(own[0])
	}
	if c.Kind == Exited && slices.ContainsFunc(lines, ranOutOfTime) {
		c.Kind = Waited
	}
	if s.verdict.Number > 0 {
		run.command = Line{}
		run.blame(c, lines)
		return
	}
	if c.Kind == Waited {
		c.Targets = slices.Clone(s.named)
		if c.Error == "" && c.Line.Number == s.errors.final.Number {
			c.Error, c.LastTry = s.errors.final.lastPoll()
		}
		if s.inRollout && strings.HasSuffix(c.Line.Text, "for the condition") {
			c.For = "rollout"
		}
	}
	c.Command = cmp.Or(c.Command, s.failedCommand(c))
	run.blame(c, lines)
}

// read makes a complaint of the script's most telling line.
func (s *shellOutput) read(line Line) Complaint {
	w := weigh(line.Text)
	switch {
	case line == s.last:
		return silentFailure(line)
	case strings.HasPrefix(line.Text, "panic: ") || isException(line.Text):
		var m message
		m.add(line)
		return m.complaint()
	case w == boilerplate && s.verdict.Number == 0:
		// A wrapper such as make only passes an exit status on.
		return Complaint{Line: line, Message: line.Text}
	case toolError.MatchString(line.Text), w == noError && s.isLastCommandsWord(line):
		return readError([]Line{line})
	case w < mention && !soundsLikeError(line.Text) && s.verdict.Number == 0:
		return Complaint{}
	}
	c := readProse([]Line{line})
	isRemark := assertionWords.MatchString(line.Text) || s.errors.final.confirmed
	if c.Kind == Asserted && w == plainError && !isRemark || compileError.MatchString(line.Text) {
		return readError([]Line{line})
	}
	return c
}

func ranOutOfTime(line Line) bool {
	return containsAny(line.Text, "signal: killed", "deadline exceeded", "exit status 124", "(exit 124)", "exit code 124", "with status 124",
		"due to timeout", " sec timeout", "] Error 124")
}

// isCheck reports whether a command is there to compare, and fails without a word.
func isCheck(command string) bool {
	return hasAnyPrefix(command, "[ ", "[[ ", "'[' ", "test ", "grep ", "diff ", "cmp ", "assert", "refute", "! ", "jq -e") ||
		strings.Contains(command, "| grep ")
}

// silentFailure returns the complaint of a command that failed without a word.
func silentFailure(line Line) Complaint {
	text := batsQuote.ReplaceAllString(line.Text, "$1")
	c := Complaint{Line: line, Message: text, Command: Line{Number: line.Number, Text: text, Time: line.Time}}
	if match := shellComparison.FindStringSubmatch(text); match != nil {
		c.Got, c.Want = unquote(match[1]), unquote(match[2])
	}
	if parseCommand(text).waits {
		c.Kind = Waited
	} else if isCheck(text) {
		c.Kind = Asserted
	}
	return c
}

// failedCommand returns the command that a complaint is about: as it was traced, or else as the script's source has it.
func (s *shellOutput) failedCommand(c Complaint) Line {
	command := cmp.Or(s.errors.final.command, s.last)
	if command.Number == 0 && (c.Kind == Waited || containsAny(c.Error, "no matching resources", "INSTALLATION FAILED", "UPGRADE FAILED")) {
		command = s.waitInSource(c)
	}
	command.Text = batsQuote.ReplaceAllString(command.Text, "$1")
	return command
}

// waitInSource returns the one wait of a script that fits a complaint.
func (s *shellOutput) waitInSource(c Complaint) Line {
	named := addRefs(refsInText(c.Line.Text), s.named...)
	fitting := slices.DeleteFunc(slices.Clone(s.waits), func(wait Line) bool {
		called := parseCommand(wait.Text)
		if strings.HasPrefix(c.Line.Text, "Error: ") {
			return called.release.Name == ""
		}
		return called.release.Name != "" || len(named) > 0 && !slices.ContainsFunc(called.targets, func(asked Ref) bool {
			return strings.EqualFold(asked.Kind, named[0].Kind) && (asked.Name == "" || asked.Name == named[0].Name)
		})
	})
	if len(fitting) != 1 {
		return Line{}
	}
	return fitting[0]
}
