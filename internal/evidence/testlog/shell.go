package testlog

import (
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
	inspection = regexp.MustCompile(`^(?:\[\[? |test |grep |jq |kubectl .*\b(?:get|describe|logs|events)\b)`)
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
	waits []string
	// action is the last traced command that could fail, and last the last one that may have.
	action, last Line
	// answered is set when output followed the last command.
	answered bool
	// named holds the objects that were said not to be ready since action.
	named []Ref
	// verdict is the line with which the script gave up, and dumping is set from there on.
	verdict Line
	dumping bool
}

// source takes a line of a script that may or may not have run.
func (s *shellOutput) source(text string) {
	if text = strings.TrimSpace(text); waitsForObjects(text) && !strings.HasPrefix(text, "#") {
		s.waits = appendLatest(s.waits, maxCommands, clip(text))
	}
}

// command takes a command that ran.
func (s *shellOutput) command(line Line, text string) {
	if s.dumping || bystander.MatchString(text) {
		return
	}
	line.Text = text
	s.last, s.answered = kept(line), false
	if !inspection.MatchString(text) {
		// Under `set -e`, getting this far means that earlier errors were survived.
		s.action, s.errors, s.named = s.last, errorLines{}, nil
	}
	s.source(text)
}

// output takes a line that the script printed, and reports whether it is the script's own and not a diagnostic.
func (s *shellOutput) output(line Line) bool {
	if s.dumping = s.dumping || startsDump(line.Text); s.dumping {
		return false
	}
	if announcesDiagnostics(line.Text) {
		s.verdict, s.dumping = kept(line), true
		return true
	}
	s.answered = true
	s.errors.add(line, weigh(line.Text))
	s.noteWaits(line.Text)
	return true
}

// noteWaits keeps the objects of a failed wait, which may be more than an assertion has room for.
func (s *shellOutput) noteWaits(text string) {
	if containsAny(text, "timed out waiting for the condition on ", "Non-ready ") {
		s.named = addRefs(s.named, refsInText(text)...)
	}
}

// assertion returns what the script complained of.
func (s *shellOutput) assertion() []Line {
	lines := s.errors.best()
	if n := len(lines); n > 1 && !isNotFound(lines[n-1]) && statesAnError(lines[n-1]) {
		// The script was polling for the object, and went on to fail otherwise.
		lines = slices.DeleteFunc(lines, isNotFound)
	}
	switch {
	case s.verdict.Number > 0:
		const near = 3
		lines = slices.DeleteFunc(lines, func(l Line) bool { return !s.errors.telling() || l.Number < s.verdict.Number-near })
		return appendLines([]Line{s.verdict}, maxAssertion, lines...)
	case s.last.Number == 0:
		return lines
	case s.errors.telling() && (s.answered || len(s.named) > 0):
		return appendLines(lines, maxAssertion, s.action)
	}
	// The command failed without a word.
	return appendLines([]Line{s.last}, maxAssertion, lines...)
}

func isNotFound(line Line) bool {
	return strings.HasPrefix(line.Text, "Error from server (NotFound)")
}

// waitedFor returns the objects that the assertion names, or else those of the command that failed.
func (s *shellOutput) waitedFor(assertion []Line) []Ref {
	refs := refsInLines(slices.DeleteFunc(slices.Clone(assertion), func(l Line) bool { return l == s.action || l == s.last }))
	if s.verdict.Number == 0 {
		refs = addRefs(slices.Clone(s.named), refs...)
	}
	if len(refs) == 0 {
		return refsInCommand(s.failedCommand(assertion))
	}
	var placed []Ref
	for _, ref := range refs {
		placed = addRefs(placed, s.withNamespace(ref))
	}
	return placed
}

func (s *shellOutput) failedCommand(assertion []Line) string {
	timedOut := slices.ContainsFunc(assertion, func(l Line) bool {
		return containsAny(l.Text, "timed out", "signal: killed", "deadline exceeded", "exit status 124", "no matching resources")
	})
	switch {
	case timedOut && waitsForObjects(s.action.Text):
		return s.action.Text
	case s.last.Number > 0:
		return s.last.Text
	case timedOut && len(s.waits) == 1:
		return s.waits[0]
	}
	return ""
}

// withNamespace completes ref from the command that waited for it, since kubectl's errors omit the namespace.
func (s *shellOutput) withNamespace(ref Ref) Ref {
	if ref.Namespace != "" {
		return ref
	}
	for _, name := range []string{ref.Name, ""} {
		for _, command := range slices.Backward(s.waits) {
			for _, asked := range refsInCommand(command) {
				if strings.EqualFold(asked.Kind, ref.Kind) && asked.Name == name {
					ref.Namespace = asked.Namespace
					return ref
				}
			}
		}
	}
	return ref
}

// blame gives a failed test what its script complained of, and then the framework's own words.
func (s *shellOutput) blame(test *Test, framework ...Line) {
	test.Failed = true
	own := s.assertion()
	test.Assertion = appendLines(own[:min(len(own), maxAssertion-1)], maxAssertion, framework...)
	test.WaitedFor = addRefs(test.WaitedFor, s.waitedFor(test.Assertion)...)
}
