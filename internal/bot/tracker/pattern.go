package tracker

import (
	"maps"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// patternChance is how unlikely a pattern must be by luck, after allowing for the number that were tried.
const patternChance = 0.01

// jobShare is some runs of a job on one kind of runner, or a hit in one.
type jobShare struct {
	stored.Share
	name   string
	runner []string
}

// jobFamily returns a job's name without its matrix values.
func jobFamily(name string) string {
	family, _, _ := strings.Cut(name, " (")
	return family
}

// matrixValues returns the values that GitHub adds to the name of a matrix's job, as in "e2e (v1.34, arm64)".
func matrixValues(name string) []string {
	_, rest, found := strings.Cut(name, " (")
	if !found {
		return nil
	}
	values, _, _ := strings.Cut(rest, ")")
	return strings.Split(values, ", ")
}

// findPatterns returns, for each trait, the value that the hits favour most, if chance does not explain it.
// Runners and matrix values are compared within the jobs that were hit, since the others may not run the test at all.
func findPatterns(all []jobShare, families []string) []stored.Pattern {
	own := slices.DeleteFunc(slices.Clone(all), func(j jobShare) bool { return !slices.Contains(families, jobFamily(j.name)) })
	byTrait := [][]stored.Pattern{
		splits(stored.RunnerLabel, own, func(j jobShare) []string { return j.runner }),
		splits(stored.MatrixValue, own, func(j jobShare) []string { return matrixValues(j.name) }),
		splits(stored.JobName, all, func(j jobShare) []string { return []string{jobFamily(j.name)} }),
	}
	limit := patternChance / float64(max(len(slices.Concat(byTrait...)), 1))
	var found []stored.Pattern
	for _, candidates := range byTrait {
		best, bestChance := -1, limit
		for at, candidate := range candidates {
			if chance := chanceOfShare(candidate.With, candidate.Without); chance < bestChance {
				best, bestChance = at, chance
			}
		}
		if best >= 0 {
			found = append(found, candidates[best])
		}
	}
	return found
}

// splits divides jobs by each value of a trait. Jobs with no value are left out, and values that divide them alike are joined.
func splits(trait stored.Trait, jobs []jobShare, valuesOf func(jobShare) []string) []stored.Pattern {
	var total stored.Share
	with, members := map[string]stored.Share{}, map[string][]int{}
	for at, job := range jobs {
		values := slices.Compact(slices.Sorted(slices.Values(valuesOf(job))))
		if len(values) > 0 {
			total = addShares(total, job.Share)
		}
		for _, value := range values {
			with[value], members[value] = addShares(with[value], job.Share), append(members[value], at)
		}
	}
	var patterns []stored.Pattern
	var divisions [][]int
	for _, value := range slices.Sorted(maps.Keys(with)) {
		without := stored.Share{Hits: total.Hits - with[value].Hits, Runs: total.Runs - with[value].Runs}
		if same := slices.IndexFunc(divisions, func(d []int) bool { return slices.Equal(d, members[value]) }); same >= 0 {
			patterns[same].Value += ", " + value
		} else if without.Runs > 0 {
			patterns = append(patterns, stored.Pattern{Trait: trait, Value: value, With: with[value], Without: without})
			divisions = append(divisions, members[value])
		}
	}
	return patterns
}

func addShares(a, b stored.Share) stored.Share {
	return stored.Share{Hits: a.Hits + b.Hits, Runs: a.Runs + b.Runs}
}
