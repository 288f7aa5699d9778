package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	reruns := rerunner{c.session}
	state, url, err := c.editComment(ctx, pull.Number, change)
	if result.CommentURL = url; err != nil || !reruns.isDue(t, state, mine.Sections) {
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
func (c commenter) ownComments(ctx context.Context, thread github.Thread) (own []github.Comment, state stored.Comment, err error) {
	comments, err := c.api.Comments(ctx, thread, 0)
	for _, comment := range comments {
		saved, openErr := stored.Open[stored.Comment](comment.Body)
		if !c.trusts(comment.Author) || errors.Is(openErr, stored.ErrAbsent) {
			continue
		} else if openErr != nil {
			return nil, state, fmt.Errorf("cannot update the comment on %s: %w", thread, openErr)
		}
		own, state = append(own, comment), tracker.Merge(state, saved)
	}
	return own, state, err
}

// editComment applies a change to a pull request's one comment. GitHub has no compare-and-swap, and other jobs write at the
// same time: so it writes, waits, reads again and merges, until what it reads needs no change.
func (c commenter) editComment(ctx context.Context, number int, change func(stored.Comment) stored.Comment) (stored.Comment, string, error) {
	thread := github.Thread{Number: number, Pull: true}
	var state stored.Comment
	var created []github.Comment
	writes, quiet, unsure := 0, 0, 0
	for range maxCommentRounds {
		began := time.Now()
		own, saved, err := c.ownComments(ctx, thread)
		if err != nil {
			return state, "", err
		}
		if len(own) == 0 && len(created) > 0 {
			// The listing lags behind the write.
			own, created = created, nil
		}
		// Whatever was seen in any round is kept, in case its writer has been overwritten and has gone.
		if state = change(tracker.Merge(saved, state)); len(state.Sections) == 0 {
			return state, "", nil
		}
		body := c.site.Comment(state)
		switch {
		case len(own) == 0:
			var comment github.Comment
			if comment, err = c.writes.CreateComment(ctx, thread, body); err == nil {
				created = []github.Comment{comment}
				c.wroteAs(comment.Author)
			}
		case own[0].Body != body && (writes > 0 || !sameState(saved, state)):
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

func sameState(a, b stored.Comment) bool { return stored.Seal(a) == stored.Seal(b) }
