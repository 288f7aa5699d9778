// Package lazyyaml is the edge where Kubernetes objects are read: one document model for YAML, JSON
// and kubectl's text, in which every value knows where it was written.
package lazyyaml

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Kind tells the shapes of a Node apart.
type Kind uint8

// The shapes of a Node. The zero value is a string.
const (
	String Kind = iota
	// Literal is a number or a boolean, kept as it was spelt.
	Literal
	Map
	List
)

// Node is a value in a document. All methods accept nil, which stands for an absent field.
type Node struct {
	Kind Kind
	// Key is the name under which a Map holds this node.
	Key   string
	Value string
	// Kids is for building a tree. Readers call Items, since parsed nodes find their kids on demand.
	Kids []*Node
	File string
	// Line counts from 1. For a member of a Map it is the line of the key.
	Line int
	// Text is the line to quote, where the source does not spell the node as "key: value".
	Text string

	unread *span
	// problem says why some of the kids could not be read.
	problem *error
}

// span is source text whose kids have not been looked for yet. Most of a snapshot stays that way.
type span struct {
	text   string
	line   int
	column int
	json   bool
}

// MaxItems bounds a map, a list, and the documents of a file. What comes after that many is not read.
const MaxItems = 500_000

// lazy returns a map or list that is split when it is first looked into.
func lazy(kind Kind, file string, source span) *Node {
	both := &struct {
		Node
		span
	}{Node{Kind: kind, File: file, Line: source.line}, source}
	both.unread = &both.span
	return &both.Node
}

func validUTF8(text string) string {
	// ToValidUTF8 is many times slower at finding that there is nothing to do.
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func (n *Node) kids() []*Node {
	if unread := n.unread; unread != nil {
		n.unread = nil
		if unread.json {
			n.Kids = splitJSON(n, unread)
		} else {
			n.Kids = splitBlock(n, unread)
		}
	}
	return n.Kids
}

// Problem says why some of the node's own members or items were left out. It is nil if none was.
func (n *Node) Problem() error {
	if n.kids(); n.problem == nil {
		return nil
	}
	return *n.problem
}

// Size is the length of the node's source, or 0 once that has been read.
func (n *Node) Size() int {
	if n == nil || n.unread == nil {
		return 0
	}
	return len(n.unread.text)
}

// Weight estimates the memory that the node takes. Little of a real object is ever split, but
// text that is denser than any real one is weighed as if it would be.
func (n *Node) Weight() int {
	const nodeSize, realDensity = 128, 16
	weight := nodeSize
	if n.unread != nil {
		text := n.unread.text
		values := strings.Count(text, "\n") + strings.Count(text, ",")
		return weight + len(text) + nodeSize*max(0, values-len(text)/realDensity)
	}
	for _, kid := range n.Kids {
		weight += kid.Weight()
	}
	return weight + len(n.Value)
}

// Detach returns a copy that shares no memory with the file that n came from.
func (n *Node) Detach() *Node {
	clone := *n
	clone.Key, clone.Value, clone.Text = strings.Clone(n.Key), strings.Clone(n.Value), strings.Clone(n.Text)
	if n.unread != nil {
		unread := *n.unread
		unread.text = strings.Clone(unread.text)
		clone.unread = &unread
	}
	clone.Kids = make([]*Node, len(n.Kids))
	for i, kid := range n.Kids {
		clone.Kids[i] = kid.Detach()
	}
	return &clone
}

// Spelling returns the node as its source shows it, for quoting.
func (n *Node) Spelling() string {
	switch {
	case n.Text != "":
		return n.Text
	case n.Kind == Map || n.Kind == List:
		var parts []string
		for _, kid := range n.kids() {
			if (kid.Kind == String || kid.Kind == Literal) && len(parts) < maxSpelt {
				parts = append(parts, kid.Spelling())
			}
		}
		if n.Key == "" {
			return strings.Join(parts, ", ")
		}
		return n.Key + ": {" + strings.Join(parts, ", ") + "}"
	case n.Key == "":
		return n.Value
	}
	return n.Key + ": " + n.Value
}

// maxSpelt is how many members of a map or list a quotation shows.
const maxSpelt = 8

// Get follows keys through nested maps.
func (n *Node) Get(path ...string) *Node {
	for _, key := range path {
		n = n.member(key)
	}
	return n
}

func (n *Node) member(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	for _, kid := range n.kids() {
		if kid.Key == key {
			return kid
		}
	}
	return nil
}

// Items returns the elements of the list, or the members of the map, at path.
func (n *Node) Items(path ...string) []*Node {
	if n = n.Get(path...); n == nil {
		return nil
	}
	return n.kids()
}

// Str returns the scalar at path, or "".
func (n *Node) Str(path ...string) string {
	if n = n.Get(path...); n == nil {
		return ""
	}
	return n.Value
}

// Int returns the whole number at path, or 0.
func (n *Node) Int(path ...string) int {
	value, _ := strconv.Atoi(n.Str(path...))
	return value
}

// Time returns the RFC 3339 time at path in UTC, or the zero time.
func (n *Node) Time(path ...string) time.Time {
	text := n.Str(path...)
	if text == "" {
		return time.Time{}
	}
	at, _ := time.Parse(time.RFC3339Nano, text)
	return at.UTC()
}
