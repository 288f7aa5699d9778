package bot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

var errBlankListing = fmt.Errorf("cannot list the issues: %w: GitHub lists nothing in a repository that has open issues or pull requests", github.ErrUnsure)

// issueStore reads the bot's issues into a history, and makes the changes that the planner asks for.
type issueStore struct {
	*session
	// history is nil until the issues have been listed, and stays so after err.
	history *tracker.History
	err     error
	bodies  map[int]string
	// newest is the highest issue number that a listing has shown.
	newest int
	// blockless holds the bot's issues whose block a person has deleted.
	blockless []github.Issue
	// labels holds those that are known to exist.
	labels map[string]bool
	// writePause spaces out writes in bulk.
	writePause time.Duration
	// digestText is the visible block of the digest that is being published.
	digestText string
}

func newIssueStore(s *session) *issueStore {
	return &issueStore{session: s, bodies: map[int]string{}, labels: map[string]bool{}}
}

func (s *issueStore) planner() tracker.Planner {
	return tracker.Planner{History: s.history, Config: s.config, Now: s.now()}
}

// load lists the bot's issues, once. After an error nothing is written to any issue, since a cause would seem new.
func (s *issueStore) load(ctx context.Context) error {
	if s.history != nil || s.err != nil {
		return s.err
	}
	issues, err := s.api.Issues(ctx, github.IssueFilter{Label: s.config.Labels.Tracking})
	if err == nil && len(issues) == 0 {
		issues, err = s.recheckEmptyListing(ctx)
	}
	if err == nil {
		s.history = &tracker.History{Ancestry: map[tracker.Compare]tracker.Ancestry{}}
		err = s.addListed(issues)
	}
	if s.err = err; err != nil {
		s.history = nil
	}
	return err
}

// recheckEmptyListing looks again in other ways, since GitHub has been known to list nothing and report no error.
func (s *issueStore) recheckEmptyListing(ctx context.Context) ([]github.Issue, error) {
	label := s.config.Labels.Tracking
	exists, err := s.api.HasLabel(ctx, label)
	if !exists {
		return nil, err
	}
	s.labels[label] = true
	var found []github.Issue
	for _, login := range s.logins {
		issues, err := s.api.Issues(ctx, github.IssueFilter{Creator: login})
		if github.Transient(err) {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(issues, func(i github.Issue) bool {
			return !slices.ContainsFunc(i.Labels, func(l string) bool { return strings.EqualFold(l, label) })
		})...)
	}
	if len(found) > 0 || s.repo.OpenItems == 0 {
		return found, nil
	}
	if works, err := s.api.ListsAnything(ctx); works || err != nil {
		return nil, err
	}
	return nil, errBlankListing
}

// listNewIssues learns of the issues that have been opened since the last listing, and reports whether there were any.
func (s *issueStore) listNewIssues(ctx context.Context) (bool, error) {
	issues, err := s.api.Issues(ctx, github.IssueFilter{Label: s.config.Labels.Tracking, After: s.newest})
	if err != nil {
		return false, err
	}
	known := len(s.history.Issues)
	err = s.addListed(issues)
	return len(s.history.Issues) > known, err
}

// addListed adds the issues that are the bot's and not yet known. Anyone may be able to put the label on an issue.
func (s *issueStore) addListed(issues []github.Issue) error {
	for _, raw := range issues {
		s.newest = max(s.newest, raw.Number)
		if _, seen := s.bodies[raw.Number]; seen || !s.trusts(raw.Author) {
			continue
		}
		issue := &tracker.Issue{Number: raw.Number}
		switch err := s.refresh(issue, raw); {
		case errors.Is(err, stored.ErrAbsent):
			s.blockless = append(s.blockless, raw)
		case err != nil:
			return err
		default:
			s.history.Add(issue)
		}
	}
	return nil
}

// refresh brings an issue up to date with what GitHub holds. If its block has gone, its state stays as it was.
func (s *issueStore) refresh(issue *tracker.Issue, raw github.Issue) error {
	before, block, after := stored.Split(raw.Body)
	issue.Title, issue.Open, issue.Locked, issue.Reason = raw.Title, raw.Open, raw.Locked, raw.Reason
	issue.Labels, issue.Assignees, issue.Comments, issue.Updated, issue.Closed = raw.Labels, raw.Assignees, raw.Comments, raw.Updated, raw.Closed
	s.bodies[raw.Number] = raw.Body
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

// recoverBlockless looks among the issues whose block a person deleted for one that was about to be opened again.
// Its first hit says what it is for.
func (s *issueStore) recoverBlockless(ctx context.Context, state stored.Issue) (bool, error) {
	if state.Kind != stored.Tracking {
		return false, nil
	}
	for at, raw := range s.blockless {
		if raw.Comments == 0 || strings.HasPrefix(raw.Title, "Flake inbox") {
			continue
		}
		issue := &tracker.Issue{Number: raw.Number, State: state}
		_ = s.refresh(issue, raw) // The block is known to be absent.
		if err := s.readComments(ctx, issue, 0); err != nil {
			return false, err
		}
		if first := issue.Ledger().First; first != nil && first.Fingerprint == state.Key {
			s.history.Add(issue)
			s.blockless = slices.Delete(s.blockless, at, at+1)
			return true, nil
		}
	}
	return false, nil
}

func (s *issueStore) readComments(ctx context.Context, issue *tracker.Issue, from int) error {
	pages := from / github.PageSize
	raws, err := s.api.Comments(ctx, github.Thread{Number: issue.Number}, pages)
	if err != nil {
		return err
	}
	comments := make([]tracker.Comment, len(raws))
	for i, raw := range raws {
		c := tracker.Comment{ID: raw.ID, Created: raw.Created, ThumbsDown: raw.ThumbsDown}
		entry, err := stored.Open[stored.Entry](raw.Body)
		switch {
		case !s.trusts(raw.Author) || errors.Is(err, stored.ErrAbsent):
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

func (s *issueStore) readEvents(ctx context.Context, issue *tracker.Issue) error {
	raws, err := s.api.Events(ctx, issue.Number)
	if err != nil {
		return err
	}
	issue.Events = make([]tracker.Event, len(raws))
	for i, e := range raws {
		issue.Events[i] = tracker.Event{Kind: e.Kind, Label: e.Label, Commit: e.Commit, ByPerson: e.ByPerson && !s.trusts(e.Actor), Time: e.Time}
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
