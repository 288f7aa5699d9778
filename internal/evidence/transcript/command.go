package transcript

import (
	"regexp"
	"slices"
	"strings"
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
	call = regexp.MustCompile(`(?:^|[\s"'\[(/` + "`" + `])(?:kubectl|oc)(?:\.exe)?'? +(?:with args \[|-- )?(\S.*)`)
	// announcement matches what prompts, traces, titles and test helpers put before a command that is being run.
	announcement = regexp.MustCompile(`^(?:[$+>#=*-]+ *)*$|^\S+[$#] $|##\[(?:group|command)\](?:Run )?$|` +
		`(?i:\b(?:running|executing|exec|run|command|cmd)(?: command)?(?:[:=] *["'\[` + "`" + `]?| ["'\[` + "`" + `]))$|\b(?:Running|Executing)(?: command)? $`)
	pathBefore = regexp.MustCompile(`[\w./~-]*/$|(?:(?:sudo|timeout \w+|sh -e?c) +)+$`)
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

// commands follows which command is printing. A trace shows each command before its output.
// A step or a Chainsaw operation shows its whole script first, so its commands wait in line.
type commands struct {
	// current is the last command that printed a block, or was traced.
	current Command
	pending []Command
	// script holds the commands of the source that is being shown, and inScript is set if that is known to be a whole script.
	script   []Command
	inScript bool
	// used is set once current has printed.
	used bool
}

const maxPending = 200

// read reports whether the line shows a command.
func (c *commands) read(line Line) bool {
	text := strings.TrimSpace(line.Text)
	traced := hasAnyPrefix(line.Text, "+ ", "++ ", "$ ")
	if !line.Echo || traced {
		c.script, c.inScript = nil, false
	}
	switch {
	case text == "=== COMMAND":
		*c = commands{inScript: true}
		return true
	case line.Echo && text == "##[endgroup]":
		*c = commands{pending: c.script}
		return true
	case line.Echo && !traced:
		c.enqueue(shellCall.ReplaceAllString(text, ""))
		if c.inScript {
			c.pending = c.script
			return true
		}
	}
	command, found := announced(line.Text)
	if !found && line.Echo {
		command, found = scripted(text)
	}
	switch {
	case found:
		*c = commands{current: command, script: c.script}
	case !line.Echo && !traced:
		return c.skipToTitle(text) && c.waiting()
	case !isSilent(strings.TrimLeft(text, "+$ ")):
		*c = commands{script: c.script}
	}
	return true
}

// scripted returns the kubectl command in a line of source, unless its output goes elsewhere.
func scripted(text string) (Command, bool) {
	at := call.FindStringSubmatchIndex(text)
	if at == nil || strings.Contains(text[:at[2]], "$(") || strings.HasPrefix(text, "echo ") {
		return Command{}, false
	}
	return parseCommand(text[at[2]:]), true
}

var (
	redirected = regexp.MustCompile(`(?:^|[^2=-])>>? *[^&\s]`)
	shellCall  = regexp.MustCompile(`^\S*sh -e?c `)
)

func isSilent(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return text == "" || text[0] == '#' || strings.ContainsAny(word, "=:") || slices.Contains(silentWords, word) || redirected.MatchString(text)
}

func (c *commands) enqueue(text string) {
	command, found := scripted(text)
	if title, echoes := strings.CutPrefix(text, "echo "); echoes {
		command.title = strings.Replace(strings.Trim(title, `"'`), "::group::", "##[group]", 1)
	} else if redirected.MatchString(text) || !found && isSilent(text) {
		return
	}
	if len(c.script) < maxPending {
		c.script = append(c.script, command)
	}
}

// skipToTitle moves on to what follows the `echo` that printed the line, and reports whether one did.
func (c *commands) skipToTitle(text string) bool {
	at := slices.IndexFunc(c.pending, func(p Command) bool { return p.title != "" && p.title == text })
	if at >= 0 {
		*c = commands{pending: c.pending[at+1:]}
	}
	return at >= 0
}

// printed returns the command that printed a block of the given format.
func (c *commands) printed(f format) Command {
	// One command can print several descriptions, and tables of several kinds.
	several := f == description && len(c.current.Targets) < 2 || f == table && len(c.current.Targets) > 0 && listsSeveral(c.current.Targets[0])
	at := slices.IndexFunc(c.pending, func(p Command) bool { return p.prints(f) })
	switch {
	case c.current.prints(f) && (!c.used || several):
	case at >= 0:
		c.current, c.pending = c.pending[at], c.pending[at+1:]
	default:
		c.current = Command{}
	}
	c.used = true
	return c.current
}

func listsSeveral(resource string) bool { return resource == "all" || strings.Contains(resource, ",") }

// waiting reports whether the next output may be a log.
func (c *commands) waiting() bool {
	return c.current.Verb == "logs" && !c.used || len(c.pending) > 0 && c.pending[0].Verb == "logs"
}

// takeLog returns the `kubectl logs` whose output is next. Two in a row cannot be told apart.
func (c *commands) takeLog() (Command, bool) {
	if c.current.Verb != "logs" || c.used {
		c.current, c.pending = c.pending[0], c.pending[1:]
	}
	c.used = true
	return c.current, len(c.pending) == 0 || c.pending[0].Verb != "logs"
}

func (c *commands) expectsObjects() bool { return len(c.pending) > 0 && c.pending[0].Queries() }
