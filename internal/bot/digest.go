package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

const (
	// bulkWritePause keeps a sweep or a backfill under GitHub's limit of 80 writes a minute.
	bulkWritePause = time.Second
)

// Published is a digest that was written.
type Published struct {
	// Week is a name such as 2026-W38. URL and Markdown are empty where the week had no e2e run.
	Week, URL, Markdown string
}

// String says where the digest is.
func (p Published) String() string {
	if p.Markdown == "" {
		return "No e2e job ran in " + p.Week + ", so it has no digest."
	}
	return "The digest of " + p.Week + ": " + cmp.Or(p.URL, "not published")
}

// Digest looks after the issues, and then publishes the digest of the last full week.
func (b *Bot) Digest(ctx context.Context) (Published, error) {
	triager, err := newTriager(b.session)
	if err != nil {
		return Published{}, err
	}
	defer triager.close()
	return digester{b.session, triager.issues}.digest(ctx, triager)
}

// digester writes the weekly digest.
type digester struct {
	*session
	issues *issueStore
}

func (d digester) digest(ctx context.Context, triager *triager) (Published, error) {
	start := tracker.LastFullWeek(d.now())
	published := Published{Week: tracker.WeekName(start)}
	d.issues.writePause = bulkWritePause
	if err := d.connect(ctx); err != nil {
		return published, err
	}
	if err := d.issues.load(ctx); err != nil {
		return published, err
	}
	faults := errors.Join(d.tolerate(triager.followUpReruns(ctx)), d.tolerate(d.issues.execute(ctx, tracker.Planner.Sweep)))
	weeks, hits, err := newWeekCounter(d.issues).countWeeks(ctx, start)
	if err != nil || weeks[len(weeks)-1].Runs == 0 {
		return published, errors.Join(faults, err)
	}
	wrong, err := d.markedWrong(ctx, hits)
	if err == nil {
		err = d.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.StudyFixes(hits) })
	}
	if err != nil {
		return published, errors.Join(faults, err)
	}
	earlier := slices.DeleteFunc(d.issues.history.StoredWeeks(), func(w stored.Week) bool { return !w.Start.Before(weeks[0].Start) })
	digest := d.issues.planner().Digest(append(earlier, weeks...), hits, wrong)
	d.issues.digestText = d.site.Digest(digest)
	published.Markdown = d.issues.digestText
	err = d.publish(ctx, weeks, digest.Silences)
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

// markedWrong returns the pull requests, among those that were hit, whose comment has a 👎.
func (d digester) markedWrong(ctx context.Context, hits []tracker.FiledHit) (wrong []int, err error) {
	seen := map[int]bool{0: true}
	for _, hit := range hits {
		if seen[hit.Pull] || hit.Backfill != nil {
			continue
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
