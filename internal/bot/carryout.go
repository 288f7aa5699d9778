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
	// settleTime is long enough for another job's write, already under way, to land.
	settleTime = time.Second
)

var errUnsettled = fmt.Errorf("%w: the repository kept changing, or did not show what was written", github.ErrUnsure)

// carryOut follows plans until there is nothing left to do.
func (b *Bot) carryOut(ctx context.Context, next func(tracker.Planner) tracker.Plan) error {
	unsure := 0
	for range maxRounds + maxRoundsPerIssue*len(b.history.Issues) {
		plan := next(b.planner())
		if len(plan) == 0 {
			return nil
		}
		for _, step := range plan {
			isRead, err := b.read(ctx, step)
			if !isRead {
				err = b.write(ctx, step)
			}
			if !isRead && errors.Is(err, github.ErrUnsure) && unsure < maxUnsureWrites {
				unsure++
				if err = b.findOut(ctx, step); err == nil {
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

func (b *Bot) read(ctx context.Context, step tracker.Step) (isRead bool, err error) {
	switch s := step.(type) {
	case tracker.Read:
		return true, b.readComments(ctx, s.Issue, s.From)
	case tracker.ReadEvents:
		return true, b.readEvents(ctx, s.Issue)
	case tracker.FindFix:
		return true, b.findFix(ctx, s.Issue)
	case tracker.Compare:
		return true, b.compare(ctx, s)
	default:
		return false, nil
	}
}

func (b *Bot) write(ctx context.Context, step tracker.Step) error {
	if b.writePause > 0 && b.DryRun == nil {
		if err := b.GitHub.Sleep(ctx, b.writePause); err != nil {
			return err
		}
	}
	switch s := step.(type) {
	case tracker.Open:
		return b.openIssue(ctx, s)
	case tracker.Update:
		return b.updateIssue(ctx, s)
	case tracker.Close:
		return b.editIssue(ctx, s.Issue, github.IssueEdit{State: "closed", Reason: s.Reason})
	case tracker.Label:
		return b.label(ctx, s)
	case tracker.Post:
		return b.post(ctx, s)
	case tracker.Delete:
		err := b.writes.DeleteComment(ctx, github.Thread{Number: s.Issue.Number}, s.Comment)
		return changedThread(s.Issue, err, func(comments []tracker.Comment) []tracker.Comment {
			return slices.DeleteFunc(comments, func(c tracker.Comment) bool { return c.ID == s.Comment })
		})
	case tracker.Link:
		return b.link(ctx, s)
	default:
		panic(fmt.Sprintf("unknown step %T", step))
	}
}

// findOut reads whatever an unanswered write may have changed, so that the next plan repeats it only if it was lost.
func (b *Bot) findOut(ctx context.Context, step tracker.Step) error {
	if err := b.pause(ctx, settleTime, 2*settleTime); err != nil {
		return err
	}
	var issue *tracker.Issue
	switch s := step.(type) {
	case tracker.Open:
		_, err := b.listNewIssues(ctx)
		return err
	case tracker.Update:
		issue = s.Issue
	case tracker.Close:
		issue = s.Issue
	case tracker.Label:
		issue = s.Issue
	case tracker.Post:
		issue = s.Issue
	case tracker.Delete:
		issue = s.Issue
	default:
		return nil
	}
	raw, err := b.api.Issue(ctx, issue.Number)
	if err != nil {
		return err
	}
	issue.Events = nil
	return b.adopt(issue, raw)
}

// adopt takes GitHub's word for an issue that has changed under the plan.
func (b *Bot) adopt(issue *tracker.Issue, raw github.Issue) error {
	issue.Doubt()
	if err := b.refresh(issue, raw); !errors.Is(err, stored.ErrAbsent) {
		return err
	}
	return nil
}

func (b *Bot) post(ctx context.Context, s tracker.Post) error {
	thread, body := github.Thread{Number: s.Issue.Number}, b.site.Entry(s)
	if s.Replaces != 0 {
		return changedThread(s.Issue, unlessAbsent(b.writes.EditComment(ctx, thread, s.Replaces, body)), func(comments []tracker.Comment) []tracker.Comment {
			comments[slices.IndexFunc(comments, func(c tracker.Comment) bool { return c.ID == s.Replaces })].Entry = s.Entry
			return comments
		})
	}
	posted, err := b.writes.CreateComment(ctx, thread, body)
	b.wroteAs(posted.Author)
	return changedThread(s.Issue, err, func(comments []tracker.Comment) []tracker.Comment {
		return append(comments, tracker.Comment{ID: posted.ID, Entry: s.Entry, Created: b.now()})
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

func (b *Bot) label(ctx context.Context, s tracker.Label) error {
	if s.Remove {
		if err := b.writes.RemoveLabel(ctx, s.Issue.Number, s.Name); err != nil {
			return err
		}
		s.Issue.Labels = slices.DeleteFunc(s.Issue.Labels, func(name string) bool { return strings.EqualFold(name, s.Name) })
		return nil
	}
	if err := b.ensureLabel(ctx, s.Name); err != nil {
		return err
	}
	if err := b.writes.AddLabel(ctx, s.Issue.Number, s.Name); err != nil {
		return err
	}
	s.Issue.Labels = append(s.Issue.Labels, s.Name)
	if s.Issue.Events != nil {
		s.Issue.Events = append(s.Issue.Events, tracker.Event{Kind: "labeled", Label: s.Name, Time: b.now()})
	}
	return nil
}

// ensureLabel creates a missing label with a colour and a description, which GitHub would leave blank.
func (b *Bot) ensureLabel(ctx context.Context, name string) error {
	if b.labels[name] || slices.ContainsFunc(b.history.Issues, func(i *tracker.Issue) bool { return i.HasLabel(name) }) {
		return nil
	}
	labels := b.config.Labels
	look := map[string][2]string{
		labels.Tracking:    {"5319e7", "Kept by flaketriage, which finds its issues by this label"},
		labels.Flake:       {"fbca04", "A test fails now and then"},
		labels.FailingTest: {"d93f0b", "A test fails consistently"},
		labels.Stale:       {"795548", "No hit or activity for a long time"},
		labels.Rotten:      {"604460", "Closed for being quiet, not for being fixed"},
	}[name]
	err := b.writes.CreateLabel(ctx, name, look[0], look[1])
	b.labels[name] = err == nil
	return err
}

// link comments on a person's issue. A number that leads nowhere is the configuration's fault, and stops nothing.
func (b *Bot) link(ctx context.Context, s tracker.Link) error {
	thread := github.Thread{Number: s.Target}
	comments, err := b.api.Comments(ctx, thread, 0)
	if err == nil && !slices.ContainsFunc(comments, func(c github.Comment) bool {
		entry, _ := stored.Open[stored.Entry](c.Body)
		return b.trusts(c.Author) && entry.Note != nil && entry.Note.Kind == stored.LinkNote
	}) {
		_, err = b.writes.CreateComment(ctx, thread, b.site.Link(s))
	}
	return b.tolerate(err)
}
