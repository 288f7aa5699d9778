package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// Issue is an issue as GitHub holds it.
type Issue struct {
	Number              int
	Author, Title, Body string
	Open, Locked        bool
	// Reason is why it was closed: completed, not_planned or duplicate.
	Reason            string
	Labels, Assignees []string
	Comments          int
	Updated, Closed   time.Time
}

func (raw rawIssue) plain() Issue {
	issue := Issue{
		Number: raw.Number, Author: raw.User.Login, Title: raw.Title, Body: raw.Body, Open: raw.State == "open", Locked: raw.Locked,
		Reason: raw.Reason, Comments: raw.Comments, Updated: raw.Updated.UTC(), Closed: raw.Closed.UTC(),
	}
	for _, label := range raw.Labels {
		issue.Labels = append(issue.Labels, label.Name)
	}
	for _, user := range raw.Assignees {
		issue.Assignees = append(issue.Assignees, user.Login)
	}
	return issue
}

// HasLabel reports whether the issue carries a label. GitHub ignores the case of labels.
func (i Issue) HasLabel(name string) bool {
	return slices.ContainsFunc(i.Labels, func(label string) bool { return strings.EqualFold(label, name) })
}

// IssueFilter narrows a listing of issues. Empty fields match every issue.
type IssueFilter struct {
	Label, Creator string
	// After stops the listing at the page that reaches this issue number.
	After int
}

// Issues lists issues in all states, newest first, without pull requests.
func (c *Client) Issues(ctx context.Context, f IssueFilter) ([]Issue, error) {
	var issues []Issue
	address := c.path(query("state", "all", "labels", f.Label, "creator", f.Creator), "issues")
	err := eachPage(ctx, c, address, func(page []rawIssue) bool {
		for _, raw := range page {
			if raw.Pull == nil {
				issues = append(issues, c.written.correctIssue(raw.plain()))
			}
		}
		return len(page) == 0 || page[len(page)-1].Number > f.After
	})
	return issues, explain(err, "list the issues", readIssues)
}

// ListsAnything reports whether a listing with no filter holds any issue or pull request.
func (c *Client) ListsAnything(ctx context.Context) (bool, error) {
	var issues []struct{}
	_, err := c.get(ctx, c.path(query("state", "all", "per_page", "1"), "issues"), &issues)
	return len(issues) > 0, explain(err, "list the issues", readIssues)
}

// Issue reads an issue, or the part that a pull request shares with one. It shows this client's own writes, whether or not GitHub does yet.
func (c *Client) Issue(ctx context.Context, number int) (Issue, error) {
	var raw rawIssue
	_, err := c.get(ctx, c.path(nil, "issues/%d", number), &raw)
	err = explain(err, fmt.Sprint("read issue ", number), readIssues)
	if mine, wrote := c.written.issues[number]; wrote && errors.Is(err, ErrNotFound) {
		return mine, nil
	}
	return c.written.correctIssue(raw.plain()), err
}

// CreateIssue opens an issue with its labels in one call.
func (c *Client) CreateIssue(ctx context.Context, title, body string, labels []string) (Issue, error) {
	issue, err := c.writeIssue(ctx, http.MethodPost, c.path(nil, "issues"), &gh.IssueRequest{Title: &title, Body: &body, Labels: &labels})
	return issue, explain(err, "open an issue", writeIssues)
}

func (c *Client) writeIssue(ctx context.Context, method, address string, request *gh.IssueRequest) (Issue, error) {
	var raw rawIssue
	if _, err := c.send(ctx, method, address, request, &raw); err != nil {
		return Issue{}, err
	}
	c.written.wroteIssue(raw.plain())
	return raw.plain(), nil
}

// IssueEdit is a change to an issue. Empty fields stay as they are.
type IssueEdit struct {
	Title, Body string
	// State is open or closed.
	State, Reason string
}

// EditIssue changes an issue and returns it as it then stood.
func (c *Client) EditIssue(ctx context.Context, number int, edit IssueEdit) (Issue, error) {
	optional := func(value string) *string {
		if value == "" {
			return nil
		}
		return &value
	}
	issue, err := c.writeIssue(ctx, http.MethodPatch, c.path(nil, "issues/%d", number), &gh.IssueRequest{
		Title: optional(edit.Title), Body: optional(edit.Body), State: optional(edit.State), StateReason: optional(edit.Reason),
	})
	return issue, explain(err, fmt.Sprint("edit issue ", number), writeIssues)
}

// Event is an entry in an issue's history, such as "labeled" or "closed".
type Event struct {
	Kind, Label, Commit string
	Actor               string
	ByPerson            bool
	Time                time.Time
}

// Events lists an issue's events, oldest first.
func (c *Client) Events(ctx context.Context, number int) ([]Event, error) {
	events, err := listAll(ctx, c, c.path(query(), "issues/%d/events", number), func(e rawIssueEvent) Event {
		return Event{e.Kind, e.Label.Name, e.Commit, e.Actor.Login, e.Actor.isPerson(), e.Created.UTC()}
	})
	return events, explain(err, fmt.Sprint("read the events of issue ", number), readIssues)
}

// HasLabel reports whether the repository has a label.
func (c *Client) HasLabel(ctx context.Context, name string) (bool, error) {
	_, err := c.get(ctx, c.path(nil, "labels/%s", url.PathEscape(name)), nil)
	if err = explain(err, "read the label "+name, readIssues); errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// CreateLabel adds a label to the repository, unless it has one of that name.
func (c *Client) CreateLabel(ctx context.Context, name, color, description string) error {
	_, err := c.send(ctx, http.MethodPost, c.path(nil, "labels"), &gh.Label{Name: &name, Color: &color, Description: &description}, nil)
	err = explain(err, "create the label "+name, writeIssues)
	if errors.Is(err, ErrRefused) && strings.Contains(err.Error(), "already_exists") {
		return nil
	}
	return err
}

// AddLabel puts a label on an issue.
func (c *Client) AddLabel(ctx context.Context, number int, name string) error {
	_, err := c.send(ctx, http.MethodPost, c.path(nil, "issues/%d/labels", number), []string{name}, nil)
	return explain(err, fmt.Sprint("label issue ", number), writeIssues)
}

// RemoveLabel takes a label off an issue, if it is on it.
func (c *Client) RemoveLabel(ctx context.Context, number int, name string) error {
	_, err := c.api.Issues.RemoveLabelForIssue(ctx, c.owner, c.name, number, url.PathEscape(name))
	if err = explain(err, fmt.Sprint("take a label off issue ", number), writeIssues); errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
