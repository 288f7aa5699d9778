package tracker

import (
	"cmp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	// RecentWindow is how far apart two hits may be for one to vouch for the other, and how old a green run may be.
	RecentWindow = 14 * Day
	// proofWindow is how long a pass on the same code vouches for a cause. A rare flake needs longer than RecentWindow to show two.
	proofWindow = 60 * Day
)

// Past is what is known of a cause, apart from the occurrence in hand.
type Past struct {
	// Issue is the tracking issue, and KnownIssue the one that a person wrote. Either may be 0.
	Issue, KnownIssue int
	// Sightings is newest first. Where the tested code has the fix, it leaves out what was seen without the fix.
	Sightings []stored.Sighting
	Fix       *stored.Fix
	HasFix    bool

	labelled   verdict.Class
	notPlanned bool
	rate       stored.Share
	passes     passSet
}

// Past sums up a cause's history, once the plan from ReadPast is empty.
func (p Planner) Past(o Occurrence) Past {
	r := p.route(o)
	past := Past{Sightings: p.inboxed(o), passes: p.History.passes()}
	past.KnownIssue = cmp.Or(p.Config.KnownIssue(o.Hit.Rule, o.Hit.Tests, o.fingerprints()), r.original)
	if head := r.target().head(); head != nil {
		past.Issue, past.labelled, past.notPlanned = head.Number, p.labelledClass(head), p.closedAsNotPlanned(head)
		for _, issue := range p.merged(r.target()) {
			past.Sightings = append(past.Sightings, issue.vouchingFor(o)...)
		}
		if rate := head.State.Rate; rate != nil && o.Hit.Time.Sub(rate.Until) < rateWeeks*Week {
			past.rate = rate.Share
		}
		if reopened := head.State.Reopened; head.Open && reopened != nil && reopened.Fix != nil {
			past.Fix, past.HasFix = reopened.Fix, true
		} else if p.closedAsFixed(head) && head.Fix != nil {
			past.Fix, past.HasFix = head.Fix, p.hasFix(o, *head.Fix)
		}
	}
	past.Sightings = slices.DeleteFunc(past.Sightings, func(s stored.Sighting) bool {
		lackedFix := past.HasFix && (s.BeforeFix || !s.Time.After(past.Fix.Time))
		// A step's complaint says nothing of which tests ran, so only the job's name can show the suite to be the same.
		mayBeOtherSuite := o.Cause.Complaint && o.Hit.Test == "" && jobFamily(s.JobName) != jobFamily(o.Hit.JobName)
		return sameJob(s, o.Hit.Sighting) || lackedFix || mayBeOtherSuite
	})
	slices.SortFunc(past.Sightings, newestFirst)
	past.Sightings = slices.CompactFunc(past.Sightings, func(a, b stored.Sighting) bool { return a.Job == b.Job })
	return past
}

// vouchingFor returns the issue's recent hits. A complaint and the cause found beneath it share an issue, but not their proof.
func (i *Issue) vouchingFor(o Occurrence) []stored.Sighting {
	symptom := i.State.Symptom
	return slices.DeleteFunc(slices.Clone(i.Ledger().Recent), func(s stored.Sighting) bool {
		return symptom != "" && (s.Fingerprint == symptom) != slices.Contains(o.fingerprints(), symptom)
	})
}

// Describe puts into a finding what the stored history says of its hit.
func (p Past) Describe(f *stored.Finding, hit stored.Sighting) {
	f.Issue, f.KnownIssue, f.Fix, f.HasFix = p.Issue, p.KnownIssue, p.Fix, p.HasFix
	f.NotPlanned, f.Rate = p.notPlanned, p.rate
	p.countElsewhere(f, hit)
	earlier := p.independentOf(hit, proofWindow)
	f.Passes = p.passes.countRuns(earlier)
	f.SeenBefore = !f.Vague && slices.ContainsFunc(untouched(earlier), trusted)
	f.Outage = slices.ContainsFunc(p.independentOf(hit, Day), trusted)
	switch {
	case p.labelled != "":
		f.Labelled = true
		// Infrastructure is labelled as a flake too.
		if p.labelled != verdict.Flake || f.Class != verdict.Infrastructure {
			f.Class = p.labelled
		}
	case Proven(*f) && f.Class != verdict.Infrastructure:
		f.Class = verdict.Flake
	}
}

// countElsewhere counts the default branch's runs and the unrelated pull requests that showed the cause near a hit.
func (p Past) countElsewhere(f *stored.Finding, hit stored.Sighting) {
	others := p.independentOf(hit, RecentWindow)
	runs := map[int64]bool{}
	for _, s := range others {
		if s.Lane == stored.DefaultBranch {
			runs[s.Run] = true
		}
	}
	f.DefaultRuns, f.OtherPulls = len(runs), 0
	if !f.Vague {
		f.OtherPulls = countUnrelated(untouched(others))
	}
	f.DoubtfulPulls = max(countUnrelated(others)-f.OtherPulls, 0)
}

// independentOf returns the sightings within some time of a hit that cannot share a mistake with it.
func (p Past) independentOf(hit stored.Sighting, window time.Duration) []stored.Sighting {
	return slices.DeleteFunc(p.within(hit, window), func(s stored.Sighting) bool {
		return s.Lane != stored.DefaultBranch && !unrelated(s, hit)
	})
}

func (p Past) within(hit stored.Sighting, window time.Duration) []stored.Sighting {
	return slices.DeleteFunc(slices.Clone(p.Sightings), func(s stored.Sighting) bool { return s.Time.Sub(hit.Time).Abs() > window })
}

// Repeats returns the hits that the same job of the same pull request had before this one, latest first.
// It stops at one that passed, or that was the default branch's fault.
func (p Past) Repeats(hit stored.Sighting) []stored.Sighting {
	order := func(a, b stored.Sighting) int { return cmp.Or(cmp.Compare(b.Run, a.Run), b.Attempt-a.Attempt) }
	earlier := slices.DeleteFunc(slices.Clone(p.Sightings), func(s stored.Sighting) bool {
		return hit.Pull == 0 || s.Pull != hit.Pull || s.Lane != hit.Lane || s.JobName != hit.JobName || order(hit, s) >= 0
	})
	slices.SortFunc(earlier, order)
	explained := func(s stored.Sighting) bool { return p.passes.follows(s) || s.Assessment == stored.Broken }
	if at := slices.IndexFunc(earlier, explained); at >= 0 {
		return earlier[:at]
	}
	return earlier
}

// trusted reports whether a hit's evidence may vouch. A fork writes its own, and a merge queue may hold the pull request in hand.
func trusted(s stored.Sighting) bool {
	return s.Lane == stored.DefaultBranch || s.Lane == stored.PullRequest
}

// untouched leaves out the hits that their own pull request may have caused.
func untouched(sightings []stored.Sighting) []stored.Sighting {
	return slices.DeleteFunc(slices.Clone(sightings), func(s stored.Sighting) bool { return s.Touched })
}

// unrelated reports whether two hits are on pull requests that cannot share a mistake.
func unrelated(a, b stored.Sighting) bool {
	origin := func(s stored.Sighting) int { return cmp.Or(s.BackportOf, s.Pull) }
	return a.Author != b.Author && a.Pull != b.Pull && origin(a) != origin(b)
}

// countUnrelated counts pull requests that are unrelated to each other. A fork's proves nothing.
func countUnrelated(sightings []stored.Sighting) int {
	var kept []stored.Sighting
	for _, s := range sightings {
		related := slices.ContainsFunc(kept, func(k stored.Sighting) bool { return !unrelated(k, s) })
		if s.Lane == stored.PullRequest && s.Pull != 0 && !related {
			kept = append(kept, s)
		}
	}
	return len(kept)
}
