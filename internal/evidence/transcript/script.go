package transcript

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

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
	redirected = lazyregexp.New(`(?:^|[^2=-])>>? *[^&\s]`)
	shellCall  = lazyregexp.New(`^\S*sh -e?c `)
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
