package tracker

import (
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// Occurrence is a hit that is to be recorded.
type Occurrence struct {
	Hit   stored.Hit
	Cause stored.Cause
	// Aliases holds the fingerprint that the cause would have without its rule.
	Aliases []string
	// Proof is Markdown to fold under the hit's comment.
	Proof string
	// Base is the commit that a pull request was merged with for the test, where known.
	Base string
	// Tested is when the code under test was fixed, and OnDefault says whether that was the default branch or a merge with it.
	Tested    time.Time
	OnDefault bool
	// Later counts the run's occurrences that are still to be recorded after this one.
	Later int
}

func (o Occurrence) fingerprints() []string {
	return append([]string{o.Hit.Fingerprint}, o.Aliases...)
}

func (o Occurrence) sameCause(s stored.Sighting) bool {
	return slices.Contains(o.fingerprints(), s.Fingerprint)
}

// route is the way from a cause to the issue that takes its hits.
type route struct {
	// passed holds each series on the way, where an issue was closed as a duplicate of another. The last takes the hits.
	passed []series
	// original is the person's issue that the last one was closed as a duplicate of.
	original int
}

func (r route) target() series {
	if len(r.passed) == 0 {
		return series{}
	}
	return r.passed[len(r.passed)-1]
}

func (p Planner) route(o Occurrence) route {
	s := p.History.seriesOf(stored.Tracking, o.Hit.Fingerprint)
	for _, alias := range o.Aliases {
		// An issue that another rule has named is that rule's, whatever the two share without their rules.
		if old := p.History.seriesOf(stored.Tracking, alias); s.head() == nil && old.head() != nil && old.head().State.Cause.Rule == "" {
			s = old
		}
	}
	var r route
	for s.head() != nil && !slices.ContainsFunc(r.passed, func(seen series) bool { return seen.head() == s.head() }) {
		r.passed = append(r.passed, s)
		if !p.closedAsDuplicate(s.head()) {
			break
		}
		number := s.head().checkpoint().DuplicateOf
		next := p.History.Issue(number)
		if next == nil || next.State.Kind != stored.Tracking {
			r.original = number
			break
		}
		s = p.History.seriesOf(stored.Tracking, next.State.Key)
	}
	return r
}

func (p Planner) rotten(i *Issue) bool { return !i.Open && i.HasLabel(p.Config.Labels.Rotten) }

func (p Planner) closedAsDuplicate(i *Issue) bool {
	return !i.Open && !p.rotten(i) && (i.Reason == Duplicate || (i.Reason == NotPlanned && i.checkpoint().DuplicateOf != 0))
}

func (p Planner) closedAsFixed(i *Issue) bool {
	return !i.Open && !p.rotten(i) && i.Reason != Duplicate && i.Reason != NotPlanned
}

// inboxes returns those that may hold hits of the cause.
func (p Planner) inboxes(o Occurrence) []*Issue {
	return slices.DeleteFunc(p.History.ofKind(stored.Inbox), func(i *Issue) bool {
		return i.State.Key != month(o.Hit.Time) && !slices.ContainsFunc(i.Ledger().Recent, o.sameCause)
	})
}

func month(t time.Time) string { return t.UTC().Format("2006-01") }

// Study plans the reads after which Past is complete.
func (p Planner) Study(o Occurrence) Plan {
	r := p.route(o)
	return first(
		func() Plan { return firstOf(r.passed, func(s series) Plan { return s.head().readLatest() }) },
		func() Plan { return firstOf(p.inboxes(o), (*Issue).catchUp) },
		func() Plan {
			head := r.target().head()
			if head == nil || !p.closedAsFixed(head) {
				return nil
			}
			if head.Fix == nil {
				return Plan{FindFix{head}}
			}
			if question, ok := o.question(*head.Fix); ok && p.History.Ancestry[question] == Unanswered {
				return Plan{question}
			}
			return nil
		},
	)
}

// question is the comparison that shows whether the tested code has a fix. A pull request tests its merge with the base.
func (o Occurrence) question(fix stored.Fix) (Compare, bool) {
	commit := o.Hit.Commit
	if o.Hit.Lane == stored.PullRequest || o.Hit.Lane == stored.Fork {
		commit = o.Base
	}
	return Compare{commit, fix.Commit}, commit != "" && fix.Commit != ""
}

func (p Planner) hasFix(o Occurrence, fix stored.Fix) bool {
	question, _ := o.question(fix)
	if answer := p.History.Ancestry[question]; answer == Contains || answer == Lacks {
		return answer == Contains
	}
	return o.OnDefault && o.Tested.After(fix.Time)
}

// Past is what is known of a cause, apart from the occurrence in hand.
type Past struct {
	// Issue is the tracking issue, and KnownIssue the one that a person wrote. Either may be 0.
	Issue, KnownIssue int
	// Sightings is newest first. Where the tested code has the fix, it leaves out what was seen without the fix.
	Sightings []stored.Sighting
	Fix       *stored.Fix
	HasFix    bool
}

// Past sums up a cause's history, once the plan from Study is empty.
func (p Planner) Past(o Occurrence) Past {
	r := p.route(o)
	past := Past{KnownIssue: r.original}
	if known := p.Config.KnownIssue(o.Hit.Rule, o.fingerprints()...); known != 0 {
		past.KnownIssue = known
	}
	for _, s := range r.passed {
		for _, issue := range s.generations {
			past.Sightings = append(past.Sightings, issue.Ledger().Recent...)
		}
	}
	past.Sightings = append(past.Sightings, p.inboxed(o)...)
	if head := r.target().head(); head != nil {
		past.Issue = head.Number
		if reopened := head.State.Reopened; head.Open && reopened != nil && reopened.Fix != nil {
			past.Fix, past.HasFix = reopened.Fix, true
		} else if p.closedAsFixed(head) && head.Fix != nil {
			past.Fix, past.HasFix = head.Fix, p.hasFix(o, *head.Fix)
		}
	}
	past.Sightings = slices.DeleteFunc(past.Sightings, func(s stored.Sighting) bool {
		return sameJob(s, o.Hit.Sighting) || (past.HasFix && (s.BeforeFix || !s.Time.After(past.Fix.Time)))
	})
	slices.SortFunc(past.Sightings, newestFirst)
	past.Sightings = slices.CompactFunc(past.Sightings, func(a, b stored.Sighting) bool { return a.Job == b.Job })
	return past
}

// inboxed returns the cause's hits in the inboxes.
func (p Planner) inboxed(o Occurrence) []stored.Sighting {
	inboxes := History{Issues: p.History.ofKind(stored.Inbox)}
	return inboxes.Sightings(o.sameCause)
}

// sameJob takes a step that could not learn its job's id to have been in any job of its attempt.
func sameJob(earlier, s stored.Sighting) bool {
	return earlier.Job == s.Job || (earlier.Job < 0 && s.Job > 0 && earlier.Run == s.Run && earlier.Attempt == s.Attempt)
}
