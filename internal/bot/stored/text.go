package stored

import (
	"regexp"
	"slices"
	"strings"
)

var (
	commentMarker = regexp.MustCompile(`<!-- flaketriage:(?:comment|entry):v\d+ \S+ -->`)
	// footer is the last line of a pull request's comment, from before comments had a line that ends them.
	footer    = regexp.MustCompile(`(?m)^<sub>flaketriage.*?</sub>`)
	fenceLine = regexp.MustCompile("(?m)^ *(?:```|~~~)")
)

// Notes is what people have written around the bot's text in one of its comments.
type Notes struct{ Above, Below string }

// SplitComment parts a comment into the bot's text, which starts with its record, and people's notes.
// Own is empty where the comment holds no record, or only quotes one.
func SplitComment(body string) (own string, notes Notes) {
	start := commentMarker.FindStringIndex(body)
	if start == nil || endsInQuotation(body[:start[0]]) {
		return "", Notes{}
	}
	own, below, ended := strings.Cut(body[start[0]:], blockEnd)
	if at := footer.FindStringIndex(own); !ended && at != nil {
		own, below = own[:at[1]], own[at[1]:]
	}
	return own, Notes{trimLines(body[:start[0]]), trimLines(below)}
}

// endsInQuotation reports whether what follows a text would stand in a block quote or in code.
func endsInQuotation(text string) bool {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	inFence := len(fenceLine.FindAllString(text, -1))%2 == 1
	return inFence || strings.HasPrefix(strings.TrimSpace(line), ">") || strings.Count(line, "`")%2 == 1
}

func trimLines(text string) string {
	return strings.TrimRight(strings.TrimLeft(text, "\r\n"), " \t\r\n")
}

// Around returns a comment: the bot's text, ended by a hidden line, between the notes.
func (n Notes) Around(own string) string { return paragraphs(n.Above, own+"\n"+blockEnd, n.Below) }

// String returns the notes alone.
func (n Notes) String() string { return paragraphs(n.Above, n.Below) }

// With adds a text below, unless the notes hold it already.
func (n Notes) With(text string) Notes {
	if !strings.Contains(n.String(), text) {
		n.Below = paragraphs(n.Below, text)
	}
	return n
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// InsertedLines returns the lines that a person put between those that the bot wrote. It returns none unless all of
// the bot's are still there, since another release may have worded them otherwise.
func InsertedLines(own, written string) string {
	expected := strings.FieldsFunc(written, func(r rune) bool { return r == '\n' })
	var inserted []string
	for line := range strings.Lines(own) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case len(expected) > 0 && line == expected[0]:
			expected = expected[1:]
		case line != "":
			inserted = append(inserted, line)
		}
	}
	if len(expected) > 0 {
		return ""
	}
	return strings.Join(inserted, "\n")
}
