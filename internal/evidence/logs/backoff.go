package logs

import "time"

// Backoff is a run of failed reconciles whose retries came ever further apart.
type Backoff struct {
	Attempts    int
	First, Last Failure
	// Wait is the last pause between two attempts. The next is about twice as long.
	Wait time.Duration
}

// Backoff returns the run that reached the longest pause, if there is one of at least three growing pauses.
// Events on the object trigger retries of their own, so an early attempt does not end a run: a pause
// that is shorter than an earlier one is merely not counted as growth.
func (h *History) Backoff() (Backoff, bool) {
	const growth, leastSteps, newRunAfter = 1.5, 3, 8
	var best, run Backoff
	steps := 0
	for i, failure := range h.Failures {
		pause := failure.Time.Sub(run.Last.Time)
		if i == 0 || failure.Time.IsZero() || pause > max(newRunAfter*run.Wait, time.Minute) {
			run, steps = Backoff{Attempts: 1, First: failure, Last: failure}, 0
			continue
		}
		run.Attempts, run.Last = run.Attempts+1, failure
		if float64(pause) > growth*float64(run.Wait) {
			run.Wait, steps = pause, steps+1
		}
		if steps >= leastSteps && run.Wait >= best.Wait {
			best = run
		}
	}
	return best, best.Attempts > 0
}
