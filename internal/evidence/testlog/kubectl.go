package testlog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
)

var (
	// kubectlCall matches a call's arguments, up to the shell's next operator.
	kubectlCall  = regexp.MustCompile(`\bkubectl((?: +(?:'[^']*'|"[^"]*"|[^\s;|&<>)])+)+)`)
	shellWord    = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\S)+`)
	plainName    = regexp.MustCompile(`^[a-zA-Z0-9][-\w.:]*$`)
	redirection  = regexp.MustCompile(` \d?>+&?\s*[^\s;|&']+`)
	batsQuote    = regexp.MustCompile("^`(.*)' failed.*")
	flagsOfValue = []string{
		"-n", "--namespace", "--for", "--timeout", "-l", "--selector", "--field-selector", "-o", "--output", "-f", "--filename",
		"--kubeconfig", "--context", "--request-timeout", "--revision", "--as", "--sort-by", "--raw",
	}
)

func waitsForObjects(command string) bool {
	return strings.Contains(command, "kubectl") && containsAny(command, " wait ", " rollout status ", "until ")
}

// refsInCommand returns the objects that the kubectl calls in a shell command wait for or read.
func refsInCommand(command string) []Ref {
	if !strings.Contains(command, "kubectl") {
		return nil
	}
	command = redirection.ReplaceAllLiteralString(batsQuote.ReplaceAllString(clip(command), "$1"), "")
	var refs []Ref
	for _, call := range kubectlCall.FindAllStringSubmatch(command, maxCommands) {
		namespace, words := splitFlags(shellWord.FindAllString(call[1], -1))
		switch {
		case len(words) > 1 && (words[0] == "wait" || words[0] == "get"):
			refs = addRefs(refs, refsInArguments(namespace, words[1:])...)
		case len(words) > 2 && words[0] == "rollout" && words[1] == "status":
			refs = addRefs(refs, refsInArguments(namespace, words[2:])...)
		}
	}
	return refs
}

// splitFlags returns a call's namespace, and its words that are not flags.
func splitFlags(arguments []string) (namespace string, words []string) {
	for i := 0; i < len(arguments); i++ {
		word := strings.Trim(arguments[i], `'"`)
		if !strings.HasPrefix(word, "-") {
			words = append(words, word)
			continue
		}
		flag, value, joined := strings.Cut(word, "=")
		if !joined && slices.Contains(flagsOfValue, flag) && i+1 < len(arguments) {
			i++
			value = arguments[i]
		}
		if flag == "-n" || flag == "--namespace" {
			namespace = literal(strings.Trim(value, `'"`))
		}
	}
	return namespace, words
}

// refsInArguments reads "kind/name…" or "kind[,kind] [name…]".
func refsInArguments(namespace string, words []string) []Ref {
	var refs []Ref
	add := func(resource, name string) {
		if literal(resource) != "" && resource != "all" {
			kind := kinds.Guess(resource)
			refs = addRefs(refs, Ref{Kind: strings.Clone(kind), Namespace: namespace, Name: literal(name)})
		}
	}
	if strings.Contains(words[0], "/") {
		for _, word := range words {
			if resource, name, ok := strings.Cut(word, "/"); ok {
				add(resource, name)
			}
		}
		return refs
	}
	for resource := range strings.SplitSeq(words[0], ",") {
		add(resource, "")
		for _, name := range words[1:] {
			add(resource, name)
		}
	}
	return refs
}

// literal returns word if it is a name, and "" if it is left to the shell to expand.
func literal(word string) string {
	if plainName.MatchString(word) {
		return strings.Clone(word)
	}
	return ""
}
