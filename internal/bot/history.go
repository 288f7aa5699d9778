package bot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

var errBlankListing = fmt.Errorf("cannot list the issues: %w: GitHub lists nothing in a repository that has open issues or pull requests", github.ErrUnsure)

// loadHistory lists the bot's issues, once. After an error nothing is written to any issue, since a cause would seem new.
func (b *Bot) loadHistory(ctx context.Context) error {
	if b.history != nil || b.historyErr != nil {
		return b.historyErr
	}
	issues, err := b.api.Issues(ctx, github.IssueFilter{Label: b.config.Labels.Tracking})
	if err == nil && len(issues) == 0 {
		issues, err = b.doubtEmptyListing(ctx)
	}
	if err == nil {
		b.history = &tracker.History{Ancestry: map[tracker.Compare]tracker.Ancestry{}}
		err = b.learn(issues)
	}
	if b.historyErr = err; err != nil {
		b.history = nil
	}
	return err
}

// doubtEmptyListing looks again in other ways, since GitHub has been known to list nothing and report no error.
func (b *Bot) doubtEmptyListing(ctx context.Context) ([]github.Issue, error) {
	label := b.config.Labels.Tracking
	exists, err := b.api.HasLabel(ctx, label)
	if !exists {
		return nil, err
	}
	b.labels[label] = true
	var found []github.Issue
	for _, login := range b.logins {
		issues, err := b.api.Issues(ctx, github.IssueFilter{Creator: login})
		if github.Transient(err) {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(issues, func(i github.Issue) bool {
			return !slices.ContainsFunc(i.Labels, func(l string) bool { return strings.EqualFold(l, label) })
		})...)
	}
	if len(found) > 0 || b.repo.OpenItems == 0 {
		return found, nil
	}
	if works, err := b.api.ListsAnything(ctx); works || err != nil {
		return nil, err
	}
	return nil, errBlankListing
}

// listNewIssues learns of the issues that have been opened since the last listing, and reports whether there were any.
func (b *Bot) listNewIssues(ctx context.Context) (bool, error) {
	issues, err := b.api.Issues(ctx, github.IssueFilter{Label: b.config.Labels.Tracking, After: b.newest})
	if err != nil {
		return false, err
	}
	known := len(b.history.Issues)
	err = b.learn(issues)
	return len(b.history.Issues) > known, err
}

// learn adds the issues that are the bot's and not yet known. Anyone may be able to put the label on an issue.
func (b *Bot) learn(issues []github.Issue) error {
	for _, raw := range issues {
		b.newest = max(b.newest, raw.Number)
		if _, seen := b.bodies[raw.Number]; seen || !b.trusts(raw.Author) {
			continue
		}
		issue := &tracker.Issue{Number: raw.Number}
		switch err := b.refresh(issue, raw); {
		case errors.Is(err, stored.ErrAbsent):
			b.orphans = append(b.orphans, raw)
		case err != nil:
			return err
		default:
			b.history.Add(issue)
		}
	}
	return nil
}

// refresh brings an issue up to date with what GitHub holds. If its block has gone, its state stays as it was.
func (b *Bot) refresh(issue *tracker.Issue, raw github.Issue) error {
	before, block, after := stored.Split(raw.Body)
	issue.Title, issue.Open, issue.Locked, issue.Reason = raw.Title, raw.Open, raw.Locked, raw.Reason
	issue.Labels, issue.Assignees, issue.Comments, issue.Updated, issue.Closed = raw.Labels, raw.Assignees, raw.Comments, raw.Updated, raw.Closed
	b.bodies[raw.Number] = raw.Body
	state, err := stored.Open[stored.Issue](block)
	if err != nil {
		return fmt.Errorf("cannot read issue %d: %w", raw.Number, err)
	}
	issue.State, issue.Edited = state, state.Outside != hashOutside(before, after)
	return nil
}

// hashOutside ignores white space, which a browser changes when it saves a body.
func hashOutside(before, after string) string {
	words := strings.Fields(before + " " + after)
	if len(words) == 0 {
		return ""
	}
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(words, " "))))
}

// adoptOrphan looks among the issues whose block a person deleted for one that was about to be opened again.
// Its first hit says what it is for.
func (b *Bot) adoptOrphan(ctx context.Context, state stored.Issue) (bool, error) {
	if state.Kind != stored.Tracking {
		return false, nil
	}
	for at, raw := range b.orphans {
		if raw.Comments == 0 || strings.HasPrefix(raw.Title, "Flake inbox") {
			continue
		}
		issue := &tracker.Issue{Number: raw.Number, State: state}
		_ = b.refresh(issue, raw) // The block is known to be absent.
		if err := b.readComments(ctx, issue, 0); err != nil {
			return false, err
		}
		if first := issue.Ledger().First; first != nil && first.Fingerprint == state.Key {
			b.history.Add(issue)
			b.orphans = slices.Delete(b.orphans, at, at+1)
			return true, nil
		}
	}
	return false, nil
}

func (b *Bot) readComments(ctx context.Context, issue *tracker.Issue, from int) error {
	pages := from / github.PageSize
	raws, err := b.api.Comments(ctx, github.Thread{Number: issue.Number}, pages)
	if err != nil {
		return err
	}
	comments := make([]tracker.Comment, len(raws))
	for i, raw := range raws {
		c := tracker.Comment{ID: raw.ID, Created: raw.Created, ThumbsDown: raw.ThumbsDown}
		entry, err := stored.Open[stored.Entry](raw.Body)
		switch {
		case !b.trusts(raw.Author) || errors.Is(err, stored.ErrAbsent):
			c.Text, c.ByPerson, c.ByMember = raw.Body, raw.ByPerson, raw.ByMember
		case err != nil:
			return fmt.Errorf("cannot read a comment on issue %d: %w", issue.Number, err)
		default:
			c.Entry = entry
		}
		comments[i] = c
	}
	issue.SetThread(pages*github.PageSize, comments)
	return nil
}

func (b *Bot) readEvents(ctx context.Context, issue *tracker.Issue) error {
	raws, err := b.api.Events(ctx, issue.Number)
	if err != nil {
		return err
	}
	issue.Events = make([]tracker.Event, len(raws))
	for i, e := range raws {
		issue.Events[i] = tracker.Event{Kind: e.Kind, Label: e.Label, Commit: e.Commit, ByPerson: e.ByPerson && !b.trusts(e.Actor), Time: e.Time}
	}
	return nil
}

// findFix settles for the time of closing where no commit can be had.
func (b *Bot) findFix(ctx context.Context, issue *tracker.Issue) error {
	err := b.readEvents(ctx, issue)
	fix := stored.Fix{Time: issue.Closed}
	for _, event := range issue.Events {
		if event.Kind == "closed" {
			fix.Commit = event.Commit
		}
	}
	if fix.Commit == "" && err == nil {
		fix.Commit, err = b.api.HeadAt(ctx, issue.Closed)
	}
	if err := b.tolerate(unlessAbsent(err)); err != nil {
		return err
	}
	issue.Fix = &fix
	return nil
}

func (b *Bot) compare(ctx context.Context, question tracker.Compare) error {
	contains, err := b.api.Contains(ctx, question.Commit, question.Ancestor)
	switch {
	case github.Transient(err):
		return err
	case err != nil:
		b.history.Ancestry[question] = tracker.Undecided
	case contains:
		b.history.Ancestry[question] = tracker.Contains
	default:
		b.history.Ancestry[question] = tracker.Lacks
	}
	return b.tolerate(unlessAbsent(err))
}
