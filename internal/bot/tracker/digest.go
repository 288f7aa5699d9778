package tracker

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	// TrendWeeks is how many weeks the digest's chart shows.
	TrendWeeks = 8
	// returnGap is the silence after which a cause that strikes again is reported as returning.
	returnGap = 4 * Week
)

// Digest is everything that a week's digest says.
type Digest struct {
	// Trend ends with the digest's own week.
	Trend []stored.Week
	// Causes holds tests and causes together, the most hours first. It leaves out Own, which was blamed on a pull request
	// and seen nowhere else, and Unexplained, which has no cause and is not known to recur.
	Causes      []Cost
	Own         Cost
	Unexplained Cost
	Tests       []FlakyTest
	// Candidates groups the failures that no rule explains, commonest first.
	Candidates []Cost
	// FailedJobs counts jobs with hits, and UnexplainedJobs those of them with a failure that no rule explains.
	FailedJobs, UnexplainedJobs int
	Silences                    []Silence
	Ageing                      []Ageing
	// Wrong lists the pull requests and issues in which people reacted to a verdict with 👎.
	Wrong []int
	Gaps  []Count
}

// Standing is how a cause's issue stands.
type Standing int

// The standings.
const (
	NoIssue Standing = iota
	Unfixed
	Stopped
	Fixed
	ClosedAsNotPlanned
	ClosedAsDuplicate
	ClosedAsQuiet
)

// Cost is what some hits cost in a week.
type Cost struct {
	Title string
	// Issue is nil for a cause that is still in the inbox. Original is the person's issue that it is a duplicate of.
	Issue     *Issue
	Original  int
	Standing  Standing
	Assignees []string

	Hits, Before, Pulls int
	Seconds             int
	New, Returned       bool
	// Example is the latest hit.
	Example stored.Sighting
}

func costOf(hits []FiledHit) Cost {
	var cost Cost
	pulls := map[int]bool{}
	for _, hit := range hits {
		cost.Title, cost.Issue, cost.Original, cost.Example = hit.Title, hit.Issue, hit.Original, hit.Sighting
		cost.Hits, cost.Seconds, cost.Returned = cost.Hits+1, cost.Seconds+hit.Seconds, cost.Returned || hit.Returned
		if hit.Pull != 0 {
			pulls[hit.Pull] = true
		}
	}
	cost.Pulls = len(pulls)
	return cost
}

// ReadStandings plans the reads that say how the closed issues among some hits stand: their fixes and their originals.
func (p Planner) ReadStandings(hits []FiledHit) Plan {
	return firstOf(hits, func(hit FiledHit) Plan {
		if _, known := p.History.Originals[hit.Original]; hit.Original != 0 && !known {
			return Plan{ReadOriginal{hit.Original}}
		}
		if issue := hit.Issue; issue != nil && p.closedAsFixed(issue) && issue.Fix == nil {
			return Plan{FindFix{issue}}
		}
		return nil
	})
}

// Digest works out the digest of the last of some weeks, from its hits. Wrong lists the pull requests whose comment has a 👎.
func (p Planner) Digest(weeks []stored.Week, hits []FiledHit, wrong []int) Digest {
	week := weeks[len(weeks)-1]
	d := Digest{Trend: weeks[max(len(weeks)-TrendWeeks, 0):], Silences: p.Silences(weeks), Ageing: p.Ageing(), Wrong: slices.Clone(wrong)}
	var own, unexplained []FiledHit
	for _, group := range groupByCause(hits) {
		if group[0].Issue == nil {
			// A pull request that was blamed at its second failure had the first too.
			all := slices.Clone(group)
			blamed := func(h FiledHit) bool {
				return slices.ContainsFunc(all, func(other FiledHit) bool { return other.Pull == h.Pull && other.Assessment == stored.ThisPR })
			}
			own = append(own, slices.DeleteFunc(slices.Clone(group), func(h FiledHit) bool { return !blamed(h) })...)
			group = slices.DeleteFunc(group, blamed)
		}
		if !p.deservesRow(group) {
			unexplained = append(unexplained, slices.DeleteFunc(group, func(h FiledHit) bool { return h.Retried })...)
			continue
		}
		d.Causes = append(d.Causes, p.costWithPast(group, week.Start, d.Silences))
	}
	slices.SortFunc(d.Causes, func(a, b Cost) int { return cmp.Or(b.Seconds-a.Seconds, newestFirst(a.Example, b.Example)) })
	d.Own, d.Unexplained, d.Tests = costOf(own), costOf(unexplained), p.flakyTests(hits, week)
	d.countFailures(hits)
	return d
}

// groupByCause keeps the order of the hits. Duplicates of one issue of a person are one cause.
func groupByCause(hits []FiledHit) (groups [][]FiledHit) {
	type cause struct {
		issue       int
		fingerprint string
	}
	position := map[cause]int{}
	for _, hit := range hits {
		key := cause{fingerprint: hit.Fingerprint}
		if hit.Issue != nil {
			key = cause{issue: cmp.Or(hit.Original, hit.Issue.Number)}
		}
		if _, seen := position[key]; !seen {
			position[key], groups = len(groups), append(groups, nil)
		}
		groups[position[key]] = append(groups[position[key]], hit)
	}
	return groups
}

// deservesRow reports whether one cause's hits are known for what they are, or are more than one pull request's trouble.
func (p Planner) deservesRow(hits []FiledHit) bool {
	if len(hits) == 0 {
		return false
	}
	hit := hits[0]
	if hit.Issue != nil || hit.Outcome == verdict.Identified {
		return true
	}
	onSeveral := slices.ContainsFunc(hits, func(h FiledHit) bool { return h.Run != hit.Run && (h.Pull == 0 || h.Pull != hit.Pull) })
	return onSeveral && !hit.Vague && hit.Fingerprint != stored.Unexplained
}

// countFailures counts the failed jobs, what no rule explains in them, the evidence that they lacked, and the verdicts marked wrong.
func (d *Digest) countFailures(hits []FiledHit) {
	candidates := map[string][]FiledHit{}
	jobs, unexplainedJobs, gaps := map[int64]bool{}, map[int64]bool{}, map[string]int{}
	for _, hit := range hits {
		if hit.ThumbsDown > 0 {
			d.Wrong = append(d.Wrong, hit.Holder)
		}
		if hit.Retried {
			continue
		}
		jobs[hit.Job] = true
		if group, ok := candidateGroup(hit); ok {
			hit.Title, unexplainedJobs[hit.Job] = group, true
			candidates[group] = append(candidates[group], hit)
		}
		for _, gap := range hit.Gaps {
			gaps[gap]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		d.Candidates = append(d.Candidates, costOf(candidates[name]))
	}
	slices.SortStableFunc(d.Candidates, func(a, b Cost) int { return b.Hits - a.Hits })
	d.Wrong = slices.Compact(slices.Sorted(slices.Values(d.Wrong)))
	d.FailedJobs, d.UnexplainedJobs, d.Gaps = len(jobs), len(unexplainedJobs), Rank(gaps)
}

// candidateGroup names what a new rule would have to explain.
func candidateGroup(hit FiledHit) (string, bool) {
	switch {
	case hit.Outcome != verdict.Identified && hit.Fingerprint != stored.Unexplained:
		return hit.Title, true
	case len(hit.Unexplained) > 0:
		return "No cause found for `" + strings.Join(hit.Unexplained, "`, `") + "`", true
	default:
		return hit.Title, hit.Fingerprint == stored.Unexplained
	}
}

// costWithPast totals a cause's week, and compares it with what came before.
func (p Planner) costWithPast(hits []FiledHit, start time.Time, silences []Silence) Cost {
	cost := costOf(hits)
	if cost.Issue != nil {
		cost.Title, cost.Assignees, cost.Standing = cost.Issue.State.Cause.Name(), cost.Issue.Assignees, p.standing(cost, silences)
	}
	if cost.Original != 0 {
		cost.Assignees = p.History.Originals[cost.Original].Assignees
	}
	times := p.timesOfCause(hits)
	var before time.Time
	for _, t := range times {
		if t.Before(start) {
			before = latest(before, t)
		}
	}
	cost.Before, cost.New = countIn(times, start.Add(-Week)), before.IsZero()
	hadStopped := slices.ContainsFunc(p.History.ofKind(stored.Digest), func(digest *Issue) bool {
		return slices.ContainsFunc(digest.State.Stopped, func(s stored.Stop) bool {
			return cost.Issue != nil && s.Issue == cost.Issue.Number && s.LastHit.Equal(before)
		})
	})
	cost.Returned = cost.Returned || hadStopped || (!cost.New && start.Sub(before) >= returnGap)
	return cost
}

func (p Planner) standing(cost Cost, silences []Silence) Standing {
	issue := cost.Issue
	switch {
	case p.closedAsFixed(issue):
		return Fixed
	case slices.ContainsFunc(silences, func(s Silence) bool { return s.Issue == issue.Number && s.Stopped() }):
		return Stopped
	case issue.Open, p.History.Originals[cost.Original].Open:
		return Unfixed
	case p.closedAsDuplicate(issue):
		return ClosedAsDuplicate
	case p.rotten(issue):
		return ClosedAsQuiet
	default:
		return ClosedAsNotPlanned
	}
}

// timesOfCause returns the time of every known hit of the cause of some hits, wherever it is recorded.
func (p Planner) timesOfCause(hits []FiledHit) (times []time.Time) {
	byKey := map[string]int64{}
	var causes []string
	for _, hit := range hits {
		if slices.Contains(causes, hit.Fingerprint) {
			continue
		}
		causes = append(causes, hit.Fingerprint)
		for _, s := range p.inboxed(Occurrence{Hit: hit.Hit}) {
			byKey[s.Key()] = s.Time.Unix()
		}
		if hit.Issue != nil {
			for _, issue := range p.merged(p.History.seriesOf(stored.Tracking, hit.Issue.State.Key)) {
				maps.Copy(byKey, issue.Ledger().HitTimes)
			}
		}
	}
	for _, unix := range byKey {
		times = append(times, time.Unix(unix, 0))
	}
	return times
}
