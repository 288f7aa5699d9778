package report

import (
	"cmp"
	"strings"

	"golang.org/x/text/width"

	"github.com/flaketriage/flaketriage/internal/markup"
)

// Prose is wrapped to the terminal's width within these bounds, in columns.
const (
	narrowest = 40
	widest    = 100
)

// style is the parameter of an ANSI "select graphic rendition" sequence.
type style string

const (
	plain      style = ""
	bold       style = "1"
	dim        style = "2"
	cyan       style = "36"
	boldRed    style = "1;31"
	boldGreen  style = "1;32"
	boldYellow style = "1;33"
)

// word is text that is not broken across lines. Its parts may differ in style, as a name and its comma do.
type word []struct {
	text  string
	style style
}

// printer lays out lines for a terminal.
type printer struct {
	Terminal
	out strings.Builder
}

func (p *printer) width() int {
	return min(max(cmp.Or(p.Width, widest), narrowest), widest)
}

// line writes text that is already safe.
func (p *printer) line(text string) {
	p.out.WriteString(strings.TrimRight(text, " ") + "\n")
}

func (p *printer) blank() {
	p.line("")
}

func (p *printer) heading(title string) {
	p.blank()
	p.line(p.paint(bold, title))
}

func (p *printer) paint(s style, text string) string {
	if !p.Color || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// prose writes untrusted text after a trusted lead, wrapped to hang under its first word.
func (p *printer) prose(lead string, s style, text string) {
	p.wrap(lead, p.words(s, text))
}

// words splits untrusted text. What stood in backticks is coloured, or keeps them where there is no colour.
func (p *printer) words(s style, text string) []word {
	words := []word{nil}
	for _, span := range markup.Spans(text) {
		spanStyle := s
		if span.Code && p.Color {
			spanStyle = cyan
		} else if span.Code {
			span.Text = "`" + span.Text + "`"
		}
		for i, part := range strings.Split(span.Text, " ") {
			if i > 0 && len(words[len(words)-1]) > 0 {
				words = append(words, nil)
			}
			if last := len(words) - 1; part != "" {
				// Wrapping may put any word first in a line, where "::" would be a workflow command.
				words[last] = append(words[last], word{{markup.Log(part), spanStyle}}...)
			}
		}
	}
	if len(words[len(words)-1]) == 0 {
		return words[:len(words)-1]
	}
	return words
}

func (p *printer) wrap(lead string, words []word) {
	indent := columns(lead)
	line, used := lead, indent
	for i, w := range words {
		painted, size := "", 0
		for _, part := range w {
			painted += p.paint(part.style, part.text)
			size += columns(part.text)
		}
		switch {
		case i == 0:
		case used+1+size > p.width():
			p.line(line)
			line, used = strings.Repeat(" ", indent), indent
		default:
			line, used = line+" ", used+1
		}
		line, used = line+painted, used+size
	}
	if len(words) > 0 {
		p.line(line)
	}
}

// fold breaks a line of a quotation to fit the terminal, at a space where there is one. It loses no character.
func (p *printer) fold(line string, indent int) []string {
	if p.Width == 0 {
		return []string{line}
	}
	line = strings.ReplaceAll(line, "\t", "    ")
	room := max(p.Width, narrowest) - indent
	var parts []string
	start, afterSpace, used := 0, 0, 0
	for i, r := range line {
		if used += columns(string(r)); used > room {
			cut := i
			if afterSpace > start+room/2 {
				cut = afterSpace
			}
			parts = append(parts, line[start:cut])
			start, used = cut, columns(line[cut:i]+string(r))
		}
		if r == ' ' {
			afterSpace = i + 1
		}
	}
	return append(parts, line[start:])
}

// columns returns how wide text is on a terminal, where East Asian characters take two columns.
func columns(text string) int {
	n := 0
	for _, r := range text {
		n++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

// Wrap lays untrusted prose out for a terminal, to hang after a trusted lead.
func Wrap(lead, text string, terminal Terminal) string {
	p := printer{Terminal: terminal}
	p.prose(lead, plain, text)
	return p.out.String()
}
