package testlog

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// maxCommands is how many waiting commands of a script are remembered.
const maxCommands = 16

var (
	// bystander matches commands that report, tidy up or pass a failure on, and so are not what failed.
	bystander = lazyregexp.New(`^(?:(?:echo|printf|exit|return|true|false|:|read|rm|sleep|set|trap|kill|cat|awk|sed|tail|head|sort|` +
		`tee|date|` +
		`local|export|cd|popd|for|jobs|wait)(?: |$)|\w+=|(?i:\w*(?:cleanup|teardown|dump|diagnos|collect|debug|on_?err|on_?exit|fail|die|` +
		`log)\w*)(?: |$))`)
	// inspection matches commands that a script runs as readily after an error as before one.
	inspection = lazyregexp.New(`^(?:'?\[\[?'? |test |grep |jq |mkdir |tar |\S*(?:kubectl|oc) (?:\S+ )*?(?:get|describe|logs|events|` +
		`delete|top|cluster-info)\b|` +
		`\S*helm (?:\S+ )*?(?:list|status|get|history|uninstall)\b|\S*(?:kind|k3d|minikube|docker) (?:cluster )?(?:export|delete|logs|ps|rm)\b)`)
	// echoedCommand matches a command as make prints it before it runs it, or a test logs it.
	echoedCommand = lazyregexp.New(`^(?:\S*/)?(?:kubectl|helm) (?:-|(?:apply|wait|rollout|create|get|install|upgrade|test) \S)`)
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

func isEchoedCommand(text string) bool {
	return containsAny(text, "kubectl ", "helm ") && echoedCommand.MatchString(text) && !commandLookalike.MatchString(text) &&
		!containsAny(text, " failed", ": exit status")
}

func isInspection(command string) bool { return command != "" && inspection.MatchString(command) }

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
	// answered is set when output followed the last command.
	answered bool
	// named holds the objects that were said not to be ready since action, and inRollout is set if that was of a rollout.
	named     []Ref
	inRollout bool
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
	if ignored := text == "true" || text == ":"; ignored && s.last.Number > 0 && s.errors.final.command == s.last && !s.dumping {
		s.forgetErrors()
	}
	if s.dumping || bystander.MatchString(text) {
		return
	}
	line.Text = text
	s.last, s.answered = kept(line), false
	if !isInspection(text) {
		// Under `set -e`, getting this far means that earlier errors were survived.
		s.action = s.last
		s.forgetErrors()
	}
	s.errors.command = s.last
	s.source(line)
	run.noteCommand(line)
}

func (s *shellOutput) forgetErrors() {
	if !s.errors.final.confirmed {
		s.errors, s.named = errorLines{keepFirst: s.errors.keepFirst}, nil
	}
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
	if isEchoedCommand(line.Text) {
		s.command(run, line, line.Text)
		return true
	}
	s.answered = true
	run.note(line)
	s.errors.add(line, weigh(line.Text))
	s.noteWaits(line.Text)
	return true
}

// noteWaits keeps the objects of a failed wait, which may be more than an assertion has room for.
func (s *shellOutput) noteWaits(text string) {
	switch {
	case isRolloutProgress(text):
		s.named, s.inRollout = refsInText(text), true
	case strings.HasSuffix(text, " successfully rolled out"), strings.Contains(text, " roll out complete"):
		s.named, s.inRollout = nil, false
	case containsAny(text, "timed out waiting for the condition on ", "Non-ready "):
		s.named = addRefs(s.named, refsInText(text)...)
	}
}

func isRolloutProgress(text string) bool {
	return strings.HasPrefix(text, "Waiting for ") &&
		containsAny(text, " rollout to finish", " pods to be ready...", " roll out to finish", " spec update to be")
}
