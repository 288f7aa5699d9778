package markup

import (
	"html"
	"strings"
)

// commandEntities hides workflow commands from an Actions log without changing what a browser shows.
var commandEntities = strings.NewReplacer("#[", "#&#91;", "::", "&#58;&#58;")

// HTML escapes text for an element's content or a quoted attribute. Line feeds stay.
func HTML(text string) string {
	return commandEntities.Replace(html.EscapeString(Visible(text)))
}

// proseHTML returns one line of HTML, with what stood in backticks as <code>.
func proseHTML(spans []Span) string {
	var out strings.Builder
	for _, span := range spans {
		if span.Code {
			out.WriteString("<code>" + HTML(span.Text) + "</code>")
		} else {
			out.WriteString(HTML(span.Text))
		}
	}
	return out.String()
}
