package transcript

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kubectl"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// maxStray is how many lines of a message may stand between two rows or fields.
const maxStray = 8

// textBlock is a table or a description.
type textBlock struct {
	format format
	margin margin
	from   Command
	lines  []Line
	// stray holds lines, as they came, that belong to the block only if more of it follows.
	stray    []Line
	inEvents bool
	inData   bool
	ended    bool
}

var (
	rowStart  = lazyregexp.New(`^[a-z0-9<]\S*(?: \([^)]*\))?(?:  |\t)\s*\S`)
	fieldLine = lazyregexp.New(`^(?:[A-Z][\w /()-]*:(?:\s|$)|(?:Binary)?Data$|====$|No \w+ \w+\.$|Resource (?:Quotas|Limits))`)
	eventRow  = lazyregexp.New(`^\s+(?:Type|----|Normal|Warning|FirstSeen)\b|^\s+-{4}`)
)

func looksLikeRow(text string) bool { return rowStart.MatchString(text) }

func (b *textBlock) add(line Line) bool {
	text, inside := b.margin.cut(line.Text)
	if b.ended || !inside || isSpecMarker(line.Text) || indentation(text) == 0 && b.endsAt(text) {
		return false
	}
	if !b.holds(text) {
		if len(b.stray) == maxStray {
			return false
		}
		b.stray = append(b.stray, line)
		return true
	}
	for _, held := range append(b.stray, line) {
		held.Text, _ = b.margin.cut(held.Text)
		// A job log's blank lines are not passed on, and a message ends at one.
		if last := b.lines[len(b.lines)-1]; b.format == description && held.Number > last.Number+1 {
			b.lines = append(b.lines, Line{Number: last.Number + 1, Time: last.Time})
		}
		b.lines = append(b.lines, held)
	}
	b.stray = b.stray[:0]
	b.inData = b.inData || text == "===="
	if rest, found := strings.CutPrefix(text, "Events:"); found {
		b.inEvents, b.inData, b.ended = true, false, rest != ""
	}
	return true
}

// endsAt reports whether a line at the margin starts some other output.
func (b *textBlock) endsAt(text string) bool {
	if b.inData {
		return strings.HasPrefix(text, "##[")
	}
	_, isCommand := announced(text)
	return isCommand || isBoundary(text) || banner.MatchString(text) || kubectl.IsHeader(text) || nameField.MatchString(text)
}

func (b *textBlock) holds(text string) bool {
	switch {
	case b.format == table:
		return looksLikeRow(text)
	case b.inEvents:
		return eventRow.MatchString(text)
	}
	return b.inData || indentation(text) > 0 || fieldLine.MatchString(text)
}

func (b *textBlock) report(sink Sink) { sink.Text(b.lines, b.from) }

func (b *textBlock) leftOver() []Line { return b.stray }
