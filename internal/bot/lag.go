package bot

import (
	"context"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
)

// longestLag is how long after a change a listing that falls short is put down to lag. GitHub also counts comments
// that it never lists, such as those of a suspended account.
const longestLag = 2 * time.Minute

var lagPauses = []time.Duration{2 * time.Second, 8 * time.Second, 20 * time.Second}

// awaitComments lists a thread again for as long as GitHub counts more comments than it has listed, within bounds.
// It returns the last listing, and how many comments that lacks.
func (s *session) awaitComments(
	ctx context.Context, thread github.Thread, skipPages int, listed []github.Comment,
) ([]github.Comment, int, error) {
	issue, err := s.api.Issue(ctx, thread.Number)
	if github.Transient(err) {
		return nil, 0, err
	}
	unlisted := func() int { return max(issue.Comments-skipPages*github.PageSize-len(listed), 0) }
	if s.DryRun != nil || s.now().Sub(issue.Updated).Abs() > longestLag {
		return listed, unlisted(), nil
	}
	for _, pause := range lagPauses {
		if unlisted() == 0 {
			break
		}
		if err := s.GitHub.Sleep(ctx, pause); err != nil {
			return nil, 0, err
		}
		if listed, err = s.api.Comments(ctx, thread, skipPages); err != nil {
			return nil, 0, err
		}
	}
	return listed, unlisted(), nil
}
