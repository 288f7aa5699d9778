package loglines

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// CrashLogs lists the logs that can say why a Pod fails, the most promising first:
// those of the failing container, and before all the instance that ended.
func CrashLogs(pod *evidence.Object) []*evidence.Log {
	culprit := health.Culprit(pod)
	var found []*evidence.Log
	for _, log := range pod.Logs {
		if log.Lines > 0 && (log.Container == "" || culprit.Name() == "" || log.Container == culprit.Name() || culprit.Spec == nil && len(health.Containers(pod)) == 1) {
			found = append(found, log)
		}
	}
	ended := culprit.Status.Get("state", "terminated") != nil || culprit.Exit() == nil
	slices.SortStableFunc(found, func(a, b *evidence.Log) int {
		return cmp.Compare(rank(a.Previous == ended), rank(b.Previous == ended))
	})
	return found
}

func rank(last bool) int {
	if last {
		return 1
	}
	return 0
}

func lastWords(pod *evidence.Object) (evidence.Quote, bool) {
	for _, log := range CrashLogs(pod) {
		if line, ok := log.ErrorLine(); ok {
			return log.Quote(line), true
		}
	}
	exit := health.Culprit(pod).Exit()
	if message := exit.Get("message"); message != nil {
		quote := evidence.QuoteOf(message)
		if strings.Contains(strings.TrimSpace(message.Value), "\n") {
			quote.Text = logs.Gravest(message.Value)
		}
		return quote, true
	}
	// A program that gives up usually says why, in whatever words.
	if code := exit.Int("exitCode"); code > 0 && code != 137 && code != 143 {
		return FinalLine(pod)
	}
	return evidence.Quote{}, false
}

// FinalLine returns the line at which the log of a Pod's failing container ends.
func FinalLine(pod *evidence.Object) (evidence.Quote, bool) {
	candidates := CrashLogs(pod)
	if len(candidates) == 0 || len(candidates[0].Tail) == 0 {
		return evidence.Quote{}, false
	}
	return candidates[0].Quote(candidates[0].Tail[len(candidates[0].Tail)-1]), true
}

// Dying lists the errors and last lines of a Pod's failing container, the latest first.
func Dying(pod *evidence.Object) []evidence.Quote {
	var quotes []evidence.Quote
	for _, log := range CrashLogs(pod) {
		lines := slices.Clone(log.Tail)
		for _, series := range log.Errors {
			lines = append(lines, series.Last())
		}
		slices.SortStableFunc(lines, func(a, b logs.Line) int { return cmp.Compare(b.Number, a.Number) })
		for _, line := range lines {
			quotes = append(quotes, log.Quote(line))
		}
	}
	if message := health.Culprit(pod).Exit().Get("message"); message != nil {
		quotes = append(quotes, evidence.QuoteOf(message))
	}
	return quotes
}

// LeadUp lists the last few errors before a Pod's telling line, the latest first. The innermost
// of a chain of exceptions says what happened, and only those around it say to what.
func LeadUp(pod *evidence.Object, telling evidence.Quote) []evidence.Quote {
	const most = 3
	var quotes []evidence.Quote
	for _, log := range CrashLogs(pod) {
		for _, series := range slices.Backward(log.Errors) {
			if line := series.Last(); log.File == telling.File && line.Number < telling.Line && log.InTail(line) && series.Severity >= logs.Error && len(quotes) < most {
				quotes = append(quotes, log.Quote(line))
			}
		}
	}
	return quotes
}

// Aftermath returns the few lines that follow a Pod's last words. A banner such as "FATAL CONFIG ERROR" gives its reason there.
func Aftermath(pod *evidence.Object) []evidence.Quote {
	const most = 3
	words, found := lastWords(pod)
	var quotes []evidence.Quote
	for _, log := range CrashLogs(pod) {
		for _, line := range log.Tail {
			if found && log.File == words.File && line.Number > words.Line {
				quotes = append(quotes, log.Quote(line))
			}
		}
	}
	// More lines than that are a stack trace, or a program that went on.
	if len(quotes) > most {
		return nil
	}
	return quotes
}
