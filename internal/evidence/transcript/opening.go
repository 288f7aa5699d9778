package transcript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kubectl"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

type format uint8

const (
	table format = iota
	description
	yamlDocument
	jsonDocument
	oneLineJSON
)

// opening is the start of what may be a block.
type opening struct {
	format format
	// lead is what stands before the block on its first line.
	lead  string
	lines []Line
	// wanted marks a value that a test expected or sent.
	wanted bool
}

var (
	headerStart = lazyregexp.New(`\b(?:NAMESPACE|NAME|LAST SEEN|LASTSEEN|FIRSTSEEN)(?:  |\t)`)
	nameField   = lazyregexp.New(`\bName:(?:  +|\t+)\S+$`)
	secondField = lazyregexp.New(`^(?:Namespace|Labels|Roles?|IsDefaultClass|Selector|CreationTimestamp|Value):(?:  |\t|$)`)
	yamlStart   = lazyregexp.New(`(?:^|\s)((?:- )?(?:apiVersion: \S+|kind: [A-Z]\w*|metadata:|items:(?: \[.*)?|action: \w+))$`)
	jsonField   = lazyregexp.New(`^\s*"(?:apiVersion|kind|metadata|items)"\s*:`)
	jsonStart   = lazyregexp.New(`(?:^|\s)((?:\[\s*)?\{\s*"(?:apiVersion|kind|metadata|items)"\s*:)`)
	// wantedLabel matches what introduces a value that a test expected or sent.
	wantedLabel = lazyregexp.New(`(?i)(?:\b(?:want|wanted|expected|desired|applying|creating)(?: \w+){0,2}:|^\s*to (?:equal|match \w+))\s*$`)
	actualLabel = lazyregexp.New(`(?i)\b(?:got|actual|found|was):\s*$`)
	diffMark    = lazyregexp.New(`^\s*[+-]\s*$`)
)

// maxSearched is how far into a line a command or the start of a block is looked for.
const maxSearched = 4 << 10

// markers holds a piece of every line that can start something.
var markers = [][]byte{
	[]byte("NAME"), []byte("SEEN"), []byte("Name:"), []byte("apiVersion"), []byte("kind"), []byte("metadata"), []byte("items"),
	[]byte("action: "), []byte("kubectl"), []byte("oc "), []byte("[pod/"), []byte("@@ -"), []byte("event"), []byte("\tNormal\t"), []byte("\tWarning\t"),
}

// Ignores reports whether the Scanner would only hand the line to Other. It spares most lines of a long log any other work.
// plain says that the caller knows the line to start nothing.
func (s *Scanner) Ignores(line []byte, plain bool) bool {
	busy := s.block != nil || s.opening != nil || s.log != nil || s.diff.open || s.commands.waiting()
	if busy || s.mode != Script || len(line) == 0 || !plain && mayStart(line) {
		return false
	}
	s.others++
	return true
}

func mayStart(line []byte) bool {
	if strings.IndexByte("{[:", line[len(line)-1]) >= 0 || strings.IndexByte("=-#*>+$", line[0]) >= 0 {
		return true
	}
	return slices.ContainsFunc(markers, func(marker []byte) bool { return bytes.Contains(line, marker) })
}

// opens returns nil for a line that can start no block.
func (s *Scanner) opens(line Line) *opening {
	format, at := startOf(line.Text)
	if at == 0 && s.mode == Kubectl && format <= description {
		s.log = nil
	}
	if at < 0 || s.mode == Kubectl && (format <= description || at > 0) {
		return nil
	}
	lead := line.Text[:at]
	// A program's log may show objects, but as it saw or wanted them.
	inLog := s.log != nil && s.log.lines > 0 && !s.log.Titled && format >= yamlDocument && !s.commands.expectsObjects()
	if inLog || format == oneLineJSON && s.mode != Tests && at > 0 {
		return nil
	}
	label := lead
	if strings.TrimSpace(decoration.ReplaceAllString(lead, "")) == "" || strings.HasSuffix(lead, ">: ") {
		label = s.lastOther
	}
	wanted := s.mode == Tests && wantedLabel.MatchString(label) && !actualLabel.MatchString(label) || diffMark.MatchString(lead)
	return &opening{format: format, lead: lead, lines: []Line{line}, wanted: wanted}
}

// startOf returns the format and the column of the block that may start on a line, or -1.
func startOf(text string) (format, int) {
	if len(text) > maxSearched {
		// The last character must not pass for the line's.
		text = text[:maxSearched] + "…"
	}
	if strings.Contains(text, "NAME") || strings.Contains(text, "SEEN") {
		if at := headerStart.FindStringIndex(text); at != nil && kubectl.IsHeader(text[at[0]:]) {
			return table, at[0]
		}
	}
	if strings.Contains(text, "Name:") {
		if at := nameField.FindStringIndex(text); at != nil {
			return description, at[0]
		}
	}
	if containsAny(text, `{"apiVersion"`, `{"kind"`, `{"metadata"`, `{"items"`, `{ "`) && !strings.Contains(text, `"audit.k8s.io/`) {
		if at := jsonStart.FindStringSubmatchIndex(text); at != nil {
			return oneLineJSON, at[2]
		}
	}
	if strings.HasSuffix(text, "{") || strings.HasSuffix(text, "[") {
		return jsonDocument, len(strings.TrimSuffix(text[:len(text)-1], "["))
	}
	if containsAny(text, "apiVersion: ", "kind: ", "metadata:", "items:", "action: ") {
		if at := yamlStart.FindStringSubmatchIndex(text); at != nil {
			return yamlDocument, at[2]
		}
	}
	return 0, -1
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// settleOpening starts the block if the line continues it.
func (s *Scanner) settleOpening(line Line) {
	o := s.opening
	edge := marginOf(o.lead, line.Text)
	if o.format == yamlDocument {
		edge = o.yamlMargin(edge)
	}
	text, _ := edge.cut(line.Text)
	var continues bool
	switch o.format {
	case table:
		continues = looksLikeRow(text)
	case description:
		continues = secondField.MatchString(text)
	case yamlDocument:
		continues = text != "" && continuesYAML(text) || strings.Contains(o.lines[0].Text, "items: [")
	default:
		if strings.TrimSpace(text) == "{" && len(o.lines) == 1 {
			o.lines = append(o.lines, line)
			return
		}
		continues = jsonField.MatchString(text)
		edge = margin(strings.TrimRight(string(edge), " \t"))
	}
	if continues && !line.Echo {
		s.startBlock(edge)
	} else {
		s.abandonOpening()
	}
	s.read(line)
}

// yamlMargin allows for a second line that is indented because it lies deeper than the first.
func (o *opening) yamlMargin(second margin) margin {
	first := o.lines[0].Text[len(o.lead):]
	const step = "  "
	switch {
	case len(o.lead) < len(second) && strings.HasPrefix(string(second), o.lead):
		return margin(o.lead)
	case string(second) != o.lead && (first == "metadata:" || strings.HasPrefix(first, "- ")):
		return margin(strings.TrimSuffix(string(second), step))
	}
	return second
}

func (s *Scanner) abandonOpening() {
	if o := s.opening; o != nil {
		s.opening = nil
		for _, line := range o.lines {
			s.readPlain(line)
		}
	}
}

func (s *Scanner) startBlock(edge margin) {
	o := s.opening
	first := o.lines[0]
	first.Text = first.Text[len(o.lead):]
	from := s.commands.printed(o.format)
	s.opening, s.log, s.lastOther, s.discards = nil, nil, "", o.wanted
	if o.format <= description {
		s.block = &textBlock{format: o.format, margin: edge, from: from, lines: []Line{first}}
		return
	}
	doc := Document{From: from, JSON: o.format != yamlDocument, Preamble: s.others}
	s.block = newDocumentBlock(doc, edge, first)
	for _, line := range o.lines[1:] {
		s.block.add(line)
	}
}
