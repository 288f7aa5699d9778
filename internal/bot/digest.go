package bot

import (
	"cmp"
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

const (
	// bulkWritePause keeps a sweep or a backfill under GitHub's limit of 80 writes a minute.
	bulkWritePause = time.Second
	// rerunLookback is how long before a week a run may have been created and still have an attempt in it.
	rerunLookback = tracker.Week
	// firstDigestWeeks is how many earlier weeks a first digest counts, so that it has a trend.
	firstDigestWeeks = 4
	// spareRequests is what must be left of the rate limit for a week that the digest can do without.
	spareRequests = 500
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
	start := tracker.LastFullWeek(b.now())
	published := Published{Week: tracker.WeekName(start)}
	b.writePause = bulkWritePause
	if err := b.connect(ctx); err != nil {
		return published, err
	}
	if err := b.loadHistory(ctx); err != nil {
		return published, err
	}
	faults := errors.Join(b.tolerate(b.followUpReruns(ctx)), b.tolerate(b.carryOut(ctx, tracker.Planner.Sweep)))
	weeks, hits, err := b.countWeeks(ctx, start)
	if err != nil || weeks[len(weeks)-1].Runs == 0 {
		return published, errors.Join(faults, err)
	}
	wrong, err := b.markedWrong(ctx, hits)
	if err == nil {
		err = b.carryOut(ctx, func(p tracker.Planner) tracker.Plan { return p.StudyFixes(hits) })
	}
	if err != nil {
		return published, errors.Join(faults, err)
	}
	earlier := slices.DeleteFunc(b.history.StoredWeeks(), func(w stored.Week) bool { return !w.Start.Before(weeks[0].Start) })
	digest := b.planner().Digest(append(earlier, weeks...), hits, wrong)
	b.digest = b.site.Digest(digest)
	published.Markdown = b.digest
	err = b.publish(ctx, weeks, digest.Silences)
	if issue := b.history.DigestOf(start); issue != nil && issue.Number < rehearsedNumbers {
		published.URL = b.site.IssueURL(issue.Number)
	}
	return published, errors.Join(faults, b.tolerate(err))
}

func (b *Bot) publish(ctx context.Context, weeks []stored.Week, silences []tracker.Silence) error {
	state := stored.Issue{Kind: stored.Digest, Key: tracker.WeekName(weeks[len(weeks)-1].Start), Weeks: weeks}
	for _, silence := range silences {
		if silence.Stopped() {
			state.Stopped = append(state.Stopped, silence.Stop)
		}
	}
	if err := b.carryOut(ctx, func(p tracker.Planner) tracker.Plan { return p.AnnounceStops(silences) }); err != nil {
		return err
	}
	return b.carryOut(ctx, func(p tracker.Planner) tracker.Plan {
		return p.Publish(state, func(issue *tracker.Issue) bool {
			// A browser saves a body with CRLF.
			old, wanted := strings.ReplaceAll(b.bodies[issue.Number], "\r\n", "\n"), issue.State
			wanted.Weeks, wanted.Stopped = state.Weeks, state.Stopped
			return b.body(old, wanted, nil) == old
		})
	})
}

// countWeeks returns the totals that a digest is to store, its own week's last, and that week's hits.
func (b *Bot) countWeeks(ctx context.Context, start time.Time) ([]stored.Week, []tracker.FiledHit, error) {
	survey := b.newSurvey()
	var weeks []stored.Week
	var previous stored.Week
	if issue := b.history.DigestOf(start); issue != nil && len(issue.State.Weeks) > 0 {
		last := len(issue.State.Weeks) - 1
		weeks, previous = slices.Clone(issue.State.Weeks[:last]), issue.State.Weeks[last]
	}
	week, hits, err := b.countWeek(ctx, survey, start, previous)
	if err != nil || week.Runs == 0 {
		return []stored.Week{week}, nil, err
	}
	weeks = append(weeks, week)
	saved := b.history.StoredWeeks()
	for len(weeks) <= firstDigestWeeks {
		before := weeks[0].Start.Add(-tracker.Week)
		left, limited := b.api.Remaining()
		if (limited && left < spareRequests) || !b.history.HasHitsIn(before) || slices.ContainsFunc(saved, func(w stored.Week) bool { return !w.Start.Before(before) && w.Start.Before(weeks[0].Start) }) {
			break
		}
		earlier, _, err := b.countWeek(ctx, survey, before, stored.Week{})
		if errors.Is(err, github.ErrRateLimited) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		weeks = slices.Insert(weeks, 0, earlier)
	}
	return weeks, hits, nil
}

// countWeek costs a request for each run, so it keeps the previous count while nothing has changed.
func (b *Bot) countWeek(ctx context.Context, survey *survey, start time.Time, previous stored.Week) (stored.Week, []tracker.FiledHit, error) {
	if err := b.carryOut(ctx, func(p tracker.Planner) tracker.Plan { return p.StudyWeek(start) }); err != nil {
		return stored.Week{}, nil, err
	}
	hits := b.planner().HitsIn(start)
	runs, err := b.api.RunsCreated(ctx, start.Add(-rerunLookback), start.Add(tracker.Week))
	if err != nil {
		return stored.Week{}, nil, err
	}
	runs = slices.DeleteFunc(runs, func(run github.Run) bool { return run.Updated.Before(start) })
	hash := sha256.New()
	fmt.Fprintln(hash, b.config.Jobs)
	for _, run := range runs {
		fmt.Fprintln(hash, run.ID, run.Attempt, run.Conclusion)
	}
	for _, hit := range hits {
		fmt.Fprintln(hash, hit.Job)
	}
	signature := fmt.Sprintf("%.8x", hash.Sum(nil))
	if signature == previous.Signature || len(runs) < previous.Listed {
		return previous, hits, nil
	}
	var ended []tracker.JobRun
	for _, run := range runs {
		jobs, err := survey.jobs(ctx, run)
		if err != nil {
			return stored.Week{}, nil, err
		}
		for _, job := range b.e2eJobs(jobs) {
			if !tracker.InWeek(job.Completed, start) || slices.ContainsFunc(hits, func(h tracker.FiledHit) bool { return h.Job == job.ID }) {
				continue
			}
			if _, counts, err := b.ranToAnEnd(ctx, job); err != nil {
				return stored.Week{}, nil, err
			} else if counts {
				ended = append(ended, tracker.JobRun{
					Run: run.ID, Attempt: job.Attempt, Job: job.ID, Name: clip(job.Name, longestName), Ended: job.Completed,
					Red: job.Conclusion != github.Success, OnDefault: b.laneOf(run, jobs) == stored.DefaultBranch,
				})
			}
		}
	}
	week := tracker.CountWeek(start, ended, hits)
	week.Listed, week.Signature = len(runs), signature
	return week, hits, nil
}

// markedWrong returns the pull requests, among those that were hit, whose comment has a 👎.
func (b *Bot) markedWrong(ctx context.Context, hits []tracker.FiledHit) (wrong []int, err error) {
	seen := map[int]bool{0: true}
	for _, hit := range hits {
		if seen[hit.Pull] || hit.Backfill != nil {
			continue
		}
		seen[hit.Pull] = true
		own, _, err := b.ownComments(ctx, github.Thread{Number: hit.Pull, Pull: true})
		if errors.Is(err, github.ErrPermission) {
			b.warn("cannot see which verdicts were marked wrong: the token lacks the permission `pull-requests: read`")
			return wrong, nil
		} else if err := b.tolerate(unlessAbsent(err)); err != nil {
			return nil, err
		}
		if len(own) > 0 && own[0].ThumbsDown > 0 {
			wrong = append(wrong, hit.Pull)
		}
	}
	return wrong, nil
}
