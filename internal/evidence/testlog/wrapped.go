package testlog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const quotedText = `"(?:[^"\\]|\\.)*"`

var (
	// commandFailures match the errors in which helpers wrap a command and its output: those of kubebuilder, old and new,
	// Kubernetes' e2e framework and OpenShift, terratest, Python, kuttl and Cilium, and minikube.
	commandFailures = []*lazyregexp.Regexp{
		lazyregexp.New(`(?P<command>` + quotedText + `) failed with error (?P<output>` + quotedText + `|".*)`),
		lazyregexp.New(`(?P<command>[\w./-]+ [^:]*?(?::\S[^:]*?)*) failed with error: \([^)]*\) ?(?P<output>.*)`),
		lazyregexp.New(`[Ee]rror running (?P<command>\S*(?:kubectl|oc) .*):$`),
		lazyregexp.New(`error while running command: exit status \d+; (?P<output>.*)`),
		lazyregexp.New(`Command '(?P<command>.*)' (?:returned non-zero exit status|timed out after|died with)`),
		lazyregexp.New(`[Cc]ommand (?P<command>` + quotedText + `) (?:failed[:,]? ?(?P<output>.*)|exceeded)`),
		lazyregexp.New(`args:? (?P<command>` + quotedText + `) ?: exit status`),
	}
	// onlyExited matches an error that ends in an exit status, and so does not say what went wrong.
	onlyExited = lazyregexp.New(`(?i)\bexit(?:ed with)? (?:status|code):? \d+\W*$`)
)

type wrappedCommand struct{ command, output string }

// cutCommand takes a failed command and its output out of an error, and returns what the test said before them.
func cutCommand(text string) (wrapped wrappedCommand, before string, ok bool) {
	if !containsAny(text, " failed with error", "rror running ", "ommand", "args") {
		return wrapped, "", false
	}
	for _, pattern := range commandFailures {
		match := pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		if i := pattern.SubexpIndex("command"); i > 0 {
			wrapped.command = unquote(match[i])
			if strings.HasPrefix(wrapped.command, "[") {
				wrapped.command = strings.NewReplacer("['", "", "', '", " ", "']", "").Replace(wrapped.command)
			}
		}
		if i := pattern.SubexpIndex("output"); i > 0 {
			wrapped.output = match[i]
		}
		before, _, _ = strings.Cut(text, match[0])
		return wrapped, strings.TrimRight(before, ": "), true
	}
	return wrapped, "", false
}

// innermost returns the line of a program's output that says why it failed, or a zero Line.
func innermost(lines []Line) Line {
	var errors errorLines
	for _, line := range lines {
		errors.add(line, weigh(line.Text))
	}
	if !errors.telling() {
		if at := slices.IndexFunc(lines, func(l Line) bool { return soundsLikeError(l.Text) && !onlyExited.MatchString(l.Text) }); at >= 0 {
			return lines[at]
		}
		return Line{}
	}
	return errors.best()[0]
}

// unquote removes the quotes of Go, Python or JUnit from a value that has them.
func unquote(text string) string {
	text = strings.TrimSpace(text)
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	for _, pair := range []string{`''`, `""`, "<>"} {
		if len(text) >= len(pair) && text[0] == pair[0] && text[len(text)-1] == pair[1] && strings.Count(text[1:], pair[1:]) == 1 {
			return text[1 : len(text)-1]
		}
	}
	return text
}

// unquoteLines returns the lines of a text that stands, perhaps quoted and cut short, within one line of the file.
func unquoteLines(within Line, text string) []Line {
	if strings.HasPrefix(text, `"`) {
		text = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\t`, " ", `\\`, `\`).Replace(strings.TrimSuffix(text[1:], `"`))
	}
	var lines []Line
	for within.Text = range strings.SplitSeq(text, "\n") {
		lines = appendLines(lines, maxMessageLines, within)
	}
	return lines
}

// joinLines makes one line of several, which has the number and time of the first.
func joinLines(lines []Line) Line {
	var joined Line
	for _, line := range lines {
		if joined.Text == "" {
			joined = kept(line)
		} else if len(joined.Text) < maxKeptText {
			joined.Text = joinWords(joined.Text, line.Text)
		}
	}
	return kept(joined)
}

func joinWords(words ...string) string {
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// briefly returns a value as a message holds it. A long one is a dump or a log, and differs in every run.
func briefly(value string) string {
	const longest = 80
	switch {
	case value == "":
		return `""`
	case len(value) > longest && !soundsLikeError(value[:longest]):
		return "…"
	}
	return shorten(value)
}

func shorten(text string) string {
	if len(text) <= maxQuotedValue {
		return text
	}
	return strings.ToValidUTF8(text[:maxQuotedValue], "") + "…"
}
