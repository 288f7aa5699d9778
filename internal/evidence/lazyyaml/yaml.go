package lazyyaml

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

var errManyDocuments = fmt.Errorf("it has more than %d documents", MaxItems)

// YAML returns the documents in text, which starts at the given line.
// It returns what it could read along with the first error.
func YAML(file, text string, line int) (docs []*Node, problem error) {
	if text = validUTF8(text); strings.Contains(text, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	for count := 0; text != ""; {
		source, rest := cutDocument(text)
		for source != "" {
			if count++; count > MaxItems {
				return docs, errManyDocuments
			}
			length := untilRepeat(source)
			doc, err := document(file, source[:length], line)
			if problem = cmp.Or(problem, err); doc != nil {
				docs = append(docs, doc)
			}
			if length < len(source) || rest != "" {
				line += strings.Count(source[:length], "\n")
			}
			source = source[length:]
		}
		text, line = rest, line+1
	}
	return docs, problem
}

// cutDocument splits text around its first "---" line.
func cutDocument(text string) (doc, rest string) {
	for at := 0; ; {
		if first, after := cutLine(text[at:]); strings.HasPrefix(first, "---") && isBlank(first[3:]) {
			return text[:at], after
		}
		next := lineStarting(text[at:], "---", 0)
		if next < 0 {
			return text, ""
		}
		at += next
	}
}

// untilRepeat measures the first of several objects that were appended to a file with no "---" between them.
func untilRepeat(text string) int {
	const start = "apiVersion: "
	if strings.HasPrefix(text, start) {
		if next := lineStarting(text, start, len("api")); next >= 0 {
			return next
		}
	}
	return len(text)
}

// lineStarting finds a line after the first that starts with prefix, or returns -1.
// It searches from the prefix's rarest byte on, since a search for the line break would stop at every line.
func lineStarting(text, prefix string, rare int) int {
	for at := rare + 1; at < len(text); at++ {
		next := strings.Index(text[at:], prefix[rare:])
		if next < 0 {
			break
		}
		at += next
		if start := at - rare; text[start-1] == '\n' && strings.HasPrefix(text[start:], prefix) {
			return start
		}
	}
	return -1
}

func document(file, text string, line int) (*Node, error) {
	root, isBlock := block(file, text, line)
	if isBlock && !hasAlias(text) {
		return root, nil
	}
	whole, err := parse(file, text, line, min(len(text), maxAliased))
	if err != nil && isBlock && !errors.Is(err, errAliases) && !errors.Is(err, errDepth) {
		// What looked like an alias was most likely inside a long string.
		return root, nil
	}
	return whole, err
}

// hasAlias reports whether parts of text may refer to each other, and so cannot be read apart.
func hasAlias(text string) bool {
	anchors := namesAfter(text, '&')
	if len(anchors) == 0 {
		return false
	}
	for name := range namesAfter(text, '*') {
		if anchors[name] {
			return true
		}
	}
	return false
}

// namesAfter returns the words that follow the mark where a value starts.
func namesAfter(text string, mark byte) (names map[string]bool) {
	const enough = 1000
	for at := 0; len(names) < enough; {
		next := strings.IndexByte(text[at:], mark)
		if next < 0 {
			break
		}
		before := strings.TrimRight(text[:at+next], " ")
		start := at + next + 1
		for at = start; at < len(text) && (text[at]-'0' <= 9 || (text[at]|0x20)-'a' < 26 || text[at] == '-' || text[at] == '_'); {
			at++
		}
		if at > start && before != "" && strings.IndexByte(":-[,", before[len(before)-1]) >= 0 {
			if names == nil {
				names = map[string]bool{}
			}
			names[text[start:at]] = true
		}
	}
	return names
}
