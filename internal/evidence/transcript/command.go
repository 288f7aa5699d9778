package transcript

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// Command is a call of kubectl. The zero value stands for one that is not known.
type Command struct {
	// Arguments is all that follows "kubectl".
	Arguments string
	Verb      string
	// Targets holds the words after the verb that are not flags.
	Targets                        []string
	Namespace, Container, Selector string
	// Context is the kubeconfig or context, where the command names one.
	Context  string
	Previous bool

	output string
	// title is what an `echo` in a script prints.
	title string
}

// Queries reports whether the command shows what a cluster holds, and not what is sent to it.
func (c Command) Queries() bool {
	return slices.Contains([]string{"get", "describe", "events", "cluster-info"}, c.Verb)
}

var (
	call = lazyregexp.New(`(?:^|[\s"'\[(/` + "`" + `])(?:kubectl|oc)(?:\.exe)?'? +(?:with args \[|-- )?(\S.*)`)
	// announcement matches what prompts, traces, titles and test helpers put before a command that is being run.
	announcement = lazyregexp.New(`^(?:[$+>#=*-]+ *)*$|^\S+[$#] $|##\[(?:group|command)\](?:Run )?$|` +
		`(?i:\b(?:running|executing|exec|run|command|cmd)(?: command)?(?:[:=] *["'\[` + "`" + `]?| ["'\[` + "`" + `]))$|\b(?:Running|Executing)(?: command)? $`)
	pathBefore = lazyregexp.New(`[\w./~-]*/$|(?:(?:sudo|timeout \w+|sh -e?c) +)+$`)
	valueFlags = strings.Fields(`-n --namespace -c --container -l --selector -o --output --context --kubeconfig -f --filename --tail --since
		--since-time --field-selector --sort-by --request-timeout --server -s --as --for --max-log-requests --limit-bytes`)
	// silentWords start the lines of a script that print nothing of their own.
	silentWords = strings.Fields(`set cd export mkdir fi done do then else if for while until sleep true : { } [ [[ test local source . shell: env:
		tail head grep egrep sed awk sort tee cut column exit trap`)
)

// announced returns the kubectl command that a line of output says is being run.
func announced(text string) (Command, bool) {
	if len(text) > maxSearched || !strings.Contains(text, "kubectl") && !strings.Contains(text, "oc ") {
		return Command{}, false
	}
	at := call.FindStringSubmatchIndex(text)
	if at == nil || containsAny(text, " failed with ", " failed: ") {
		return Command{}, false
	}
	program := at[0] + strings.IndexAny(text[at[0]:], "ko")
	if !announcement.MatchString(pathBefore.ReplaceAllString(text[:program], "")) {
		return Command{}, false
	}
	return parseCommand(text[at[2]:]), true
}

func parseCommand(arguments string) Command {
	arguments = strings.TrimRight(arguments[:min(len(arguments), maxSearched)], "\"'`]=#*-: ")
	for _, end := range [...]string{" || ", " && ", "; ", " 2>", `" `} {
		arguments, _, _ = strings.Cut(arguments, end)
	}
	c := Command{Arguments: strings.Clone(arguments)}
	own, _, _ := strings.Cut(c.Arguments, " | ")
	words := strings.Fields(own)
	for i := 0; i < len(words); i++ {
		word := strings.Trim(words[i], `"'`)
		flag, value, joined := strings.Cut(word, "=")
		followed := i+1 < len(words) && slices.Contains(valueFlags, flag) && (flag != "-f" || c.Verb != "logs")
		switch {
		case !strings.HasPrefix(word, "-") && c.Verb == "":
			c.Verb = word
		case !strings.HasPrefix(word, "-"):
			c.Targets = append(c.Targets, word)
		case !joined && followed:
			i++
			c.setFlag(flag, words[i])
		default:
			c.setFlag(flag, value)
		}
	}
	return c
}

func (c *Command) setFlag(flag, value string) {
	if value = strings.Trim(value, `"'`); strings.Contains(value, "$") {
		return
	}
	switch flag {
	case "-n", "--namespace":
		c.Namespace = value
	case "-c", "--container":
		c.Container = value
	case "-l", "--selector":
		c.Selector = value
	case "--context", "--kubeconfig":
		c.Context = value
	case "-p", "--previous":
		c.Previous = value != "false"
	case "-o", "--output":
		c.output = value
	case "-oyaml", "-ojson":
		c.output = flag[len("-o"):]
	}
}

// prints reports whether the command's output has the given format.
func (c Command) prints(f format) bool {
	switch f {
	case table:
		return c.Verb == "events" || c.Verb == "get" && (c.output == "" || c.output == "wide" || strings.HasPrefix(c.output, "custom"))
	case description:
		return c.Verb == "describe"
	}
	return c.output == "yaml" || c.output == "json" || c.Verb == "cluster-info"
}
