package kubectl

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	// These are well above anything that kubectl prints, and bound the work for a row.
	maxColumns    = 48
	maxColumnName = 64
	// maxMessageLines keeps a log that follows a table from becoming the last row's message.
	maxMessageLines = 40
)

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
	gap        = lazyregexp.New(`[ \t]*\t[ \t]*| {2,}`)
	columnName = lazyregexp.New(`^[A-Z][A-Z0-9 ()/_.%:-]*$`)
)

// IsHeader tells the header of a `kubectl get` table from those of other tools.
func IsHeader(text string) bool {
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
		if len(column) > maxColumnName {
			return table{}
		}
		offset += strings.Index(header.text[offset:], column)
		t.starts = append(t.starts, utf8.RuneCountInString(header.text[:offset]))
		offset += len(column)
	}
	for _, l := range lines[1:] {
		if l.text != "" && strings.Trim(l.text, "- \t") == "" {
			continue
		}
		cells := t.cells(l, header.indent)
		switch {
		case l.unfinished && header.indent == 0 && t.endsEarly(cells):
			t.cut = true
		case cells != nil:
			t.rows = append(t.rows, newRow(l, t.columns, cells))
		case len(t.rows) > 0:
			last := t.rows[len(t.rows)-1].kids[len(t.columns)-1]
			if len(last.body) < maxMessageLines {
				last.body = append(last.body, l)
			}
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
	if l.text == "" || l.indent != indent {
		return nil
	}
	if cells := t.alignedCells(l.text); t.plausible(cells) {
		return cells
	}
	if cells := gap.Split(l.trimmed(), len(t.columns)); t.plausible(cells) {
		return cells
	}
	return nil
}

// plausible keeps stray text out by the one column that nearly every table has.
func (t table) plausible(cells []string) bool {
	if len(cells) != len(t.columns) {
		return false
	}
	i := slices.Index(t.columns, "AGE")
	return i < 0 || wholeAge.MatchString(cells[i]) || strings.HasPrefix(cells[i], "<")
}

// laterRow reads a row that blank lines, such as those of a message, have parted from its table.
func (t table) laterRow(l line) *field {
	if l.indent > 0 || !slices.Contains(t.columns, "AGE") {
		return nil
	}
	if cells := t.alignedCells(l.text); t.plausible(cells) {
		return newRow(l, t.columns, cells)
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
