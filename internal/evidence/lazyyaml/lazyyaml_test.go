package lazyyaml

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

// outline lists every scalar as "line path=value", with quotes around strings.
func outline(docs ...*Node) string {
	var out []string
	var visit func(n *Node, path string)
	visit = func(n *Node, path string) {
		switch n.Kind {
		case String:
			out = append(out, fmt.Sprintf("%d %s=%q", n.Line, path, n.Value))
		case Literal:
			out = append(out, fmt.Sprintf("%d %s=%s", n.Line, path, n.Value))
		default:
			for _, kid := range n.Items() {
				visit(kid, path+"/"+kid.Key)
			}
		}
	}
	for i, doc := range docs {
		visit(doc, fmt.Sprint(i))
	}
	return strings.Join(out, "; ")
}

func TestYAML(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"scalars":        {"a: x y\nb: 3\nc: '3'\nd: true\ne: null\nf: -1.5\ng: --flag\n", `1 0/a="x y"; 2 0/b=3; 3 0/c="3"; 4 0/d=true; 6 0/f=-1.5; 7 0/g="--flag"`},
		"flush list":     {"a:\n- b: 1\n  c: 2\n- - x\nd: 3", `2 0/a//b=1; 3 0/a//c=2; 4 0/a//="x"; 5 0/d=3`},
		"indented list":  {"a:\n    -   b: 1\n        c: 2\n    -\n        b: 3\n", `2 0/a//b=1; 3 0/a//c=2; 5 0/a//b=3`},
		"folded":         {"s:\n  a: one\n    two\n  b: >-\n    x\n    y\n  c: 'it''s\n\n    so'\n", `2 0/s/a="one two"; 4 0/s/b="x y"; 7 0/s/c="it's\nso"`},
		"block":          {"s:\n  a: |2\n      deep\n    # kept\n    k: v\n  b: \"\\e\\n\"\n", `2 0/s/a="  deep\n# kept\nk: v\n"; 6 0/s/b="\x1b\n"`},
		"comments":       {"# top\na: 1 # one\n# between\nb: # two\n  c: yes\n  # end\n", `2 0/a=1; 5 0/b/c="yes"`},
		"quoted keys":    {"\".\": 1\n'f:a': 2\nk:{\"a\":1}: 3\n\"a: b\": 4\n", `1 0/.=1; 2 0/f:a=2; 3 0/k:{"a":1}=3; 4 0/a: b=4`},
		"long key":       {"? long\n: v\nb: 1\n", `1 0/long="v"; 3 0/b=1`},
		"flow":           {"a: [x,\n  {b: 1}\n]\nc: 2\n", `1 0/a/="x"; 2 0/a//b=1; 4 0/c=2`},
		"aliases":        {"a: &x\n  k: 1\nb:\n  <<: *x\n  j: 2\n", `2 0/a/k=1; 5 0/b/j=2; 2 0/b/k=1`},
		"documents":      {"---\na: 1\n--- # next\n\n---\nb: 2\n", `2 0/a=1; 6 1/b=2`},
		"appended":       {"apiVersion: a\nkind: A\napiVersion: b\nkind: B\n", `1 0/apiVersion="a"; 2 0/kind="A"; 3 1/apiVersion="b"; 4 1/kind="B"`},
		"CRLF":           {"a:\r\n  b: x\r\n---\r\nc: |\r\n  y\r\n", `2 0/a/b="x"; 4 1/c="y\n"`},
		"invalid UTF-8":  {"a: x\xff\nb: \"\xff\\n\"\n", `1 0/a="x�"; 2 0/b="�\n"`},
		"a broken entry": {"a: 1\nb: \"open\nc: 3\n", `1 0/a=1; 3 0/c=3`},
	} {
		if docs, err := YAML("f", c.text, 1); err != nil || outline(docs...) != c.want {
			t.Errorf("%s:\n got %s, %v\nwant %s", name, outline(docs...), err, c.want)
		}
	}
}

func TestJSON(t *testing.T) {
	docs, err := JSON("f", "{\n \"a\": [1,\n  \"]\\\"\", null],\n \"b\": {\"c\": true}\n}\nnoise\n[\n{\"d\": \"x\"},\n{\"d\": \"cu", 10)
	if want := `11 0/a/=1; 12 0/a/="]\""; 13 0/b/c=true; 17 1//d="x"`; !errors.Is(err, ErrCutOff) || !strings.HasPrefix(outline(docs...), want) {
		t.Errorf("got %s, %v\nwant %s", outline(docs...), err, want)
	}
}

func TestTextThatLooksLikeAnchorsDoesNotCostALargeList(t *testing.T) {
	item := "- script: |\n    a: &x 1\n    b: *x\n  message: 'failed: &Status{}'\n"
	count := maxParsed/len(item) + 1
	docs, err := YAML("f", "items:\n"+strings.Repeat(item, count), 1)
	if items := docs[0].Items("items"); err != nil || len(items) != count || items[count-1].Str("message") != "failed: &Status{}" {
		t.Errorf("%d items, %v", len(items), err)
	}
}

func TestLimits(t *testing.T) {
	laughs := "a0: &a0 [x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"aliases":   {laughs, errAliases},
		"cycle":     {"a: &a [*a]\n", errAliases},
		"depth":     {strings.Repeat("[", 300) + strings.Repeat("]", 300), errDepth},
		"flow":      {"[" + strings.Repeat("1,", maxParsed) + "]", errLarge},
		"documents": {strings.Repeat("a: 1\n---\n", MaxItems+1), errManyDocuments},
	} {
		if _, err := YAML("f", c.text, 1); !errors.Is(err, c.want) {
			t.Errorf("%s: err = %v, want %v", name, err, c.want)
		}
	}
	if _, err := JSON("f", strings.Repeat("{}", MaxItems+1), 1); !errors.Is(err, errManyDocuments) {
		t.Errorf("JSON: err = %v", err)
	}
}

func TestAccessors(t *testing.T) {
	docs, _ := YAML("f", "a:\n  n: 7\n  at: 2026-03-04T12:00:00+02:00\n  list: [x, y]\n", 1)
	doc := docs[0]
	if doc.Int("a", "n") != 7 || doc.Time("a", "at") != time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC) {
		t.Errorf("n = %d, at = %s", doc.Int("a", "n"), doc.Time("a", "at"))
	}
	if absent := doc.Get("a", "n", "deeper"); absent != nil || absent.Str("x") != "" || absent.Items() != nil || !absent.Time().IsZero() {
		t.Error("an absent field is not empty")
	}
	if got, want := doc.Get("a").Spelling(), "a: {n: 7, at: 2026-03-04T12:00:00+02:00}"; got != want {
		t.Errorf("Spelling = %q, want %q", got, want)
	}
	if got, want := outline(doc.Detach()), outline(doc); got != want {
		t.Errorf("Detach = %s, want %s", got, want)
	}
}

func TestDenseTextWeighsMore(t *testing.T) {
	usual, _ := YAML("f", strings.Repeat("- lastTransitionTime: 2026-03-04T12:00:00Z\n", 1000), 1)
	dense, _ := YAML("f", strings.Repeat("- a\n", 1000), 1)
	if usual[0].Weight() > 2*usual[0].Size() || dense[0].Weight() < 20*dense[0].Size() {
		t.Errorf("weights are %d and %d", usual[0].Weight(), dense[0].Weight())
	}
}

func BenchmarkIndexObject(b *testing.B) {
	text := "apiVersion: v1\nkind: Pod\nmetadata:\n  managedFields:\n  - fieldsV1:\n" + strings.Repeat("      f:field: {}\n", 200) +
		"  name: web\nspec:\n  env:\n" + strings.Repeat("  - name: SOME_SETTING\n    value: some value\n", 100) + "status:\n  phase: Running\n"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if docs, _ := YAML("f", text, 1); docs[0].Str("metadata", "name") != "web" {
			b.Fatal("no name")
		}
	}
}
