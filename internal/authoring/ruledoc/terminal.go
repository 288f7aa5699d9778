// Package ruledoc describes rules to people: on a terminal, and in the manual.
package ruledoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/report"
)

// List returns a table of the rules. Unless width is 0, no line is longer.
func List(set rule.Set, width int) string {
	rows := [][]string{{"ID", "CLASS", "FROM", "TITLE"}}
	for _, r := range set {
		rows = append(rows, []string{r.ID, r.Class, markup.Line(r.Dir.Name), markup.Line(r.Title)})
	}
	return tabulate(rows, width)
}

// ListKinds is List for kind files.
func ListKinds(set *kind.Set, width int) string {
	rows := [][]string{{"ID", "FROM", "GROUPS", "KINDS"}}
	for _, f := range set.Files() {
		rows = append(rows, []string{f.ID, markup.Line(f.Dir.Name), strings.Join(f.Groups, ","), strings.Join(f.Kinds, ",")})
	}
	return tabulate(rows, width)
}

func tabulate(rows [][]string, width int) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // a Builder cannot fail
	lines := strings.Split(out.String(), "\n")
	for i, line := range lines {
		lines[i] = markup.Truncate(line, cmp.Or(width, len(line)))
	}
	return strings.Join(lines, "\n")
}

var classMeanings = map[string]string{
	"flake":          "a race or timing, so a rerun may pass",
	"infrastructure": "the runner, a registry or the network",
	"defect":         "a rerun will fail again",
	"undetermined":   "it does not tell whether a rerun can help",
	rule.Harmless:    "trouble that healthy clusters show too, and that is ignored",
}

// page collects text for a terminal.
type page struct {
	width int
	strings.Builder
}

func (p *page) prose(lead, text string) {
	if text != "" {
		p.WriteString(report.Wrap(lead, text, report.Terminal{Width: p.width}))
	}
}

// code keeps an expression's own lines, since a break could change what it means.
func (p *page) code(lead, source string) {
	for line := range strings.Lines(strings.TrimSpace(markup.Log(source))) {
		p.WriteString(lead + strings.TrimSuffix(line, "\n") + "\n")
		lead = strings.Repeat(" ", len(lead))
	}
}

func (p *page) heading(title string) { p.WriteString("\n" + title + "\n") }

// Explain says what a rule of the set looks for, how it ranks, and what to do about a match.
func Explain(r *rule.Rule, set rule.Set, width int) string {
	p := &page{width: width}
	p.prose(r.ID+": ", r.Title)
	p.WriteString("\n")
	p.prose("  Class     ", r.Class+": "+classMeanings[r.Class])
	p.prose("  Tried on  ", triedOn(r))
	p.code("  File      ", r.File())
	if r.About != "" {
		p.WriteString("\n")
		p.prose("", r.About)
	}
	p.conditions(r)
	if ranking := ranking(r, set); len(ranking) > 0 {
		p.heading("Among other rules")
		for _, sentence := range ranking {
			p.prose("  - ", sentence)
		}
	}
	if r.Remedy != "" {
		p.heading("What to do")
		p.prose("  ", plainly(r.Remedy))
	}
	return p.String()
}

func (p *page) conditions(r *rule.Rule) {
	p.heading("It matches when")
	if r.Message != "" {
		p.clauses(rule.Clause{Says: "What it says of its trouble matches", Check: r.Message})
	}
	if r.Log != "" {
		p.clauses(rule.Clause{Says: "A recent line of its log matches", Check: r.Log})
	}
	p.clauses(r.When...)
	if len(r.Supports) > 0 {
		p.heading("It has more proof when")
		p.clauses(r.Supports...)
	}
	if names := slices.Concat(r.Patterns, r.Let); len(names) > 0 {
		p.heading("Where")
		for _, name := range names {
			p.code("  "+name.Key+" = ", name.Value)
		}
	}
}

func (p *page) clauses(clauses ...rule.Clause) {
	for _, clause := range clauses {
		if clause.Says == "" {
			p.code("  - ", clause.Check)
			continue
		}
		p.prose("  - ", plainly(clause.Says))
		p.code("      ", clause.Check)
	}
}

func triedOn(r *rule.Rule) string {
	var targets, kinds []string
	for _, kind := range r.For {
		switch kind {
		case cellib.TestKind:
			targets = append(targets, "each failed test or step")
		case cellib.RunKind:
			targets = append(targets, "the run as a whole")
		default:
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) > 0 || len(targets) == 0 {
		objects := "each " + cmp.Or(strings.Join(kinds, ", "), "object")
		if r.State != rule.AnyState {
			objects += " that is in trouble"
		}
		targets = append(targets, objects)
	}
	return strings.Join(targets, "; ")
}

func ranking(r *rule.Rule, set rule.Set) (sentences []string) {
	add := func(format string, ids []string) {
		if len(ids) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, strings.Join(ids, ", ")))
		}
	}
	var above []string
	for _, other := range set {
		if slices.Contains(other.Supersedes, r.ID) {
			above = append(above, other.ID)
		}
	}
	add("It supersedes %s.", r.Supersedes)
	add("It gives way to %s.", above)
	add("It is not to be confused with %s.", r.Unlike)
	if r.Fallback {
		sentences = append(sentences, "It gives way to any other rule that matches the same object.")
	}
	if r.Outcome != "" && r.Outcome != "identified" {
		sentences = append(sentences, "Its outcome is at most "+r.Outcome+".")
	}
	return sentences
}

// plainly puts an ellipsis wherever a text has a value of the occurrence.
func plainly(template string) string { return rule.Placeholder.ReplaceAllString(template, "…") }
