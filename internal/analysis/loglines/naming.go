package loglines

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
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
	all = append(all, retries(log)...)
	slices.SortStableFunc(all, func(a, b Error) int { return a.FirstLine - b.FirstLine })
	return all
}

var carriesError = regexp.MustCompile(`\berr(or)?"?[=:] ?"|(?i)connection refused|no such host|i/o timeout|is forbidden`)

// retries lists the errors among a log's last lines that it calls a warning or less, as a program does while it means to try again.
func retries(log *evidence.Log) []Error {
	var all []Error
	for _, line := range log.Tail {
		mayCarry := strings.Contains(line.Text, "rr") || strings.Contains(line.Text, ": ")
		if !strings.Contains(line.Text, conflict) && (!mayCarry || !logs.IsRoutine(line.Text) || !carriesError.MatchString(line.Text)) {
			continue
		}
		words := normalize.Message(logs.Message(line.Text))
		at := slices.IndexFunc(all, func(e Error) bool { return normalize.Message(logs.Message(e.Text)) == words })
		if at < 0 {
			at = len(all)
			all = append(all, Error{Log: log, FirstLine: line.Number})
			all[at].First = line.Time
		}
		quote := log.Quote(line)
		quote.First, quote.Count = all[at].First, all[at].Count+1
		all[at].Quote = quote
	}
	const often = 5
	return slices.DeleteFunc(all, func(e Error) bool { return e.Count < often && strings.Contains(e.Text, conflict) })
}

// conflict is everyday noise, until a log ends in it over and over.
const conflict = "the object has been modified"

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
