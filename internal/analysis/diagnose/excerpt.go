package diagnose

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const maxQuote = 520

func quotation(quote evidence.Quote, shows string) verdict.Evidence {
	return verdict.Evidence{File: quote.File, Line: quote.Line, Text: excerpt(quote.Text, quote.Focus, maxQuote), Time: quote.Time, Shows: excerpt(shows, "", maxSummary)}
}

// excerpt redacts text and then cuts it to about limit bytes. It keeps the start, and the focus
// or else the end, where a chain of wrapped errors names its cause.
func excerpt(text, focus string, limit int) string {
	text = strings.TrimSpace(redact.Text(text))
	if len(text) <= limit {
		return text
	}
	head, end := limit/3, len(text)
	if focus = redact.Text(focus); focus != "" {
		if at := strings.Index(text, focus); at >= 0 {
			end = min(end, at+len(focus)+limit/8)
		}
	}
	if end <= limit {
		return wholeWords(text, 0, limit) + " …"
	}
	cut := wholeWords(text, 0, head) + " … " + wholeWords(text, end-(limit-head), end)
	if end < len(text) {
		cut += " …"
	}
	return cut
}

// wholeWords returns text[from:to], less the words that the bounds cut through if they are short enough to spare.
func wholeWords(text string, from, to int) string {
	const longestWord = 40
	piece := text[from:to]
	if at := strings.IndexByte(piece, ' '); from > 0 && at >= 0 && at < longestWord {
		piece = piece[at+1:]
	}
	if at := strings.LastIndexByte(piece, ' '); to < len(text) && at >= 0 && len(piece)-at < longestWord {
		piece = piece[:at]
	}
	return strings.ToValidUTF8(piece, "")
}
