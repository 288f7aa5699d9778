package github

import (
	"context"
	"fmt"
	"net/url"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// File reads a file from the default branch.
func (c *Client) File(ctx context.Context, path string) ([]byte, error) {
	file, _, _, err := c.api.Repositories.GetContents(ctx, c.owner, c.name, path, nil)
	if err != nil {
		return nil, explain(err, "read "+path, readContents)
	}
	if file == nil {
		return nil, fmt.Errorf("cannot read %s: %w: it is a folder", path, ErrRefused)
	}
	text, err := file.GetContent()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w: it is larger than 1 MB", path, ErrRefused)
	}
	return []byte(text), nil
}

// Folder lists the paths of the files and the folders in a folder of the default branch.
func (c *Client) Folder(ctx context.Context, path string) (files, folders []string, err error) {
	_, entries, _, err := c.api.Repositories.GetContents(ctx, c.owner, c.name, path, nil)
	for _, entry := range entries {
		if entry.GetType() == "dir" {
			folders = append(folders, entry.GetPath())
		} else {
			files = append(files, entry.GetPath())
		}
	}
	return files, folders, explain(err, "list "+path, readContents)
}

// Contains reports whether ancestor is in the history of commit.
func (c *Client) Contains(ctx context.Context, commit, ancestor string) (bool, error) {
	// The second page leaves out the diff, which can be large.
	diff, _, err := c.api.Repositories.CompareCommits(ctx, c.owner, c.name, ancestor, commit, &gh.ListOptions{PerPage: 1, Page: 2})
	return diff.GetStatus() == "ahead" || diff.GetStatus() == "identical", explain(err, "compare two commits", readContents)
}

// HeadAt returns the default branch's newest commit as of a time, or "" if it had none.
func (c *Client) HeadAt(ctx context.Context, at time.Time) (string, error) {
	commits, _, err := c.api.Repositories.ListCommits(ctx, c.owner, c.name, &gh.CommitsListOptions{Until: at, ListOptions: gh.ListOptions{PerPage: 1}})
	if err != nil || len(commits) == 0 {
		return "", explain(err, "list the default branch's commits", readContents)
	}
	return commits[0].GetSHA(), nil
}

// StatusTargets returns the addresses that a commit's statuses link to.
func (c *Client) StatusTargets(ctx context.Context, commit string) ([]string, error) {
	targets, err := listAll(ctx, c, c.path(query(), "commits/%s/statuses", url.PathEscape(commit)), (*gh.RepoStatus).GetTargetURL)
	return targets, explain(err, "read a commit's statuses", readStatuses)
}
