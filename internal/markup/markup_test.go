package markup_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/markup"
)

func TestExactOutput(t *testing.T) {
	for _, c := range []struct{ name, got, want string }{
		{"plain prose is untouched", markup.Prose("The Pod's probe failed at 10:02:11 (3 times)."), "The Pod's probe failed at 10:02:11 (3 times)."},
		{"names are code", markup.Prose("Set `spec.replicas` to 2"), "Set `spec.replicas` to 2"},
		{"references are code", markup.Prose("Ask @bob (see cluster-api#9032)."), "Ask `@bob` (see `cluster-api#9032`)."},
		{"an address is code", markup.Prose(`Get "https://x.example/a": EOF`), "Get \"`https://x.example/a`\": EOF"},
		{"a stray backtick is escaped", markup.Prose("a ` b_c"), "a \\` b\\_c"},
		{"a Prow command is escaped", markup.Prose("\n/close"), `\/close`},
		{"a title has no escapes", markup.Title("a_b `x` hit @bob"), "a_b `x` hit `@bob`"},
		{"blank code is nothing", markup.Code(" \n"), ""},
		{"code outgrows its backticks", markup.Code("a `` b"), "``` a `` b ```"},
		{"a fence outgrows its backticks", markup.Fence("text", "```\n"), "````text\n```\n````"},
		{"a fence indents a Prow command", markup.Fence("", "a\n/close"), " ```\n a\n /close\n ```"},
		{"a table aligns numbers", markup.Table([]string{"a", "n:"}, [][]string{{"`x|y`", "1"}}), "| a | n |\n| --- | --: |\n| `x\\|y` | 1 |"},
		{"a summary is HTML", markup.Summary("<b> `x` #1"), "<summary>&lt;b&gt; <code>x</code> <code>#1</code></summary>"},
		{"colours go", markup.Log("\x1b[1;31mred\x1b[0m\r\nnext\tcolumn"), "red\nnext\tcolumn"},
		{"commands are broken up", markup.Log(" ::error::x ##[group]"), " : :error::x ## [group]"},
		{"addresses are not commands", markup.Log("::1 localhost std::vector"), "::1 localhost std::vector"},
		{"short text is not cut", markup.Truncate("héllo", 5), "héllo"},
		{"a cut counts characters", markup.Truncate("héllo world", 7), "héllo…"},
		{"no room gives nothing", markup.Truncate("a", 0), ""},
		{"a path needs no quotes", markup.ShellWord("snapshots/a-b/host"), "snapshots/a-b/host"},
		{"a label is never empty", markup.MermaidLabel(""), "#45;"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}

func TestShellWordReachesTheProgramWhole(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no sh on PATH")
	}
	words := []string{"", "a b", "it's", `\'; echo x`, "$(echo x)", "`echo x`", "*", "~", "a;b", "#x", `"`}
	script := `printf '%s\n'`
	for _, word := range words {
		script += " " + markup.ShellWord(word)
	}
	sh := exec.CommandContext(t.Context(), "sh")
	sh.Stdin = strings.NewReader(script)
	got, err := sh.Output()
	if want := strings.Join(words, "\n") + "\n"; err != nil || string(got) != want {
		t.Errorf("%s printed %q, %v; want %q", script, got, err, want)
	}
}
