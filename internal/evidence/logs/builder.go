package logs

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	tailLines    = 30
	hitSamples   = 16
	errorSamples = 2
	maxTemplates = 64
	// maxJoined bounds a klog entry that spans lines.
	maxJoined = 8 << 10
)

// Builder makes digests, one after another.
type Builder struct {
	patterns   *Patterns
	digest     *Digest
	clock      clock
	errors     map[uint64]*Series
	reconciles reconciles
	tail       [tailLines]heldLine
	tailed     int
	inUsage    bool
	stored     storedLines
	joined     heldLine
	candidates []int
}

// heldLine is a raw line in a buffer that is used again.
type heldLine struct {
	number int
	text   []byte
}

// NewBuilder returns a Builder that looks for the given patterns.
func NewBuilder(patterns *Patterns) *Builder {
	return &Builder{patterns: patterns, digest: &Digest{}, errors: map[uint64]*Series{}, reconciles: newReconciles()}
}

// Add takes the next line of the log.
func (b *Builder) Add(number int, line []byte) {
	b.digest.Lines++
	if number, line = b.stored.join(number, line); number != 0 {
		b.addWhole(number, Uncoloured(line))
	}
}

func (b *Builder) addWhole(number int, line []byte) {
	opens := bytes.HasSuffix(line, []byte("=<"))
	if b.joined.number == 0 {
		if opens {
			b.joined = heldLine{number, append(b.joined.text[:0], line...)}
		} else {
			b.entry(number, line)
		}
		return
	}
	// klog writes a value with line breaks as "key=<", indented lines, and " >".
	_, payload := cutPrefix(line)
	if len(payload) > 0 && payload[0] != '\t' && payload[0] != ' ' {
		b.flush()
		b.addWhole(number, line)
		return
	}
	closes := bytes.HasPrefix(payload, []byte(" >"))
	if len(b.joined.text) < maxJoined || closes && len(b.joined.text) < MaxLine {
		b.joined.text = append(append(b.joined.text, ' '), bytes.TrimSpace(payload)...)
	}
	if closes && !opens {
		b.flush()
	}
}

func (b *Builder) flush() {
	if b.joined.number != 0 {
		b.entry(b.joined.number, b.joined.text)
		b.joined.number = 0
	}
}

// AddDated takes a line whose prefix is already gone, and only looks for the patterns in it.
func (b *Builder) AddDated(number int, text []byte, at time.Time) {
	b.digest.Lines++
	b.match(text, func(offset int) Line { return Line{number, keptAround(text, offset), at} }, 16*hitSamples)
}

func (b *Builder) entry(number int, line []byte) {
	const clockWithin = 100
	stamp, payload := cutPrefix(line)
	if b.digest.Start.IsZero() && b.digest.Lines <= clockWithin {
		b.digest.Start = b.clock.of(stamp, payload)
		b.digest.Zoneless = !b.digest.Start.IsZero() && !b.clock.zoned
	}
	b.match(payload, func(offset int) Line {
		return Line{number, keptAround(payload, offset), b.clock.of(stamp, payload)}
	}, hitSamples)
	if b.skipsUsage(payload) || isFrame(payload) {
		return
	}
	slot := &b.tail[b.tailed%tailLines]
	slot.number, slot.text = number, append(slot.text[:0], shortened(line, maxKept)...)
	b.tailed++

	severity := severityOf(payload)
	if severity != Routine && isEveryday(payload) {
		severity = Routine
	}
	var failure *Line
	if severity != Routine {
		failure = &Line{number, kept(payload), b.clock.of(stamp, payload)}
		b.addError(*failure, severity)
	}
	if history, headLength := b.reconciles.find(b.digest, payload, severity >= Error); history != nil {
		history.add(number, payload[:headLength], b.clock.of(stamp, payload), failure)
	}
}

func (b *Builder) match(text []byte, line func(offset int) Line, samples int) {
	b.candidates = b.patterns.candidates(text, b.candidates[:0])
	for _, id := range b.candidates {
		pattern := b.patterns.patterns[id]
		where := pattern.FindIndex(text)
		if where == nil {
			continue
		}
		series := b.digest.hits[pattern.String()]
		if series == nil {
			if b.digest.hits == nil {
				b.digest.hits = map[string]*Series{}
			}
			series = &Series{}
			b.digest.hits[pattern.String()] = series
		}
		series.add(line(where[0]), samples)
	}
}

func (b *Builder) addError(line Line, severity Severity) {
	key := template(line.Text)
	series := b.errors[key]
	if series == nil {
		if len(b.errors) == maxTemplates {
			delete(b.errors, b.stalestTemplate())
		}
		series = &Series{Severity: severity}
		b.errors[key] = series
	}
	series.add(line, errorSamples)
}

func (b *Builder) stalestTemplate() (stalest uint64) {
	oldest := -1
	for key, series := range b.errors {
		if number := series.Last().Number; oldest < 0 || number < oldest {
			stalest, oldest = key, number
		}
	}
	return stalest
}

// template hashes the words of a line that have no digit, so that repeats of one error fall together.
func template(line string) uint64 {
	const prime = 1099511628211
	var hash, word uint64
	varies := false
	for i := range len(line) {
		switch c := line[i]; {
		case c-'0' <= 9:
			varies = true
		case (c|0x20)-'a' < 26 || c == '-':
			word = (word ^ uint64(c)) * prime
		default:
			if !varies && word != 0 {
				hash = (hash ^ word) * prime
			}
			word, varies = 0, false
		}
	}
	if varies {
		return hash
	}
	return hash ^ word
}

// Finish returns the digest of the lines so far, and starts the next.
func (b *Builder) Finish() *Digest {
	if number, line := b.stored.flush(); number != 0 {
		b.addWhole(number, Uncoloured(line))
	}
	b.flush()
	digest := b.digest
	for i := max(0, b.tailed-tailLines); i < b.tailed; i++ {
		held := b.tail[i%tailLines]
		stamp, payload := cutPrefix(held.text)
		line := Line{held.number, kept(payload), b.clock.of(stamp, payload)}
		if bytes.Contains(payload, []byte("] TRUNCATED: ")) {
			digest.CutOff = true
			continue
		}
		if digest.Tail = append(digest.Tail, line); !line.Time.IsZero() {
			digest.End = line.Time
		}
	}
	digest.Errors = slices.SortedFunc(maps.Values(b.errors), func(x, y *Series) int {
		return cmp.Compare(x.Last().Number, y.Last().Number)
	})
	b.reconciles.finish(digest)
	clear(b.errors)
	b.stored = storedLines{partial: b.stored.partial}
	b.digest, b.tailed, b.inUsage = &Digest{}, 0, false
	return digest
}
