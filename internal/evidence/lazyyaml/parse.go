package lazyyaml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

const (
	// maxAliased bounds the values that a document may gain through aliases. So does its length in bytes.
	maxAliased = 10_000
	// maxParsed bounds the text that is parsed in one piece, which takes some fifty times its size in memory.
	maxParsed = 4 << 20
	maxDepth  = 200
)

var (
	errAliases = fmt.Errorf("its aliases expand to more than %d values, or to more than it has bytes", maxAliased)
	errDepth   = fmt.Errorf("it nests more than %d levels deep", maxDepth)
	errLarge   = fmt.Errorf("it has more than %d MiB in flow style", maxParsed>>20)
)

// decodeText reads a string that is escaped, folded or in block style, as Kubernetes itself would.
// The source starts at the value, in a map or list that stands at the given column.
func decodeText(source string, column int) (node *Node, ok bool) {
	asJSON, err := kubeyaml.YAMLToJSON([]byte(strings.Repeat(" ", column) + "- " + source))
	value := gjson.GetBytes(asJSON, "0")
	return &Node{Value: value.Str}, err == nil && value.Type == gjson.String
}

// parse reads maps and lists that indentation alone does not delimit. It goes to the parser
// beneath sigs.k8s.io/yaml, since a quotation needs the line of each value.
func parse(file, text string, line, aliasBudget int) (*Node, error) {
	if len(text) > maxParsed {
		return nil, errLarge
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil || len(doc.Content) == 0 {
		return nil, err
	}
	c := converter{file: file, offset: line - 1, aliasBudget: aliasBudget}
	root := c.convert(doc.Content[0], 0, false)
	if c.err != nil {
		return nil, c.err
	}
	return root, nil
}

type converter struct {
	file        string
	offset      int
	aliasBudget int
	err         error
}

func (c *converter) convert(from *yaml.Node, depth int, viaAlias bool) *Node {
	if viaAlias {
		c.aliasBudget--
	}
	switch {
	case c.aliasBudget < 0:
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
		node.Kind, node.Kids = Map, c.members(from, depth, viaAlias)
	default:
		node.Value = from.Value
		if from.Style == 0 {
			node.Kind = plainKind(from.Value)
		}
	}
	return node
}

func (c *converter) members(from *yaml.Node, depth int, viaAlias bool) []*Node {
	var own, merged []*Node
	for pair := range slices.Chunk(from.Content, 2) {
		switch key, kid := pair[0], c.convert(pair[1], depth+1, viaAlias); {
		case kid == nil:
		case key.Tag == "!!merge" && kid.Kind == Map:
			merged = append(merged, kid.Kids...)
		case key.Tag == "!!merge" && kid.Kind == List:
			for _, source := range kid.Kids {
				merged = append(merged, source.Kids...)
			}
		default:
			kid.Key, kid.Line = key.Value, key.Line+c.offset
			own = append(own, kid)
		}
	}
	// Get finds the first member of a name, so a map's own win over those that "<<" brings.
	return append(own, merged...)
}
