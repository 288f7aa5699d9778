package strictyaml_test

import (
	"slices"
	"strings"
	"testing"
)

func TestProblemPointsAtTheDecodedValue(t *testing.T) {
	_, doc, _ := decode("id: x\nlabels: one\nlet:\n  a: b\nwhen:\n  - says: left out\n  - check: kept\n")
	for want, path := range map[string][]any{
		"1:1":  {"title"},
		"1:5":  {"id"},
		"2:9":  {"labels", 0},
		"3:1":  {"let", 7},
		"4:6":  {"let", "a"},
		"7:5":  {"when", 0, "says"},
		"7:12": {"when", 0, "check"},
	} {
		if got := doc.Problem("m", path...).Error(); got != "f.yaml:"+want+": m" {
			t.Errorf("%v: got %s, want %s", path, got, want)
		}
	}
}

func TestProblemAtFindsACharacterInEveryStyle(t *testing.T) {
	for _, scalar := range []string{
		"é + X",
		"a +\n  b + X",
		"'it''s X'",
		`"say \"\u00e9\"\t\\ X"`,
		"\"a \\\n  b\n\n  X\"",
		"“a X”",
		"&name a X",
		"| # note\n  a\n    b X\n",
		">-\n\n  a\n  b\n\n  X c\n",
	} {
		text := "id: x\ntitle: " + scalar + "\n"
		got, doc, _ := decode(text)
		problem := doc.ProblemAt("m", slices.Index([]rune(got.Title), 'X'), "title")
		if line := []rune(strings.Split(text, "\n")[problem.Line-1]); slices.Index(line, 'X') != problem.Column-1 {
			t.Errorf("%q: got %v", scalar, problem)
		}
	}
}

func TestProblemAtOutsideTheText(t *testing.T) {
	for text, want := range map[string]string{
		"title: a +\nid: x": "1:11",
		"title: ''\nid: x":  "1:8",
		"\nid: x":           "2:1",
		"title: [":          "1:1",
	} {
		_, doc, _ := decode(text)
		if got := doc.ProblemAt("m", 99, "title").Error(); got != "f.yaml:"+want+": m" {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
