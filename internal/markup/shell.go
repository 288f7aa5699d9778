package markup

import (
	"regexp"
	"strings"
)

var (
	plainWord = regexp.MustCompile(`^[\w./][\w./:@+-]*$`)
	// shellQuotes moves quotes and backslashes out of single quotes, within which fish and sh disagree about them.
	shellQuotes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)
)

// ShellWord quotes text as one word of a command that a reader may paste into a shell.
func ShellWord(text string) string {
	if text = Line(text); plainWord.MatchString(text) {
		return text
	}
	return "'" + shellQuotes.Replace(text) + "'"
}
