package lazyyaml

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

// plainly returns a node as encoding/json would decode it.
func plainly(n *Node) any {
	switch n.Kind {
	case Map:
		members := map[string]any{}
		for _, kid := range n.Items() {
			members[kid.Key] = plainly(kid)
		}
		return members
	case List:
		items := []any{}
		for _, kid := range n.Items() {
			items = append(items, plainly(kid))
		}
		return items
	case Literal:
		var value any
		if json.Unmarshal([]byte(n.Value), &value) == nil {
			return value
		}
	}
	return n.Value
}

// spellings returns an object as kubectl and other emitters write it.
func spellings(object any) [][]byte {
	kubectl, _ := kubeyaml.Marshal(object)
	var indented bytes.Buffer
	_ = yaml.NewEncoder(&indented).Encode(object)
	return [][]byte{kubectl, indented.Bytes()}
}

// FuzzAgainstKubernetesYAML puts any text in each place of an object, and expects to read what sigs.k8s.io/yaml reads.
func FuzzAgainstKubernetesYAML(f *testing.F) {
	for _, seed := range []string{
		"plain", "", " lead", "trail ", "a: b", "a #b", "- x", "-x", "? x", "&a", "*a", "a: &x\nb: *x", "---", "a\n---\nb", "it's", `"q"`, `back\slash`,
		"two\nlines\n", "\n\nblank first", "  indented\nless", "kept\n\n\n", "tab\there", "\x1b[31m", "é☃", "null", "true", "1.0", "<<", "[a]", "{a}",
		"x\napiVersion: v2", strings.Repeat("long words ", 30), strings.Repeat("long: 'quoted' ", 20),
	} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, key, text string) {
		object := map[string]any{
			"apiVersion": "v1", "text": text, "z": 1,
			"list": []any{text, []any{text, 2}, map[string]any{key: text, "z": true}, map[string]any{}},
			"map":  map[string]any{key: map[string]any{key: []any{text}}},
		}
		for _, source := range spellings(object) {
			var want any
			// Unicode's line breaks end a line in YAML 1.1 alone, and Kubernetes objects have no merge keys.
			if kubeyaml.Unmarshal(source, &want) != nil || want == nil || bytes.ContainsAny(source, "\u0085\u2028\u2029") || key == "<<" || bytes.Contains(source, []byte("!!binary")) {
				continue
			}
			if docs, err := YAML("f", string(source), 1); err != nil || len(docs) != 1 || !reflect.DeepEqual(plainly(docs[0]), want) {
				t.Errorf("%s\n got %s, %v\nwant %#v", source, outline(docs...), err, want)
			}
			asJSON, _ := json.MarshalIndent(want, "", "  ")
			if docs, err := JSON("f", string(asJSON), 1); err != nil || len(docs) != 1 || !reflect.DeepEqual(plainly(docs[0]), want) {
				t.Errorf("%s\n got %s, %v", asJSON, outline(docs...), err)
			}
		}
	})
}

// FuzzAnyText expects every value of any input to lie on one of its lines.
func FuzzAnyText(f *testing.F) {
	for _, seed := range []string{"a:\n- b: 1\n  c: |\n    x\n---\nd: [1, {e: 'f'}]\n", "a: &x {b: 1}\nc: *x\n? k\n: v\n", "{\n\"a\": [1,\n{\"b\": \"c\"}]}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// The parser takes these for line breaks too.
		lines := 1 + strings.Count(text, "\n") + strings.Count(text, "\r") + strings.Count(text, "\u0085") + strings.Count(text, "\u2028") + strings.Count(text, "\u2029")
		asYAML, _ := YAML("f", text, 1)
		asJSON, _ := JSON("f", text, 1)
		for queue := slices.Concat(asYAML, asJSON); len(queue) > 0; queue = append(queue[1:], queue[0].Items()...) {
			if n := queue[0]; n.File != "f" || n.Line < 1 || n.Line > lines {
				t.Errorf("%q is at %s:%d", n.Spelling(), n.File, n.Line)
			}
		}
	})
}
