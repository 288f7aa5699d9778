package strictyaml

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Doc remembers where each decoded value stood, so that later checks can point at it.
type Doc struct {
	file  string
	lines []string
	root  *value
}

// value is a part of the file that passed its checks.
type value struct {
	kind    kind
	source  *yaml.Node
	key     *yaml.Node // nil for the root and for list items
	name    string     // the key's text
	text    string     // a scalar in its canonical spelling
	members []*value
}

// canonical spells the value in YAML that every decoder reads alike.
func (v *value) canonical() *yaml.Node {
	if v.kind == stringKind || v.kind == textKind {
		return quoted(v.text)
	}
	if v.kind.scalar() {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: v.text}
	}
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, member := range v.members {
		switch v.kind {
		case listKind:
			node.Content = append(node.Content, member.canonical())
		case pairsKind:
			pair := []*yaml.Node{quoted("Key"), quoted(member.name), quoted("Value"), member.canonical()}
			node.Content = append(node.Content, &yaml.Node{Kind: yaml.MappingNode, Content: pair})
		default:
			node.Content = append(node.Content, quoted(member.name), member.canonical())
		}
	}
	if v.kind == mapKind || v.kind == structKind {
		node.Kind = yaml.MappingNode
	}
	return node
}

func quoted(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
}

// Problem returns a problem at the value that path leads to, or at the nearest one that the file has.
// path holds keys (string) and indexes (int). An index counts the items that were decoded,
// and an entry of [Pairs] goes by either.
func (d *Doc) Problem(message string, path ...any) Problem {
	found, _ := d.find(path)
	switch {
	case found == nil:
		return d.problem(1, 1, message)
	case found.key != nil && !found.kind.scalar():
		return d.problem(found.key.Line, found.key.Column, message)
	}
	return d.problem(found.source.Line, found.source.Column, message)
}

// ProblemAt is like [Doc.Problem], but points inside a string, whatever its quoting or folding.
// offset counts the decoded string's characters from 0, as CEL's offsets do.
func (d *Doc) ProblemAt(message string, offset int, path ...any) Problem {
	found, exact := d.find(path)
	if !exact || !found.kind.scalar() {
		return d.Problem(message, path...)
	}
	// Folding and indentation change only white space, so count the other characters.
	before, total := 0, 0
	for i, r := range []rune(found.text) {
		if !unicode.IsSpace(r) {
			total++
			if i < offset {
				before++
			}
		}
	}
	if total == 0 {
		return d.Problem(message, path...)
	}
	line, column := d.locate(found, min(before, total-1))
	if before == total {
		column++
	}
	return d.problem(line, column, message)
}

func (d *Doc) problem(line, column int, message string) Problem {
	return Problem{File: d.file, Line: line, Column: column, Message: message}
}

// find follows path as far as it goes, and reports whether that was to its end.
func (d *Doc) find(path []any) (found *value, exact bool) {
	if found = d.root; found == nil {
		return nil, false
	}
	for _, step := range path {
		index := -1
		switch step := step.(type) {
		case int:
			index = step
		case string:
			index = slices.IndexFunc(found.members, func(member *value) bool { return member.name == step })
		}
		if index < 0 || index >= len(found.members) {
			return found, false
		}
		found = found.members[index]
	}
	return found, true
}

// from returns the text of a line from a column on.
func (d *Doc) from(line, column int) string {
	if line > len(d.lines) {
		return ""
	}
	for i := range d.lines[line-1] {
		if column--; column == 0 {
			return d.lines[line-1][i:]
		}
	}
	return ""
}

// locate finds the scalar's character that has skip others before it, not counting white space.
func (d *Doc) locate(scalar *value, skip int) (line, column int) {
	node := scalar.source
	line, column = node.Line, node.Column
	if node.Anchor != "" {
		rest := d.from(line, column)
		column += len(rest) - len(strings.TrimLeft(strings.TrimPrefix(rest, "&"+node.Anchor), " "))
	}
	switch {
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		line, column = line+1, 1
	case node.Style != 0 || node.Value != scalar.text:
		column++ // the opening quote, straight or curly
	}
	for ; line <= len(d.lines); line, column = line+1, 1 {
		for rest := []rune(d.from(line, column)); len(rest) > 0; {
			width, blank := nextCharacter(rest, node.Style)
			if !blank {
				if skip == 0 {
					return line, column
				}
				skip--
			}
			rest, column = rest[min(width, len(rest)):], column+width
		}
	}
	return node.Line, node.Column
}

// hexEscapeWidths gives the length of \x41, \u0041 and \U00000041.
var hexEscapeWidths = map[rune]int{'x': 4, 'u': 6, 'U': 10}

// nextCharacter measures the source of a scalar's next character, which may be an escape.
func nextCharacter(source []rune, style yaml.Style) (width int, blank bool) {
	switch {
	case style == yaml.SingleQuotedStyle && source[0] == '\'':
		return 2, false
	case style != yaml.DoubleQuotedStyle || source[0] != '\\':
		return 1, unicode.IsSpace(source[0])
	case len(source) == 1: // a line that continues
		return 1, true
	}
	return max(2, hexEscapeWidths[source[1]]), strings.ContainsRune("ntrvf \t_NLP", source[1])
}
