package bot

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

func (s *issueStore) readComments(ctx context.Context, issue *tracker.Issue, from int) error {
	pages := from / github.PageSize
	raws, err := s.listComments(ctx, issue.Number, pages)
	if err != nil {
		return err
	}
	onRecord := maps.Clone(issue.State.Ledger.HitTimes)
	comments := make([]tracker.Comment, len(raws))
	for i, raw := range raws {
		c := tracker.Comment{ID: raw.ID, Created: raw.Created, ThumbsDown: raw.ThumbsDown}
		text, notes := stored.SplitComment(raw.Body)
		entry, err := stored.Decode[stored.Entry](text)
		// Every workflow writes as one account, and some repeat what people say. Text above the record is a person's note
		// only if the comment was edited, or is the first to hold a hit that the issue's block has.
		_, known := onRecord[firstKey(entry)]
		repeated := notes.Above != "" && !raw.Updated.After(raw.Created) && !known
		switch {
		case !s.trusts(raw.Author) || errors.Is(err, stored.ErrAbsent) || repeated:
			c.Text, c.ByPerson, c.ByMember = raw.Body, raw.ByPerson, raw.ByMember
		case err != nil:
			return fmt.Errorf("cannot read a comment on issue %d: %w", issue.Number, err)
		default:
			c.Entry, s.notes[raw.ID] = entry, notes
			delete(onRecord, firstKey(entry))
		}
		comments[i] = c
	}
	issue.SetThread(pages*github.PageSize, comments)
	return nil
}

func firstKey(entry stored.Entry) string {
	if len(entry.Hits) == 0 {
		return ""
	}
	return entry.Hits[0].Key()
}

// listComments waits for the comments that GitHub has counted and does not list yet.
func (s *issueStore) listComments(ctx context.Context, number, skipPages int) ([]github.Comment, error) {
	thread := github.Thread{Number: number}
	listed, err := s.api.Comments(ctx, thread, skipPages)
	if err != nil {
		return nil, err
	}
	if short := s.counted[number] - skipPages*github.PageSize - len(listed); short <= s.unlisted[number] {
		s.unlisted[number] = max(short, 0)
		return listed, nil
	}
	listed, s.unlisted[number], err = s.awaitComments(ctx, thread, skipPages, listed)
	return listed, err
}

// hasNewComments reports whether GitHub counts comments that came after the issue's were read.
func (s *issueStore) hasNewComments(issue *tracker.Issue, raw github.Issue) bool {
	return raw.Comments-s.unlisted[issue.Number] > issue.Comments
}

func (s *issueStore) readEvents(ctx context.Context, issue *tracker.Issue) error {
	raws, err := s.api.Events(ctx, issue.Number)
	if err != nil {
		return err
	}
	issue.Events = make([]tracker.Event, len(raws))
	for i, e := range raws {
		byPerson := e.ByPerson && !s.trusts(e.Actor)
		issue.Events[i] = tracker.Event{Kind: e.Kind, Label: e.Label, Commit: e.Commit, ByPerson: byPerson, Time: e.Time}
	}
	return nil
}

// findFix settles for the time of closing where no commit can be had.
func (s *issueStore) findFix(ctx context.Context, issue *tracker.Issue) error {
	err := s.readEvents(ctx, issue)
	fix := stored.Fix{Time: issue.Closed}
	for _, event := range issue.Events {
		if event.Kind == "closed" {
			fix.Commit = event.Commit
		}
	}
	if fix.Commit == "" && err == nil {
		fix.Commit, err = s.api.HeadAt(ctx, issue.Closed)
	}
	if err := s.tolerate(unlessAbsent(err)); err != nil {
		return err
	}
	issue.Fix = &fix
	return nil
}

func (s *issueStore) compare(ctx context.Context, question tracker.Compare) error {
	contains, err := s.api.Contains(ctx, question.Commit, question.Ancestor)
	switch {
	case github.Transient(err):
		return err
	case err != nil:
		s.history.Ancestry[question] = tracker.Undecided
	case contains:
		s.history.Ancestry[question] = tracker.Contains
	default:
		s.history.Ancestry[question] = tracker.Lacks
	}
	return s.tolerate(unlessAbsent(err))
}
