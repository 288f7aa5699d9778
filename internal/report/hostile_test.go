package report_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/internal/testutil/markuptest"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// rewritten returns the richest sample with every string, of whatever type, replaced.
func rewritten(rewrite func(old string) string) *verdict.Verdict {
	v := samples()[verdict.Identified]
	var walk func(reflect.Value)
	walk = func(value reflect.Value) {
		switch value.Kind() {
		case reflect.String:
			value.SetString(rewrite(value.String()))
		case reflect.Pointer:
			walk(value.Elem())
		case reflect.Slice:
			for i := range value.Len() {
				walk(value.Index(i))
			}
		case reflect.Struct:
			for field, inner := range value.Fields() {
				if field.IsExported() && field.Name != "Status" {
					walk(inner)
				}
			}
		}
	}
	walk(reflect.ValueOf(v))
	return v
}

func TestHostileVerdictChangesNoStructure(t *testing.T) {
	harmless := rewritten(func(old string) string { return "x " + strings.ReplaceAll(old, "`", "") })
	markdowns := func(v *verdict.Verdict) []string {
		return []string{report.Markdown(v), report.Proof(v, report.Minimal), report.Proof(v, report.Brief), report.Proof(v, report.Normal)}
	}
	var wantMarkdown [][]string
	for _, markdown := range markdowns(harmless) {
		wantMarkdown = append(wantMarkdown, markuptest.Render(t, markdown).Elements)
	}
	wantPage := markuptest.Parse(t, must(report.HTML(harmless)))

	rapid.Check(t, func(t *rapid.T) {
		// Strings that were equal stay so, and others stay apart, so that tests and lanes still pair up.
		before, after := markuptest.Hostile().Draw(t, "before"), markuptest.Hostile().Draw(t, "after")
		v := rewritten(func(old string) string { return before + " x " + strings.ReplaceAll(old, "`", "") + after })

		markuptest.CheckLog(t, report.Text(v, report.Terminal{Width: rapid.IntRange(0, 120).Draw(t, "width")}))
		markuptest.CheckLog(t, must(report.JSON(v)))
		page := must(report.HTML(v))
		markuptest.CheckLog(t, page)
		if got := markuptest.Parse(t, page); !slices.Equal(got.Elements, wantPage.Elements) || len(got.Attributes) != len(wantPage.Attributes) {
			t.Fatalf("the page's structure changed:\n%s", page)
		}
		for i, markdown := range markdowns(v) {
			if got := markuptest.CheckMarkdown(t, markdown); !slices.Equal(got.Elements, wantMarkdown[i]) {
				t.Fatalf("the Markdown's structure changed:\n%s", markdown)
			}
		}
	})
}

func TestProofOfAnyVerdictShrinksToFitAComment(t *testing.T) {
	// Each "|" grows the most when it is escaped.
	v := rewritten(func(string) string { return strings.Repeat("|", 5000) })
	const many = 100
	v.Causes[0].Chain, v.Causes[0].Evidence = slices.Repeat(v.Causes[0].Chain, many), slices.Repeat(v.Causes[0].Evidence, many)
	v.Causes, v.Tests, v.Timeline = slices.Repeat(v.Causes, many), slices.Repeat(v.Tests, many), slices.Repeat(v.Timeline, many)
	v.Gaps, v.RuledOut = slices.Repeat(v.Gaps, many), slices.Repeat(v.RuledOut, many)

	for detail, limit := range map[report.Detail]int{report.Minimal: 8 << 10, report.Brief: 64 << 10} {
		if size := len(report.Proof(v, detail)); size > limit {
			t.Errorf("detail %d takes %d bytes, over %d", detail, size, limit)
		}
	}
}

func TestCutNameStaysCode(t *testing.T) {
	chain := []verdict.Link{link("Pod", strings.Repeat("x", 500), "")}
	if got := report.Chain(chain, report.Minimal); !strings.HasSuffix(got, "x…`**") || markup.Truncate(got, 200) != got {
		t.Errorf("got %q", got)
	}
}
