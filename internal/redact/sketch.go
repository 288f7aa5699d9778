package redact

import (
	"slices"
	"strings"
)

// sketch tells quickly whether a text has a hint, and so spares most text most patterns.
// That counts where the recorder redacts every line of every log.
type sketch struct {
	lower string
	// pairs notes which bytes follow one another, also across the joiners in a name. It rules most hints out faster than a search does.
	pairs [64]uint64
}

func sketchOf(text string) *sketch {
	s := &sketch{lower: strings.ToLower(text)}
	var before, beforeJoiner byte
	for _, b := range []byte(s.lower) {
		s.pairs[before%64] |= 1 << (b % 64)
		if isJoiner(rune(before)) {
			s.pairs[beforeJoiner%64] |= 1 << (b % 64)
		} else {
			beforeJoiner = before
		}
		before = b
	}
	return s
}

// mayNameSecret is false if every name in the text is public, as most are.
func (s *sketch) mayNameSecret() bool { return slices.ContainsFunc(nameHints, s.hasPairsOf) }

// hasAny reports whether the text has one of the hints, in any case. They are given in lower case.
func (s *sketch) hasAny(hints ...string) bool {
	for _, hint := range hints {
		if s.hasPairsOf(hint) && strings.Contains(s.lower, hint) {
			return true
		}
	}
	return false
}

func (s *sketch) hasPairsOf(hint string) bool {
	for i := 1; i < len(hint); i++ {
		if s.pairs[hint[i-1]%64]&(1<<(hint[i]%64)) == 0 {
			return false
		}
	}
	return true
}
