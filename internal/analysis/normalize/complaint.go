package normalize

import (
	"regexp"
	"strings"
)

var (
	quoted = regexp.MustCompile("\\\\?\"[^\"]*\"|\\B'[^']*'\\B|`[^`]*`")
	// position matches a place in source code, and a temporary file.
	position = regexp.MustCompile(`\S+\.(go|py|sh|bats|ts|js|rs|java):\d+\S*|/tmp/\S+`)
	// printedType matches how Gomega and Go print a value's type.
	printedType = regexp.MustCompile(`<[^<>]*>:|\b(u?int\d*|float\d+|string)\(`)
	token       = regexp.MustCompile(`[A-Za-z0-9_][A-Za-z0-9_-]*`)
)

// Placeholder stands for a run of numbers or generated names.
const Placeholder = "N"

// Complaint reduces what a test complained of to the words that tell it from the test's other complaints.
// Unlike Message it keeps the stable part of a name, since that is often all that two waits differ in.
func Complaint(message string) string {
	const most, sentence = 24, 3
	message = printedType.ReplaceAllString(position.ReplaceAllString(message, " "), " ")
	// A few words in quotes are a value. More are a message.
	message = quoted.ReplaceAllStringFunc(message, func(text string) string {
		if len(strings.Fields(text)) < sentence {
			return " "
		}
		return text
	})
	var words []string
	for _, word := range token.FindAllString(uuid.ReplaceAllString(message, ""), -1) {
		if calendar.MatchString(word) {
			continue
		}
		word = strings.ToLower(Host(word))
		if varies(word) {
			word = Placeholder
		}
		if len(words) < most && (word != Placeholder || len(words) > 0 && words[len(words)-1] != Placeholder) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// varies reports whether a word is a number, a hash, or a suffix that Kubernetes generated.
func varies(word string) bool {
	first, _, _ := strings.Cut(word, "-")
	if first == "e2e" || first == "k8s" || first == "x509" {
		return false
	}
	return first == "" || strings.ContainsAny(first, "0123456789") || generated.MatchString(first) && first != "https"
}
