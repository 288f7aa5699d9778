package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// longQuotation is about what a comment shows of a line without scrolling.
const longQuotation = 120

var (
	// clauseEnd parts an error from the one that it wraps.
	clauseEnd = regexp.MustCompile(`[^\s:]: +|desc = |; `)
	// wordStart is enough of a word to match its other forms.
	wordStart = regexp.MustCompile(`([a-z]{3,5})[a-z]*`)
	faultWord = regexp.MustCompile(`(?i)\b(no|not|cannot|already|denied|refused|forbidden|invalid|timeout|timed|exceeded|insufficient|too)\b`)
)

// Quote returns a cause's best evidence, short enough for a first screen, or "". The whole of it is in the proof.
func Quote(c verdict.Cause) string {
	if len(c.Evidence) == 0 {
		return ""
	}
	e := c.Evidence[0]
	// A complaint's title and summary only repeat its words.
	e.Text = fromDecisiveClause(e.Text, when(!c.Complaint, c.Title+" "+e.Shows))
	return report.Quote(e, report.Brief)
}

// Complaint quotes the assertion of the first of some failed tests, or returns "".
func Complaint(v *verdict.Verdict, tests []string) string {
	for _, test := range v.Tests {
		if test.Status == verdict.Failed && test.Assertion != nil && slices.Contains(tests, test.Name) {
			return Quote(verdict.Cause{Evidence: []verdict.Evidence{*test.Assertion}})
		}
	}
	return ""
}

// fromDecisiveClause cuts off the start of a long first line, up to the clause that has most to do with a topic and with
// a fault. Of equals it takes the last, since errors are wrapped from the inside out.
func fromDecisiveClause(text, topic string) string {
	line, _, _ := strings.Cut(markup.Visible(text), "\n")
	if len(line) <= longQuotation {
		return text
	}
	// Only the first sentence is a chain of errors. What follows it is an afterthought.
	line, _, _ = strings.Cut(line, ". ")
	starts := []int{0}
	for _, match := range clauseEnd.FindAllStringIndex(line, -1) {
		starts = append(starts, match[1])
	}
	topicWords := wordStarts(topic)
	best, bestScore := 0, 0
	for i, start := range starts {
		end := len(line)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		clause := line[start:end]
		score := 0
		if faultWord.MatchString(clause) {
			score += 2
		}
		if slices.ContainsFunc(wordStarts(clause), func(word string) bool { return slices.Contains(topicWords, word) }) {
			score++
		}
		// A clause of one or two words is a label or a value, and says little alone.
		if score >= bestScore && len(strings.Fields(clause)) > 2 {
			best, bestScore = start, score
		}
	}
	if best < longQuotation/3 {
		return text
	}
	return "…" + markup.Visible(text)[best:]
}

func wordStarts(text string) (starts []string) {
	for _, match := range wordStart.FindAllStringSubmatch(strings.ToLower(text), -1) {
		if !slices.Contains([]string{"the", "and", "for", "that", "with", "faile", "fails"}, match[1]) && !slices.Contains(starts, match[1]) {
			starts = append(starts, match[1])
		}
	}
	return starts
}
