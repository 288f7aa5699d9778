package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// The pieces are whole blocks of Markdown with no final line feed, and are empty when there is nothing to say.
// Put them together with Join.

// Detail says how much a piece of Markdown shows. To shrink a comment, render it again with less.
type Detail int

// The levels of detail, from least to most.
const (
	// Minimal is a short chain, one short quotation a cause, and what is missing.
	Minimal Detail = iota
	// Brief suits a comment that many jobs share.
	Brief
	// Normal suits a comment.
	Normal
	// Full suits a step summary or a file.
	Full
)

// budget is how many of each thing a level shows. It bounds a piece's size whatever the verdict holds.
type budget struct {
	causes, links, quotes, rows, notes, tests int
	// quoteLines and quoteChars bound a quotation; chars bounds any other string.
	quoteLines, quoteChars, chars int
}

func (d Detail) budget() budget {
	return [...]budget{
		Minimal: {causes: 1, links: 3, quotes: 1, notes: 1, tests: 1, quoteLines: 3, quoteChars: 200, chars: 160},
		Brief:   {causes: 2, links: 5, quotes: 2, rows: 6, notes: 2, tests: 2, quoteLines: 6, quoteChars: 400, chars: 200},
		Normal:  {causes: 3, links: 8, quotes: 5, rows: 15, notes: 5, tests: 5, quoteLines: 12, quoteChars: 800, chars: 300},
		Full:    {causes: 10, links: 20, quotes: 12, rows: 60, notes: 20, tests: 20, quoteLines: 40, quoteChars: 2000, chars: 1000},
	}[min(max(d, Minimal), Full)]
}

func (b budget) prose(text string) string {
	cut := markup.Truncate(text, b.chars)
	if cut != text && strings.Count(cut, "`")%2 == 1 {
		cut += "`"
	}
	return markup.Prose(cut)
}

// Join puts a blank line between blocks of Markdown, and leaves out the empty ones.
func Join(blocks ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(blocks), func(block string) bool { return block == "" }), "\n\n")
}

// Proof is all that backs a verdict, for folding under a comment's first lines: each cause's chain and
// evidence, the failed tests, the timeline, what was ruled out and what is missing.
func Proof(v *verdict.Verdict, d Detail) string {
	b := d.budget()
	var blocks []string
	causes, more := firstOf(v.Causes, b.causes)
	for i := range causes {
		c := &causes[i]
		if len(v.Causes) > 1 {
			blocks = append(blocks, "#### "+b.prose(causeHeading(c)))
		}
		blocks = append(blocks, Chain(c.Chain, d), Evidence(c.Evidence, d))
	}
	blocks = append(blocks, omitted(more, "more cause"))
	if d >= Normal || len(v.Causes) == 0 || len(v.Unexplained) > 0 {
		blocks = append(blocks, FailedTests(v, d))
	}
	return Join(append(blocks, Timeline(v.Timeline, d), Caveats(v, d))...)
}

// Chain shows what blocks what, with the root in bold: as a list with reasons from Normal up, and as one line below that.
func Chain(chain []verdict.Link, d Detail) string {
	b := d.budget()
	var steps []string
	for i, link := range chain {
		// The root and what is next to it say more than the middle does.
		if skipped := len(chain) - b.links; i > 0 && i <= skipped {
			if i == 1 {
				steps = append(steps, fmt.Sprintf("… %d more", skipped))
			}
			continue
		}
		step := b.prose(named(link.Object))
		if i == len(chain)-1 && step != "" {
			step = "**" + step + "**"
		}
		if why := b.prose(link.Why); d >= Normal && why != "" {
			step += ": " + why
		}
		steps = append(steps, step)
	}
	if d < Normal || len(steps) == 0 {
		return strings.Join(steps, " → ")
	}
	return "- " + strings.Join(steps, "\n- ↳ ")
}

// Evidence shows quotations, each with what it proves and where it is from.
func Evidence(evidence []verdict.Evidence, d Detail) string {
	b := d.budget()
	shown, more := firstOf(evidence, b.quotes)
	var blocks []string
	for _, e := range shown {
		blocks = append(blocks, b.prose(sentence(e.Shows)), Quote(e, d))
	}
	return Join(append(blocks, omitted(more, "more quotation"))...)
}

// Quote shows one quotation in a fenced block, with its file, line and time below.
func Quote(e verdict.Evidence, d Detail) string {
	b := d.budget()
	lines, more := firstOf(quoteLines(e.Text), b.quoteLines)
	if more > 0 {
		lines = append(lines, "…")
	}
	e.File = keepEnd(e.File, b.chars)
	block := markup.Fence("text", markup.Truncate(strings.Join(lines, "\n"), b.quoteChars))
	if from := markup.Prose(source(e)); from != "" {
		return block + "\n<sub>" + from + "</sub>"
	}
	return block
}

// FailedTests shows each failed test with its assertion, the unexplained ones first.
func FailedTests(v *verdict.Verdict, d Detail) string {
	b := d.budget()
	shown, more := firstOf(failedTests(v), b.tests)
	var blocks []string
	for _, test := range shown {
		heading := b.prose("Test " + testHeading(test))
		if test.Assertion == nil {
			blocks = append(blocks, heading+".")
		} else {
			blocks = append(blocks, heading+":", Quote(*test.Assertion, d))
		}
	}
	return Join(append(blocks, omitted(more, "more failed test"))...)
}

// Timeline is a table of what happened when, with the time lost in bold. It is empty at Minimal.
func Timeline(timeline []verdict.Moment, d Detail) string {
	b := d.budget()
	rows := timelineRows(timeline, b.rows)
	if len(rows) == 0 {
		return ""
	}
	cells := make([][]string, len(rows))
	for i, r := range rows {
		what := b.prose(r.What)
		switch {
		case r.LostSeconds > 0:
			what += " (**" + r.Length + "**)"
		case r.Length != "":
			what += " (" + r.Length + ")"
		}
		cells[i] = []string{r.Clock, b.prose(r.Object), what, b.prose(r.Source)}
	}
	header := []string{day(rows[0].Time) + " UTC", "Object", "What happened", "Time from"}
	return Join(markup.Table(header, cells), omitted(len(timeline)-len(rows), "more row"))
}

// Caveats lists what differs from a green run, what was ruled out, the bystanders and what is missing. Minimal keeps only the last.
func Caveats(v *verdict.Verdict, d Detail) string {
	b := d.budget()
	if d == Minimal {
		return b.list(gapsHeading, v.Gaps)
	}
	var lists []string
	for _, n := range notes(v) {
		lists = append(lists, b.list(n.Heading, n.Items))
	}
	return Join(lists...)
}

func (b budget) list(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	shown, more := firstOf(items, b.notes)
	list := "**" + heading + "**\n"
	for _, item := range shown {
		list += "\n- " + b.prose(item)
	}
	if more > 0 {
		list += fmt.Sprintf("\n- and %d more", more)
	}
	return list
}

func omitted(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return "<sub>" + markup.Count(n, noun) + " not shown.</sub>"
}

// keepEnd shortens a path or a name from the left.
func keepEnd(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return "…" + string(runes[len(runes)-most+1:])
	}
	return text
}
