package github

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// contents reads a path of the default branch. A file comes as an object, and a folder as a list.
func (c *Client) contents(ctx context.Context, path string) (entries []rawContent, isFolder bool, err error) {
	var reply json.RawMessage
	if _, err := c.get(ctx, c.path(nil, "contents/%s", (&url.URL{Path: path}).EscapedPath()), &reply); err != nil {
		return nil, false, err
	}
	if bytes.HasPrefix(reply, []byte("[")) {
		err = json.Unmarshal(reply, &entries)
		return entries, true, err
	}
	entries = make([]rawContent, 1)
	return entries, false, json.Unmarshal(reply, &entries[0])
}

// File reads a file from the default branch.
func (c *Client) File(ctx context.Context, path string) ([]byte, error) {
	entries, isFolder, err := c.contents(ctx, path)
	if err != nil {
		return nil, explain(err, "read "+path, readContents)
	}
	if isFolder {
		return nil, fmt.Errorf("cannot read %s: %w: it is a folder", path, ErrRefused)
	}
	text, err := (&gh.RepositoryContent{Encoding: &entries[0].Encoding, Content: &entries[0].Content}).GetContent()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w: it is larger than 1 MB", path, ErrRefused)
	}
	return []byte(text), nil
}

// Folder lists the paths of the files and the folders in a folder of the default branch.
func (c *Client) Folder(ctx context.Context, path string) (files, folders []string, err error) {
	entries, isFolder, err := c.contents(ctx, path)
	if !isFolder {
		entries = nil
	}
	for _, entry := range entries {
		if entry.Type == "dir" {
			folders = append(folders, entry.Path)
		} else {
			files = append(files, entry.Path)
		}
	}
	return files, folders, explain(err, "list "+path, readContents)
}

// Contains reports whether ancestor is in the history of commit.
func (c *Client) Contains(ctx context.Context, commit, ancestor string) (bool, error) {
	var diff struct {
		Status string `json:"status"`
	}
	// The second page leaves out the diff, which can be large.
	address := c.path(query("per_page", "1", "page", "2"), "compare/%s...%s", url.PathEscape(ancestor), url.PathEscape(commit))
	_, err := c.get(ctx, address, &diff)
	return diff.Status == "ahead" || diff.Status == "identical", explain(err, "compare two commits", readContents)
}

// HeadAt returns the default branch's newest commit as of a time, or "" if it had none.
func (c *Client) HeadAt(ctx context.Context, at time.Time) (string, error) {
	var commits []struct {
		SHA string `json:"sha"`
	}
	_, err := c.get(ctx, c.path(query("per_page", "1", "until", at.UTC().Format(time.RFC3339)), "commits"), &commits)
	if err != nil || len(commits) == 0 {
		return "", explain(err, "list the default branch's commits", readContents)
	}
	return commits[0].SHA, nil
}

// StatusTargets returns the addresses that a commit's statuses link to.
func (c *Client) StatusTargets(ctx context.Context, commit string) ([]string, error) {
	type status struct {
		Target string `json:"target_url"`
	}
	address := c.path(query(), "commits/%s/statuses", url.PathEscape(commit))
	targets, err := listAll(ctx, c, address, func(s status) string { return s.Target })
	return targets, explain(err, "read a commit's statuses", readStatuses)
}
