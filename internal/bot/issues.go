package bot

import (
	"context"
	"fmt"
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
func (b *Bot) openIssue(ctx context.Context, s tracker.Open) error {
	if adopted, err := b.adoptOrphan(ctx, s.State); adopted || err != nil {
		return err
	}
	for _, name := range s.Labels {
		if err := b.ensureLabel(ctx, name); err != nil {
			return err
		}
	}
	if err := b.pause(ctx, 0, openingSpread); err != nil {
		return err
	}
	if found, err := b.listNewIssues(ctx); found || err != nil {
		return err
	}
	s.State.Title = render.IssueTitle(s.State)
	raw, err := b.writes.CreateIssue(ctx, s.State.Title, b.body("", s.State, s.Shown), s.Labels)
	if err != nil {
		return err
	}
	issue := &tracker.Issue{Number: raw.Number}
	if err := b.refresh(issue, raw); err != nil {
		return err
	}
	b.history.Add(issue)
	if b.DryRun != nil {
		return nil
	}
	b.Log(fmt.Sprint("Opened ", b.site.IssueURL(raw.Number)))
	if !issue.HasLabel(b.config.Labels.Tracking) {
		// Without the label the issue would never be found again, and each run would open another.
		b.historyErr = fmt.Errorf("cannot label issue %d: %w: only an account with push access can set labels", raw.Number, github.ErrRefused)
		return b.historyErr
	}
	if b.wroteAs(raw.Author) {
		b.newest = 0
	}
	_, err = b.listNewIssues(ctx)
	return err
}

// body puts a new block into an issue's body. If people have left too little room, the block goes without
// the ledger, which can be rebuilt, and then without its text.
func (b *Bot) body(old string, state stored.Issue, earlier []stored.Ledger) string {
	before, block, after := stored.Split(old)
	if block == "" && before != "" {
		before += "\n\n"
	}
	if state.Kind == stored.Tracking {
		state.Outside = hashOutside(before, after)
	}
	visible := b.digest
	if state.Kind != stored.Digest || state.FoldedInto != 0 {
		visible = b.site.Issue(state, earlier, b.now())
	}
	fits := func() bool { return len(before)+len(stored.Block(state, visible))+len(after) <= stored.MaxBody }
	if !fits() {
		state.Ledger, state.Read = stored.Ledger{}, stored.Checkpoint{}
		state.Weeks = slices.Clone(state.Weeks)
		for i := range state.Weeks {
			state.Weeks[i].Jobs = nil
		}
	}
	if !fits() {
		visible = ""
	}
	return before + stored.Block(state, visible) + after
}

// updateIssue reads the issue just before it writes, since people's words are in the same body.
func (b *Bot) updateIssue(ctx context.Context, s tracker.Update) error {
	issue := s.Issue
	if b.DryRun == nil {
		raw, err := b.api.Issue(ctx, issue.Number)
		if err != nil {
			return err
		}
		if raw.Body != b.bodies[issue.Number] || raw.Open != issue.Open || raw.Title != issue.Title || raw.Comments > issue.Comments {
			return b.adopt(issue, raw)
		}
	}
	var edit github.IssueEdit
	if title := render.IssueTitle(s.State); title != issue.State.Title && issue.Title == issue.State.Title {
		edit.Title, s.State.Title = title, title
	}
	if body := b.body(b.bodies[issue.Number], s.State, s.Earlier); body != b.bodies[issue.Number] {
		edit.Body = body
	}
	if s.Reopen {
		edit.State, edit.Reason = "open", "reopened"
	} else if s.Close != "" && issue.Open {
		edit.State, edit.Reason = "closed", s.Close
	}
	if edit != (github.IssueEdit{}) {
		if err := b.editIssue(ctx, issue, edit); err != nil {
			return err
		}
	}
	issue.State = s.State
	return nil
}

func (b *Bot) editIssue(ctx context.Context, issue *tracker.Issue, edit github.IssueEdit) error {
	raw, err := b.writes.EditIssue(ctx, issue.Number, edit)
	if err != nil {
		return err
	}
	if edit.Title != "" {
		issue.Title = edit.Title
	}
	if edit.Body != "" {
		b.bodies[issue.Number], issue.Edited = edit.Body, false
	}
	if edit.State != "" {
		issue.Open, issue.Reason, issue.Closed, issue.Fix = edit.State == "open", edit.Reason, b.now(), nil
	}
	// Another run has commented since the ledger was read, and this write may have undone that run's.
	if raw.Comments > issue.Comments {
		issue.Doubt()
	}
	return nil
}
