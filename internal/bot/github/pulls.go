package github

import (
	"context"
	"fmt"
	"slices"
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

func (raw rawPull) plain() Pull {
	head, base := raw.Head, raw.Base
	return Pull{
		Number: raw.Number, Open: raw.State == "open", Fork: head.Repo.ID == 0 || head.Repo.ID != base.Repo.ID,
		Author: raw.User.Login, Title: raw.Title, Body: raw.Body,
		Branch: head.Ref, Commit: head.SHA, HeadRepoID: head.Repo.ID, BaseBranch: base.Ref, BaseCommit: base.SHA,
	}
}

// Pull reads a pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	var raw rawPull
	_, err := c.get(ctx, c.path(nil, "pulls/%d", number), &raw)
	return raw.plain(), explain(err, fmt.Sprint("read pull request ", number), readPulls)
}

// OpenPulls lists every open pull request.
func (c *Client) OpenPulls(ctx context.Context) ([]Pull, error) {
	pulls, err := listAll(ctx, c, c.path(query("state", "open"), "pulls"), rawPull.plain)
	return pulls, explain(err, "list the pull requests", readPulls)
}

// RecentPulls lists one page of the most recently updated pull requests, open or not. Head is OWNER:BRANCH, or empty
// for all. GitHub ignores a head that it does not understand, so the caller must check what comes back.
func (c *Client) RecentPulls(ctx context.Context, head string) ([]Pull, error) {
	var raws []rawPull
	_, err := c.get(ctx, c.path(query("state", "all", "head", head, "sort", "updated", "direction", "desc"), "pulls"), &raws)
	pulls := make([]Pull, len(raws))
	for i, raw := range raws {
		pulls[i] = raw.plain()
	}
	return pulls, explain(err, "list the pull requests", readPulls)
}

// ChangedFiles lists the paths that a pull request changes. A renamed file counts under both names.
func (c *Client) ChangedFiles(ctx context.Context, number int) ([]string, error) {
	names, err := listAll(ctx, c, c.path(query(), "pulls/%d/files", number), func(f rawChangedFile) []string {
		if f.OldName != "" {
			return []string{f.Name, f.OldName}
		}
		return []string{f.Name}
	})
	return slices.Concat(names...), explain(err, "list the pull request's files", readPulls)
}
