package draft

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/tools/txtar"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var idWord = regexp.MustCompile(`[a-z0-9]+`)

func (c clue) id() string {
	const nameWords, gistWords = 3, 4
	name, gist := idWord.FindAllString(strings.ToLower(c.name), nameWords), idWord.FindAllString(strings.ToLower(c.gist), -1)
	return cmp.Or(strings.Join(append(name, gist[max(0, len(gist)-gistWords):]...), "-"), "new-rule")
}

// rule writes the rule's file, with a comment wherever a person has to decide.
func (c clue) rule(id, supersedes string) ([]byte, error) {
	const longestTitle = 100
	doc := mapping()
	add := func(key string, value *yaml.Node, comment string) {
		doc.Content = append(doc.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key, HeadComment: comment}, value)
	}
	add("id", text(id), "yaml-language-server: $schema="+rule.SchemaURL)
	add("title", text(markup.Truncate(markup.Line(c.name+": "+c.gist), longestTitle)), "TODO: name the kind of failure. This becomes the title of its tracking issue.")
	add("class", text(string(verdict.Undetermined)), "TODO: flake (a rerun may pass), infrastructure (runner, registry, network) or defect (a rerun fails again).")
	if len(c.spec.For) > 0 {
		add("for", text(c.spec.For[0]), "")
	}
	const narrow = "TODO: keep just what tells this cause from all others."
	switch {
	case c.spec.Message != "":
		add("message", text(c.spec.Message), narrow)
	case c.spec.Log != "":
		add("log", text(c.spec.Log), narrow)
	case c.spec.Error != "":
		add("error", text(c.spec.Error), narrow)
	}
	if len(c.spec.When) > 0 {
		clauses := &yaml.Node{Kind: yaml.SequenceNode}
		for _, clause := range c.spec.When {
			clauses.Content = append(clauses.Content, mapping("check", clause.Check, "says", clause.Says))
		}
		comment := narrow
		if c.spec.Message != "" {
			comment = ""
		}
		add("when", clauses, comment)
	}
	if c.spec.Summary != "" {
		add("summary", text(c.spec.Summary), "")
	}
	if supersedes != "" {
		add("supersedes", text(supersedes), "")
	}
	add("remedy", text("Start from the quoted lines."), "TODO: say what a person should do.")
	return encode(doc)
}

const fixturesComment = `Each top folder is one input. The rule must be a cause of every match*/, and of no miss*/.
TODO: read this for secrets before you commit it, and make miss/ the look-alike that you would most hate to confuse.

`

func (c clue) fixtures() ([]byte, error) {
	archive := &txtar.Archive{Comment: []byte(fixturesComment)}
	for _, fixture := range []struct {
		folder string
		clean  cleaner
	}{
		{ruletest.MatchPrefix, func(text string) string { return shorten(redact.Text(text)) }},
		{ruletest.MissPrefix, func(text string) string {
			return c.telling.ReplaceAllLiteralString(shorten(redact.Text(text)), c.decoy)
		}},
	} {
		files, err := c.sample.files(fixture.clean)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			// A line of a log could pass for the start of another file.
			data := fileMarker.ReplaceAll(file.Data, []byte(" $0"))
			archive.Files = append(archive.Files, txtar.File{Name: fixture.folder + "/" + file.Name, Data: data})
		}
	}
	return txtar.Format(archive), nil
}

var fileMarker = regexp.MustCompile(`(?m)^-- `)

// shorten bounds a value or a line that is already redacted, and drops what an editor would not show.
func shorten(text string) string { return markup.Truncate(markup.Visible(text), maxValue) }

func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

// mapping takes keys and values in turn, and leaves out the keys whose value is empty.
func mapping(pairs ...string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			node.Content = append(node.Content, text(pairs[i]), text(pairs[i+1]))
		}
	}
	return node
}

// put adds a member to a mapping, unless the value is nil or has no members of its own.
func put(parent *yaml.Node, key string, value *yaml.Node) {
	if value != nil && (value.Kind == yaml.ScalarNode || len(value.Content) > 0) {
		parent.Content = append(parent.Content, text(key), value)
	}
}

func encode(docs ...*yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	for _, doc := range docs {
		if err := encoder.Encode(doc); err != nil {
			return nil, err
		}
	}
	err := encoder.Close()
	return out.Bytes(), err
}
