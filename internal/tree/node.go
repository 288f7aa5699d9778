// Package tree is the edge where Kubernetes objects are read: one document model for YAML, JSON
// and kubectl's text, in which every value knows where it was written.
package tree

import (
	"strconv"
	"time"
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
	Kids  []*Node
	File  string
	// Line counts from 1. For a member of a Map it is the line of the key.
	Line int
	// Text is the line to quote, where the source does not spell the node as "key: value".
	Text string
}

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
	for _, kid := range n.Kids {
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
	return n.Kids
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
