package markup

import (
	"regexp"
	"strings"
)

// Span is a stretch of a sentence.
type Span struct {
	Text string
	// Code is set for what stood between backticks.
	Code bool
}

var (
	backticked = regexp.MustCompile("`[^`]+`")
	// linkable matches what GitHub acts on in rendered text, where no escape can stop it.
	linkable = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`@`,                                      // mentions, mail addresses, owner/repo@commit
		`#\d|gh-\d`,                              // issues
		`/(?:issues|pull|discussions)/\d`,        // issues again, by path
		`ghsa-|cve-\d`,                           // advisories
		`://|www\.`,                              // addresses
		`[0-9a-f]{7}`,                            // commits
		`:[\w+-]*[a-z+-][\w+-]*:|:(?:100|1234):`, // emoji
		`\$`,                                     // mathematics
	}, "|"))
	// blockStart matches what would open a list, a heading's underline, a table's rule or a Prow command.
	blockStart = regexp.MustCompile(`^(?:[-+=:/]|\d+[.)](?: |$))`)
	// inlineSyntax matches what Markdown reads inside a line.
	inlineSyntax = regexp.MustCompile("[\\\\`*_~\\[\\]<>&#]")
)

// Spans splits one line's worth of text at its pairs of backticks. The spans are raw text, with nothing invisible.
func Spans(text string) []Span {
	text = Line(text)
	var spans []Span
	from := 0
	for _, at := range backticked.FindAllStringIndex(text, -1) {
		spans = appendSpan(spans, text[from:at[0]], false)
		inner := text[at[0]+1 : at[1]-1]
		spans = appendSpan(spans, inner, inner != " ")
		from = at[1]
	}
	return appendSpan(spans, text[from:], false)
}

// appendSpan joins neighbours of one kind, because two code spans that touch would read as one with stray backticks.
func appendSpan(spans []Span, text string, code bool) []Span {
	switch last := len(spans) - 1; {
	case text == "":
	case last >= 0 && spans[last].Code == code:
		spans[last].Text += text
	default:
		spans = append(spans, Span{Text: text, Code: code})
	}
	return spans
}

// defused turns each word that GitHub would link into code.
func defused(spans []Span) []Span {
	var out []Span
	for _, span := range spans {
		if span.Code {
			out = appendSpan(out, span.Text, true)
			continue
		}
		for word := range strings.SplitAfterSeq(span.Text, " ") {
			if !linkable.MatchString(word) {
				out = appendSpan(out, word, false)
				continue
			}
			before, core, after := splitPunctuation(word)
			out = appendSpan(appendSpan(appendSpan(out, before, false), core, true), after, false)
		}
	}
	return out
}

// splitPunctuation separates a word from the punctuation of the sentence around it.
func splitPunctuation(word string) (before, core, after string) {
	rest := strings.TrimLeft(word, `("'`)
	core = strings.TrimRight(rest, `)"'.,;: `)
	return word[:len(word)-len(rest)], core, rest[len(core):]
}

// Prose returns text as one line of Markdown that reads as a sentence. What stood in backticks is code,
// and so is any word that GitHub would turn into a mention, a reference or a link. The rest is escaped.
func Prose(text string) string {
	var out strings.Builder
	for i, span := range defused(Spans(text)) {
		if span.Code {
			out.WriteString(Code(span.Text))
			continue
		}
		escaped := strings.ReplaceAll(inlineSyntax.ReplaceAllString(span.Text, `\$0`), `\<`, "&lt;")
		// An entity, unlike a backslash, means the same in a table and outside one.
		escaped = strings.ReplaceAll(escaped, "|", "&vert;")
		if start := strings.TrimSpace(blockStart.FindString(escaped)); i == 0 && start != "" {
			escaped = escaped[:len(start)-1] + `\` + escaped[len(start)-1:]
		}
		out.WriteString(escaped)
	}
	if prose, ok := strings.CutSuffix(out.String(), "!"); ok {
		// A link that followed would become an image.
		return prose + `\!`
	}
	return out.String()
}

// Title returns text for the title of an issue, where GitHub renders code spans but no escapes.
func Title(text string) string {
	var out strings.Builder
	for _, span := range defused(Spans(text)) {
		plain := strings.ReplaceAll(span.Text, "`", "'")
		if span.Code {
			plain = Code(plain)
		}
		out.WriteString(plain)
	}
	return Line(breakComments(out.String()))
}
