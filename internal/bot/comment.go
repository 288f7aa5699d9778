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

// maxCommentRounds is ample for a matrix of jobs that all finish at once.
const maxCommentRounds = 40

// commenter keeps the bot's one comment on each pull request.
type commenter struct{ *session }

// updateComment brings the pull request's comment up to date with the run, and reruns the run if that is due.
func (c commenter) updateComment(ctx context.Context, t *triageRun, result *Result, passed []*examined) error {
	pull := t.origin.pull
	if pull == nil || (!pull.Open && len(passed) == 0) {
		return nil
	}
	var mine stored.Comment
	speak, err := c.worthReporting(ctx, t, len(result.Failures) > 0)
	if err != nil {
		return err
	}
	for _, f := range result.Failures {
		if speak {
			mine.Sections = append(mine.Sections, f.Section)
		}
	}
	change := func(state stored.Comment) stored.Comment {
		state = tracker.Merge(state, mine)
		for _, f := range passed {
			state = tracker.Resolve(state, f.success(t))
		}
		return state
	}
	// A failed run has left the merge queue, and a rerun would not put it back.
	reruns := rerunner(c)
	state, url, err := c.editComment(ctx, pull.Number, change)
	if result.CommentURL = url; err != nil || t.origin.queued || !reruns.isDue(t, state, mine.Sections) {
		return err
	}
	if started, err := reruns.start(ctx, t); !started {
		return err
	}
	mine.Reruns = []string{t.origin.commit}
	for i := range mine.Sections {
		mine.Sections[i].Rerun = !mine.Sections[i].Soft
	}
	for i := range result.Failures {
		result.Failures[i].Section.Rerun = mine.Sections[i].Rerun
	}
	_, _, err = c.editComment(ctx, pull.Number, change)
	return err
}

// worthReporting reports whether a failure is worth a section. Once a newer push has passed, nothing would ever resolve it.
func (c commenter) worthReporting(ctx context.Context, t *triageRun, failed bool) (bool, error) {
	if !failed || !t.origin.outdated() || !t.origin.pull.Open {
		return t.origin.pull.Open, nil
	}
	newer, err := c.api.RecentRuns(ctx, t.run.WorkflowID, github.RunFilter{Commit: t.origin.pull.Commit, Status: github.Success})
	passed := slices.ContainsFunc(newer, func(run github.Run) bool {
		return run.Commit == t.origin.pull.Commit && run.Conclusion == github.Success
	})
	return !passed, c.tolerate(unlessAbsent(err))
}

// ownComments returns the bot's comments on a pull request, oldest first, and their merged state. There are several only after a race.
func (c commenter) ownComments(ctx context.Context, thread github.Thread) ([]github.Comment, stored.Comment, error) {
	comments, err := c.api.Comments(ctx, thread, 0)
	if err != nil {
		return nil, stored.Comment{}, err
	}
	found, err := c.pickOwn(thread, comments)
	return found.comments, found.state, err
}

// ownText is the bot's comments on a pull request, with what they hold together.
type ownText struct {
	comments []github.Comment
	state    stored.Comment
	notes    stored.Notes
}

func (c commenter) pickOwn(thread github.Thread, comments []github.Comment) (ownText, error) {
	var found ownText
	for _, comment := range comments {
		text, notes := stored.SplitComment(comment.Body)
		saved, err := stored.Decode[stored.Comment](text)
		// Every workflow writes as one account, and some repeat what people say. Text above the record is a person's note
		// only if the comment was edited, or if it is the bot's first and the record starts a paragraph.
		noteAbove := comment.Updated.After(comment.Created) || (len(found.comments) == 0 && startsParagraph(comment.Body, text))
		if !c.trusts(comment.Author) || errors.Is(err, stored.ErrAbsent) || (notes.Above != "" && !noteAbove) {
			continue
		}
		if err != nil {
			return ownText{}, fmt.Errorf("cannot update the comment on %s: %w", thread, err)
		}
		if len(found.comments) == 0 {
			found.notes = notes
		}
		found.notes = found.notes.With(notes.Above).With(notes.Below).With(stored.InsertedLines(text, c.site.Comment(saved)))
		found.comments, found.state = append(found.comments, comment), tracker.Merge(found.state, saved)
	}
	return found, nil
}

func startsParagraph(body, text string) bool {
	return strings.Contains(body, "\n\n"+text) || strings.Contains(body, "\r\n"+text)
}

// readOwn finds the bot's comments. Before the first is written, it waits for any that GitHub counts and does not list yet.
func (c commenter) readOwn(ctx context.Context, thread github.Thread, aboutToCreate bool) (ownText, error) {
	comments, err := c.api.Comments(ctx, thread, 0)
	if err != nil {
		return ownText{}, err
	}
	found, err := c.pickOwn(thread, comments)
	if err != nil || len(found.comments) > 0 || !aboutToCreate {
		return found, err
	}
	if comments, _, err = c.awaitComments(ctx, thread, 0, comments); err != nil {
		return ownText{}, err
	}
	return c.pickOwn(thread, comments)
}

// commentBody goes without the proofs where people's notes have left too little room for them.
func (c commenter) commentBody(state stored.Comment, notes stored.Notes) string {
	body := notes.Around(c.site.Comment(state))
	if len(body) <= github.MaxBodyLength {
		return body
	}
	state.Sections = slices.Clone(state.Sections)
	for i := range state.Sections {
		state.Sections[i].Proofs = nil
	}
	return notes.Around(c.site.Comment(state))
}

// editComment applies a change to a pull request's one comment. GitHub has no compare-and-swap, and other jobs write at the
// same time: so it writes, waits, reads again and merges, until what it reads needs no change.
func (c commenter) editComment(
	ctx context.Context, number int, change func(stored.Comment) stored.Comment,
) (stored.Comment, string, error) {
	thread := github.Thread{Number: number, Pull: true}
	var state stored.Comment
	writes, quiet, unsure := 0, 0, 0
	for range maxCommentRounds {
		began := time.Now()
		found, err := c.readOwn(ctx, thread, len(change(state).Sections) > 0)
		if err != nil {
			return state, "", err
		}
		own, saved := found.comments, found.state
		// Whatever was seen in any round is kept, in case its writer has been overwritten and has gone.
		if state = change(tracker.Merge(saved, state)); len(state.Sections) == 0 {
			return state, "", nil
		}
		body := c.commentBody(state, found.notes)
		switch {
		case len(own) == 0:
			var comment github.Comment
			comment, err = c.writes.CreateComment(ctx, thread, body)
			c.wroteAs(comment.Author)
		case own[0].Body != body && (writes > 0 || len(own) > 1 || !sameState(saved, state)):
			err = unlessAbsent(c.writes.EditComment(ctx, thread, own[0].ID, body))
		case len(own) > 1:
			err = c.writes.DeleteComment(ctx, thread, own[len(own)-1].ID)
		case quiet+1 >= min(writes, 2):
			// After a collision, one quiet look is not enough.
			return state, own[0].URL, nil
		default:
			quiet, writes = quiet+1, writes-1
		}
		if writes++; errors.Is(err, github.ErrUnsure) && unsure < maxUnsureWrites {
			unsure++
		} else if err != nil || c.DryRun != nil {
			return state, "", err
		}
		// A rival's write can follow its read by about as long as this one did.
		wait := settleTime + min(2*time.Since(began), 5*settleTime)
		if err := c.pause(ctx, wait, 2*wait); err != nil {
			return state, "", err
		}
	}
	return state, "", fmt.Errorf("cannot update the comment on %s: %w", thread, errUnsettled)
}

func sameState(a, b stored.Comment) bool { return stored.Encode(a) == stored.Encode(b) }
