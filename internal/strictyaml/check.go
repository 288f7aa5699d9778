package strictyaml

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// checker walks a document beside the type that it is to fill, and keeps what fits.
type checker struct {
	doc      *Doc
	problems []Problem
}

func (c *checker) report(at *yaml.Node, format string, args ...any) {
	c.problems = append(c.problems, c.doc.problem(at.Line, at.Column, fmt.Sprintf(format, args...)))
}

// value returns what of node fits the slot. It is nil if node is empty or was reported.
func (c *checker) value(node *yaml.Node, s slot) *value {
	node = resolve(node)
	kind := s.kind()
	switch {
	case c.tagged(node):
		c.report(node, "%s: %s", s.label(), quoteAdvice("!"))
	case isNull(node):
	case node.Kind == yaml.ScalarNode && kind.scalar():
		return c.scalar(node, s)
	case node.Kind == yaml.ScalarNode && kind == listKind && s.element("").kind().scalar():
		return c.list(node, []*yaml.Node{node}, s)
	case node.Kind == yaml.SequenceNode && kind == listKind:
		return c.list(node, node.Content, s)
	case node.Kind == yaml.MappingNode && kind == structKind:
		return c.structure(node, s)
	case node.Kind == yaml.MappingNode && (kind == mapKind || kind == pairsKind):
		return c.mapping(node, s)
	default:
		c.report(node, "%s must be %s, not %s%s", s.label(), kind.expected(), describe(node), mismatchAdvice(node, kind))
	}
	return nil
}

// tagged reports whether YAML took the start of a value for a tag, as in `check: !ready(pod)`.
func (c *checker) tagged(node *yaml.Node) bool {
	if node.Style&yaml.TaggedStyle != 0 {
		return node.Tag != "!!str"
	}
	// The parser drops a lone "!" without a trace, which would invert `! ready(pod)`.
	return node.Kind == yaml.ScalarNode && strings.HasPrefix(c.doc.from(node.Line, node.Column), "!")
}

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "a mapping"
	default:
		return excerpt(node.Value)
	}
}

// excerpt quotes the start of the user's text on one line.
func excerpt(text string) string {
	const most = 60
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return fmt.Sprintf("%q", text)
}

var colonWithoutSpace = regexp.MustCompile(`^[\w-]+:\S`)

func mismatchAdvice(node *yaml.Node, want kind) string {
	switch {
	case want == listKind:
		return `: start each item with "- "`
	case want.scalar() && node.Style&yaml.FlowStyle != 0:
		return ": if the brackets are part of the value, put it in quotes"
	case want.scalar() && node.Kind == yaml.MappingNode:
		return `: if ": " is part of the value, put it in quotes`
	case colonWithoutSpace.MatchString(node.Value):
		return ": put a space after the colon"
	}
	return ""
}

func (c *checker) list(node *yaml.Node, items []*yaml.Node, s slot) *value {
	list := &value{kind: listKind, source: node}
	before := len(c.problems)
	for i, item := range items {
		element := s.element(fmt.Sprintf("%s[%d]", s.path, i))
		if item == node {
			element.path = s.path
		}
		if checked := c.value(item, element); checked != nil {
			list.members = append(list.members, checked)
		}
	}
	return c.collection(list, s, len(c.problems) > before)
}

func (c *checker) mapping(node *yaml.Node, s slot) *value {
	mapping := &value{kind: s.kind(), source: node}
	before := len(c.problems)
	for _, entry := range c.entries(node) {
		c.member(mapping, entry, s.element(s.pathTo(printable(entry.name))))
	}
	return c.collection(mapping, s, len(c.problems) > before)
}

// printable keeps a user's key from breaking a message's line.
func printable(key string) string {
	if quoted := excerpt(key); quoted != `"`+key+`"` {
		return quoted
	}
	return key
}

// collection checks the size of a list or a map. One with only wrong members leaves the default.
func (c *checker) collection(v *value, s slot, reported bool) *value {
	short := s.min != nil && len(v.members) < *s.min
	if short && !reported {
		c.report(v.source, "%s %s", s.label(), tooShort(*s.min, "entries"))
	}
	if short || reported && len(v.members) == 0 {
		return nil
	}
	return v
}

func tooShort(least int, units string) string {
	if least == 1 {
		return "must not be empty"
	}
	return fmt.Sprintf("must have at least %d %s", least, units)
}

// member checks an entry and adds it to parent. It reports whether the entry was left empty.
func (c *checker) member(parent *value, e entry, s slot) (empty bool) {
	before := len(c.problems)
	if checked := c.value(e.value, s); checked != nil {
		checked.key, checked.name = e.key, e.name
		parent.members = append(parent.members, checked)
		return false
	}
	if isNull(e.value) && s.kind().scalar() && commentAsValue.MatchString(c.doc.from(e.value.Line, e.value.Column)) {
		c.report(e.key, `%s has no value, because "#" starts a comment: leave it out, or put the value in quotes`, s.label())
	}
	return len(c.problems) == before
}

// commentAsValue matches what follows the colon in `issue: #123`.
var commentAsValue = regexp.MustCompile(`^ +#[^\s#]`)

func (c *checker) structure(node *yaml.Node, s slot) *value {
	structure := &value{kind: structKind, source: node}
	fields := fieldsOf(s.base())
	mentioned := map[string]bool{}
	for _, entry := range c.entries(node) {
		field := fields.named(entry.name)
		if field == nil {
			mentioned[c.unknownKey(entry, s, fields)] = true
			continue
		}
		mentioned[field.name] = true
		inner := field.slot
		inner.path = s.pathTo(field.name)
		if empty := c.member(structure, entry, inner); empty && field.required {
			c.report(entry.key, "%s needs a value", inner.path)
		}
	}
	complete := true
	for _, field := range fields {
		if field.required && !slices.ContainsFunc(structure.members, func(v *value) bool { return v.name == field.name }) {
			complete = false
			if !mentioned[field.name] {
				c.report(node, "%s lacks the required key %q", s.label(), field.name)
			}
		}
	}
	if !complete && s.path != "" {
		return nil
	}
	return structure
}

// unknownKey reports a key that the struct lacks, and returns the key that was probably meant.
func (c *checker) unknownKey(e entry, s slot, fields fields) (meant string) {
	where := ""
	if s.path != "" {
		where = " in " + s.path
	}
	meant = Suggest(e.name, fields.names())
	advice := "the keys are " + strings.Join(fields.names(), ", ")
	if meant != "" {
		advice = fmt.Sprintf("did you mean %q?", meant)
	} else if parent := fields.holding(e.name); parent != "" {
		advice = fmt.Sprintf("indent it under %q", parent)
	}
	c.report(e.key, "unknown key %s%s: %s", excerpt(e.name), where, advice)
	return meant
}

// holding names the only field that is a struct with this key, if there is just one.
func (f fields) holding(key string) (parent string) {
	for _, field := range f {
		if field.kind() == structKind && fieldsOf(field.base()).named(key) != nil {
			if parent != "" {
				return ""
			}
			parent = field.name
		}
	}
	return parent
}

type entry struct {
	name       string
	key, value *yaml.Node
}

// entries lists a mapping's own entries, then those that "<<" merges in. Of duplicates the first counts.
func (c *checker) entries(mapping *yaml.Node) []entry {
	var own, merged []entry
	lineOf := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := resolve(pair[0])
		name, _ := uncurl(key)
		switch {
		case key.Kind != yaml.ScalarNode:
			c.report(key, "a key must be text, not %s", describe(key))
		case key.Tag == "!!merge":
			merged = append(merged, c.merge(resolve(pair[1]))...)
		case lineOf[name] != 0:
			c.report(pair[0], "duplicate key %s is ignored: it is already set on line %d", excerpt(name), lineOf[name])
		default:
			lineOf[name] = pair[0].Line
			own = append(own, entry{name, pair[0], pair[1]})
		}
	}
	for _, entry := range merged {
		if lineOf[entry.name] == 0 {
			lineOf[entry.name] = entry.key.Line
			own = append(own, entry)
		}
	}
	return own
}

func (c *checker) merge(node *yaml.Node) (merged []entry) {
	switch node.Kind {
	case yaml.MappingNode:
		return c.entries(node)
	case yaml.SequenceNode:
		for _, item := range node.Content {
			merged = append(merged, c.merge(resolve(item))...)
		}
	default:
		c.report(node, `"<<" merges mappings, not %s`, describe(node))
	}
	return merged
}
