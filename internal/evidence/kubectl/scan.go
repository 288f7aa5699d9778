package kubectl

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	sniffBytes = 4096
	// maxPreamble is how many lines, such as a title and a date, may come before kubectl's text.
	maxPreamble = 3
)

var (
	noResources = lazyregexp.New(`^(?:# .*: )?No resources found(?: in (\S+) namespace)?\.?$`)
	// foreignStart is how lines of logs, YAML and JSON begin, and titles do not.
	foreignStart = lazyregexp.New(`^(\s|[\d{<]|\[\s*\d|- |[a-z][\w.-]*[:=]|[A-Z][a-z]{2} +\d+ \d\d:|(TRACE|DEBUG|INFO|WARN|ERROR|FATAL))`)
)

// Sniff tells whether the start of a file looks like the text of `kubectl describe` or `kubectl get`.
func Sniff(head []byte) bool {
	var start Excerpt
	for text := range strings.Lines(string(head[:min(len(head), sniffBytes)])) {
		start.Lines = append(start.Lines, Line{Text: text})
	}
	lines, _ := cleanLines(&start)
	preamble := 0
	for i, l := range lines {
		if l.text == "" {
			continue
		}
		if startsDescription(lines[i:]) || IsHeader(l.text) || noResources.MatchString(l.text) || headlessRow(l) != nil {
			return true
		}
		if preamble++; preamble > maxPreamble || foreignStart.MatchString(l.text) {
			return false
		}
	}
	return false
}

// scanner walks through one file, which may hold the output of several commands.
type scanner struct {
	from  *Excerpt
	found *findings
	// command is what is known about the command whose output is being read.
	command command
	failed  bool
	// table is the last one read since that command, and tableKind the kind of its rows.
	table     table
	tableKind string
}

func scan(from *Excerpt, found *findings) {
	lines, failed := cleanLines(from)
	s := scanner{from: from, found: found, command: commandOf(from), failed: failed}
	if s.command.verb == verbGet && !slices.ContainsFunc(from.Lines, func(l Line) bool { return strings.TrimSpace(l.Text) != "" }) {
		// kubectl says "No resources found" on stderr.
		s.list(s.command.kind, s.command.place)
	}
	for len(lines) > 0 {
		lines = lines[s.read(lines):]
	}
}

// read takes in whatever starts at the first line, and returns how many lines that was.
func (s *scanner) read(lines []line) int {
	first := lines[0]
	if startsDescription(lines) {
		n := extent(lines, func(l line) bool { return headlessRow(l) != nil })
		s.readDescription(lines[:n])
		return n
	}
	if IsHeader(first.text) {
		n := extent(lines, func(l line) bool { return l.text == "" || banner.MatchString(l.text) })
		s.readTable(parseTable(lines[:n]))
		return n
	}
	if match := noResources.FindStringSubmatch(first.text); match != nil {
		where := s.command.place
		if match[1] != "" {
			where = place{namespace: match[1]}
		} else if where.namespace == "" && !strings.HasSuffix(first.text, ".") {
			// Releases that name the namespace have no full stop here, and name none for -A.
			where.all = true
		}
		s.list(s.command.kind, where)
		s.command.kind = ""
	} else if echoed, ok := commandFromEcho(first.text); ok {
		s.command, s.table = echoed, table{}
	} else if row := headlessRow(first); row != nil {
		s.readRow(kindOfColumns(row.labels()).kind, row)
	} else if row := s.table.laterRow(first); row != nil {
		s.readRow(s.tableKind, row)
	}
	return 1
}

// extent counts the lines up to the start of some other output, or to the first line that ends.
func extent(lines []line, ends func(line) bool) int {
	for i := 1; i < len(lines); i++ {
		l := lines[i]
		if l.indent > 0 {
			continue
		}
		if ends(l) || startsDescription(lines[i:]) || IsHeader(l.text) || echo.MatchString(l.text) || noResources.MatchString(l.text) {
			return i
		}
	}
	return len(lines)
}

// list notes a complete listing, unless there is reason to doubt that it is one.
func (s *scanner) list(kind string, where place) {
	if kind != "" && !s.failed && !s.command.filtered && !s.from.EventsOnly {
		s.found.listings = append(s.found.listings, listing{kind, where})
	}
}
