// Package logs reduces a log of any length to a bounded digest, in one pass.
package logs

import (
	"regexp"
	"slices"
	"time"
)

// Digest is what is kept of a log.
type Digest struct {
	Lines int
	// Start and End are the times of the first and last lines that have one.
	Start, End time.Time
	// Zoneless is set when those times name no zone, and were taken for UTC.
	Zoneless bool
	// CutOff is set when the collector says that it did not get the whole log.
	CutOff bool
	// Tail holds the last lines, without stack frames.
	Tail []Line
	// Errors holds a series for each kind of error line, in order of last appearance.
	Errors []*Series
	// Reconciles holds a history for each object that the log's controllers worked on.
	Reconciles []*History
	// Crowded is set when there were more such objects than a digest keeps.
	Crowded bool
	// Kinds lists the kinds that the log's controllers watch, in lower case.
	Kinds []string

	hits map[string]*Series
}

// Hits returns the lines that matched one of the Patterns, or nil.
func (d *Digest) Hits(pattern *regexp.Regexp) *Series { return d.hits[pattern.String()] }

// Series stands for lines of one sort.
type Series struct {
	Count    int
	Severity Severity
	// Samples holds the first line, the last, and an even spread of those between.
	Samples []Line
	// stride is how many lines each sample stands for.
	stride int
}

// Last returns the latest line.
func (s *Series) Last() Line { return s.Samples[len(s.Samples)-1] }

func (s *Series) add(line Line, limit int) {
	s.stride = max(s.stride, 1)
	// The last sample is provisional unless it falls on the stride.
	if s.Count > 0 && (s.Count-1)%s.stride != 0 {
		s.Samples = s.Samples[:len(s.Samples)-1]
	}
	if len(s.Samples) >= limit {
		for i := range (len(s.Samples) + 1) / 2 {
			s.Samples[i] = s.Samples[2*i]
		}
		s.Samples, s.stride = s.Samples[:(len(s.Samples)+1)/2], 2*s.stride
	}
	s.Samples = append(s.Samples, line)
	s.Count++
}

// ErrorLine returns the line that best says why the log's program failed, if any looks like trouble.
func (d *Digest) ErrorLine() (Line, bool) {
	var best *Series
	for _, series := range d.Errors {
		if best == nil || d.outranks(series, best) {
			best = series
		}
	}
	if best == nil {
		return Line{}, false
	}
	return best.Last(), true
}

// outranks prefers the last words of a log to older ones; among those the graver; and among
// equals the first of a fatal burst, which names the cause, or else the latest.
func (d *Digest) outranks(later, earlier *Series) bool {
	if !d.InTail(earlier.Last()) {
		return d.InTail(later.Last()) || later.Severity >= earlier.Severity
	}
	return later.Severity > earlier.Severity || later.Severity == earlier.Severity && later.Severity != Fatal
}

// InTail reports whether the line is among the last of the log.
func (d *Digest) InTail(line Line) bool { return len(d.Tail) > 0 && line.Number >= d.Tail[0].Number }

// Keeps reports whether the line with this number is among those that the digest has kept.
func (d *Digest) Keeps(number int) (kept bool) {
	d.eachLine(func(line *Line) { kept = kept || line.Number == number })
	return kept
}

// Size estimates the digest's memory.
func (d *Digest) Size() int {
	size := 256
	d.eachLine(func(line *Line) { size += 64 + len(line.Text) })
	return size + 128*len(d.Reconciles)
}

// Dated reports whether the digest's times have years.
func (d *Digest) Dated() bool { return d.Start.Year() != noYear && d.End.Year() != noYear }

// SetYear completes times that have no year, from a time near them.
func (d *Digest) SetYear(near time.Time) {
	d.changeTimes(func(at time.Time) time.Time { return inYearOf(at, near) })
}

func (d *Digest) eachLine(visit func(*Line)) {
	all := slices.Clone(d.Errors)
	for _, series := range d.hits {
		all = append(all, series)
	}
	for _, series := range append(all, &Series{Samples: d.Tail}) {
		for i := range series.Samples {
			visit(&series.Samples[i])
		}
	}
	for _, history := range d.Reconciles {
		visit(&history.Last)
		for i := range history.Failures {
			visit(&history.Failures[i].Line)
			visit(&history.Failures[i].Next)
		}
	}
}
