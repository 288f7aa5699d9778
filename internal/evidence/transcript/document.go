package transcript

import (
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// MaxDocument bounds the YAML or JSON that is held as one piece.
const MaxDocument = 256 << 20

// Document is a run of YAML documents, or a JSON value.
type Document struct {
	Text string
	JSON bool
	// Line is the number of the first line. Numbers, if set, has that of every line, since they do not simply count up.
	Line    int
	Numbers []int
	Time    time.Time
	From    Command
	// Preamble counts the lines of other text that came before it.
	Preamble int
	// TooLarge is set when all beyond MaxDocument was left out.
	TooLarge bool
}

type documentBlock struct {
	Document
	margin margin
	text   strings.Builder
	count  int
	// depth counts JSON's open brackets.
	depth int
}

func newDocumentBlock(doc Document, edge margin, first Line) *documentBlock {
	doc.Line, doc.Time = first.Number, first.Time
	b := &documentBlock{Document: doc, margin: edge}
	b.write(first)
	return b
}

var (
	yamlKey = lazyregexp.New(`^(?:[a-z_$][\w./-]*|"[^"]*"|'[^']*'|<<):(?: |$)`)
	// kubectlWarning matches what kubectl writes to stderr amid its output.
	kubectlWarning = lazyregexp.New(`^(?:Warning: |[IWE]\d{4} \d\d:\d\d:\d\d\.\d+ )`)
)

func continuesYAML(text string) bool {
	switch {
	case text == "" || text[0] == ' ' || text == "-" || text == "---" || text == "..." || hasAnyPrefix(text, "- ", "--- #", "]", "}", `{"`):
		return true
	case text[0] == '#':
		_, isCommand := announced(text)
		return !isCommand && !strings.HasPrefix(text, "##[")
	}
	return yamlKey.MatchString(text) && !hasAnyPrefix(text, "error: ", "running: ", "make: ", "panic: ", "stderr:", "stdout:")
}

func continuesJSON(text string) bool {
	return text == "" || strings.IndexByte(" \t\"{}[],", text[0]) >= 0
}

func (b *documentBlock) add(line Line) bool {
	text, inside := b.margin.cut(line.Text)
	if !inside || b.JSON && b.depth <= 0 || isSpecMarker(text) {
		return false
	}
	continues := b.JSON && continuesJSON(text) || !b.JSON && continuesYAML(text)
	if continues {
		line.Text = text
		b.write(line)
	}
	return continues || kubectlWarning.MatchString(text)
}

func (b *documentBlock) write(line Line) {
	// maxGap is more lines than other tests print into the middle of one document.
	const maxGap = 100
	if b.JSON {
		b.depth += bracketBalance(line.Text)
	}
	if b.TooLarge = b.TooLarge || b.text.Len()+len(line.Text) > MaxDocument; b.TooLarge {
		return
	}
	gap := line.Number - b.Line - b.count
	switch {
	case b.Numbers != nil:
	case gap < 0 || gap > maxGap:
		for i := range b.count {
			b.Numbers = append(b.Numbers, b.Line+i)
		}
	default:
		b.text.WriteString(strings.Repeat("\n", gap))
		b.count += gap
	}
	if b.Numbers != nil {
		b.Numbers = append(b.Numbers, line.Number)
	}
	b.text.WriteString(line.Text)
	b.text.WriteByte('\n')
	b.count++
}

// bracketBalance counts the brackets that a line of JSON opens, less those that it closes.
func bracketBalance(text string) (balance int) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			balance++
		case c == '}' || c == ']':
			balance--
		}
	}
	return balance
}

func (b *documentBlock) report(sink Sink) {
	b.Text = b.text.String()
	sink.Document(b.Document)
}

func (*documentBlock) leftOver() []Line { return nil }
