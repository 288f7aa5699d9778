package report

import (
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Markdown returns the whole verdict as a document for GitHub, with a chart of the timeline.
func Markdown(v *verdict.Verdict) string {
	b := Full.budget()
	var blocks []string
	if len(v.Causes) == 0 {
		blocks = append(blocks, "## "+b.prose(Headline(v)), b.prose(advice(v)))
	}
	causes, more := firstOf(v.Causes, b.causes)
	for i := range causes {
		blocks = append(blocks, causeMarkdown(&causes[i]))
	}
	blocks = append(blocks,
		omitted(more, "more cause"),
		section("## Tests", b.prose(tally(v)), FailedTests(v, Full)),
		section("## Timeline", Timeline(v.Timeline, Full), Mermaid(v.Timeline)),
		Caveats(v, Full),
	)
	if command := ServeCommand(v); command != "" {
		blocks = append(blocks, markup.Prose(serveHint), markup.Fence("sh", command))
	}
	return Join(blocks...) + "\n"
}

func causeMarkdown(c *verdict.Cause) string {
	b := Full.budget()
	var list string
	for _, f := range facts(c) {
		list += "\n- **" + f.Label + ":** " + b.prose(f.Value)
	}
	return Join(
		"## "+b.prose(causeHeading(c)),
		b.prose(c.Summary),
		"**"+outlook(c)+"**\n"+list,
		section("### Proof", Evidence(c.Evidence, Full)),
		section("### What to do", b.prose(c.Remedy)),
		section("### Chain", Chain(c.Chain, Full)),
	)
}

// section is empty if its blocks are.
func section(heading string, blocks ...string) string {
	if body := Join(blocks...); body != "" {
		return Join(heading, body)
	}
	return ""
}
