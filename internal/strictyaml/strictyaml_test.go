package strictyaml_test

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

type clause struct {
	Check string   `json:"check" required:"true" min:"1"`
	Says  string   `json:"says"`
	Any   []clause `json:"any"`
}

type ageing struct {
	StaleDays int  `json:"stale-days" min:"1" doc:"Days without a hit."`
	Enabled   bool `json:"enabled"`
}

type identity struct {
	ID string `json:"id" required:"true"`
}

type settings struct {
	identity
	Title   string              `json:"title,omitempty"`
	Class   string              `json:"class" enum:"flake,defect,infrastructure"`
	On      []string            `json:"on" enum:"push,schedule"`
	Labels  []string            `json:"labels" min:"1"`
	Ageing  ageing              `json:"ageing"`
	Issue   *uint16             `json:"issue"`
	Share   float64             `json:"share" min:"0"`
	Wait    time.Duration       `json:"wait"`
	Address netip.Addr          `json:"address"`
	Paths   map[string][]string `json:"paths"`
	Let     strictyaml.Pairs    `json:"let"`
	When    []clause            `json:"when"`
	Derived string              `json:"-"`
}

func defaults() settings {
	return settings{
		Class:  "defect",
		Labels: []string{"default"},
		Ageing: ageing{StaleDays: 60, Enabled: true},
		Wait:   time.Minute,
		When:   []clause{{Check: "default", Says: "default"}},
	}
}

func decode(text string) (settings, *strictyaml.Doc, []string) {
	got := defaults()
	doc, problems := strictyaml.Decode("f.yaml", []byte(text), &got)
	var messages []string
	for _, problem := range problems {
		messages = append(messages, strings.TrimPrefix(problem.Error(), "f.yaml:"))
	}
	return got, doc, messages
}

const clean = `id: no
title: "café"
class: flake
on: [push]
labels:
  - 1.10
ageing:
  enabled: false
issue: 10
share: 0.25
wait: 5m
address: 192.0.2.1
paths:
  cilium: [net/**]
let:
  z: "null"
  a: z + 1
when:
  - check: ready(pod)
`

func TestAFileAsPeopleSaveOrTypeIt(t *testing.T) {
	want := settings{
		identity: identity{ID: "no"}, Title: "café", Class: "flake", On: []string{"push"}, Labels: []string{"1.10"},
		Ageing: ageing{StaleDays: 60}, Issue: new(uint16(10)), Share: 0.25, Wait: 5 * time.Minute,
		Address: netip.MustParseAddr("192.0.2.1"), Paths: map[string][]string{"cilium": {"net/**"}},
		Let:  strictyaml.Pairs{{Key: "z", Value: "null"}, {Key: "a", Value: "z + 1"}},
		When: []clause{{Check: "ready(pod)"}},
	}
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+clean)))
	edit := func(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":               clean,
		"BOM":                 "\uFEFF" + clean,
		"UTF-16":              string(wide),
		"Latin-1 comment":     "# caf\xe9\n" + clean,
		"CRLF":                edit("\n", "\r\n"),
		"CR":                  edit("\n", "\r"),
		"trailing blanks":     edit("\n", " \t\n"),
		"no final newline":    strings.TrimSpace(clean),
		"document markers":    "---\n# note\n---\n" + clean + "...\n---\n",
		"Markdown fence":      "```yaml\n" + clean + "```\n",
		"non-breaking spaces": edit(" ", "\u00A0"),
		"zero-width space":    edit("class", "class\u200B"),
		"curly quotes":        edit(`"café"`, "“café”", "class: flake", "‘class’: ‘flake’"),
		"scalar for a list":   edit("[push]", "push", "[net/**]", "net/**"),
		"off":                 edit("false", "Off"),
		"quoted no":           edit("false", `"no"`),
		"quoted numbers":      edit("issue: 10", `issue: "10"`, "0.25", "'0.25'"),
		"leading zero":        edit("issue: 10", "issue: 010"),
		"empty key and item":  edit("  enabled", "  stale-days: # later\n  enabled", "  - 1.10", "  - 1.10\n  -"),
		"merge":               edit("  enabled: false", "  <<: [{enabled: &no no}, {enabled: yes}]", "id: no", "id: !!str no"),
	} {
		t.Run(name, func(t *testing.T) {
			if got, _, problems := decode(text); problems != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("problems %q\n got %+v\nwant %+v", problems, got, want)
			}
		})
	}
}

func TestAWrongValueIsReportedAndLeavesTheDefault(t *testing.T) {
	for text, want := range map[string]string{
		"titel: a":                   `2:1: unknown key "titel": did you mean "title"?`,
		"Title: a":                   `2:1: unknown key "Title": did you mean "title"?`,
		"ageing: {staleDays: 1}":     `2:10: unknown key "staleDays" in ageing: did you mean "stale-days"?`,
		"ageing: {colour: 1}":        `2:10: unknown key "colour" in ageing: the keys are stale-days, enabled`,
		"stale-days: 3":              `2:1: unknown key "stale-days": indent it under "ageing"`,
		"id: y":                      `2:1: duplicate key "id" is ignored: it is already set on line 1`,
		"[a]: b":                     `2:1: a key must be text, not a list`,
		"<<: a":                      `2:5: "<<" merges mappings, not "a"`,
		"class: falke":               `2:8: class cannot be "falke": did you mean "flake"?`,
		"on: [never]":                `2:6: on[0] cannot be "never": the choices are push, schedule`,
		"ageing: {stale-days: 60d}":  `2:22: ageing.stale-days must be a whole number, not "60d"`,
		"ageing: {stale-days: 0}":    `2:22: ageing.stale-days must be at least 1, not 0`,
		"ageing: {enabled: maybe}":   `2:19: ageing.enabled must be true or false, not "maybe"`,
		"ageing:\n  enabled:false":   `3:3: ageing must be a mapping of "key: value" lines, not "enabled:false": put a space after the colon`,
		"issue: 70000":               `2:8: issue is out of range: "70000"`,
		"issue: -1":                  `2:8: issue is out of range: "-1"`,
		"issue: #12":                 `2:1: issue has no value, because "#" starts a comment: leave it out, or put the value in quotes`,
		"share: NaN":                 `2:8: share must be a number, not "NaN"`,
		"wait: 5":                    `2:7: wait must be a duration such as 90s, 5m or 2h, not "5"`,
		"address: home":              `2:10: address is not valid: ParseAddr("home"): unable to parse IP`,
		"labels: []":                 `2:9: labels must not be empty`,
		"labels:\n- error: x":        `3:3: labels[0] must be text, not a mapping: if ": " is part of the value, put it in quotes`,
		"title: [a-z]":               `2:8: title must be text, not a list: if the brackets are part of the value, put it in quotes`,
		"title: “a # b”":             `2:8: title: YAML does not take curly quotes for quotes: type " or ' instead`,
		`title: “a\\.b”`:             `2:8: title: YAML does not take curly quotes for quotes: type " or ' instead`,
		`paths: {"a\nb": {}}`:        `2:17: paths."a\nb" must be a list, not a mapping: start each item with "- "`,
		"when:\n- says: a":           `3:3: when[0] lacks the required key "check"`,
		"when:\n- chek: a":           `3:3: unknown key "chek" in when[0]: did you mean "check"?`,
		"when:\n- check:":            `3:3: when[0].check needs a value`,
		"when:\n- check: ''":         `3:10: when[0].check must not be empty`,
		"when:\n- check: !ready(a)":  `3:10: when[0].check: a value that starts with "!" must be in quotes`,
		"when:\n- check: ! ready(a)": `3:10: when[0].check: a value that starts with "!" must be in quotes`,
		"---\ntitle: a":              `2:1: a second document starts here and is ignored: a file holds one, so remove the "---" or split the file`,
	} {
		t.Run(text, func(t *testing.T) {
			got, _, problems := decode("id: x\n" + text + "\n")
			if !slices.Equal(problems, []string{want}) {
				t.Errorf("problems\n got %q\nwant %q", problems, want)
			}
			rest := defaults()
			rest.ID = "x"
			if !reflect.DeepEqual(got, rest) {
				t.Errorf("decoded %+v, want the id over the defaults", got)
			}
		})
	}
}

func TestAFileThatCannotBeReadLeavesEveryDefault(t *testing.T) {
	bomb := "id: &a0 x\n"
	for i := range 9 {
		bomb += fmt.Sprintf("k%d: &a%d [%s]\n", i, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for _, test := range []struct{ text, want string }{
		{"", `1:1: the file lacks the required key "id"`},
		{"- id: x\n", `1:1: the file must be a mapping of "key: value" lines, not a list`},
		{"id: x\nageing:\n\tenabled: no\n", "3:1: the line is indented with a tab"},
		{"id: x\nageing:\n  enabled: no\n  \tstale-days: 3\n", "4:3: the line is indented with a tab"},
		{"\n```yaml\nid: x\n\ttitle: a\n```", "4:1: the line is indented with a tab"},
		{"id: error: x\n", `1:10: invalid YAML: unexpected ":"`},
		{"id: x\ntitle: “error: x”\n", "2:14: invalid YAML: YAML does not take curly quotes"},
		{"id: x\ntitle: 'open\nclass: flake\n", "2:8: invalid YAML: this quote is never closed"},
		{"id: x\ntitle: \"open\nwait: 1s\nclass: \"flake\"\n", "2:8: invalid YAML: this quote is never closed"},
		{"id: x\ntitle: \"a\\d+\"\n", "2:10: invalid YAML: in double quotes a backslash"},
		{"id: x\nlabels: [a, b\nclass: flake\n", "2:10: invalid YAML: a list in brackets lacks"},
		{"id: x\nlabels:\n  - *logs*\n", `3:5: invalid YAML: a value that starts with "*" must be in quotes`},
		{"id: x\ntitle: a\nageing:\n    enabled: no\n  stale-days: 3\nclass: flake\n", "5:3: invalid YAML: expected a key"},
		{"id: x\ntitle:a\nclass: flake\n", `2:1: invalid YAML: expected "key: value"`},
		{"id: x\ntitle: a\x01\n", "2:9: invalid YAML: the file holds a control character"},
		{bomb, "6:38: the file is too large or too deeply nested"},
		{"when: &a [{any: *a}]", "1:17: the file is too large or too deeply nested"},
		{strings.Repeat("#", 1<<20+1), "1:1: the file is larger than 1 MiB"},
	} {
		got, _, problems := decode(test.text)
		if len(problems) != 1 || !strings.HasPrefix(problems[0], test.want) {
			t.Errorf("%.80q:\n got %q\nwant %q", test.text, problems, test.want)
		}
		if !reflect.DeepEqual(got, defaults()) {
			t.Errorf("%.80q changed the defaults to %+v", test.text, got)
		}
	}
}

func TestProblemsComeInTheFilesOrderAndAreBounded(t *testing.T) {
	text := "class: a\n"
	for i := range 99 {
		text += fmt.Sprintf("key%d: 1\n", i)
	}
	_, _, problems := decode(text)
	if len(problems) != 50 || !strings.HasPrefix(problems[0], "1:1: the file lacks") || problems[49] != "49:1: 52 more problems from here on" {
		t.Errorf("got %q", problems)
	}
}

func TestADefaultListIsNotWrittenTo(t *testing.T) {
	shared := []string{"default"}
	got := settings{Labels: shared}
	strictyaml.Decode("f.yaml", []byte("labels: [mine]"), &got)
	if shared[0] != "default" || got.Labels[0] != "mine" {
		t.Errorf("default %q, decoded %q", shared, got.Labels)
	}
}

func TestSuggest(t *testing.T) {
	candidates := []string{"id", "for", "when", "stale-days", "infrastructure", "label", "labels"}
	for word, want := range map[string]string{
		"ID": "id", "fro": "for", "whne": "when", "stale_days": "stale-days", "stale": "stale-days",
		"infra": "infrastructure", "lables": "labels", "lable": "label", "if": "", "remedy": "", "": "",
	} {
		if got := strictyaml.Suggest(word, candidates); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(clean)
	f.Add("id: &a \"\\x41\\\n b\"\nlet: {<<: {a: *a}, '<<': ~}\nwhen:\n- check: >-\n    a\n  any: [{check: 'b'''}]\n")
	f.Fuzz(func(t *testing.T, text string) {
		got := defaults()
		doc, problems := strictyaml.Decode("f.yaml", []byte(text), &got)
		for _, problem := range append(problems, doc.ProblemAt("id", 2, "id"), doc.ProblemAt("check", 5, "when", 0, "check")) {
			if problem.Line < 1 || problem.Column < 1 || problem.Message == "" || strings.ContainsAny(problem.Message, "\r\n") {
				t.Errorf("malformed problem %#v", problem)
			}
			if strings.HasPrefix(problem.Message, "error ") || strings.HasPrefix(problem.Message, "yaml: ") {
				t.Errorf("the decoder refused what the checks let through: %v", problem)
			}
		}
	})
}
