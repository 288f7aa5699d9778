package logs

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// maxSpellings bounds how many strings a part of a pattern is spelt out as.
const maxSpellings = 64

// literals is what is known of the text that a part of a pattern matches, in lower case.
type literals struct {
	// exact lists everything that it can match, or is nil.
	exact []string
	// needed lists strings of which every match holds one, or is nil.
	needed []string
}

// neededBySource holds the neededLiterals of the patterns that MayMatch has met.
var neededBySource sync.Map

// MayMatch reports whether the text has a literal that the pattern needs. That takes a fraction of the time of a failed match.
func MayMatch(pattern *regexp.Regexp, text string) bool {
	known, found := neededBySource.Load(pattern.String())
	if !found {
		known, _ = neededBySource.LoadOrStore(pattern.String(), neededLiterals(pattern.String()))
	}
	needed, lower := known.([]string), strings.ToLower(text)
	return needed == nil || slices.ContainsFunc(needed, func(literal string) bool { return strings.Contains(lower, literal) })
}

// neededLiterals returns strings of which every match of the pattern holds one, or nil if there are none.
func neededLiterals(pattern string) []string {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	return literalsOf(tree).needed
}

func exactly(spellings ...string) literals { return literals{spellings, spellings} }

func literalsOf(re *syntax.Regexp) literals {
	switch re.Op {
	case syntax.OpLiteral:
		if text := string(re.Rune); len(text) == len(re.Rune) {
			return exactly(strings.ToLower(text))
		}
	case syntax.OpCharClass:
		return classLiterals(re.Rune)
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginText, syntax.OpEndText:
		return exactly("")
	case syntax.OpCapture:
		return literalsOf(re.Sub[0])
	case syntax.OpPlus:
		return literals{needed: literalsOf(re.Sub[0]).needed}
	case syntax.OpQuest:
		if exact := literalsOf(re.Sub[0]).exact; exact != nil {
			return exactly(append([]string{""}, exact...)...)
		}
	case syntax.OpAlternate:
		return alternateLiterals(re.Sub)
	case syntax.OpConcat:
		return concatLiterals(re.Sub)
	}
	return literals{}
}

func classLiterals(ranges []rune) literals {
	const few = 4
	var spellings []string
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			if r > 127 || len(spellings) == few {
				return literals{}
			}
			spellings = append(spellings, strings.ToLower(string(r)))
		}
	}
	return exactly(spellings...)
}

func alternateLiterals(branches []*syntax.Regexp) literals {
	var all literals
	exact := true
	for _, branch := range branches {
		part := literalsOf(branch)
		if part.needed == nil {
			return literals{}
		}
		exact = exact && part.exact != nil
		all.exact, all.needed = append(all.exact, part.exact...), append(all.needed, part.needed...)
	}
	if !exact {
		all.exact = nil
	}
	return all
}

// concatLiterals joins neighbouring exact parts, and keeps the run whose shortest spelling is longest.
func concatLiterals(parts []*syntax.Regexp) literals {
	var best []string
	consider := func(candidate []string) {
		if shortest(candidate) > shortest(best) {
			best = candidate
		}
	}
	run, whole := []string{""}, true
	for _, sub := range parts {
		part := literalsOf(sub)
		switch {
		case part.exact == nil:
			consider(part.needed)
			run, whole = []string{""}, false
		case len(run)*len(part.exact) > maxSpellings:
			run, whole = part.exact, false
		default:
			run = product(run, part.exact)
		}
		consider(run)
	}
	if whole {
		return literals{exact: run, needed: best}
	}
	return literals{needed: best}
}

func product(heads, tails []string) []string {
	joined := make([]string, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}

func shortest(texts []string) int {
	if len(texts) == 0 {
		return -1
	}
	length := len(texts[0])
	for _, text := range texts {
		length = min(length, len(text))
	}
	return length
}
