package tree

import "strings"

// A full YAML parser reads a few megabytes a second, and a snapshot has tens of them. So block
// maps and lists are split by indentation, one level at a time as they are asked for, and only
// the entries that are more than a one-line scalar go to the parser.

// block returns a lazy node for text if it is a block map or list, and nil if it is blank.
func block(file, text string, line int) (node *Node, ok bool) {
	for text != "" {
		first, rest := cutLine(text)
		if !isBlank(first) {
			column := indentOf(first)
			node = collection(file, text[column:], line, column)
			return node, node != nil
		}
		text, line = rest, line+1
	}
	return nil, true
}

// collection returns a lazy node if text, which starts at the given column, opens a block map or list.
func collection(file, text string, line, column int) *Node {
	first, _ := cutLine(text)
	kind := List
	if !isDash(first) {
		if _, _, ok := cutKey(first); !ok {
			return nil
		}
		kind = Map
	}
	return &Node{Kind: kind, File: file, Line: line, unread: &span{text: text, line: line, column: column}}
}

func splitBlock(parent *Node, source *span) []*Node {
	kids := make([]*Node, 0, 8)
	text, line := source.text, source.line
	for text != "" && len(kids) < maxKids {
		length, lines := entryLength(text, source.column, parent.Kind)
		entry := text[:length]
		kid, ok := simpleEntry(parent, entry, line, source.column)
		if !ok {
			// An entry that does not parse is lost alone: the rest of the object still counts.
			whole, _ := parse(parent.File, strings.Repeat(" ", source.column)+entry, line)
			kids = append(kids, whole.Items()...)
		} else if kid != nil {
			kids = append(kids, kid)
		}
		text, line = text[min(length+source.column, len(text)):], line+lines
	}
	return kids
}

// entryLength measures text up to the line on which the next entry of its map or list starts.
func entryLength(text string, column int, kind Kind) (length, lines int) {
	for {
		end := strings.IndexByte(text[length:], '\n')
		if end < 0 {
			return len(text), lines
		}
		length, lines = length+end+1, lines+1
		next := text[length:]
		if len(next) <= column || next[column] == ' ' || next[column] == '\n' || next[column] == '#' || indentOf(next) != column {
			continue
		}
		// A list may stand at the same indentation as the key that holds it.
		if kind == List || !isDash(next[column:]) {
			return length, lines
		}
	}
}

// simpleEntry reads an entry whose value is null, a one-line scalar, or a block map or list.
func simpleEntry(parent *Node, entry string, line, column int) (node *Node, ok bool) {
	first, below := cutLine(entry)
	var key, value string
	switch {
	case parent.Kind == Map:
		if key, value, ok = cutKey(first); !ok {
			return nil, false
		}
	case isDash(first):
		start := 1 + indentOf(first[1:])
		if node = collection(parent.File, entry[start:], line, column+start); node != nil {
			return node, true
		}
		value = first[start:]
	default:
		return nil, false
	}
	if value == "" {
		node, ok = block(parent.File, below, line+1)
	} else if ok = below == "" || strings.TrimSpace(below) == ""; ok {
		node, ok = scalar(strings.TrimRight(value, " "))
	}
	if node != nil {
		node.Key, node.File = key, parent.File
		if parent.Kind == Map || value != "" {
			node.Line = line
		}
	}
	return node, ok
}

func scalar(text string) (node *Node, ok bool) {
	switch text {
	case "null", "~", "Null", "NULL":
		return nil, true
	case "{}":
		return &Node{Kind: Map}, true
	case "[]":
		return &Node{Kind: List}, true
	}
	if last := len(text) - 1; last > 0 && (text[0] == '"' || text[0] == '\'') && text[last] == text[0] {
		inner := text[1:last]
		return &Node{Value: inner}, strings.IndexByte(inner, text[0]) < 0 && strings.IndexByte(inner, '\\') < 0
	}
	return &Node{Kind: plainKind(text), Value: text}, isPlain(text)
}

func plainKind(text string) Kind {
	if text == "true" || text == "false" || text != "" && strings.Trim(text, "0123456789") == "" {
		return Literal
	}
	return String
}

// cutKey splits "key: value" where the key needs no quotes.
func cutKey(line string) (key, value string, ok bool) {
	for i := range len(line) {
		if line[i] == ':' && (i+1 == len(line) || line[i+1] == ' ') {
			return line[:i], line[i+1+indentOf(line[i+1:]):], isPlain(line[:i]) && line[i-1] != ' '
		}
	}
	return "", "", false
}

// isPlain reports whether text means itself in YAML.
func isPlain(text string) bool {
	if text == "" || strings.IndexByte("-?:,[]{}#&*!|>'\"%@`<", text[0]) >= 0 {
		return false
	}
	for i := range len(text) {
		switch c := text[i]; {
		case c < ' ', c == '#' && text[i-1] == ' ', c == ':' && (i+1 == len(text) || text[i+1] == ' '):
			return false
		}
	}
	return true
}

func isDash(text string) bool {
	return text != "" && text[0] == '-' && (len(text) == 1 || text[1] == ' ' || text[1] == '\n')
}

func isBlank(line string) bool {
	line = line[indentOf(line):]
	return line == "" || line[0] == '#'
}

func indentOf(text string) int {
	n := 0
	for n < len(text) && text[n] == ' ' {
		n++
	}
	return n
}

func cutLine(text string) (line, rest string) {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end], text[end+1:]
	}
	return text, ""
}
