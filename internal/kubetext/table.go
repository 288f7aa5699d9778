package kubetext

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxColumns is well above the widest table that kubectl prints, and bounds the work for a row.
const maxColumns = 48

// table is a header and its rows. A row's kids are its cells, labelled with their columns.
type table struct {
	columns []string
	// starts is the character at which each column begins.
	starts []int
	rows   []*field
	// cut says that the last row was left out, because the file ends in the middle of it.
	cut bool
}

var (
	gap        = regexp.MustCompile(`[ \t]*\t[ \t]*| {2,}`)
	columnName = regexp.MustCompile(`^[A-Z][A-Z0-9 ()/_.%:-]*$`)
)

// isHeader tells the header of a `kubectl get` table from those of other tools.
func isHeader(text string) bool {
	if !strings.HasPrefix(text, "NAME") && !strings.HasPrefix(text, "LAST") && !strings.HasPrefix(text, "FIRST") {
		return false
	}
	columns := gap.Split(text, maxColumns)
	if slices.ContainsFunc(columns, func(c string) bool { return !columnName.MatchString(c) }) {
		return false
	}
	if kindOfColumns(columns).kind != "" {
		return true
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(columns, func(c string) bool { return slices.Contains(names, c) })
	}
	// SEVERITY and SINCE belong to the tree that clusterctl draws.
	return has(columnOfName) && has("AGE", "CREATED AT", "READY", "PHASE") && !has("SEVERITY", "SINCE")
}

// parseTable reads a header and the rows under it. A line that is no row continues the row above.
func parseTable(lines []line) table {
	var t table
	if len(lines) == 0 {
		return t
	}
	header := lines[0]
	t.columns = gap.Split(header.trimmed(), maxColumns)
	offset := 0
	for _, column := range t.columns {
		offset += strings.Index(header.text[offset:], column)
		t.starts = append(t.starts, utf8.RuneCountInString(header.text[:offset]))
		offset += len(column)
	}
	for _, l := range lines[1:] {
		if l.text != "" && strings.Trim(l.text, "- \t") == "" {
			continue
		}
		cells := t.cells(l, header.indent())
		switch {
		case l.unfinished && header.indent() == 0 && t.endsEarly(cells):
			t.cut = true
		case cells != nil:
			t.rows = append(t.rows, newRow(l, t.columns, cells))
		case len(t.rows) > 0:
			last := t.rows[len(t.rows)-1].kids[len(t.columns)-1]
			last.body = append(last.body, l)
		}
	}
	return t
}

// endsEarly tells whether a row stops before its last column, where that is one that is never blank.
func (t table) endsEarly(cells []string) bool {
	last := len(t.columns) - 1
	return cells == nil || cells[last] == "" && !slices.Contains([]string{"LIMIT", "STATUS", "MESSAGE", "SERVICEACCOUNTS"}, t.columns[last])
}

func newRow(l line, columns, cells []string) *field {
	row := &field{line: l, kids: make([]*field, len(cells))}
	for i, cell := range cells {
		row.kids[i] = &field{line: l, label: columns[i], value: cell}
	}
	return row
}

// cells splits a row where the header's columns start, since cells can be blank. kubectl widens the
// columns of a long listing as it goes, so a row that does not line up is split at its gaps.
func (t table) cells(l line, indent int) []string {
	if l.text == "" || l.indent() != indent {
		return nil
	}
	if cells := t.alignedCells(l.text); cells != nil {
		return cells
	}
	if cells := gap.Split(l.trimmed(), len(t.columns)); len(cells) == len(t.columns) {
		return cells
	}
	return nil
}

func (t table) alignedCells(text string) []string {
	runes := []rune(text)
	cells := make([]string, len(t.starts))
	filled := 0
	for i, start := range t.starts {
		if start >= len(runes) {
			break
		}
		end := len(runes)
		if i+1 < len(t.starts) {
			end = min(end, t.starts[i+1])
		}
		if cells[i] = strings.TrimSpace(string(runes[start:end])); cells[i] == "" {
			continue
		}
		if runes[start] == ' ' || start >= 2 && (runes[start-1] != ' ' || runes[start-2] != ' ') {
			return nil
		}
		filled++
	}
	if filled < 2 {
		return nil
	}
	return cells
}

// headlessShapes recognise the rows of tables that have lost their header. Each pattern is matched
// against the cells joined by tabs, and has a group for the namespace and then for each column.
var headlessShapes = []struct {
	columns string
	pattern *regexp.Regexp
}{
	{"LAST SEEN,TYPE,REASON,OBJECT,SUBOBJECT,SOURCE,MESSAGE,FIRST SEEN,COUNT,NAME",
		shape(`(<age>)\t(Normal|Warning)\t(\S+)\t([\w.]+/\S*)\t(?:(spec\.\S+)\t)?(?:([^\t]+)\t)?(.+)\t(<age>)\t(\d+)\t(\S+)`)},
	{"LAST SEEN,TYPE,REASON,OBJECT,MESSAGE", shape(`(<age>(?: \(x\d+ over <age>\))?)\t(Normal|Warning)\t(\S+)\t([\w.]+/\S*)(?:\t(.*))?`)},
	{"NAME,READY,STATUS,RESTARTS,AGE,IP,NODE",
		shape(`(<name>)\t(\d+/\d+)\t([A-Z]\S+)\t(\d+(?: \(<age> ago\))?)\t(<age>)(?:\t([\da-f.:]+|<none>)\t(\S+))?(?:\t.*)?`)},
	{"NAME,READY,UP-TO-DATE,AVAILABLE,AGE", shape(`(<name>)\t(\d+/\d+)\t(\d+)\t(\d+)\t(<age>)(?:\t.*)?`)},
	{"NAME,STATUS,ROLES,AGE,VERSION", shape(`(<name>)\t((?:Ready|NotReady|Unknown)\S*)\t(\S+)\t(<age>)\t(v\d\S+)(?:\t.*)?`)},
	{"NAME,TYPE,CLUSTER-IP,EXTERNAL-IP,PORT(S),AGE",
		shape(`(<name>)\t(ClusterIP|NodePort|LoadBalancer|ExternalName)\t(\S+)\t(\S+)\t(\S+)\t(<age>)(?:\t.*)?`)},
}

func shape(pattern string) *regexp.Regexp {
	parts := strings.NewReplacer("<age>", `(?:(?:\d+[ydhms])+|<unknown>|<invalid>)`, "<name>", `[a-z0-9][a-z0-9./-]*`)
	return regexp.MustCompile(`^(?:([a-z0-9-]+)\t)?` + parts.Replace(pattern) + `$`)
}

// headlessRow returns nil for a line that is not a row of a known table.
func headlessRow(l line) *field {
	if strings.HasPrefix(l.text, " ") || !strings.Contains(l.text, "  ") && !strings.Contains(l.text, "\t") {
		return nil
	}
	if row := warningRow(l); row != nil {
		return row
	}
	joined := gap.ReplaceAllString(l.text, "\t")
	for _, s := range headlessShapes {
		if cells := s.pattern.FindStringSubmatch(joined); cells != nil {
			for i, cell := range cells {
				cells[i] = strings.ReplaceAll(cell, "\t", "  ")
			}
			return newRow(l, strings.Split(columnOfNamespace+","+s.columns, ","), cells[1:])
		}
	}
	return nil
}
