package kubectl

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Collector gathers files for Read.
type Collector struct{ excerpts []*Excerpt }

func excerpt(path, text string) *Excerpt {
	whole := &Excerpt{File: path, Unfinished: !strings.HasSuffix(text, "\n")}
	for line := range strings.Lines(text) {
		whole.Lines = append(whole.Lines, Line{len(whole.Lines) + 1, line})
	}
	return whole
}

func (c *Collector) Add(path string, data []byte) {
	c.excerpts = append(c.excerpts, excerpt(path, string(data)))
}

func (c *Collector) Listed() []Listing { return Read(c.excerpts).Listed }

func (c *Collector) Objects() (nodes []*lazyyaml.Node) {
	for _, object := range Read(c.excerpts).Objects {
		nodes = append(nodes, object.Node)
	}
	return nodes
}

// collect takes paths and contents in turn.
func collect(files ...string) *Collector {
	var c Collector
	for i := 0; i < len(files); i += 2 {
		c.Add(files[i], []byte(files[i+1]))
	}
	return &c
}

// aligned pads cells that are separated by "|", as kubectl pads a table.
func aligned(rows ...string) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 6, 4, 3, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.ReplaceAll(row, "|", "\t"))
	}
	w.Flush()
	return out.String()
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func walk(path string, n *lazyyaml.Node, visit func(path string, n *lazyyaml.Node)) {
	visit(path, n)
	for i, kid := range n.Kids {
		key := kid.Key
		if n.Kind == lazyyaml.List {
			key = fmt.Sprint(i)
		}
		walk(strings.TrimPrefix(path+"."+key, "."), kid, visit)
	}
}

// flatten gives each scalar by its path, and "{}" or "[]" for what is empty.
func flatten(object *lazyyaml.Node) map[string]string {
	flat := map[string]string{}
	walk("", object, func(path string, n *lazyyaml.Node) {
		if len(n.Kids) == 0 {
			flat[path] = n.Value + map[lazyyaml.Kind]string{lazyyaml.Map: "{}", lazyyaml.List: "[]"}[n.Kind]
		}
	})
	return flat
}

func idOf(object *lazyyaml.Node) string {
	return object.Str("kind") + "/" + object.Str("metadata", "namespace") + "/" + object.Str("metadata", "name")
}

func find(t *testing.T, c *Collector, id string) *lazyyaml.Node {
	t.Helper()
	var ids []string
	for _, object := range c.Objects() {
		if idOf(object) == id {
			return object
		}
		ids = append(ids, idOf(object))
	}
	t.Fatalf("no %s among %v", id, ids)
	return nil
}

// expect checks "path=value" claims separated by "; ". An empty value claims that there is none.
func expect(t *testing.T, object *lazyyaml.Node, claims string) {
	t.Helper()
	flat := flatten(object)
	for claim := range strings.SplitSeq(claims, "; ") {
		if path, want, _ := strings.Cut(claim, "="); flat[path] != want {
			t.Errorf("%s: %s is %q, want %q", idOf(object), path, flat[path], want)
		}
	}
}

// dump prints all that a collector found, but for where it found it.
func dump(c *Collector) string {
	var out strings.Builder
	for _, object := range c.Objects() {
		fmt.Fprintln(&out, flatten(object))
	}
	fmt.Fprintln(&out, c.Listed())
	return out.String()
}
