// Package markuptest makes hostile text, and checks by rendering that it stayed text.
package markuptest

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

var fragments = []string{
	" ", " ", "\n", "\n\n", "\r", "\t", "    ", "word", "1", "`", "``", "```", "\n```\n", "\n````\n", "~~~", "\\", "|", "\\|", "*", "**", "_", "~~", "$x$", "!",
	"@", "@octocat", "@org/team", "#", "#1", "GH-1", "owner/repo#1", "Fixes #2", "a5c3785ed8d6a35868bc169f07e40e889087fd2e", ":tada:",
	"https://evil.example/x", "www.evil.example", "a@evil.example", "<https://evil.example>", "[x](https://evil.example)", "![x](y)",
	"[", "]", "(", ")", "[^1]", "[x]: y", "[ ] ", "[!NOTE]", "&", "&#64;", "&amp;", ";", ".", ":", "'", `"`,
	"<", ">", "<b>", "<img src=x onerror=y>", "<script>", "</pre>", "</summary>", "</details>", "</sub>", "<!--", "-->", "<!-- flaketriage:v1 x -->",
	"# ", "- ", "+ ", "> ", "1. ", "2) ", "---", "===", "| --- |", ":-:", "/", "/close", "\n/lgtm",
	"::", "::error::x", "\n ::stop-commands::x", "##", "##[", "##[error]", "%%", "%%{init: {}}%%", "click t1 call x()", "section ", "title ",
	"\x1b[31m", "\x1b]8;;https://evil.example\x07", "\x1b", "\x00", "\x08", "\x7f", "\xff", "\u0085", "\u009b", "\u00a0", "\u200b", "\u202e", "\u2028", "\ufe0f", "é", "界",
}

// Hostile generates text that tries to be markup, a command or invisible.
func Hostile() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 12), func(parts []string) string {
		return strings.Join(parts, "")
	})
}

// Page is what a browser makes of some HTML.
type Page struct {
	// Elements names the body's elements in document order, other than <code>.
	Elements []string
	// Attributes lists every attribute, as "name=value".
	Attributes []string
	// Text is all that the reader sees.
	Text string
	// Prose is the text outside code, where GitHub looks for mentions and references, a line for each stretch.
	Prose string
}

// Render renders GitHub Flavored Markdown with raw HTML allowed. It uses goldmark, or,
// with MARKDOWN_RENDERER=cmark-gfm, the program that GitHub itself uses.
func Render(t rapid.TB, markdown string) Page {
	t.Helper()
	var out bytes.Buffer
	var err error
	if os.Getenv("MARKDOWN_RENDERER") == "cmark-gfm" {
		cmd := exec.CommandContext(context.Background(), "cmark-gfm", "--unsafe",
			"-e", "table", "-e", "autolink", "-e", "strikethrough", "-e", "tasklist", "-e", "footnotes")
		cmd.Stdin, cmd.Stdout = strings.NewReader(markdown), &out
		err = cmd.Run()
	} else {
		renderer := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
		err = renderer.Convert([]byte(markdown), &out)
	}
	if err != nil {
		t.Fatalf("rendering %q: %v", markdown, err)
	}
	return Parse(t, out.String())
}

// Parse reads HTML as a browser does. A comment counts as the element "!--".
func Parse(t rapid.TB, source string) Page {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatalf("parsing %q: %v", source, err)
	}
	var page Page
	for node := range root.Descendants() {
		switch {
		case node.Type == html.CommentNode:
			page.Elements = append(page.Elements, "!--")
		case node.Type == html.TextNode:
			page.Text += node.Data
			if node.Parent.Data != "code" {
				page.Prose += node.Data + "\n"
			}
		case node.Type == html.ElementNode && node.Data != "html" && node.Data != "head" && node.Data != "body" && node.Data != "code":
			page.Elements = append(page.Elements, node.Data)
		}
		for _, attribute := range node.Attr {
			page.Attributes = append(page.Attributes, attribute.Key+"="+attribute.Val)
		}
	}
	return page
}

var (
	githubLinks = regexp.MustCompile(`(?i)@\w|#\d|\bGH-\d|https?://|\bwww\.|\b[0-9a-f]{7,40}\b|:tada:|\$.*\$`)
	prowCommand = regexp.MustCompile(`(?m)^/`)
)

// CheckMarkdown renders Markdown, and fails if it would mention, refer, hide a record or command a bot or the runner.
func CheckMarkdown(t rapid.TB, markdown string) Page {
	t.Helper()
	CheckLog(t, markdown)
	if prowCommand.MatchString(markdown) || strings.Contains(markdown, "<!--") {
		t.Fatalf("a bot could obey %q", markdown)
	}
	page := Render(t, markdown)
	if link := githubLinks.FindString(page.Prose); link != "" {
		t.Fatalf("GitHub would act on %q in %q", link, markdown)
	}
	return page
}

var workflowCommand = regexp.MustCompile(`^::[a-zA-Z]|##\[`)

// CheckLog fails if printing text would control a terminal, hide characters or command the Actions runner.
func CheckLog(t rapid.TB, text string) {
	t.Helper()
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsGraphic(r) }) {
		t.Fatalf("%q holds a character that does not print", text)
	}
	for line := range strings.Lines(text) {
		if workflowCommand.MatchString(strings.TrimSpace(line)) {
			t.Fatalf("the runner would obey %q", line)
		}
	}
}

// Seed makes a package's property tests repeatable, with so many cases each. Call it first in TestMain.
// The flags -rapid.seed and -rapid.checks still win.
func Seed(cases int) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", strconv.Itoa(cases))); err != nil {
		panic(err)
	}
}
