// Package transcript finds kubectl's output among other text: in a job log, a test report, or the saved output of a script.
//
// It says where each table, description, YAML or JSON document, event and container log starts and ends,
// and takes off what a test framework put before its lines. Other packages parse what it finds.
package transcript

import (
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// Line is a line of the text.
type Line struct {
	Number int
	Text   string
	// Time is when the line was printed. It is zero where the text has no clock.
	Time time.Time
	// Echo marks source that the runner or a shell echoed, and that no program printed.
	Echo bool
}

// Sink receives what a Scanner finds, in the order of the text.
type Sink interface {
	// Text receives a table or a description, and the command that printed it, if that is known.
	Text(lines []Line, from Command)
	Document(Document)
	Event(Event)
	// LogLine receives a line of a container's log. All lines of one log come with the same *Log.
	LogLine(*Log, Line)
	// Other receives every line that is not certainly part of those.
	Other(Line)
}

// Mode says what sort of text is scanned.
type Mode uint8

const (
	// Script is the saved output of any commands.
	Script Mode = iota
	// Tests is a job log or a test report, in which frameworks frame and quote what commands printed.
	Tests
	// Kubectl is text that starts as kubectl's own. Its tables and descriptions are left among the other lines.
	Kubectl
)

// Scanner takes the lines of one text.
type Scanner struct {
	sink Sink
	mode Mode

	commands commands
	// opening holds the first lines of what may be a block, until a further line settles it.
	opening *opening
	block   block
	log     *openLog
	// prefixed holds the logs whose every line names its container.
	prefixed map[string]*Log
	diff     diff
	events   eventLines
	// inData is set inside the data of a described ConfigMap, which may hold manifests.
	inData bool
	others int
	// lastOther is the last line that was part of nothing, which may introduce what follows.
	lastOther string
	// discards is set while the block is one that shows no state.
	discards bool
}

// block is a table, a description or a document that is being read.
type block interface {
	// add reports whether the line may belong to the block.
	add(Line) bool
	report(Sink)
	// leftOver returns the lines at the block's end that did not belong to it after all.
	leftOver() []Line
}

// NewScanner returns a Scanner that reports to sink.
func NewScanner(sink Sink, mode Mode) *Scanner {
	return &Scanner{sink: sink, mode: mode, prefixed: map[string]*Log{}}
}

// frame matches what kuttl, Terratest, cozytest and bats put before every line.
var frame = lazyregexp.New(`^(?:\s*logger\.go:\d+: \d\d:\d\d:\d\d \| [^|]*\| ?|Test\S+ \d{4}-\S+ \w+\.go:\d+: ?|┊\[\d+:\d\d\] ?|#(?: |$))`)

// Add takes the next line.
func (s *Scanner) Add(line Line) {
	if s.mode != Tests {
		s.read(line)
		return
	}
	if start := strings.TrimLeft(line.Text, " \t"); hasAnyPrefix(start, "logger.go", "Test", "┊", "#") {
		line.Text = line.Text[len(frame.FindString(line.Text)):]
	}
	// Chainsaw's heading stands between a command and its output.
	line.Echo = line.Echo && line.Text != "=== STDOUT"
	for _, text := range unquoted(line) {
		line.Text = text
		s.read(line)
	}
}

// Close ends the text.
func (s *Scanner) Close() {
	for s.opening != nil || s.block != nil {
		s.abandonOpening()
		s.endBlock()
	}
}

func (s *Scanner) read(line Line) {
	switch {
	case s.block != nil:
		if line.Echo || !s.block.add(line) {
			s.endBlock()
			s.read(line)
		}
	case s.opening != nil:
		s.settleOpening(line)
	default:
		s.readLoose(line)
	}
}

func (s *Scanner) endBlock() {
	if ended := s.block; ended != nil {
		s.block = nil
		if !s.discards {
			ended.report(s.sink)
		}
		for _, line := range ended.leftOver() {
			s.read(line)
		}
	}
}

// readLoose takes a line that continues no block.
func (s *Scanner) readLoose(line Line) {
	if s.InLog() && !line.Echo {
		s.readEnclosed(line)
		return
	}
	s.followData(line.Text)
	if !s.inData && s.commands.read(line) {
		s.log, s.diff, s.lastOther = nil, diff{}, ""
		s.sink.Other(line)
		return
	}
	if s.inData || s.diff.holds(line.Text) {
		s.other(line)
		return
	}
	if s.readPrefixedLog(line) || s.events.read(line, s.sink) {
		return
	}
	if s.opening = s.opens(line); s.opening == nil {
		s.readPlain(line)
	} else if s.opening.format == oneLineJSON {
		s.startBlock(margin(""))
	}
}

// readPlain takes a line that starts no block.
func (s *Scanner) readPlain(line Line) {
	if !s.readLog(line) {
		s.other(line)
	}
}

func (s *Scanner) other(line Line) {
	if text := strings.TrimSpace(line.Text); text != "" && text[0] != '#' {
		s.others, s.lastOther = s.others+1, text
	}
	s.sink.Other(line)
}

func (s *Scanner) followData(text string) {
	if s.mode == Kubectl {
		s.inData = text == "====" || s.inData && !hasAnyPrefix(text, "Events:", "BinaryData", "+ ", "$ ")
	}
}

// diff follows a unified diff, whose lines show what was wanted as well as what is.
type diff struct {
	open   bool
	column int
}

func (d *diff) holds(text string) bool {
	if at := strings.Index(text, "@@ -"); at >= 0 {
		*d = diff{open: true, column: at}
	} else if d.open && len(text) > d.column {
		d.open = strings.IndexByte(" +-", text[d.column]) >= 0 && !isBoundary(text) && !strings.Contains(text, ".go:")
	}
	return d.open
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func indentation(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
