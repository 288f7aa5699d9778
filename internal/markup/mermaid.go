package markup

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// MermaidLabel returns text as the label of a task, section or node in a Mermaid chart. It is never empty.
func MermaidLabel(text string) string {
	var label strings.Builder
	for i, r := range cmp.Or(Line(text), "-") {
		// The first character is always an entity, so that no label starts with a keyword.
		if i > 0 && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-/_=…", r)) {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return label.String()
}
