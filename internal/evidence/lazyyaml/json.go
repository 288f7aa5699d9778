package lazyyaml

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// ErrCutOff reports a document that ends before it is complete.
var ErrCutOff = errors.New("it is cut off or malformed")

// JSON returns the objects and arrays that follow one another in text, which starts at the given line.
// It returns what it could read along with any error.
func JSON(file, text string, line int) ([]*Node, error) {
	var docs []*Node
	for text = validUTF8(text); len(docs) < MaxItems; {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			return docs, nil
		}
		line += strings.Count(text[:start], "\n")
		length, whole := jsonLength(text[start:])
		raw := text[start : start+length]
		docs = append(docs, jsonNode(file, gjson.Result{Type: gjson.JSON, Raw: raw}, line))
		if !whole {
			return docs, ErrCutOff
		}
		line += strings.Count(raw, "\n")
		text = text[start+length:]
	}
	return docs, errManyDocuments
}

// JSONObject returns the object that text holds, without looking at it yet. The text must be valid UTF-8.
func JSONObject(file, text string, line int) *Node {
	return lazy(Map, file, span{text: text, line: line, json: true})
}

// jsonLength finds the bracket that closes the one at the start of text.
func jsonLength(text string) (length int, whole bool) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(text), false
}

func jsonNode(file string, value gjson.Result, line int) *Node {
	switch {
	case value.Type == gjson.Null:
		return nil
	case value.Type == gjson.String:
		return &Node{Value: value.Str, File: file, Line: line}
	case value.IsArray():
		return lazy(List, file, span{text: value.Raw, line: line, json: true})
	case value.IsObject():
		return lazy(Map, file, span{text: value.Raw, line: line, json: true})
	}
	return &Node{Kind: Literal, Value: value.Raw, File: file, Line: line}
}

func splitJSON(parent *Node, source *span) []*Node {
	var kids []*Node
	line, counted := source.line, 0
	gjson.Result{Type: gjson.JSON, Raw: source.text}.ForEach(func(key, value gjson.Result) bool {
		if value.Index > counted && value.Index <= len(source.text) {
			line += strings.Count(source.text[counted:value.Index], "\n")
			counted = value.Index
		}
		if kid := jsonNode(parent.File, value, line); kid != nil {
			kid.Key = key.Str
			kids = append(kids, kid)
		}
		return len(kids) < MaxItems
	})
	return kids
}
