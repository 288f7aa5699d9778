package testlog

import (
	"path"
	"slices"
	"time"
)

// goTiming is the result of a Go test that has ended.
type goTiming struct {
	name     string
	duration time.Duration
	parallel bool
}

// placeHeldBack moves a test whose output was printed only with its package's result, as `go test ./...` does, back to when it ran.
// The tests that came after it in turn, at each level of its name, took up the time in between.
func (r *goRun) placeHeldBack(timings []goTiming) {
	var later time.Duration
	for name := r.Name; name != "."; name = path.Dir(name) {
		at := slices.IndexFunc(timings, func(t goTiming) bool { return t.name == name })
		if at < 0 || timings[at].parallel {
			continue
		}
		for _, other := range timings[at+1:] {
			if path.Dir(other.name) == path.Dir(name) && !other.parallel {
				later += other.duration
			}
		}
	}
	r.endAt(r.End.Add(-later))
}

// settleTimes gives a failed test its window. The package took the given time, if it said so, and ended at the given line.
func (r *goRun) settleTimes(timings []goTiming, took time.Duration, end Line) {
	withResult := !r.End.IsZero() && (end.Time.IsZero() || end.Time.Sub(r.End) < time.Second)
	switch at := r.Complaint.Line.Time; {
	case r.output.kuttl:
	case r.heldBack && withResult && !r.announced && took > r.Duration:
		// Without -v the tests that passed are not listed, and this one may have run at any time.
		r.Start = r.End.Add(-took)
	case r.heldBack && withResult:
		r.placeHeldBack(timings)
	case !r.heldBack && at.After(r.Start) && at.Before(r.End):
		// Its diagnostics and cleanup came after it failed.
		r.End = at
	}
}
