package logs

import "time"

// Shift moves all the digest's times, for a log whose clock was in another zone.
func (d *Digest) Shift(by time.Duration) {
	d.changeTimes(func(at time.Time) time.Time { return at.Add(by) })
}

// ForgetTimes leaves the digest as if its lines had no times.
func (d *Digest) ForgetTimes() {
	d.changeTimes(func(time.Time) time.Time { return time.Time{} })
	for _, history := range d.Reconciles {
		history.Quiet = 0
	}
}

func (d *Digest) changeTimes(change func(time.Time) time.Time) {
	apply := func(at *time.Time) {
		if !at.IsZero() {
			*at = change(*at)
		}
	}
	apply(&d.Start)
	apply(&d.End)
	d.eachLine(func(line *Line) { apply(&line.Time) })
	for _, history := range d.Reconciles {
		apply(&history.First)
		apply(&history.QuietFrom)
	}
}
