package loglines

import (
	"slices"
	"strings"
	"unicode"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// Error is one sort of error in one log. Its Quote is the latest line, with the count and first time of all.
type Error struct {
	evidence.Quote
	Log      *evidence.Log
	Severity logs.Severity
	// FirstLine orders errors that have no time.
	FirstLine int
}

// Errors lists the sorts of error in a log, in the order in which they began.
func Errors(log *evidence.Log) []Error {
	all := make([]Error, len(log.Errors))
	for i, series := range log.Errors {
		quote := log.Quote(series.Last())
		quote.Count, quote.First = series.Count, series.Samples[0].Time
		all[i] = Error{quote, log, series.Severity, series.Samples[0].Number}
	}
	slices.SortStableFunc(all, func(a, b Error) int { return a.FirstLine - b.FirstLine })
	return all
}

// Naming lists the errors of Pods' logs that name an object. A short, plain name needs its namespace beside it.
func (x *Index) Naming(namespace, name string) []Error {
	const distinctive = 8
	if x.byWord == nil {
		x.indexWords()
	}
	enough := len(name) >= distinctive || strings.Contains(name, "-")
	return slices.DeleteFunc(slices.Clone(x.byWord[name]), func(e Error) bool {
		if namespace != "" && strings.Contains(e.Text, namespace) {
			return false
		}
		elsewhere := namespace != "" && strings.Contains(e.Text, "/"+name) && e.Log.Pod.Namespace != namespace
		return elsewhere || !enough && !strings.Contains(e.Text, `"`+name+`"`)
	})
}

func (x *Index) indexWords() {
	x.byWord = map[string][]Error{}
	for _, log := range x.podLogs {
		for _, e := range Errors(log) {
			words := Words(e.Text)
			slices.Sort(words)
			for _, word := range slices.Compact(words) {
				x.byWord[word] = append(x.byWord[word], e)
			}
		}
	}
}

// Words splits text into the pieces that could be names of objects.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
}
