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
	// Aliases holds the other fingerprints of the same cause, such as the one that it would have without its rule.
	Aliases []string
	// Complaints holds the fingerprints of what its tests complained of. Other causes may lead to the same complaints.
	Complaints []string
	// Proof is Markdown to fold under the hit's comment.
	Proof string
	// Base is the commit that a pull request was merged with for the test, where known.
	Base string
	// Tested is when the code under test was fixed, and OnDefault says whether that was the default branch or a merge with it.
	Tested    time.Time
	OnDefault bool
	// Rank is the cause's place among those of the run, from 0. Later counts the run's occurrences after this one.
	Rank, Later int
}

func (o Occurrence) fingerprints() []string {
	return append([]string{o.Hit.Fingerprint}, o.Aliases...)
}

func (o Occurrence) sameCause(s stored.Sighting) bool {
	return slices.Contains(o.fingerprints(), s.Fingerprint)
}

// route is the way from a cause to the issue that takes its hits.
type route struct {
	// visited holds each series on the way, where an issue was closed as a duplicate of another. The last takes the hits.
	visited []series
	// original is the person's issue that the last one was closed as a duplicate of.
	original int
}

func (r route) target() series {
	if len(r.visited) == 0 {
		return series{}
	}
	return r.visited[len(r.visited)-1]
}

func (p Planner) route(o Occurrence) route {
	s := p.History.seriesOf(stored.Tracking, o.Hit.Fingerprint)
	for _, alias := range o.Aliases {
		// An issue that another cause has adopted is that cause's, whatever alias the two share.
		if old := p.History.seriesOf(stored.Tracking, alias); s.head() == nil && old.head() != nil && old.head().State.Key == alias {
			s = old
		}
	}
	return p.routeFrom(s)
}

func (p Planner) routeOf(fingerprint string) route {
	return p.routeFrom(p.History.seriesOf(stored.Tracking, fingerprint))
}

func (p Planner) routeFrom(s series) route {
	var r route
	for s.head() != nil && !slices.ContainsFunc(r.visited, func(seen series) bool { return seen.head() == s.head() }) {
		r.visited = append(r.visited, s)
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

// merged returns the issues whose hits count as one cause's: its own generations, and those of its duplicates.
func (p Planner) merged(s series) []*Issue {
	issues := slices.Clone(s.generations)
	for _, issue := range p.History.Issues {
		namesOriginal := issue.State.Kind == stored.Tracking && p.closedAsDuplicate(issue) && issue.checkpoint().DuplicateOf != 0
		if !namesOriginal || slices.Contains(issues, issue) {
			continue
		}
		if r := p.routeOf(issue.State.Key); r.visited[0].head() == issue && r.target().head() == s.head() {
			issues = append(issues, r.visited[0].generations...)
		}
	}
	return issues
}

func (p Planner) rotten(i *Issue) bool { return !i.Open && i.HasLabel(p.Config.Labels.Rotten) }

func (p Planner) closedAsDuplicate(i *Issue) bool {
	if i.Open || p.rotten(i) {
		return false
	}
	read := i.checkpoint()
	// People also write "Duplicate of" and press the plain button, which says "completed".
	saidOnClosing := read.DuplicateSaid.Sub(i.Closed).Abs() <= time.Hour
	return i.Reason == Duplicate || (read.DuplicateOf != 0 && (i.Reason == NotPlanned || saidOnClosing))
}

func (p Planner) closedAsNotPlanned(i *Issue) bool {
	return !i.Open && i.Reason == NotPlanned && !p.rotten(i) && !p.closedAsDuplicate(i)
}

func (p Planner) closedAsFixed(i *Issue) bool {
	return !i.Open && i.Reason != NotPlanned && !p.rotten(i) && !p.closedAsDuplicate(i)
}

// inboxes returns those that may hold hits of the cause.
func (p Planner) inboxes(o Occurrence) []*Issue {
	return slices.DeleteFunc(p.History.ofKind(stored.Inbox), func(i *Issue) bool {
		return i.State.Key != month(o.Hit.Time) && !slices.ContainsFunc(i.Ledger().Recent, o.sameCause)
	})
}

// inboxed returns the cause's hits in the inboxes.
func (p Planner) inboxed(o Occurrence) []stored.Sighting {
	inboxes := History{Issues: p.History.ofKind(stored.Inbox)}
	return inboxes.Sightings(o.sameCause)
}

func month(t time.Time) string { return t.UTC().Format("2006-01") }

// ReadPast plans the reads after which Past is complete.
func (p Planner) ReadPast(o Occurrence) Plan {
	r := p.route(o)
	return first(
		func() Plan { return firstOf(r.visited, func(s series) Plan { return s.head().readLatest() }) },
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

// sameJob takes a step that could not learn its job's id to have been in any job of its attempt.
func sameJob(earlier, s stored.Sighting) bool {
	unknownJobOfAttempt := earlier.Job < 0 && s.Job > 0 && earlier.Run == s.Run && earlier.Attempt == s.Attempt
	return earlier.Job == s.Job || unknownJobOfAttempt
}
