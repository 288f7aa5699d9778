package tree

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxKids bounds one map or list.
	maxKids = 500_000
	// maxAliased bounds the nodes that a document may gain through aliases.
	maxAliased = 10_000
	// maxParsed bounds the text that is parsed in one piece, which takes some fifty times its size in memory.
	maxParsed = 4 << 20
	maxDepth  = 200
)

var (
	errAliases = fmt.Errorf("its aliases expand to more than %d values", maxAliased)
	errDepth   = fmt.Errorf("it nests more than %d levels deep", maxDepth)
	errLarge   = fmt.Errorf("it has more than %d MiB in flow style or with anchors", maxParsed>>20)
)

// YAML returns the documents in text, which starts at the given line.
// It returns what it could read along with any error.
func YAML(file, text string, line int) ([]*Node, error) {
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	var docs []*Node
	var errs error
	for text != "" {
		var source string
		source, text = cutDocument(text)
		doc, err := document(file, source, line)
		if doc != nil {
			docs = append(docs, doc)
		}
		errs = errors.Join(errs, err)
		if text != "" {
			line += strings.Count(source, "\n") + 1
		}
	}
	return docs, errs
}

// cutDocument splits text around its first "---" line.
func cutDocument(text string) (doc, rest string) {
	for at := 0; ; {
		if first, after := cutLine(text[at:]); strings.HasPrefix(first, "---") && isBlank(first[3:]) {
			return text[:at], after
		}
		next := strings.Index(text[at:], "\n---")
		if next < 0 {
			return text, ""
		}
		at += next + 1
	}
}

func document(file, text string, line int) (*Node, error) {
	if !hasAnchor(text) {
		if root, ok := block(file, text, line); ok {
			return root, nil
		}
	}
	return parse(file, text, line)
}

// hasAnchor reports whether parts of text may refer to each other, and so cannot be read apart.
func hasAnchor(text string) bool {
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '&')
		if next < 0 {
			return false
		}
		at += next
		before := strings.TrimRight(text[:at], " ")
		spaced := len(before) < at && before != "" && strings.ContainsAny(before[len(before)-1:], ":-")
		if spaced && at+1 < len(text) && !strings.ContainsAny(text[at+1:at+2], "& ") {
			return true
		}
	}
}

// parse reads text with the full YAML parser.
func parse(file, text string, line int) (*Node, error) {
	if len(text) > maxParsed {
		return nil, errLarge
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(strings.ToValidUTF8(text, "\uFFFD")), &doc); err != nil || len(doc.Content) == 0 {
		return nil, err
	}
	c := converter{file: file, offset: line - 1}
	root := c.convert(doc.Content[0], 0, false)
	if c.err != nil {
		return nil, c.err
	}
	return root, nil
}

type converter struct {
	file    string
	offset  int
	aliased int
	err     error
}

func (c *converter) convert(from *yaml.Node, depth int, viaAlias bool) *Node {
	if viaAlias {
		c.aliased++
	}
	switch {
	case c.aliased > maxAliased:
		c.err = errAliases
	case depth > maxDepth:
		c.err = errDepth
	}
	if c.err != nil || from.Tag == "!!null" {
		return nil
	}
	node := &Node{File: c.file, Line: from.Line + c.offset}
	switch from.Kind {
	case yaml.AliasNode:
		return c.convert(from.Alias, depth+1, true)
	case yaml.SequenceNode:
		node.Kind = List
		for _, item := range from.Content {
			if kid := c.convert(item, depth+1, viaAlias); kid != nil {
				node.Kids = append(node.Kids, kid)
			}
		}
	case yaml.MappingNode:
		node.Kind = Map
		for i := 0; i+1 < len(from.Content); i += 2 {
			if kid := c.convert(from.Content[i+1], depth+1, viaAlias); kid != nil {
				kid.Key, kid.Line = from.Content[i].Value, from.Content[i].Line+c.offset
				node.Kids = append(node.Kids, kid)
			}
		}
	default:
		node.Value = from.Value
		if from.Style == 0 {
			node.Kind = plainKind(from.Value)
		}
	}
	return node
}
