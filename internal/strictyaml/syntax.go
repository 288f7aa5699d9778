package strictyaml

import (
	"regexp"
	"slices"
	"sort"
	"strings"
)

const (
	curlyQuotes   = "“”„‘’"
	curlyAdvice   = `YAML does not take curly quotes for quotes: type " or ' instead`
	unclosedQuote = "found unexpected end of stream"
	badEscape     = "unknown escape character"
)

// syntaxProblem locates and explains the error in a file that does not parse.
//
// The parser names no column, and often the line where the enclosing block starts.
// So this looks for the shortest start of the file that fails as the whole does.
func (d *Doc) syntaxProblem() Problem {
	lines := d.lines
	failure := failureOf(lines, "")
	index := sort.Search(len(lines)-1, func(i int) bool { return failureOf(lines[:i+1], "") == failure })
	inQuote := strings.HasSuffix(failureOf(lines[:index], ""), unclosedQuote)
	if inQuote && !strings.HasSuffix(failure, badEscape) {
		// A quote left open swallows the lines up to the next quote, and the parser trips there.
		return (&Doc{file: d.file, lines: lines[:index]}).syntaxProblem()
	}
	line := []rune(lines[index])
	column := sort.Search(len(line)-1, func(i int) bool { return failureOf(lines[:index], string(line[:i+1])) == failure })
	if indent := len(lines[index]) - len(strings.TrimLeft(lines[index], " \t")); strings.Contains(lines[index][:indent], "\t") {
		return d.problem(index+1, strings.IndexByte(lines[index], '\t')+1, "the line is indented with a tab: YAML allows only spaces")
	}
	return d.problem(index+1, column+1, explain(parserPrefix.ReplaceAllString(failure, ""), lines[index]))
}

// failureOf returns the parser's error for whole lines and the start of one more, or "".
func failureOf(lines []string, partial string) string {
	// The blank first line makes the parser name a block's start always; it omits line 0.
	if _, err := parseDocuments(strings.Join(slices.Concat([]string{""}, lines, []string{partial}), "\n")); err != nil {
		return err.Error()
	}
	return ""
}

var (
	parserPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)
	// reservedStart finds a value whose first character means something to YAML.
	reservedStart = regexp.MustCompile("(?:^ *-|:|[\\[,]) *([*&!@`%])")
)

// advice rewords the parser's messages, by a part of each.
var advice = []struct{ parser, plain string }{
	{unclosedQuote, "this quote is never closed"},
	{"unexpected document indicator", "this quote is never closed"},
	{badEscape, `in double quotes a backslash starts an escape: use single quotes, or write \\`},
	{"control characters", "the file holds a control character: is it a text file?"},
	{"expected ',' or ']'", `a list in brackets lacks a "," or its "]"; if this is text, put it in quotes`},
	{"expected ',' or '}'", `a mapping in braces lacks a "," or its "}"; if this is text, put it in quotes`},
	{"mapping values are not allowed", `unexpected ":": put a value that holds ": " in quotes, or check the indentation and the colon of this line and the one above`},
	{"could not find expected ':'", `expected "key: value", with a space after the colon`},
	{"did not find expected key", "expected a key: check the indentation, and that a value which starts with a quote or a bracket ends with it"},
	{"expected '-' indicator", `expected a list item that starts with "- ": check the indentation`},
	{"sequence entries are not allowed", `a list starts on the line below its key`},
}

func explain(failure, line string) string {
	if strings.ContainsAny(line, curlyQuotes) && !strings.ContainsAny(line, `"'`) {
		return "invalid YAML: " + curlyAdvice
	}
	for _, known := range advice {
		if strings.Contains(failure, known.parser) {
			return "invalid YAML: " + known.plain
		}
	}
	if match := reservedStart.FindStringSubmatch(line); match != nil {
		return "invalid YAML: " + quoteAdvice(match[1]) + " (" + failure + ")"
	}
	return "invalid YAML: " + failure
}

func quoteAdvice(first string) string {
	return `a value that starts with "` + first + `" must be in quotes`
}
