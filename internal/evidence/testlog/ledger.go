package testlog

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// ledger holds finished tests, within the limits.
type ledger struct {
	tests          []*Test
	index          map[testID]*Test
	passed, failed int
	// overflowed is set once a test has been left out.
	overflowed bool
}

type testID struct{ suite, name string }

// add records a test beside any others of its name. It returns nil if there is no room.
func (l *ledger) add(test Test) *Test {
	count, limit := &l.passed, maxPassed
	if test.Failed {
		count, limit = &l.failed, maxFailed
	}
	if *count >= limit {
		l.overflowed = true
		return nil
	}
	*count++
	l.tests = append(l.tests, &test)
	return &test
}

// put records a test in place of its earlier attempt. It returns nil if there is no room.
func (l *ledger) put(test Test) *Test {
	id := testID{test.Suite, test.Name}
	if earlier := l.index[id]; earlier != nil {
		if !test.Failed && (earlier.Failed || earlier.Retried) {
			test.Retried, test.Complaint = true, earlier.Complaint
		}
		if earlier.Failed || !test.Failed {
			*earlier = test
			return earlier
		}
		// A failure must count against the limit on failures.
		earlier.Name = ""
	}
	added := l.add(test)
	if added != nil {
		if l.index == nil {
			l.index = map[testID]*Test{}
		}
		l.index[id] = added
	}
	return added
}

// list returns the tests in the order of their lines.
func (l *ledger) list() []Test {
	var tests []Test
	for _, test := range l.tests {
		if test.Name != "" {
			tests = append(tests, *test)
		}
	}
	slices.SortStableFunc(tests, func(a, b Test) int { return a.FirstLine - b.FirstLine })
	return tests
}

func tooManyTests(file string) string {
	return fmt.Sprintf("%s has too many tests to list; at most %d passed and %d failed ones were kept.", file, maxPassed, maxFailed)
}

func anyFailed(tests []Test) bool {
	return slices.ContainsFunc(tests, func(t Test) bool { return t.Failed })
}

// leaves drops the Go tests that only sum up their subtests. One that failed by itself stays.
func leaves(tests []Test) []Test {
	failedBelow := map[testID]bool{}
	for _, test := range tests {
		for name := test.Name; strings.Contains(name, "/"); {
			name = name[:strings.LastIndexByte(name, '/')]
			id := testID{test.Suite, name}
			failedBelow[id] = failedBelow[id] || test.Failed
		}
	}
	return slices.DeleteFunc(tests, func(test Test) bool {
		failed, isParent := failedBelow[testID{test.Suite, test.Name}]
		return isParent && (failed || !test.Failed)
	})
}

// extend makes line the last of the test's own output, and the first if it has none yet.
func (t *Test) extend(line Line) {
	if t.FirstLine == 0 {
		t.FirstLine, t.Start = line.Number, line.Time
	} else if t.Start.IsZero() {
		t.Start = line.Time
	}
	t.LastLine, t.End = line.Number, line.Time
}

// endAt places a test of known duration on the clock by its end.
func (t *Test) endAt(end time.Time) {
	if !end.IsZero() {
		t.Start, t.End = end.Add(-t.Duration), end
	}
}

// seconds reads a decimal number of seconds; anything else is zero.
func seconds(text string) time.Duration {
	duration, err := time.ParseDuration(strings.ReplaceAll(text, ",", "") + "s")
	if err != nil {
		return 0
	}
	return max(duration, 0)
}

// onClock returns when a line that was printed at one time, and says that it is of a time of day, was written.
// A runner may hold output back. A difference of whole quarters of an hour is one of zones instead.
func onClock(timeOfDay string, printed time.Time) time.Time {
	const day, longestJob, zoneStep, moment = 24 * time.Hour, 6 * time.Hour, 15 * time.Minute, 3 * time.Second
	clock, err := time.Parse(time.TimeOnly, timeOfDay)
	if err != nil || printed.IsZero() {
		return printed
	}
	written := printed.Truncate(day).Add(clock.Sub(clock.Truncate(day)))
	if written.After(printed) {
		written = written.Add(-day)
	}
	lag := printed.Sub(written)
	if lag > longestJob || (lag-lag.Round(zoneStep)).Abs() < moment {
		return printed
	}
	return written
}
