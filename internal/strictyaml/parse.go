package strictyaml

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxFileSize is also the most that GitHub's contents API serves.
	maxFileSize = 1 << 20
	// maxExpandedSize bounds a document with its aliases expanded. A node weighs its text and nodeWeight.
	maxExpandedSize = 4 << 20
	nodeWeight      = 32
	maxDepth        = 100
)

// parse returns the file's document, or nil if there is none that is safe to walk.
func parse(file string, data []byte) (*Doc, *yaml.Node, []Problem) {
	doc := &Doc{file: file}
	if len(data) > maxFileSize {
		return doc, nil, []Problem{doc.problem(1, 1, "the file is larger than 1 MiB")}
	}
	text := normalize(data)
	doc.lines = strings.Split(text, "\n")
	documents, err := parseDocuments(text)
	if err != nil {
		return doc, nil, []Problem{doc.syntaxProblem()}
	}
	if len(documents) == 0 {
		return doc, &yaml.Node{Kind: yaml.MappingNode, Line: 1, Column: 1}, nil
	}
	root := documents[0].Content[0]
	budget := maxExpandedSize
	if at := overflow(root, maxDepth, &budget); at != nil {
		return doc, nil, []Problem{doc.problem(at.Line, at.Column,
			"the file is too large or too deeply nested once its aliases are expanded")}
	}
	if len(documents) > 1 {
		second := documents[1]
		return doc, root, []Problem{doc.problem(second.Line, second.Column,
			`a second document starts here and is ignored: a file holds one, so remove the "---" or split the file`)}
	}
	return doc, root, nil
}

// invisible maps what editors and web pages put in place of a newline or a space.
var invisible = strings.NewReplacer(
	"\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n",
	"\u00A0", " ", "\u2007", " ", "\u202F", " ",
	"\u200B", "", "\uFEFF", "",
)

// fenced matches a file that was pasted with its Markdown code fence. The groups keep the lines in place.
var fenced = regexp.MustCompile("^(\\s*)```\\w* *(\n(?s:.*)\n)```\\s*$")

// normalize returns the text that the file's author saw in their editor.
func normalize(data []byte) string {
	// The decoder cannot fail: it writes U+FFFD for what it cannot read.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return fenced.ReplaceAllString(invisible.Replace(string(text)), "$1$2")
}

// parseDocuments returns the documents that are not empty.
func parseDocuments(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if !isNull(document.Content[0]) {
			documents = append(documents, document)
		}
	}
}

// overflow returns the node at which expanding aliases runs out of depth or budget, if any.
func overflow(node *yaml.Node, depth int, budget *int) *yaml.Node {
	if *budget -= nodeWeight + len(node.Value); *budget < 0 || depth == 0 {
		return node
	}
	if node.Alias != nil && overflow(node.Alias, depth-1, budget) != nil {
		return node
	}
	for _, child := range node.Content {
		if at := overflow(child, depth-1, budget); at != nil {
			return at
		}
	}
	return nil
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Tag == "!!null"
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}
