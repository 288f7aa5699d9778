package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/markup"
)

// Published is a digest that was written.
type Published struct {
	// Week is a name such as 2026-W38. URL and Markdown are empty where the week had no e2e run.
	Week, URL, Markdown string
	// Unfinished is set where the rate limit has left work for a later try.
	Unfinished bool
}

// String says where the digest is.
func (p Published) String() string {
	const later = "It stopped at GitHub's rate limit. Run it again in an hour or later to finish."
	switch {
	case p.Unfinished && p.URL == "":
		return "The digest of " + p.Week + " is not written yet. " + later
	case p.Unfinished:
		return "The digest of " + p.Week + ": " + p.URL + "\n" + later
	case p.Markdown == "":
		return "No e2e job ran in " + p.Week + ", so it has no digest."
	default:
		return "The digest of " + p.Week + ": " + cmp.Or(p.URL, "not published")
	}
}

// Digest looks after the issues, and then publishes the digest of the last full week.
// It leaves a part of the rate limit to other workflows. Stopping there is no error.
func (b *Bot) Digest(ctx context.Context) (Published, error) {
	triager, err := newTriager(b.session)
	if err != nil {
		return Published{}, err
	}
	defer triager.close()
	issues := triager.issues
	issues.startBulkWork(1)
	published, err := digester{b.session, issues}.digest(ctx, triager)
	if errors.Is(err, github.ErrRateLimited) {
		b.session.Log(err.Error())
		published.Unfinished, err = true, nil
	} else if err == nil {
		published.Unfinished = slices.ContainsFunc(issues.history.StoredWeeks(), func(week stored.Week) bool {
			return week.Estimated > 0 && tracker.WeekName(week.Start) == published.Week
		})
	}
	return published, err
}

// estimateNotice returns what goes above the digest of a week that is not yet counted in full, or "".
func estimateNotice(week stored.Week) string {
	if week.Estimated == 0 {
		return ""
	}
	return "> [!NOTE]\n> The totals are provisional. To stay within GitHub's rate limit, they count " +
		markup.Count(week.Estimated, "run") + " by conclusion alone, and not yet job by job. The next run of the digest goes on from there.\n\n"
}
