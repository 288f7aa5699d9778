package logs

import (
	"encoding/binary"
	"regexp"
	"slices"
)

// Patterns finds which of many regular expressions match a line, at a cost that hardly depends on
// their number. Each pattern needs some literal text. A line is sampled for pieces of those
// literals through one bit table, and only a pattern whose literal is really there is run.
type Patterns struct {
	patterns []*regexp.Regexp
	sieves   []*sieve
	// always lists the patterns with no literal to go by.
	always []int
}

const (
	// longLiteral is the length from which a literal is found by looking at every fourth byte.
	longLiteral  = 11
	shortLiteral = 4
	tableBits    = 18
	caseBits     = 0x2020202020202020
)

// sieve finds literals of at least width+stride-1 bytes: wherever such a literal lies, one of
// its pieces of width bytes starts at a multiple of stride.
type sieve struct {
	width, stride int
	mask          uint64
	table         [1 << tableBits / 64]uint64
	pieces        map[uint64][]piece
}

type piece struct {
	literal string
	offset  int
	pattern int
}

// NewPatterns prepares the patterns. Duplicates are dropped.
func NewPatterns(patterns []*regexp.Regexp) *Patterns {
	long := &sieve{width: 8, stride: longLiteral - 7, mask: 1<<64 - 1, pieces: map[uint64][]piece{}}
	short := &sieve{width: shortLiteral, stride: 1, mask: 1<<(8*shortLiteral) - 1, pieces: map[uint64][]piece{}}
	set, seen := &Patterns{}, map[string]bool{}
	for _, pattern := range patterns {
		if seen[pattern.String()] {
			continue
		}
		seen[pattern.String()] = true
		id, needed := len(set.patterns), neededLiterals(pattern.String())
		set.patterns = append(set.patterns, pattern)
		if shortest(needed) < shortLiteral {
			set.always = append(set.always, id)
			continue
		}
		for _, literal := range needed {
			if len(literal) >= longLiteral {
				long.add(literal, id)
			} else {
				short.add(literal, id)
			}
		}
	}
	set.sieves = slices.DeleteFunc([]*sieve{long, short}, func(s *sieve) bool { return len(s.pieces) == 0 })
	return set
}

// routine holds words that fill healthy logs, and so make poor pieces to look for.
var routine = regexp.MustCompile(`control{2}|ontrolle|ntroller|reconcil|econcil|namespac|amespace|kubernet|ubernete|bernetes|cluster|resource|endpoint|service|storage|network|request|"level"|"msg"`)

// add indexes the stretch of the literal that is least shared with other literals and with routine lines.
func (s *sieve) add(literal string, pattern int) {
	best, least := 0, -1
	for start := 0; start+s.width+s.stride-1 <= len(literal) && least != 0; start++ {
		load := 0
		for offset := start; offset < start+s.stride; offset++ {
			load += len(s.pieces[s.word([]byte(literal[offset:]))])
		}
		if routine.MatchString(literal[start : start+s.width+s.stride-1]) {
			load += s.stride
		}
		if least < 0 || load < least {
			best, least = start, load
		}
	}
	for offset := best; offset < best+s.stride; offset++ {
		word := s.word([]byte(literal[offset:]))
		s.pieces[word] = append(s.pieces[word], piece{literal, offset, pattern})
		s.table[slot(word)/64] |= 1 << (slot(word) % 64)
	}
}

// word reads the piece at the start of text, blind to case.
func (s *sieve) word(text []byte) uint64 {
	var padded [8]byte
	copy(padded[:], text)
	return (binary.LittleEndian.Uint64(padded[:]) | caseBits) & s.mask
}

func slot(word uint64) uint64 { return word * 0x9E3779B97F4A7C15 >> (64 - tableBits) }

func (s *sieve) marked(word uint64) bool {
	at := slot(word)
	return s.table[at/64]&(1<<(at%64)) != 0
}

// sift appends the patterns whose literals are in the line.
func (s *sieve) sift(line []byte, found []int) []int {
	at := 0
	for ; at+8 <= len(line); at += s.stride {
		if at = s.skip(line, at); at+8 > len(line) {
			break
		}
		found = s.confirm(line, at, found)
	}
	for ; at+s.width <= len(line); at += s.stride {
		if s.marked(s.word(line[at:])) {
			found = s.confirm(line, at, found)
		}
	}
	return found
}

// skip is the hot loop of the whole program. It makes no calls, so that it stays in registers.
//
//go:noinline
func (s *sieve) skip(line []byte, at int) int {
	mask, stride := s.mask, s.stride
	for ; at >= 0 && at <= len(line)-8; at += stride {
		if s.marked((binary.LittleEndian.Uint64(line[at:at+8:at+8]) | caseBits) & mask) {
			break
		}
	}
	return at
}

func (s *sieve) confirm(line []byte, at int, found []int) []int {
	for _, p := range s.pieces[s.word(line[at:])] {
		if start := at - p.offset; start >= 0 && hasFoldedPrefix(line[start:], p.literal) && !slices.Contains(found, p.pattern) {
			found = append(found, p.pattern)
		}
	}
	return found
}

func hasFoldedPrefix(text []byte, lower string) bool {
	if len(text) < len(lower) {
		return false
	}
	for i := range len(lower) {
		if text[i]|0x20 != lower[i]|0x20 {
			return false
		}
	}
	return true
}

// candidates appends the patterns that may match the line.
func (p *Patterns) candidates(line []byte, found []int) []int {
	found = append(found, p.always...)
	for _, s := range p.sieves {
		found = s.sift(line, found)
	}
	return found
}
