package kubectl

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	verbGet      = "get"
	verbDescribe = "describe"
)

// command is what a file's name, or an echoed command line, says about the output. It only ever
// supplies what the output lacks.
type command struct {
	verb string
	kind string
	// guessed means that the kind is merely the singular of a file's name.
	guessed bool
	place
	// filtered means that some objects may have been left out.
	filtered bool
}

// place is where the objects of some output live.
type place struct {
	namespace string
	// folder holds the file, and is taken for a namespace if the cluster has one of that name.
	folder string
	all    bool
}

var (
	echo      = lazyregexp.New(`^(?:[$>+#=*-]+ *)+(?:kubectl|oc) +(\S.*)`)
	extension = lazyregexp.New(`(\.(txt|log|out|stdout|output|gz))+$`)
	// filterWords mark output that has been narrowed down, in a command or in a name that a person chose.
	filterWords = strings.Fields(`l selector field grep egrep awk sed head tail for types
		warning warnings not non notready unready unhealthy failed failing pending bad error errors running recent summary`)
	// flagWords start a flag that leaves no object out.
	flagWords = strings.Fields("o output owide wide show sort no A context kubeconfig request")
)

func commandOf(from *Excerpt) command {
	if !from.Embedded {
		return commandFromPath(from.File)
	}
	c, known := commandFromEcho("$ kubectl " + from.Arguments)
	c.filtered = c.filtered || !known
	return c
}

func commandFromEcho(text string) (command, bool) {
	match := echo.FindStringSubmatch(text)
	if match == nil {
		return command{}, false
	}
	var words []string
	for _, word := range strings.FieldsFunc(match[1], func(r rune) bool { return r == ' ' || r == '=' }) {
		if strings.HasPrefix(word, "-") {
			words = append(words, splitWords(word)...)
		} else {
			words = append(words, strings.Trim(word, `"'`))
		}
	}
	c := parseCommand(words, false)
	// A variable that the shell had yet to expand says nothing.
	if c.namespace != "" && !isName(c.namespace) {
		c.namespace, c.filtered = "", true
	}
	return c, true
}

func commandFromPath(file string) command {
	folders := strings.Split(strings.ReplaceAll(file, `\`, "/"), "/")
	name := extension.ReplaceAllString(folders[len(folders)-1], "")
	folders = folders[:len(folders)-1]
	c := parseCommand(splitWords(name), true)
	if n := len(folders); n > 0 {
		c.folder = folders[n-1]
	}
	if i := slices.Index(folders, "namespaces"); c.namespace == "" && i >= 0 && i+1 < len(folders) {
		c.namespace = folders[i+1]
	}
	if c.kind == "" {
		// The layouts are resource/namespace/name/, resource/name/ and resource/.
		for _, folder := range folders[max(0, len(folders)-3):] {
			if kind := kinds.Certain(folder); kind != "" && (c.kind == "" || c.kind == kindNamespace) {
				c.kind, c.filtered = kind, true
			}
		}
	}
	return c
}

func splitWords(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune("-_ =", r) })
}

// parseCommand reads a command whose dashes are gone. In a file's name, where hyphens also stand
// for spaces, a namespace is spread over several words.
func parseCommand(words []string, spread bool) command {
	var c command
	c.namespace, words = cutNamespace(words, spread)
	if i := slices.Index(words, "all"); i >= 0 && i+1 < len(words) && words[i+1] == "namespaces" {
		words = slices.Replace(words, i, i+2, "A")
	}
	c.all = slices.Contains(words, "A")
	c.filtered = slices.ContainsFunc(words, func(w string) bool { return slices.Contains(filterWords, w) })
	verb := slices.IndexFunc(words, isVerb)
	if verb < 0 || verb == len(words)-1 {
		c.kind = kindInName(words)
		c.guessed = c.kind != "" && kinds.Certain(c.kind) == ""
		return c
	}
	c.verb = words[verb]
	resource, rest := words[verb+1], words[verb+2:]
	// What follows the resource and is no flag is an object's name.
	c.filtered = c.filtered || strings.Contains(resource, "/") || len(rest) > 0 && !slices.Contains(flagWords, rest[0])
	if resource != "all" && !strings.Contains(resource, ",") {
		resource, _, _ = strings.Cut(resource, "/")
		c.kind = kindOfResource(resource)
	}
	return c
}

func isVerb(word string) bool { return word == verbGet || word == verbDescribe }

func cutNamespace(words []string, spread bool) (namespace string, rest []string) {
	for i := len(words) - 2; i >= 0; i-- {
		if words[i] != "n" && words[i] != "namespace" {
			continue
		}
		if i > 0 && (slices.Contains([]string{"head", "tail", "grep"}, words[i-1]) || words[i] != "n" && isVerb(words[i-1])) {
			continue
		}
		end := i + 2
		for spread && end < len(words) && !endsNamespace(words[end]) {
			end++
		}
		return strings.Join(words[i+1:end], "-"), slices.Concat(words[:i], words[end:])
	}
	return "", words
}

func endsNamespace(word string) bool {
	return isVerb(word) || slices.Contains(flagWords, word) || slices.Contains([]string{"l", "selector", "field", "grep", "head", "tail"}, word)
}

// kindInName finds the resource in a name such as "pods-wide" or "helm-releases".
func kindInName(words []string) string {
	whole := strings.Join(words, "")
	if kind := kinds.Certain(whole); kind != "" {
		return kind
	}
	for _, word := range words {
		if kind := kinds.Certain(word); kind != "" && len(word) > 2 {
			return kind
		}
	}
	if resource, _, _ := strings.Cut(whole, "."); len(words) == 1 && isPlural(resource) {
		return kindOfResource(resource)
	}
	return ""
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !slices.Contains([]string{"status", "resources", "objects", "results", "details", "logs"}, word)
}
