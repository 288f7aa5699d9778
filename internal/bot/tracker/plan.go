package tracker

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/config"
)

// Plan is what to do next. Whoever carries it out brings the History up to date and asks again, until the plan
// is empty. So a write whose reply was lost, a race and a second invocation all end in the same state.
type Plan []Step

// Step is one read or one write.
type Step interface{ step() }

type (
	// Read reads an issue's comments from a position on.
	Read struct {
		Issue *Issue
		From  int
	}
	// ReadEvents reads an issue's events.
	ReadEvents struct{ Issue *Issue }
	// FindFix finds the commit that closed an issue, or else the default branch's head at that time.
	FindFix struct{ Issue *Issue }
	// Compare asks whether one commit contains another.
	Compare struct{ Commit, Ancestor string }
	// ReadOriginal reads a person's issue.
	ReadOriginal struct{ Number int }

	// Open opens an issue.
	Open struct {
		State  stored.Issue
		Labels []string
		// Shown holds the hits to count in its first text, which is what subscribers get by mail. They are recorded afterwards.
		Shown []stored.Ledger
	}
	// Update rewrites an issue's block, and can reopen or close the issue in the same request.
	Update struct {
		Issue *Issue
		State stored.Issue
		// Earlier holds the ledgers of the generations before this one, and of its duplicates.
		Earlier []stored.Ledger
		Reopen  bool
		// Close is the reason to close the issue with, if any.
		Close string
	}
	// Close closes an issue and leaves its body alone.
	Close struct {
		Issue  *Issue
		Reason string
	}
	// Label puts a label on an issue, or takes it off.
	Label struct {
		Issue  *Issue
		Name   string
		Remove bool
	}
	// Post appends an entry or, if Replaces is a comment's id, rewrites that comment.
	Post struct {
		Issue    *Issue
		Entry    stored.Entry
		Replaces int64
		// Proof is Markdown to fold under a hit. CopiedFrom lists the issues that the hits were first recorded in.
		Proof      string
		CopiedFrom []int
	}
	// Delete deletes one of the bot's comments.
	Delete struct {
		Issue   *Issue
		Comment int64
	}
	// Link leaves a note on a person's issue, unless it is there already.
	Link struct {
		Target int
		Note   stored.Note
		Hit    stored.Hit
	}
)

func (Read) step()         {}
func (ReadEvents) step()   {}
func (FindFix) step()      {}
func (Compare) step()      {}
func (ReadOriginal) step() {}
func (Open) step()         {}
func (Update) step()       {}
func (Close) step()        {}
func (Label) step()        {}
func (Post) step()         {}
func (Delete) step()       {}
func (Link) step()         {}

// Planner makes plans for one repository at one moment.
type Planner struct {
	History *History
	Config  config.Config
	Now     time.Time
}

// first returns the first of some plans that is not empty. Each is made only if those before it were.
func first(planners ...func() Plan) Plan {
	for _, next := range planners {
		if plan := next(); len(plan) > 0 {
			return plan
		}
	}
	return nil
}

// firstOf returns the first plan that is not empty, of one for each item.
func firstOf[Item any](items []Item, next func(Item) Plan) Plan {
	for _, item := range items {
		if plan := next(item); len(plan) > 0 {
			return plan
		}
	}
	return nil
}

// update returns the step that stores an issue's ledger, as it stands, in its block.
func (p Planner) update(issue *Issue) Update {
	u := Update{Issue: issue, State: issue.State}
	u.State.Ledger, u.State.Read, u.State.Edited = issue.Ledger(), issue.checkpoint(), lastEdit(issue)
	s := p.History.seriesOf(issue.State.Kind, issue.State.Key)
	counted := s.generations
	if issue == s.head() && issue.State.Kind == stored.Tracking {
		counted = p.merged(s)
		u.State.Passes = p.countPassed(counted)
	}
	for _, other := range counted {
		isLater := slices.Contains(s.generations, other) && other.State.Generation >= issue.State.Generation
		if !isLater {
			u.Earlier = append(u.Earlier, other.Ledger())
		}
	}
	return u
}

// countPassed counts the hits on some issues whose code went on to pass.
func (p Planner) countPassed(issues []*Issue) int {
	passes, named, entries := p.History.passes(), 0, 0
	for _, issue := range issues {
		// Earlier releases stored passes that name no hit.
		entries += len(issue.Ledger().Passes)
		for key := range issue.Ledger().HitTimes {
			if passes[key] {
				named++
			}
		}
	}
	return max(named, entries)
}

// syncBlock removes what was posted twice, and brings the block up to date if any entry has changed it.
func (p Planner) syncBlock(issue *Issue) Plan {
	if plan := issue.catchUp(); plan != nil || issue.thread == nil {
		return plan
	}
	if extra := issue.thread.redundant; len(extra) > 0 {
		return Plan{Delete{issue, extra[0]}}
	}
	// Two runs that copy the inbox's hits at once may each take some that the other does not.
	if extra := issue.thread.trimmed; len(extra) > 0 {
		return Plan{Post{Issue: issue, Entry: extra[0].Entry, Replaces: extra[0].ID}}
	}
	if sameJSON(issue.State.Ledger, issue.Ledger()) && issue.State.Read.DuplicateOf == issue.checkpoint().DuplicateOf {
		return nil
	}
	return Plan{p.update(issue)}
}

// sameJSON compares values as they would be stored, where nil and empty are one.
func sameJSON[T any](a, b T) bool {
	x, _ := json.Marshal(a)
	y, _ := json.Marshal(b)
	return bytes.Equal(x, y)
}

// repair folds the issues that lost a race into the winner, and closes the generations that have been succeeded.
func (p Planner) repair(s series) Plan {
	return first(
		func() Plan {
			return firstOf(s.raceLosers, func(loser *Issue) Plan { return p.foldRaceLoser(s, loser) })
		},
		func() Plan {
			for at, issue := range s.generations[:max(len(s.generations)-1, 0)] {
				if issue.Open && issue.State.Next == 0 {
					u := p.update(issue)
					u.State.Next, u.Close = s.generations[at+1].Number, Completed
					return Plan{u}
				}
			}
			return nil
		},
	)
}

func (p Planner) foldRaceLoser(s series, loser *Issue) Plan {
	if loser.State.FoldedInto != 0 && loser.Comments == loser.State.Read.Count {
		return nil
	}
	return first(loser.readAll, s.head().catchUp,
		func() Plan { return copyHits([]*Issue{loser}, s, func(stored.Hit) bool { return true }) },
		func() Plan {
			if loser.State.FoldedInto != 0 && sameJSON(loser.State.Ledger, loser.Ledger()) {
				return nil
			}
			u := p.update(loser)
			u.State.FoldedInto, u.Close = s.head().Number, Duplicate
			return Plan{u}
		},
	)
}

// maxCopiedHits keeps a comment of copied hits within GitHub's limit.
const maxCopiedHits = 200

// copyHits copies to a series, in one comment, those hits of some issues that match and that it lacks.
func copyHits(from []*Issue, to series, match func(stored.Hit) bool) Plan {
	var hits []stored.Hit
	var sources []int
	for _, issue := range from {
		_, comments := issue.Thread()
		for _, c := range comments {
			for _, hit := range c.Entry.Hits {
				isSame := func(h stored.Hit) bool { return h.Job == hit.Job && h.Fingerprint == hit.Fingerprint }
				if match(hit) && !to.has(hit.Key()) && !slices.ContainsFunc(hits, isSame) {
					hits, sources = append(hits, hit), append(sources, issue.Number)
				}
			}
		}
	}
	if len(hits) == 0 || !to.head().takesComments() {
		return nil
	}
	for len(hits) > maxCopiedHits || (len(hits) > 1 && len(stored.Encode(stored.Entry{Hits: hits})) > stored.MaxBody/2) {
		hits = slices.Clip(hits[:min(len(hits)-1, maxCopiedHits)])
	}
	return Plan{Post{Issue: to.head(), Entry: stored.Entry{Hits: hits}, CopiedFrom: slices.Compact(sources[:len(hits)])}}
}
