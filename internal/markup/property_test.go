package markup_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/testutil/markuptest"
)

func TestMain(m *testing.M) {
	markuptest.Seed(1000)
	m.Run()
}

// ink is text without what escaping may add or drop: white space and backticks.
func ink(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "")), "")
}

// Wherever hostile text is put, the page has the same elements as with harmless text, and shows all of the text.
func TestHostileTextStaysText(t *testing.T) {
	places := map[string]func(text string) string{
		"paragraph":     markup.Prose,
		"second line":   func(s string) string { return "a | b\n" + markup.Prose(s) },
		"heading":       func(s string) string { return "### " + markup.Prose(s) },
		"list item":     func(s string) string { return "- " + markup.Prose(s) },
		"inline HTML":   func(s string) string { return "<sub>" + markup.Prose(s) + "</sub>" },
		"before a link": func(s string) string { return markup.Prose(s) + markup.Link("run", "https://ci.example/1") },
		"link":          func(s string) string { return markup.Link(markup.Code(s), "https://ci.example/1") },
		"code":          markup.Code,
		"fence":         func(s string) string { return markup.Fence("text", s) },
		"prose cell":    func(s string) string { return markup.Table([]string{"a", "b"}, [][]string{{markup.Prose(s), "end"}}) },
		"code cell":     func(s string) string { return markup.Table([]string{"a", "b"}, [][]string{{markup.Code(s), "end"}}) },
		"summary":       func(s string) string { return markup.Details(s, "**body**") },
		"folded fence":  func(s string) string { return markup.Details("proof", markup.Fence("text", s)) },
	}
	for name, place := range places {
		t.Run(name, func(t *testing.T) {
			const harmless, after = "HARMLESS", "\n\n*after*"
			want := markuptest.Render(t, place(harmless)+after)
			rapid.Check(t, func(t *rapid.T) {
				text := markuptest.Hostile().Filter(func(s string) bool { return ink(markup.Visible(s)) != "" }).Draw(t, "text")
				markdown := place(text) + after
				got := markuptest.CheckMarkdown(t, markdown)
				if !slices.Equal(got.Elements, want.Elements) || !slices.Equal(got.Attributes, want.Attributes) {
					t.Fatalf("%q renders as %v %v, want %v %v", markdown, got.Elements, got.Attributes, want.Elements, want.Attributes)
				}
				if shown := strings.Replace(want.Text, harmless, markup.Visible(text), 1); ink(got.Text) != ink(shown) {
					t.Fatalf("%q shows %q, want %q", markdown, got.Text, shown)
				}
			})
		})
	}
}

func TestHostileTextIsSafeToPrint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := markuptest.Hostile().Draw(t, "text")
		markuptest.CheckLog(t, markup.Log(text))
		for _, line := range []string{markup.Line(text), markup.Title(text), markup.ShellWord(text)} {
			markuptest.CheckLog(t, line)
			if strings.Contains(line, "\n") {
				t.Fatalf("%q is not one line", line)
			}
		}
	})
}

func TestJSONIsSafeToPrintAndKeepsItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ToValidUTF8(markuptest.Hostile().Draw(t, "text"), "") + "\U000e0041"
		encoded, err := json.Marshal(text)
		if err != nil {
			t.Fatal(err)
		}
		encoded = markup.JSON(encoded)
		markuptest.CheckLog(t, string(encoded))
		var got string
		if err := json.Unmarshal(encoded, &got); err != nil || got != text {
			t.Fatalf("%s decodes to %q, %v; want %q", encoded, got, err, text)
		}
	})
}

func TestMermaidLabelHoldsNoSyntax(t *testing.T) {
	entity := regexp.MustCompile(`#\d+;`)
	rapid.Check(t, func(t *rapid.T) {
		text := markuptest.Hostile().Filter(func(s string) bool { return markup.Line(s) != "" }).Draw(t, "text")
		label := markup.MermaidLabel(text)
		if !strings.HasPrefix(label, "#") || strings.ContainsAny(entity.ReplaceAllString(label, ""), "\n:;#%\"`<>[]{}()|&") {
			t.Fatalf("label %q", label)
		}
		shown := entity.ReplaceAllStringFunc(label, func(e string) string {
			code, _ := strconv.ParseInt(e[1:len(e)-1], 10, 32)
			return string(rune(code))
		})
		if shown != markup.Line(text) {
			t.Fatalf("%q shows %q", label, shown)
		}
	})
}
