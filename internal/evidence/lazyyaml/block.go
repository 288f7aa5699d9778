package lazyyaml

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A full YAML parser reads a few megabytes a second, and a snapshot has tens of them. So block
// maps and lists are split by indentation, one level at a time as they are asked for, and only
// the entries that are more than a one-line scalar go to a parser.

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
		if _, _, ok := cutKey(first); !ok && !opensWith(first, '?') {
			return nil
		}
		kind = Map
	}
	return lazy(kind, file, span{text: text, line: line, column: column})
}

func splitBlock(parent *Node, source *span) []*Node {
	kids := make([]*Node, 0, 8)
	text, line := source.text, source.line
	for count := 0; text != "" && count < MaxItems; count++ {
		length, lines := entryLength(text, source.column, parent.Kind)
		entry := text[:length]
		kid, ok := simpleEntry(parent, entry, line, source.column)
		if !ok {
			// An entry that does not parse is lost alone: the rest of the object still counts.
			whole, err := parse(parent.File, strings.Repeat(" ", source.column)+entry, line, 0)
			if err != nil {
				parent.problem = &err
			}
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
		// At the indentation of a key may stand the list that it holds, the value of a long key, or a closing bracket.
		if next = next[column:]; next[0] != ']' && next[0] != '}' && (kind == List || !isDash(next) && !opensWith(next, ':')) {
			return length, lines
		}
	}
}

// simpleEntry reads an entry whose value is null, a scalar, or a block map or list.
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
	switch rest := entry[len(first)-len(value):]; {
	case value == "":
		node, ok = block(parent.File, below, line+1)
	case len(rest) > maxParsed && (value[0] == '[' || value[0] == '{') && gjson.Valid(rest):
		// Flow style of this size is JSON that a script has put into YAML.
		node, ok = jsonNode(parent.File, gjson.Result{Type: gjson.JSON, Raw: rest}, line), true
	default:
		node, ok = scalar(strings.TrimRight(value, " "))
		folded := !allBlank(below)
		if ok && folded || !ok && strings.IndexByte(`"'|>`, value[0]) >= 0 {
			node, ok = decodeText(rest, column)
		}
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
	if inner, quoted := unquote(text); quoted {
		return &Node{Value: inner}, true
	}
	return &Node{Kind: plainKind(text), Value: text}, isPlain(text)
}

// unquote returns what stands between quotes, if that has no escapes.
func unquote(text string) (inner string, ok bool) {
	last := len(text) - 1
	if last <= 0 || text[0] != '"' && text[0] != '\'' || text[last] != text[0] {
		return "", false
	}
	inner = text[1:last]
	return inner, strings.IndexByte(inner, text[0]) < 0 && strings.IndexByte(inner, '\\') < 0
}

func plainKind(text string) Kind {
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	if text == "true" || text == "false" || isDigits(whole) && (!pointed || isDigits(fraction)) {
		return Literal
	}
	return String
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text != ""
}

// cutKey splits "key: value" where the key has no escapes.
func cutKey(line string) (key, value string, ok bool) {
	for i := range len(line) {
		if line[i] == ':' && (i+1 == len(line) || line[i+1] == ' ') {
			key, value = line[:i], line[i+1+indentOf(line[i+1:]):]
			if inner, quoted := unquote(key); quoted {
				return inner, value, true
			}
			return key, value, isPlain(key) && key[i-1] != ' ' && key != "<<"
		}
	}
	return "", "", false
}

// isPlain reports whether text means itself in YAML.
func isPlain(text string) bool {
	if text == "" || strings.IndexByte("?:,[]{}#&*!|>'\"%@`", text[0]) >= 0 || isDash(text) {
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

func isDash(text string) bool { return opensWith(text, '-') }

func opensWith(text string, mark byte) bool {
	return text != "" && text[0] == mark && (len(text) == 1 || text[1] == ' ' || text[1] == '\n')
}

func allBlank(text string) bool {
	for text != "" {
		first, rest := cutLine(text)
		if !isBlank(first) {
			return false
		}
		text = rest
	}
	return true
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
