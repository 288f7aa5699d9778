package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// MaxBodyLength is the most characters that GitHub takes in a comment or an issue.
const MaxBodyLength = 65536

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
	ByMember         bool
	Created, Updated time.Time
	ThumbsDown       int
}

func (raw rawComment) plain() Comment {
	return Comment{
		ID: raw.ID, Author: raw.User.Login, Body: raw.Body, URL: raw.URL,
		ByPerson: raw.User.isPerson(), ByMember: slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, raw.Role),
		Created: raw.Created.UTC(), Updated: raw.Updated.UTC(), ThumbsDown: raw.Reactions.ThumbsDown,
	}
}

// Comments lists a thread's comments, oldest first, after skipping a number of whole pages. It shows this client's own writes,
// whether or not GitHub does yet.
func (c *Client) Comments(ctx context.Context, t Thread, skipPages int) ([]Comment, error) {
	comments, err := listAll(ctx, c, c.path(query("page", strconv.Itoa(skipPages+1)), "issues/%d/comments", t.Number), rawComment.plain)
	if err != nil {
		return nil, explain(err, "read the comments on "+t.String(), t.needs())
	}
	return c.written.correctComments(t, comments, skipPages == 0), nil
}

// CreateComment appends a comment.
func (c *Client) CreateComment(ctx context.Context, t Thread, body string) (Comment, error) {
	comment, err := c.writeComment(ctx, t, http.MethodPost, c.path(nil, "issues/%d/comments", t.Number), body)
	return comment, explain(err, "comment on "+t.String(), t.needs())
}

// EditComment replaces a comment's text.
func (c *Client) EditComment(ctx context.Context, t Thread, id int64, body string) error {
	_, err := c.writeComment(ctx, t, http.MethodPatch, c.path(nil, "issues/comments/%d", id), body)
	err = explain(err, "edit a comment on "+t.String(), t.needs())
	if errors.Is(err, ErrNotFound) {
		c.written.deleted[id] = true
	}
	return err
}

func (c *Client) writeComment(ctx context.Context, t Thread, method, address, body string) (Comment, error) {
	var raw rawComment
	if _, err := c.send(ctx, method, address, &gh.IssueComment{Body: &body}, &raw); err != nil {
		return Comment{}, err
	}
	c.written.wroteComment(t, raw.plain())
	return raw.plain(), nil
}

// DeleteComment deletes a comment, if it is still there.
func (c *Client) DeleteComment(ctx context.Context, t Thread, id int64) error {
	_, err := c.api.Issues.DeleteComment(ctx, c.owner, c.name, id)
	err = explain(err, "delete a comment on "+t.String(), t.needs())
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	c.written.deleted[id] = true
	return nil
}
