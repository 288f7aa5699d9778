package bot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

// digester writes the weekly digest.
type digester struct {
	*session
	issues *issueStore
}

func (d digester) digest(ctx context.Context, triager *triager) (Published, error) {
	start := tracker.LastFullWeek(d.now())
	published := Published{Week: tracker.WeekName(start)}
	if err := d.connect(ctx); err != nil {
		return published, err
	}
	if err := d.issues.load(ctx); err != nil {
		return published, err
	}
	faults := errors.Join(d.tolerate(triager.followUpReruns(ctx)), d.tolerate(d.issues.execute(ctx, tracker.Planner.Maintain)))
	weeks, hits, err := newWeekCounter(d.issues).countWeeks(ctx, start)
	if err != nil || weeks[len(weeks)-1].Runs == 0 {
		return published, errors.Join(faults, err)
	}
	wrong, err := d.markedWrong(ctx, hits)
	if err == nil {
		err = d.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.ReadStandings(hits) })
	}
	if err != nil {
		return published, errors.Join(faults, err)
	}
	earlier := slices.DeleteFunc(d.issues.history.StoredWeeks(), func(w stored.Week) bool { return !w.Start.Before(weeks[0].Start) })
	allWeeks := slices.Concat(earlier, weeks)
	digest := d.issues.planner().Digest(allWeeks, hits, wrong)
	d.issues.digestText = estimateNotice(weeks[len(weeks)-1]) + d.site.Digest(digest)
	published.Markdown = d.issues.digestText
	err = d.publish(ctx, weeks, digest.Silences)
	if err == nil {
		// This comes last, since the next digest can make up for it.
		err = d.recordRates(ctx, allWeeks)
	}
	if issue := d.issues.history.DigestOf(start); issue != nil && issue.Number < dryRunNumbers {
		published.URL = d.site.IssueURL(issue.Number)
	}
	return published, errors.Join(faults, d.tolerate(err))
}

func (d digester) publish(ctx context.Context, weeks []stored.Week, silences []tracker.Silence) error {
	state := stored.Issue{Kind: stored.Digest, Key: tracker.WeekName(weeks[len(weeks)-1].Start), Weeks: weeks}
	for _, silence := range silences {
		if silence.Stopped() {
			state.Stopped = append(state.Stopped, silence.Stop)
		}
	}
	if err := d.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.AnnounceStops(silences) }); err != nil {
		return err
	}
	return d.issues.execute(ctx, func(p tracker.Planner) tracker.Plan {
		return p.Publish(state, func(issue *tracker.Issue) bool {
			// A browser saves a body with CRLF.
			old, wanted := strings.ReplaceAll(d.issues.bodies[issue.Number], "\r\n", "\n"), issue.State
			wanted.Weeks, wanted.Stopped = state.Weeks, state.Stopped
			return d.issues.body(old, wanted, nil) == old
		})
	})
}

func (d digester) recordRates(ctx context.Context, weeks []stored.Week) error {
	err := d.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.RecordRates(weeks) })
	if errors.Is(err, github.ErrRateLimited) {
		d.Log("The rate limit left no room to update every issue's rate. The next digest goes on with it.")
		return nil
	}
	return err
}

// readOriginal takes an issue that cannot be read to be closed.
func (s *issueStore) readOriginal(ctx context.Context, number int) error {
	raw, err := s.api.Issue(ctx, number)
	if s.history.Originals == nil {
		s.history.Originals = map[int]tracker.Original{}
	}
	s.history.Originals[number] = tracker.Original{Open: raw.Open, Assignees: raw.Assignees}
	return s.tolerate(unlessAbsent(err))
}

// markedWrong returns the pull requests, among those that were hit, whose comment has a 👎.
func (d digester) markedWrong(ctx context.Context, hits []tracker.FiledHit) (wrong []int, err error) {
	seen := map[int]bool{0: true}
	for _, hit := range hits {
		if seen[hit.Pull] || hit.Backfill != nil {
			continue
		}
		if d.api.Spare() < requestsToPublish {
			break
		}
		seen[hit.Pull] = true
		own, _, err := commenter{d.session}.ownComments(ctx, github.Thread{Number: hit.Pull, Pull: true})
		if errors.Is(err, github.ErrPermission) {
			d.warn("cannot see which verdicts were marked wrong: the token lacks the permission `pull-requests: read`")
			return wrong, nil
		} else if err := d.tolerate(unlessAbsent(err)); err != nil {
			return nil, err
		}
		if len(own) > 0 && own[0].ThumbsDown > 0 {
			wrong = append(wrong, hit.Pull)
		}
	}
	return wrong, nil
}
