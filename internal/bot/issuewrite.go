package bot

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

// openingSpread is the time over which runs that meet one new cause at once spread their tries to open its issue.
const openingSpread = 3 * time.Second

// openIssue opens an issue, unless another run has just opened one, which may be the same: then the plan is made again.
func (s *issueStore) openIssue(ctx context.Context, step tracker.Open) error {
	if adopted, err := s.recoverBlockless(ctx, step.State); adopted || err != nil {
		return err
	}
	// The cause may have an issue that has only lost its label. One page of the newest is looked through.
	if known := len(s.history.Issues); !s.listedByAuthor && step.State.Generation == 0 {
		if err := s.listByAuthor(ctx, math.MaxInt); err != nil || len(s.history.Issues) > known {
			return err
		}
	}
	step.State.OthersUnlabelled = s.unlabelled > 0
	for _, name := range step.Labels {
		if err := s.ensureLabel(ctx, name); err != nil {
			return err
		}
	}
	if err := s.pause(ctx, 0, openingSpread); err != nil {
		return err
	}
	if found, err := s.listNewIssues(ctx); found || err != nil {
		return err
	}
	step.State.Title = render.IssueTitle(step.State)
	raw, err := s.writes.CreateIssue(ctx, step.State.Title, s.body("", step.State, step.Shown), step.Labels)
	if err != nil {
		return err
	}
	issue := &tracker.Issue{Number: raw.Number}
	if err := s.refresh(issue, raw); err != nil {
		return err
	}
	s.history.Add(issue)
	if s.DryRun != nil {
		return nil
	}
	s.Log(fmt.Sprint("Opened ", s.site.IssueURL(raw.Number)))
	if !issue.HasLabel(s.config.Labels.Tracking) {
		// Without the label the issue would never be found again, and each run would open another.
		s.err = fmt.Errorf("cannot label issue %d: %w: only an account with push access can set labels", raw.Number, github.ErrRefused)
		return s.err
	}
	if s.wroteAs(raw.Author) {
		s.newest = 0
	}
	_, err = s.listNewIssues(ctx)
	return err
}

// body puts a new block into an issue's body. If people have left too little room, the block goes without
// the ledger, which can be rebuilt, and then without its text.
func (s *issueStore) body(old string, state stored.Issue, earlier []stored.Ledger) string {
	before, block, after := stored.Split(old)
	if block == "" && before != "" {
		before += "\n\n"
	}
	if state.Kind == stored.Tracking {
		state.Outside = hashOutside(before, after)
	}
	visible := s.digestText
	if state.Kind != stored.Digest || state.FoldedInto != 0 {
		visible = s.site.Issue(state, earlier, s.now())
	}
	fits := func() bool { return len(before)+len(stored.Block(state, visible))+len(after) <= stored.MaxBody }
	if !fits() {
		state.Ledger, state.Read = stored.Ledger{}, stored.Checkpoint{}
		state.Weeks = slices.Clone(state.Weeks)
		for i := range state.Weeks {
			state.Weeks[i].Jobs = nil
			if progress := state.Weeks[i].Progress; progress != nil {
				state.Weeks[i].Progress = new(*progress)
				state.Weeks[i].Progress.Totals.Jobs = nil
			}
		}
	}
	if !fits() {
		visible = ""
	}
	return before + stored.Block(state, visible) + after
}

// updateIssue reads the issue just before it writes, since people's words are in the same body.
func (s *issueStore) updateIssue(ctx context.Context, step tracker.Update) error {
	issue := step.Issue
	if s.DryRun == nil {
		raw, err := s.api.Issue(ctx, issue.Number)
		if err != nil {
			return err
		}
		if raw.Body != s.bodies[issue.Number] || raw.Open != issue.Open || raw.Title != issue.Title || s.hasNewComments(issue, raw) {
			return s.reload(issue, raw)
		}
	}
	var edit github.IssueEdit
	if title := render.IssueTitle(step.State); title != issue.State.Title && issue.Title == issue.State.Title {
		edit.Title, step.State.Title = title, title
	}
	if body := s.body(s.bodies[issue.Number], step.State, step.Earlier); body != s.bodies[issue.Number] {
		edit.Body = body
	}
	if step.Reopen {
		edit.State, edit.Reason = "open", "reopened"
	} else if step.Close != "" && issue.Open {
		edit.State, edit.Reason = "closed", step.Close
	}
	if edit != (github.IssueEdit{}) {
		if err := s.editIssue(ctx, issue, edit); err != nil {
			return err
		}
	}
	issue.State = step.State
	return nil
}

func (s *issueStore) editIssue(ctx context.Context, issue *tracker.Issue, edit github.IssueEdit) error {
	raw, err := s.writes.EditIssue(ctx, issue.Number, edit)
	if err != nil {
		return err
	}
	if edit.Title != "" {
		issue.Title = edit.Title
	}
	if edit.Body != "" {
		s.bodies[issue.Number], issue.Edited = edit.Body, false
	}
	if edit.State != "" {
		issue.Open, issue.Reason, issue.Closed, issue.Fix = edit.State == "open", edit.Reason, s.now(), nil
	}
	// Another run has commented since the ledger was read, and this write may have undone that run's.
	if s.hasNewComments(issue, raw) {
		s.counted[issue.Number] = raw.Comments
		issue.MarkOutdated()
	}
	return nil
}
