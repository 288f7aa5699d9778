package github

import (
	"context"
	"fmt"
	"slices"

	gh "github.com/google/go-github/v62/github"
)

// Pull is a pull request as it stands now, which may be later than the run that tested it.
type Pull struct {
	Number              int
	Open, Fork          bool
	Author, Title, Body string
	Branch, Commit      string
	// HeadRepoID is 0 where the fork has been deleted.
	HeadRepoID             int64
	BaseBranch, BaseCommit string
}

func plainPull(raw *gh.PullRequest) Pull {
	head, base := raw.GetHead(), raw.GetBase()
	return Pull{
		Number: raw.GetNumber(), Open: raw.GetState() == "open", Fork: head.GetRepo() == nil || head.GetRepo().GetID() != base.GetRepo().GetID(),
		Author: raw.GetUser().GetLogin(), Title: raw.GetTitle(), Body: raw.GetBody(),
		Branch: head.GetRef(), Commit: head.GetSHA(), HeadRepoID: head.GetRepo().GetID(),
		BaseBranch: base.GetRef(), BaseCommit: base.GetSHA(),
	}
}

// Pull reads a pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	raw, _, err := c.api.PullRequests.Get(ctx, c.owner, c.name, number)
	return plainPull(raw), explain(err, fmt.Sprint("read pull request ", number), readPulls)
}

// OpenPulls lists every open pull request.
func (c *Client) OpenPulls(ctx context.Context) ([]Pull, error) {
	pulls, err := listAll(ctx, c, c.path(query("state", "open"), "pulls"), plainPull)
	return pulls, explain(err, "list the pull requests", readPulls)
}

// RecentPulls lists one page of the most recently updated pull requests, open or not. Head is OWNER:BRANCH, or empty
// for all. GitHub ignores a head that it does not understand, so the caller must check what comes back.
func (c *Client) RecentPulls(ctx context.Context, head string) ([]Pull, error) {
	raws, _, err := c.api.PullRequests.List(ctx, c.owner, c.name, &gh.PullRequestListOptions{
		State: "all", Head: head, Sort: "updated", Direction: "desc", ListOptions: gh.ListOptions{PerPage: PageSize},
	})
	pulls := make([]Pull, len(raws))
	for i, raw := range raws {
		pulls[i] = plainPull(raw)
	}
	return pulls, explain(err, "list the pull requests", readPulls)
}

// ChangedFiles lists the paths that a pull request changes. A renamed file counts under both names.
func (c *Client) ChangedFiles(ctx context.Context, number int) ([]string, error) {
	names, err := listAll(ctx, c, c.path(query(), "pulls/%d/files", number), func(f *gh.CommitFile) []string {
		if old := f.GetPreviousFilename(); old != "" {
			return []string{f.GetFilename(), old}
		}
		return []string{f.GetFilename()}
	})
	return slices.Concat(names...), explain(err, "list the pull request's files", readPulls)
}
