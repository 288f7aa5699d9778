package markup

import (
	"regexp"
	"strings"
)

var backtickRun = regexp.MustCompile("`+")

// Code returns text as an inline code span, or "" if it is blank. GitHub links nothing inside code.
// Keep a space or punctuation between two spans.
func Code(text string) string {
	text = breakComments(Line(text))
	if text == "" {
		return ""
	}
	ticks := strings.Repeat("`", longestBacktickRun(text)+1)
	if len(ticks) > 1 {
		return ticks + " " + text + " " + ticks
	}
	return ticks + text + ticks
}

// Fence returns text as a fenced block, without a final line feed. It must start a line. The language is trusted.
func Fence(language, text string) string {
	text = breakComments(Log(strings.Trim(Visible(text), "\n")))
	fence := strings.Repeat("`", max(3, longestBacktickRun(text)+1))
	block := fence + language + "\n" + text + "\n" + fence
	if strings.Contains(block, "\n/") {
		// Prow obeys "/close" at the start of any line. A renderer takes the fence's indent off again.
		return " " + strings.ReplaceAll(block, "\n", "\n ")
	}
	return block
}

// Cell makes one line of Markdown, such as the result of Prose, Code or Link, fit a table cell.
func Cell(markdown string) string {
	// A pipe ends the cell even inside a code span.
	return strings.ReplaceAll(markdown, "|", `\|`)
}

// Table returns a table without a final line feed. Headers and cells are lines of Markdown, which it passes through Cell.
// A header that ends in ":" loses the colon and aligns its column to the right. Keep a blank line on each side of a table.
func Table(header []string, markdownRows [][]string) string {
	titles, rules := make([]string, len(header)), make([]string, len(header))
	for i, title := range header {
		titles[i], rules[i] = title, "---"
		if trimmed, right := strings.CutSuffix(title, ":"); right {
			titles[i], rules[i] = trimmed, "--:"
		}
	}
	lines := []string{tableRow(titles), tableRow(rules)}
	for _, row := range markdownRows {
		lines = append(lines, tableRow(row))
	}
	return strings.Join(lines, "\n")
}

func tableRow(cells []string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + Cell(cell) + " |"
	}
	return row
}

// Summary returns a <summary> element with text as prose.
func Summary(text string) string {
	return "<summary>" + proseHTML(defused(Spans(text))) + "</summary>"
}

// Details folds Markdown under a summary, which is raw text. Keep a blank line after it.
func Details(summary, markdown string) string {
	return "<details>" + Summary(summary) + "\n\n" + strings.Trim(markdown, "\n") + "\n\n</details>"
}

// breakComments keeps quoted code from looking like a hidden record to whoever searches the raw Markdown.
func breakComments(text string) string {
	return strings.ReplaceAll(text, "<!--", "<! --")
}

func longestBacktickRun(text string) int {
	longest := 0
	for _, run := range backtickRun.FindAllString(text, -1) {
		longest = max(longest, len(run))
	}
	return longest
}

// Link makes a link of some inline Markdown. The address must be trusted.
func Link(label, address string) string {
	// Even inside a code span, "]:" would make a line that starts with the link into the definition of another.
	return "[" + strings.ReplaceAll(label, "]:", "] :") + "](" + address + ")"
}
