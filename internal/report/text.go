package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Terminal describes where text will be shown. The zero value is a file or a pipe.
type Terminal struct {
	// Width is in columns. Where it is 0, quotations are left unwrapped, so that they can be searched.
	Width int
	Color bool
}

// Text returns the verdict as plain text, safe to print to a terminal or an Actions log.
func Text(v *verdict.Verdict, terminal Terminal) string {
	p := &printer{Terminal: terminal}
	if len(v.Causes) == 0 {
		p.prose("", headlineStyle(v.Outcome), Headline(v))
		p.prose("", plain, advice(v))
	}
	for i := range v.Causes {
		if i > 0 {
			p.blank()
			p.line(p.paint(dim, strings.Repeat("─", p.width())))
			p.blank()
		}
		p.cause(&v.Causes[i])
	}
	p.tests(v)
	p.timeline(v.Timeline)
	for _, n := range notes(v) {
		p.list(n.Heading, n.Items)
	}
	if command := ServeCommand(v); command != "" {
		p.heading("Look for yourself")
		p.prose("  ", plain, serveHint)
		p.line("  " + p.paint(cyan, markup.Log(command)))
	}
	return p.out.String()
}

func headlineStyle(outcome verdict.Outcome) style {
	switch outcome {
	case verdict.Identified:
		return boldRed
	case verdict.Clean:
		return boldGreen
	default:
		return boldYellow
	}
}

func (p *printer) cause(c *verdict.Cause) {
	p.prose("", headlineStyle(c.Outcome), causeHeading(c))
	p.prose("", plain, c.Summary)
	p.prose("", bold, outlook(c))
	p.blank()
	for _, f := range facts(c) {
		p.prose(fmt.Sprintf("  %-11s", f.Label), plain, f.Value)
	}
	if len(c.Evidence) > 0 {
		p.heading("Proof")
	}
	for i, e := range c.Evidence {
		if i > 0 {
			p.blank()
		}
		p.prose("  ", plain, sentence(e.Shows))
		p.quote(e)
	}
	if c.Remedy != "" {
		p.heading("What to do")
		p.prose("  ", plain, c.Remedy)
	}
	if len(c.Chain) > 0 {
		p.heading("Chain, down to the root")
	}
	for i, link := range c.Chain {
		lead, emphasis := "  ↳ ", plain
		if i == 0 {
			lead = "    "
		}
		if i == len(c.Chain)-1 {
			emphasis = bold
		}
		p.prose(lead, emphasis, link.String())
		p.prose("      ", dim, link.Why)
	}
}

func (p *printer) quote(e verdict.Evidence) {
	const gutter = "  │ "
	for _, line := range quoteLines(e.Text) {
		for _, part := range p.fold(line, columns(gutter)) {
			p.line(p.paint(dim, gutter) + markup.Log(part))
		}
	}
	// On one line, a terminal or an editor can open the file.
	p.line(p.paint(dim, "  └ "+markup.Line(strings.ReplaceAll(source(e), "`", ""))))
}

func (p *printer) tests(v *verdict.Verdict) {
	if tally(v) == "" {
		return
	}
	p.heading("Tests")
	p.prose("  ", plain, tally(v))
	shown, more := firstOf(failedTests(v), Full.budget().tests)
	for _, test := range shown {
		p.blank()
		p.prose("  ", plain, testHeading(test))
		if test.Assertion != nil && !quotedAsCause(v, *test.Assertion) {
			p.quote(*test.Assertion)
		}
	}
	if more > 0 {
		p.blank()
		p.prose("  ", dim, fmt.Sprintf("`--format json` lists the other %d.", more))
	}
}

func (p *printer) timeline(moments []verdict.Moment) {
	rows := timelineRows(moments, len(moments))
	if len(rows) == 0 {
		return
	}
	p.heading("Timeline, " + day(rows[0].Time) + " UTC")
	clockWidth := 0
	for _, r := range rows {
		clockWidth = max(clockWidth, len(r.Clock))
	}
	for _, r := range rows {
		var words []word
		if r.Object != "" {
			words = p.words(bold, r.Object+":")
		}
		words = append(words, p.words(plain, r.What)...)
		if r.LostSeconds > 0 {
			words = append(words, word{{"(" + r.Length + ")", boldRed}})
		} else if r.Length != "" {
			words = append(words, word{{"(" + r.Length + ")", plain}})
		}
		if r.Source != "" {
			words = append(words, word{{"[" + markup.Line(r.Source) + "]", dim}})
		}
		p.wrap(fmt.Sprintf("  %*s  ", clockWidth, r.Clock), words)
	}
}

func (p *printer) list(heading string, items []string) {
	if len(items) > 0 {
		p.heading(heading)
	}
	for _, item := range items {
		p.prose("  - ", plain, item)
	}
}

func quotedAsCause(v *verdict.Verdict, quote verdict.Evidence) bool {
	return slices.ContainsFunc(v.Causes, func(c verdict.Cause) bool {
		return slices.ContainsFunc(c.Evidence, func(e verdict.Evidence) bool { return e.File == quote.File && e.Line == quote.Line })
	})
}
