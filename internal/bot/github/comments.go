package github

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// Thread is an issue or a pull request. They share their comments' API, but not its permissions.
type Thread struct {
	Number int
	Pull   bool
}

// String names the thread for a message.
func (t Thread) String() string {
	if t.Pull {
		return fmt.Sprint("pull request ", t.Number)
	}
	return fmt.Sprint("issue ", t.Number)
}

func (t Thread) needs() permission {
	if t.Pull {
		return writePulls
	}
	return writeIssues
}

// Comment is a comment on an issue or a pull request.
type Comment struct {
	ID                int64
	Author, Body, URL string
	ByPerson          bool
	// ByMember is set for the repository's owners, members and collaborators.
	ByMember   bool
	Created    time.Time
	ThumbsDown int
}

func plainComment(raw *gh.IssueComment) Comment {
	role := raw.GetAuthorAssociation()
	return Comment{
		ID: raw.GetID(), Author: raw.GetUser().GetLogin(), Body: raw.GetBody(), URL: raw.GetHTMLURL(),
		ByPerson: raw.GetUser().GetType() == "User", ByMember: role == "OWNER" || role == "MEMBER" || role == "COLLABORATOR",
		Created: raw.GetCreatedAt().UTC(), ThumbsDown: raw.GetReactions().GetMinusOne(),
	}
}

// Comments lists a thread's comments, oldest first, after skipping a number of whole pages.
func (c *Client) Comments(ctx context.Context, t Thread, skipPages int) ([]Comment, error) {
	comments, err := listAll(ctx, c, c.path(query("page", strconv.Itoa(skipPages+1)), "issues/%d/comments", t.Number), plainComment)
	return comments, explain(err, "read the comments on "+t.String(), t.needs())
}

// CreateComment appends a comment.
func (c *Client) CreateComment(ctx context.Context, t Thread, body string) (Comment, error) {
	raw, _, err := c.api.Issues.CreateComment(ctx, c.owner, c.name, t.Number, &gh.IssueComment{Body: &body})
	return plainComment(raw), explain(err, "comment on "+t.String(), t.needs())
}

// EditComment replaces a comment's text.
func (c *Client) EditComment(ctx context.Context, t Thread, id int64, body string) error {
	_, _, err := c.api.Issues.EditComment(ctx, c.owner, c.name, id, &gh.IssueComment{Body: &body})
	return explain(err, "edit a comment on "+t.String(), t.needs())
}

// DeleteComment deletes a comment, if it is still there.
func (c *Client) DeleteComment(ctx context.Context, t Thread, id int64) error {
	_, err := c.api.Issues.DeleteComment(ctx, c.owner, c.name, id)
	if err = explain(err, "delete a comment on "+t.String(), t.needs()); errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
