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
	// Causes is dearest first. It leaves out Own: what was blamed on a pull request and seen nowhere else.
	Causes      []Cost
	Own         Cost
	Unexplained Cost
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

// Cost is what some hits cost in a week.
type Cost struct {
	Title string
	Class verdict.Class
	// Issue is nil for a cause that is still in the inbox.
	Issue                *Issue
	Hits, Before, Pulls  int
	Seconds              int
	New, Returned, Fixed bool
	// Example is the latest hit.
	Example stored.Sighting
}

func costOf(hits []FiledHit) Cost {
	var cost Cost
	pulls := map[int]bool{}
	for _, hit := range hits {
		cost.Title, cost.Class, cost.Issue, cost.Example = hit.Title, hit.Class, hit.Issue, hit.Sighting
		cost.Hits, cost.Seconds, cost.Returned = cost.Hits+1, cost.Seconds+hit.Seconds, cost.Returned || hit.Returned
		if hit.Pull != 0 {
			pulls[hit.Pull] = true
		}
	}
	cost.Pulls = len(pulls)
	return cost
}

// StudyFixes plans the reads that name the fix of each closed cause among some hits.
func (p Planner) StudyFixes(hits []FiledHit) Plan {
	return firstOf(hits, func(hit FiledHit) Plan {
		if issue := hit.Issue; issue != nil && p.closedAsFixed(issue) && issue.Fix == nil {
			return Plan{FindFix{issue}}
		}
		return nil
	})
}

// Digest works out the digest of the last of some weeks, from its hits. Wrong lists the pull requests whose comment has a 👎.
func (p Planner) Digest(weeks []stored.Week, hits []FiledHit, wrong []int) Digest {
	start := weeks[len(weeks)-1].Start
	d := Digest{Trend: weeks[max(len(weeks)-TrendWeeks, 0):], Silences: p.Silences(weeks), Ageing: p.Ageing(), Wrong: slices.Clone(wrong)}
	type cause struct {
		issue       *Issue
		fingerprint string
	}
	var own, unexplained []FiledHit
	byCause, candidates := map[cause][]FiledHit{}, map[string][]FiledHit{}
	jobs, unexplainedJobs, gaps := map[int64]bool{}, map[int64]bool{}, map[string]int{}
	for _, hit := range hits {
		switch {
		case hit.Issue != nil:
			byCause[cause{issue: hit.Issue}] = append(byCause[cause{issue: hit.Issue}], hit)
		case hit.Assessment == stored.ThisPR:
			own = append(own, hit)
		case hit.Outcome == verdict.Identified:
			byCause[cause{fingerprint: hit.Fingerprint}] = append(byCause[cause{fingerprint: hit.Fingerprint}], hit)
		default:
			unexplained = append(unexplained, hit)
		}
		jobs[hit.Job] = true
		if group, ok := candidateGroup(hit); ok {
			hit.Title, unexplainedJobs[hit.Job] = group, true
			candidates[group] = append(candidates[group], hit)
		}
		for _, gap := range hit.Gaps {
			gaps[gap]++
		}
		if hit.ThumbsDown > 0 {
			d.Wrong = append(d.Wrong, hit.Holder)
		}
	}
	for _, group := range byCause {
		d.Causes = append(d.Causes, p.withPast(costOf(group), start))
	}
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		d.Candidates = append(d.Candidates, costOf(candidates[name]))
	}
	slices.SortFunc(d.Causes, func(a, b Cost) int { return cmp.Or(b.Seconds-a.Seconds, newestFirst(a.Example, b.Example)) })
	slices.SortStableFunc(d.Candidates, func(a, b Cost) int { return b.Hits - a.Hits })
	slices.Sort(d.Wrong)
	d.Own, d.Unexplained, d.Wrong = costOf(own), costOf(unexplained), slices.Compact(d.Wrong)
	d.FailedJobs, d.UnexplainedJobs, d.Gaps = len(jobs), len(unexplainedJobs), Rank(gaps)
	return d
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

// withPast compares a cause's week with what came before it.
func (p Planner) withPast(cost Cost, start time.Time) Cost {
	var times []time.Time
	if cost.Issue != nil {
		state := cost.Issue.State
		times = p.History.seriesOf(stored.Tracking, state.Key).hitTimes()
		cost.Title, cost.Class, cost.Fixed = state.Cause.Title, state.Cause.Class, p.closedAsFixed(cost.Issue)
	} else {
		for _, s := range p.inboxed(Occurrence{Hit: stored.Hit{Sighting: cost.Example}}) {
			times = append(times, s.Time)
		}
	}
	var before time.Time
	for _, t := range times {
		if t.Before(start) {
			before = latest(before, t)
		}
	}
	cost.Before, cost.New = countIn(times, start.Add(-Week)), before.IsZero()
	stopped := slices.ContainsFunc(p.History.ofKind(stored.Digest), func(digest *Issue) bool {
		return slices.ContainsFunc(digest.State.Stopped, func(s stored.Stop) bool {
			return cost.Issue != nil && s.Issue == cost.Issue.Number && s.LastHit.Equal(before)
		})
	})
	cost.Returned = cost.Returned || stopped || (!cost.New && start.Sub(before) >= returnGap)
	return cost
}

// Publish plans a digest's issue, and the closing of those before it. Current says whether an issue shows the digest as it is.
func (p Planner) Publish(state stored.Issue, current func(*Issue) bool) Plan {
	s := p.History.seriesOf(stored.Digest, state.Key)
	if s.head() == nil {
		state.Opened = p.Now
		return Plan{Open{State: state, Labels: []string{p.Config.Labels.Tracking}}}
	}
	return first(func() Plan { return p.mend(s) }, func() Plan {
		if current(s.head()) {
			return nil
		}
		u := p.update(s.head())
		u.State.Weeks, u.State.Stopped = state.Weeks, state.Stopped
		return Plan{u}
	}, func() Plan {
		return firstOf(p.History.ofKind(stored.Digest), func(old *Issue) Plan {
			// One that a person has reopened stays open.
			if old.Open && old.Reason == "" && old.State.Key < state.Key && !p.exempt(old) {
				return Plan{Close{old, Completed}}
			}
			return nil
		})
	})
}
