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
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/markup"
)

var errBlankListing = fmt.Errorf(
	"cannot list the issues: %w: GitHub lists nothing in a repository that has open issues or pull requests", github.ErrUnsure)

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
	// unlabelled counts the bot's issues that lack the tracking label.
	unlabelled     int
	listedByAuthor bool
	// counted holds GitHub's latest count of each issue's comments, and unlisted how many of those it would not list.
	counted, unlisted map[int]int
	// notes holds what people have written in the bot's comments, by the comment's id.
	notes map[int64]stored.Notes
	// writesLeft bounds the writes of one run. It is negative in bulk work, which the client bounds.
	writesLeft int
	// digestText is the visible block of the digest that is being published.
	digestText string
}

func newIssueStore(s *session) *issueStore {
	return &issueStore{
		session: s, bodies: map[int]string{}, labels: map[string]bool{},
		counted: map[int]int{}, unlisted: map[int]int{}, notes: map[int64]stored.Notes{}, writesLeft: maxWritesPerRun,
	}
}

// startBulkWork leaves a part of the rate limit to other workflows. Jobs is how many jobs do the work at once.
func (s *issueStore) startBulkWork(jobs int) {
	s.writesLeft = -1
	s.api.StartBulkWork(jobs)
}

func (s *issueStore) planner() tracker.Planner {
	return tracker.Planner{History: s.history, Config: s.config, Now: s.now()}
}

// load lists the bot's issues, once. After an error nothing is written to any issue, since a cause would seem new.
func (s *issueStore) load(ctx context.Context) error {
	if s.history != nil || s.err != nil {
		return s.err
	}
	s.history = &tracker.History{Ancestry: map[tracker.Compare]tracker.Ancestry{}}
	if s.err = s.listAll(ctx); s.err != nil {
		s.history = nil
	}
	return s.err
}

// listAll finds the issues by their label and, where that may have been renamed or deleted, by their author.
func (s *issueStore) listAll(ctx context.Context) error {
	labelled, err := s.api.Issues(ctx, github.IssueFilter{Label: s.config.Labels.Tracking})
	if err != nil {
		return err
	}
	if err := s.addListed(labelled); err != nil {
		return err
	}
	othersUnlabelled := slices.ContainsFunc(s.history.Issues, func(i *tracker.Issue) bool { return i.State.OthersUnlabelled })
	if len(s.history.Issues) > 0 && !othersUnlabelled {
		return nil
	}
	if err := s.listByAuthor(ctx, 0); err != nil {
		return err
	}
	if len(labelled)+len(s.bodies) > 0 {
		return nil
	}
	return s.checkBlankListing(ctx)
}

// listByAuthor adds the issues that the bot opened, whatever their labels, back to the page that reaches a number.
func (s *issueStore) listByAuthor(ctx context.Context, after int) error {
	s.listedByAuthor = true
	for _, login := range s.logins {
		issues, err := s.api.Issues(ctx, github.IssueFilter{Creator: login, After: after})
		if github.Transient(err) {
			return err
		}
		if err := s.addListed(issues); err != nil {
			return err
		}
	}
	if s.unlabelled > 0 {
		s.warn(fmt.Sprintf("the label `%s` is missing from %s of flaketriage; if you renamed it, set `labels.tracking` in `%s`",
			s.config.Labels.Tracking, markup.Count(s.unlabelled, "issue"), config.Path))
	}
	return nil
}

// checkBlankListing looks at a listing that cannot be empty, since GitHub has been known to list nothing and report no error.
func (s *issueStore) checkBlankListing(ctx context.Context) error {
	label := s.config.Labels.Tracking
	exists, err := s.api.HasLabel(ctx, label)
	s.labels[label] = exists
	if !exists || s.repo.OpenItems == 0 {
		return err
	}
	if works, err := s.api.ListsAnything(ctx); works || err != nil {
		return err
	}
	return errBlankListing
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
		labelled := raw.HasLabel(s.config.Labels.Tracking)
		switch err := s.refresh(issue, raw); {
		case errors.Is(err, stored.ErrAbsent) && !labelled:
			// Another workflow's.
		case errors.Is(err, stored.ErrAbsent):
			s.blockless = append(s.blockless, raw)
		case err != nil:
			return err
		default:
			s.history.Add(issue)
			s.unlabelled += toInt(!labelled)
		}
	}
	return nil
}

// refresh brings an issue up to date with what GitHub holds. If its block has gone, its state stays as it was.
func (s *issueStore) refresh(issue *tracker.Issue, raw github.Issue) error {
	before, block, after := stored.Split(raw.Body)
	issue.Title, issue.Open, issue.Locked, issue.Reason = raw.Title, raw.Open, raw.Locked, raw.Reason
	issue.Labels, issue.Assignees, issue.Comments = raw.Labels, raw.Assignees, raw.Comments
	issue.Updated, issue.Closed = raw.Updated, raw.Closed
	s.bodies[raw.Number], s.counted[raw.Number] = raw.Body, raw.Comments
	state, err := stored.Decode[stored.Issue](block)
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
