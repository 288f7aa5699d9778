package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

const (
	// maxUnsureWrites is how many writes may go unanswered before the invocation gives up.
	maxUnsureWrites = 4
	// maxRounds, and so many more for each issue, stops a plan that GitHub's answers never satisfy.
	maxRounds, maxRoundsPerIssue = 150, 10
	// maxWritesPerRun bounds what one run changes in the issues, and leaves room for its pull request's comment.
	maxWritesPerRun = 100
	// settleTime is long enough for another job's write, already under way, to land.
	settleTime = time.Second
)

var (
	errUnsettled     = fmt.Errorf("%w: the repository kept changing, or did not show what was written", github.ErrUnsure)
	errTooManyWrites = fmt.Errorf("stopped after %d changes to issues; triage the run again to record the rest", maxWritesPerRun)
)

// execute follows plans until there is nothing left to do.
func (s *issueStore) execute(ctx context.Context, next func(tracker.Planner) tracker.Plan) error {
	unsure := 0
	for range maxRounds + maxRoundsPerIssue*len(s.history.Issues) {
		plan := next(s.planner())
		if len(plan) == 0 {
			return nil
		}
		for _, step := range plan {
			isRead, err := s.read(ctx, step)
			if !isRead {
				err = s.write(ctx, step)
			}
			if !isRead && errors.Is(err, github.ErrUnsure) && unsure < maxUnsureWrites {
				unsure++
				if err = s.rereadAfter(ctx, step); err == nil {
					break
				}
			}
			if err != nil {
				return err
			}
		}
	}
	return errUnsettled
}

func (s *issueStore) read(ctx context.Context, step tracker.Step) (isRead bool, err error) {
	switch step := step.(type) {
	case tracker.Read:
		return true, s.readComments(ctx, step.Issue, step.From)
	case tracker.ReadEvents:
		return true, s.readEvents(ctx, step.Issue)
	case tracker.FindFix:
		return true, s.findFix(ctx, step.Issue)
	case tracker.ReadOriginal:
		return true, s.readOriginal(ctx, step.Number)
	case tracker.Compare:
		return true, s.compare(ctx, step)
	default:
		return false, nil
	}
}

func (s *issueStore) write(ctx context.Context, step tracker.Step) error {
	if s.writesLeft == 0 {
		return errTooManyWrites
	}
	if s.writesLeft > 0 && s.DryRun == nil {
		s.writesLeft--
	}
	switch step := step.(type) {
	case tracker.Open:
		return s.openIssue(ctx, step)
	case tracker.Update:
		return s.updateIssue(ctx, step)
	case tracker.Close:
		return s.editIssue(ctx, step.Issue, github.IssueEdit{State: "closed", Reason: step.Reason})
	case tracker.Label:
		return s.label(ctx, step)
	case tracker.Post:
		return s.post(ctx, step)
	case tracker.Delete:
		return s.deleteEntry(ctx, step)
	case tracker.Link:
		return s.link(ctx, step)
	default:
		panic(fmt.Sprintf("unknown step %T", step))
	}
}

// rereadAfter reads whatever an unanswered write may have changed, so that the next plan repeats it only if it was lost.
func (s *issueStore) rereadAfter(ctx context.Context, step tracker.Step) error {
	if err := s.pause(ctx, settleTime, 2*settleTime); err != nil {
		return err
	}
	var issue *tracker.Issue
	switch step := step.(type) {
	case tracker.Open:
		_, err := s.listNewIssues(ctx)
		return err
	case tracker.Update:
		issue = step.Issue
	case tracker.Close:
		issue = step.Issue
	case tracker.Label:
		issue = step.Issue
	case tracker.Post:
		issue = step.Issue
	case tracker.Delete:
		issue = step.Issue
	default:
		return nil
	}
	raw, err := s.api.Issue(ctx, issue.Number)
	if err != nil {
		return err
	}
	issue.Events = nil
	return s.reload(issue, raw)
}

// reload takes GitHub's word for an issue that has changed under the plan.
func (s *issueStore) reload(issue *tracker.Issue, raw github.Issue) error {
	issue.MarkOutdated()
	if err := s.refresh(issue, raw); !errors.Is(err, stored.ErrAbsent) {
		return err
	}
	return nil
}

func (s *issueStore) post(ctx context.Context, step tracker.Post) error {
	thread, body := github.Thread{Number: step.Issue.Number}, s.site.Entry(step)
	// Only a step's hits are rewritten later, so only their text needs a line that ends it.
	notes := s.notes[step.Replaces]
	if notes != (stored.Notes{}) || slices.ContainsFunc(step.Entry.Hits, func(hit stored.Hit) bool { return hit.Provisional }) {
		body = notes.Around(body)
	}
	if step.Replaces != 0 {
		err := unlessAbsent(s.writes.EditComment(ctx, thread, step.Replaces, body))
		return changedThread(step.Issue, err, func(comments []tracker.Comment) []tracker.Comment {
			comments[slices.IndexFunc(comments, func(c tracker.Comment) bool { return c.ID == step.Replaces })].Entry = step.Entry
			return comments
		})
	}
	posted := github.Comment{ID: step.Issue.State.Read.LastID}
	var err error
	// A hit that the block has and the listing lacks was posted by an earlier invocation.
	if _, known := step.Issue.State.Ledger.HitTimes[firstKey(step.Entry)]; !known || s.unlisted[thread.Number] == 0 {
		posted, err = s.writes.CreateComment(ctx, thread, body)
		s.wroteAs(posted.Author)
	}
	return changedThread(step.Issue, err, func(comments []tracker.Comment) []tracker.Comment {
		return append(comments, tracker.Comment{ID: posted.ID, Entry: step.Entry, Created: s.now()})
	})
}

// deleteEntry deletes one of the bot's comments or, if a person has written in it, all of it but their words.
func (s *issueStore) deleteEntry(ctx context.Context, step tracker.Delete) error {
	thread := github.Thread{Number: step.Issue.Number}
	if notes := s.notes[step.Comment].String(); notes != "" {
		err := unlessAbsent(s.writes.EditComment(ctx, thread, step.Comment, notes))
		return changedThread(step.Issue, err, func(comments []tracker.Comment) []tracker.Comment {
			comments[slices.IndexFunc(comments, func(c tracker.Comment) bool { return c.ID == step.Comment })].Entry = stored.Entry{}
			return comments
		})
	}
	err := s.writes.DeleteComment(ctx, thread, step.Comment)
	return changedThread(step.Issue, err, func(comments []tracker.Comment) []tracker.Comment {
		return slices.DeleteFunc(comments, func(c tracker.Comment) bool { return c.ID == step.Comment })
	})
}

// changedThread applies a successful write to the comments in hand. Others' comments that came in between
// show in the issue's count, when its block is next updated.
func changedThread(issue *tracker.Issue, err error, change func([]tracker.Comment) []tracker.Comment) error {
	if err != nil {
		return err
	}
	skipped, comments := issue.Thread()
	issue.SetThread(skipped, change(slices.Clone(comments)))
	return nil
}

func (s *issueStore) label(ctx context.Context, step tracker.Label) error {
	if step.Remove {
		if err := s.writes.RemoveLabel(ctx, step.Issue.Number, step.Name); err != nil {
			return err
		}
		step.Issue.Labels = slices.DeleteFunc(step.Issue.Labels, func(name string) bool { return strings.EqualFold(name, step.Name) })
		return nil
	}
	if err := s.ensureLabel(ctx, step.Name); err != nil {
		return err
	}
	if err := s.writes.AddLabel(ctx, step.Issue.Number, step.Name); err != nil {
		return err
	}
	step.Issue.Labels = append(step.Issue.Labels, step.Name)
	if step.Issue.Events != nil {
		step.Issue.Events = append(step.Issue.Events, tracker.Event{Kind: "labeled", Label: step.Name, Time: s.now()})
	}
	return nil
}

// ensureLabel creates a missing label with a colour and a description, which GitHub would leave blank.
func (s *issueStore) ensureLabel(ctx context.Context, name string) error {
	if s.labels[name] || slices.ContainsFunc(s.history.Issues, func(i *tracker.Issue) bool { return i.HasLabel(name) }) {
		return nil
	}
	labels := s.config.Labels
	look := map[string][2]string{
		labels.Tracking:    {"5319e7", "Kept by flaketriage, which finds its issues by this label"},
		labels.Flake:       {"fbca04", "A test fails now and then"},
		labels.FailingTest: {"d93f0b", "A test fails consistently"},
		labels.Stale:       {"795548", "No hit or activity for a long time"},
		labels.Rotten:      {"604460", "Closed for being quiet, not for being fixed"},
	}[name]
	err := s.writes.CreateLabel(ctx, name, look[0], look[1])
	s.labels[name] = err == nil
	return err
}

// link comments on a person's issue. A number that leads nowhere is the configuration's fault, and stops nothing.
func (s *issueStore) link(ctx context.Context, step tracker.Link) error {
	thread := github.Thread{Number: step.Target}
	comments, err := s.api.Comments(ctx, thread, 0)
	if err == nil && !slices.ContainsFunc(comments, func(c github.Comment) bool {
		text, _ := stored.SplitComment(c.Body)
		entry, _ := stored.Decode[stored.Entry](text)
		return s.trusts(c.Author) && entry.Note != nil && entry.Note.Kind == stored.LinkNote
	}) {
		_, err = s.writes.CreateComment(ctx, thread, s.site.Link(step))
	}
	return s.tolerate(err)
}
