package transcript

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// Log says whose log some lines are, as far as the text tells.
type Log struct {
	// Pod is a Pod's name, or "kind/name" for a workload whose Pod kubectl chose.
	Namespace, Pod, Container string
	Selector, Context         string
	Previous                  bool
	// Title is the line above a log that no command announced. Titled is then set, and the lines may be no log at all.
	Title  string
	Titled bool
	// Whole is set when the text marks both ends of the log.
	Whole bool
	// Prefixed is set when every line names the container, so that the lines of several logs may take turns.
	Prefixed bool
}

// openLog is the log whose lines are being read.
type openLog struct {
	*Log
	// closer is part of the line that ends the log, where there is such a line.
	closer string
	indent int
	lines  int
}

var (
	dumpHeader = lazyregexp.New(`^\s*==== START logs for (?:container (\S+) of pod )?([^/ ]+)/(\S+) ====`)
	// chartTesting matches the heading of a log in the report of Helm's `ct install`.
	chartTesting = lazyregexp.New(`^==> Logs of (?:init )?container (\S+)$`)
	logWord      = lazyregexp.New(`(?i)\blogs?\b`)
	// outputLabel matches what a test prints between a command and its output.
	outputLabel = lazyregexp.New(`(?i)^=== STDOUT$|^-- stdout --$|\| LOG +\|$|\b(?:logs?|output|stdout)\b.*:$|\.go:\d+:$|\(dbg\) |^##\[endgroup\]$`)
	// inlineLabel matches a label on the first line of the output.
	inlineLabel = lazyregexp.New(`(?i)^\s*(?:\w+\.go:\d+: )?[\w -]*\b(?:logs?|output|stdout): +`)
	notFetched  = lazyregexp.New(`^(?:Error from server|No resources found|error: (?:timed out waiting|unable to|container \S+ is not valid))`)
	chosenPod   = lazyregexp.New(`^(?:Found \d+ pods, using |Defaulted container ")`)
)

const maxTitle = 200

// InLog reports whether the next line is certain to be part of a container's log.
func (s *Scanner) InLog() bool { return s.log != nil && s.log.closer != "" }

// readLog reports whether the line went to a container's log and to nothing else.
func (s *Scanner) readLog(line Line) bool {
	if m := matchIf(dumpHeader, line.Text, "==== START"); m != nil {
		log := &Log{Container: m[1], Namespace: m[2], Pod: m[3], Whole: true}
		s.log = &openLog{Log: log, closer: "==== END logs for ", indent: indentation(line.Text)}
		return true
	}
	if m := matchIf(chartTesting, line.Text, "==> Logs of "); m != nil {
		s.log = &openLog{Log: &Log{Pod: m[1], Whole: true}, closer: "<== Logs of "}
		return true
	}
	text := strings.TrimSpace(line.Text)
	if s.log == nil && s.commands.waiting() {
		if command, certain := s.commands.takeLog(); certain {
			s.log = &openLog{Log: logOf(command)}
		}
	}
	switch {
	case text == "", s.log != nil && s.log.lines == 0 && isRule(text):
	case s.log != nil && s.log.lines == 0 && !s.log.Titled && (outputLabel.MatchString(text) || isTitle(text)):
	case isTitle(text):
		// kubebuilder's scaffold names the Pod in the step above the heading.
		if strings.HasPrefix(s.lastOther, "STEP: ") && logWord.MatchString(s.lastOther) {
			text = strings.TrimPrefix(s.lastOther, "STEP: ") + " " + text
		}
		s.log = &openLog{Log: &Log{Title: strings.Clone(text), Titled: true, Previous: strings.Contains(strings.ToLower(text), "previous")}}
	case s.log != nil:
		return s.continueLog(line, text)
	}
	return false
}

func (s *Scanner) readEnclosed(line Line) {
	before, _, closes := strings.Cut(line.Text, s.log.closer)
	if line.Text = before[min(s.log.indent, indentation(before)):]; (line.Text != "" || !closes) && !isRule(line.Text) {
		s.sink.LogLine(s.log.Log, line)
	}
	if closes || strings.HasPrefix(line.Text, "##[") {
		s.log = nil
	}
}

func (s *Scanner) continueLog(line Line, text string) bool {
	// indentStep is the least by which a framework sets output off from its own lines.
	const indentStep = 4
	log, indent := s.log, indentation(line.Text)
	if log.lines == 0 {
		if chosenPod.MatchString(text) || text == "=== STDOUT" {
			return false
		}
		if label := inlineLabel.FindString(line.Text); label != "" && !log.Titled {
			line.Text, text, indent = line.Text[len(label):], strings.TrimSpace(line.Text[len(label):]), len(line.Text)
		}
		log.indent = indent
	}
	dedented := log.lines > 1 && indent <= log.indent-indentStep
	if dedented || isBoundary(text) || banner.MatchString(text) && indent <= log.indent || notFetched.MatchString(text) {
		s.log = nil
		return false
	}
	log.indent = min(log.indent, indent)
	log.lines++
	line.Text = line.Text[min(log.indent, indentation(line.Text)):]
	s.sink.LogLine(log.Log, line)
	return !log.Titled
}

// isRule reports whether a line only underlines a heading. Ginkgo's divider, which ends a spec, is of exactly 30 hyphens.
func isRule(text string) bool {
	const shortest, divider = 8, 30
	return len(text) >= shortest && len(text) != divider && strings.Trim(text, "-=") == ""
}

func isTitle(text string) bool {
	if len(text) > maxTitle || !containsAny(text, "log", "Log", "LOG") {
		return false
	}
	heading := strings.HasSuffix(text, ":") || strings.HasPrefix(text, "##[group]") || banner.MatchString(text)
	return heading && logWord.MatchString(text)
}

func logOf(c Command) *Log {
	log := &Log{Namespace: c.Namespace, Container: c.Container, Selector: c.Selector, Context: c.Context, Previous: c.Previous}
	if len(c.Targets) > 0 && !strings.Contains(c.Targets[0], "$") {
		log.Pod = strings.TrimPrefix(strings.TrimPrefix(c.Targets[0], "pod/"), "pods/")
	}
	if len(c.Targets) > 1 && log.Container == "" {
		log.Container = c.Targets[1]
	}
	return log
}

// readPrefixedLog takes a line of `kubectl logs --prefix`, which says itself whose it is.
func (s *Scanner) readPrefixedLog(line Line) bool {
	const maxLogs = 1000
	text := strings.TrimLeft(line.Text, " \t")
	if !strings.HasPrefix(text, "[pod/") {
		return false
	}
	stream, rest := logs.CutPodPrefix([]byte(text))
	if s.commands.waiting() {
		s.commands.takeLog()
	}
	s.log = nil
	command := s.commands.current
	key := stream.Pod + "/" + stream.Container
	if command.Previous {
		key += "/previous"
	}
	if s.prefixed[key] == nil {
		if stream.Pod == "" || len(s.prefixed) == maxLogs {
			return false
		}
		s.prefixed[key] = &Log{
			Namespace: command.Namespace, Pod: stream.Pod, Container: stream.Container, Context: command.Context, Previous: command.Previous,
			Prefixed: true,
		}
	}
	line.Text = string(rest)
	s.sink.LogLine(s.prefixed[key], line)
	return true
}

// matchIf spares a pattern the lines that lack a part of it.
func matchIf(pattern *lazyregexp.Regexp, text, part string) []string {
	if !strings.Contains(text, part) {
		return nil
	}
	return pattern.FindStringSubmatch(text)
}
