package tracker

import (
	"math"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// chanceOfShare is Fisher's exact test, one-sided: the chance that so many of the hits or more would fall on one side by luck.
func chanceOfShare(with, without stored.Share) float64 {
	hits, runs := with.Hits+without.Hits, with.Runs+without.Runs
	if with.Hits > with.Runs || without.Hits > without.Runs {
		return 1
	}
	chance := 0.0
	for k := with.Hits; k <= min(hits, with.Runs); k++ {
		chance += math.Exp(logChoose(with.Runs, k) + logChoose(without.Runs, hits-k) - logChoose(runs, hits))
	}
	return chance
}

// chanceOfLead is the chance that one of two equal periods would have so many of their hits or more by luck.
func chanceOfLead(more, fewer int) float64 {
	hits, chance := more+fewer, 0.0
	for k := more; k <= hits; k++ {
		chance += math.Exp(logChoose(hits, k) - float64(hits)*math.Ln2)
	}
	return chance
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}
