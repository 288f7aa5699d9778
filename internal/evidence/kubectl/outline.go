package kubectl

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// field is a "Label: value" line with what is indented under it, or a row with its cells, or a cell.
type field struct {
	line
	// label is empty where the line has none; value is then the whole line.
	label, value string
	kids         []*field
	// body is the lines after the first that belong to the field.
	body []line
}

// get returns the first kid with the label, or an empty field.
func (f *field) get(label string) *field {
	for _, kid := range f.kids {
		if kid.label == label {
			return kid
		}
	}
	return &field{line: f.line}
}

func (f *field) has(label string) bool { return f.get(label).label != "" }

func (f *field) labels() []string {
	labels := make([]string, len(f.kids))
	for i, kid := range f.kids {
		labels[i] = kid.label
	}
	return labels
}

// entries returns the value and each line under it, as values.
func (f *field) entries() []*field {
	var entries []*field
	if !absent(f.value) {
		entries = append(entries, &field{line: f.line, value: f.value})
	}
	for _, l := range f.body {
		if l.text != "" {
			entries = append(entries, &field{line: l, value: l.trimmed()})
		}
	}
	return entries
}

// prose returns the value and the lines under it as one text.
func (f *field) prose() string {
	parts := []string{f.value}
	for _, l := range f.body {
		// kubectl turns a leading tab into padding up to the value's column.
		if l.indent >= len(f.text)-len(f.value) {
			parts = append(parts, l.trimmed())
		} else {
			parts = append(parts, l.text)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

func newField(l line) *field {
	text := l.trimmed()
	for i := 1; i < len(text); i++ {
		if text[i] == ':' && (i+1 == len(text) || text[i+1] == ' ' || text[i+1] == '\t') {
			return &field{line: l, label: strings.TrimSpace(text[:i]), value: strings.TrimSpace(text[i+1:])}
		}
	}
	return &field{line: l, value: text}
}

var (
	topLabel = lazyregexp.New(`^[A-Z][A-Za-z -]{0,60}:(\s|$)`)
	// paddedLabel is a label as kubectl aligns it, which the lines of a message seldom imitate.
	paddedLabel = lazyregexp.New(`^\s*([A-Z][A-Za-z-]*( [A-Za-z-]+){0,7}|[\w./-]+):(  |\t|$)`)
	// sectionsAfterMessages are the sections that can follow a message at the left margin.
	sectionsAfterMessages = []string{"Spec:", "Status:", "Source:", "Conditions:", "Containers:", "Volumes:", "IP:", "Events:"}
)

// endsMessage tells whether a line at the left margin is kubectl's own, after a message.
func endsMessage(text string) bool {
	return slices.Contains(sectionsAfterMessages, text) || paddedLabel.MatchString(text) && !strings.HasSuffix(text, ":")
}

// outline nests the lines of a description by their indentation. kubectl prints the later lines of
// a message as they are, so those are told from fields by their looks.
func outline(lines []line) *field {
	root := &field{line: lines[0], body: lines}
	var open []*field
	var starts []int
	closeTo := func(depth, end int) {
		for i := depth; i < len(open); i++ {
			open[i].body = lines[starts[i]+1 : end]
		}
		open, starts = open[:depth], starts[:depth]
	}
	spilled := false
	for i, l := range lines {
		if l.text == "" {
			continue
		}
		if len(open) > 0 {
			if spilled = continues(open, l, spilled); spilled {
				continue
			}
		}
		depth := len(open)
		for depth > 0 && open[depth-1].indent >= l.indent {
			depth--
		}
		closeTo(depth, i)
		parent, f := root, newField(l)
		if depth > 0 {
			parent = open[depth-1]
		}
		parent.kids = append(parent.kids, f)
		open, starts = append(open, f), append(starts, i)
	}
	closeTo(0, len(lines))
	return root
}

// continues tells whether l is part of the value of the innermost open field. spilled says that the
// line before it was.
func continues(open []*field, l line, spilled bool) bool {
	last := open[len(open)-1]
	inMessage := last.label == "Message" && last.value != ""
	indent := l.indent
	switch {
	case indent > 0:
		if !inMessage && !spilled {
			return false
		}
		_, aligned := slices.BinarySearchFunc(open, indent, func(f *field, indent int) int { return f.indent - indent })
		return !aligned || !paddedLabel.MatchString(l.text)
	case inMessage:
		return !endsMessage(l.text)
	}
	return len(open) > 1 && !topLabel.MatchString(l.text)
}

// groups splits the kids into runs that each start with the label, for a list printed without marks.
func (f *field) groups(label string) []*field {
	var groups []*field
	for _, kid := range f.kids {
		if kid.label == label {
			groups = append(groups, &field{line: kid.line})
		}
		if n := len(groups); n > 0 {
			groups[n-1].kids = append(groups[n-1].kids, kid)
		}
	}
	return groups
}
