package logs

import "regexp"

// Fast reports whether the pattern has literals long enough for the quickest search.
func Fast(pattern *regexp.Regexp) bool {
	return shortest(neededLiterals(pattern.String())) >= longLiteral
}
