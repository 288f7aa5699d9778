package testlog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// maxCommands is how many waiting commands of a script are remembered.
const maxCommands = 16

var (
	// bystander matches commands that report, tidy up or pass a failure on, and so are not what failed.
	bystander = regexp.MustCompile(`^(?:(?:echo|printf|exit|return|true|false|:|read|rm|sleep|set|trap|kill|cat|awk|sed|tail|head|sort)(?: |$)|\w+=)`)
	// inspection matches commands that a script runs as readily after an error as before one.
	inspection      = regexp.MustCompile(`^(?:\[\[? |test |grep |jq |kubectl .*\b(?:get|describe|logs|events)\b)`)
	shellComparison = regexp.MustCompile(`^(?:'?\[\[?'?|test) (.*) (?:==?|-eq) (.*?)(?: '?\]\]?'?)?$`)
)

// cutTrace returns the command of a line that `set -x` printed.
func cutTrace(text string) (string, bool) {
	rest := strings.TrimLeft(text, "+")
	// A diff's added line is indented after its plus sign; a trace never is.
	if len(rest) == len(text) || len(rest) < 2 || rest[0] != ' ' || rest[1] == ' ' {
		return "", false
	}
	return rest[1:], true
}

func announcesDiagnostics(text string) bool {
	return strings.Contains(text, "diagnostics follow") && !hasAnyPrefix(strings.TrimSpace(text), warningMarker, "::warning")
}

func startsDump(text string) bool {
	return hasAnyPrefix(strings.TrimSpace(text), "----- previous logs: ", "» capturing ")
}

// shellOutput follows a script's commands and output, to say in the end what it failed on.
type shellOutput struct {
	errors errorLines
	// waits holds the latest commands that wait for objects, traced or read in the script.
	waits []Line
	// action is the last traced command that could fail, and last the last one that may have.
	action, last Line
	// erred is the command that printed the most telling error.
	erred Line
	// answered is set when output followed the last command.
	answered bool
	// named holds the objects that were said not to be ready since action.
	named []Ref
	// verdict is the line with which the script gave up, and dumping is set from there on.
	verdict Line
	dumping bool
}

// source takes a line of a script that may or may not have run.
func (s *shellOutput) source(line Line) {
	if waitsForObjects(line.Text) && !strings.HasPrefix(strings.TrimSpace(line.Text), "#") {
		s.waits = appendLatest(s.waits, maxCommands, kept(line))
	}
}

// command takes a command that ran.
func (s *shellOutput) command(run *testRun, line Line, text string) {
	if s.dumping || bystander.MatchString(text) {
		return
	}
	line.Text = text
	s.last, s.answered = kept(line), false
	if !inspection.MatchString(text) {
		// Under `set -e`, getting this far means that earlier errors were survived.
		s.action, s.erred, s.named = s.last, Line{}, nil
		s.errors = errorLines{keepFirst: s.errors.keepFirst}
	}
	s.source(line)
	run.noteCommand(line)
}

// output takes a line that the script printed, and reports whether it is the script's own and not a diagnostic.
func (s *shellOutput) output(run *testRun, line Line) bool {
	if s.dumping = s.dumping || startsDump(line.Text); s.dumping {
		return false
	}
	if announcesDiagnostics(line.Text) {
		s.verdict, s.dumping = kept(line), true
		return true
	}
	s.answered = true
	run.note(line)
	w := weigh(line.Text)
	s.errors.add(line, w)
	if w == plainError && (s.erred.Number == 0 || toolError.MatchString(line.Text)) {
		s.erred = s.last
	}
	s.noteWaits(line.Text)
	return true
}

// noteWaits keeps the objects of a failed wait, which may be more than an assertion has room for.
func (s *shellOutput) noteWaits(text string) {
	if strings.HasPrefix(text, "Waiting for ") && strings.Contains(text, " rollout to finish") {
		s.named = refsInText(text)
	} else if strings.HasSuffix(text, " successfully rolled out") {
		s.named = nil
	} else if containsAny(text, "timed out waiting for the condition on ", "Non-ready ") {
		s.named = addRefs(s.named, refsInText(text)...)
	}
}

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
	case s.errors.telling() && (s.answered || len(s.named) > 0 || s.last == s.action):
		return appendLines(lines, maxAssertion, s.action)
	}
	// The command failed without a word.
	return appendLines([]Line{s.last}, maxAssertion, lines...)
}

// blame gives a failed test what its script complained of, and then the framework's own words.
func (s *shellOutput) blame(run *testRun, framework ...Line) {
	own := s.assertion()
	lines := appendLines(own[:min(len(own), maxAssertion-1)], maxAssertion, framework...)
	var c Complaint
	switch {
	case len(own) == 0:
	case own[0] == s.last:
		c = silentFailure(s.last)
	case s.verdict.Number > 0 || !toolError.MatchString(own[0].Text) && weigh(own[0].Text) == mention:
		c = readProse(own[:1])
	case weigh(own[0].Text) >= mention || soundsLikeError(own[0].Text):
		c = readError(own[:1])
	}
	if c.Kind == Exited && slices.ContainsFunc(lines, ranOutOfTime) {
		c.Kind = Waited
	}
	if c.Kind == Waited && c.Error == "" && len(own) > 1 && s.verdict.Number == 0 {
		c.Error = s.errors.lastPoll(own[0])
	}
	c.Command = cmp.Or(c.Command, s.failedCommand(c))
	if s.verdict.Number == 0 {
		c.Targets = slices.Clone(s.named)
	} else {
		run.command = Line{}
	}
	for _, wait := range s.waits {
		// A script's source says where the objects are that kubectl's errors name.
		for _, asked := range parseCommand(wait.Text).targets {
			for i, target := range c.Targets {
				if target.Namespace == "" && strings.EqualFold(asked.Kind, target.Kind) && asked.Name == target.Name {
					c.Targets[i].Namespace = asked.Namespace
				}
			}
		}
	}
	run.blame(c, slices.DeleteFunc(lines, func(l Line) bool { return c.Line.Number == 0 && l.Text == "" }))
}

func ranOutOfTime(line Line) bool {
	return containsAny(line.Text, "signal: killed", "deadline exceeded", "exit status 124", "(exit 124)", "exit code 124", "with status 124",
		"due to timeout", " sec timeout")
}

// silentFailure returns the complaint of a command that failed without a word.
func silentFailure(line Line) Complaint {
	text := batsQuote.ReplaceAllString(line.Text, "$1")
	c := Complaint{Line: line, Message: text, Command: Line{Number: line.Number, Text: text, Time: line.Time}}
	if match := shellComparison.FindStringSubmatch(text); match != nil {
		c.Kind, c.Got, c.Want = Asserted, unquote(match[1]), unquote(match[2])
	} else if hasAnyPrefix(text, "[ ", "[[ ", "'[' ", "test ", "grep ", "diff ", "cmp ", "assert", "refute", "! ") || strings.Contains(text, "| grep ") {
		c.Kind = Asserted
	}
	if parseCommand(text).waits {
		c.Kind = Waited
	}
	return c
}

// failedCommand returns the command that a complaint is about: as it was traced, or else as the script's source has it.
func (s *shellOutput) failedCommand(c Complaint) Line {
	command := s.last
	switch {
	case s.verdict.Number > 0:
		return Line{}
	case s.erred.Number > 0 && s.errors.telling():
		command = s.erred
	case s.last.Number == 0 && (c.Kind == Waited || containsAny(c.Error, "no matching resources", "INSTALLATION FAILED", "UPGRADE FAILED")):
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
