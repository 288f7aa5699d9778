package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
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

func plainIssue(raw *gh.Issue) Issue {
	issue := Issue{
		Number: raw.GetNumber(), Author: raw.GetUser().GetLogin(), Title: raw.GetTitle(), Body: raw.GetBody(),
		Open: raw.GetState() == "open", Locked: raw.GetLocked(), Reason: raw.GetStateReason(), Comments: raw.GetComments(),
		Updated: raw.GetUpdatedAt().UTC(), Closed: raw.GetClosedAt().UTC(),
	}
	if raw != nil {
		for _, label := range raw.Labels {
			issue.Labels = append(issue.Labels, label.GetName())
		}
		for _, user := range raw.Assignees {
			issue.Assignees = append(issue.Assignees, user.GetLogin())
		}
	}
	return issue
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
	err := eachPage(ctx, c, c.path(query("state", "all", "labels", f.Label, "creator", f.Creator), "issues"), func(page []*gh.Issue) bool {
		for _, raw := range page {
			if !raw.IsPullRequest() {
				issues = append(issues, plainIssue(raw))
			}
		}
		return len(page) == 0 || page[len(page)-1].GetNumber() > f.After
	})
	return issues, explain(err, "list the issues", readIssues)
}

// ListsAnything reports whether a listing with no filter holds any issue or pull request.
func (c *Client) ListsAnything(ctx context.Context) (bool, error) {
	issues, _, err := c.api.Issues.ListByRepo(ctx, c.owner, c.name, &gh.IssueListByRepoOptions{State: "all", ListOptions: gh.ListOptions{PerPage: 1}})
	return len(issues) > 0, explain(err, "list the issues", readIssues)
}

// Issue reads an issue.
func (c *Client) Issue(ctx context.Context, number int) (Issue, error) {
	raw, _, err := c.api.Issues.Get(ctx, c.owner, c.name, number)
	return plainIssue(raw), explain(err, fmt.Sprint("read issue ", number), readIssues)
}

// CreateIssue opens an issue with its labels in one call.
func (c *Client) CreateIssue(ctx context.Context, title, body string, labels []string) (Issue, error) {
	raw, _, err := c.api.Issues.Create(ctx, c.owner, c.name, &gh.IssueRequest{Title: &title, Body: &body, Labels: &labels})
	return plainIssue(raw), explain(err, "open an issue", writeIssues)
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
	raw, _, err := c.api.Issues.Edit(ctx, c.owner, c.name, number, &gh.IssueRequest{
		Title: optional(edit.Title), Body: optional(edit.Body), State: optional(edit.State), StateReason: optional(edit.Reason),
	})
	return plainIssue(raw), explain(err, fmt.Sprint("edit issue ", number), writeIssues)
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
	events, err := listAll(ctx, c, c.path(query(), "issues/%d/events", number), func(e *gh.IssueEvent) Event {
		return Event{e.GetEvent(), e.GetLabel().GetName(), e.GetCommitID(), e.GetActor().GetLogin(), e.GetActor().GetType() == "User", e.GetCreatedAt().UTC()}
	})
	return events, explain(err, fmt.Sprint("read the events of issue ", number), readIssues)
}

// HasLabel reports whether the repository has a label.
func (c *Client) HasLabel(ctx context.Context, name string) (bool, error) {
	_, _, err := c.api.Issues.GetLabel(ctx, c.owner, c.name, url.PathEscape(name))
	if err = explain(err, "read the label "+name, readIssues); errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// CreateLabel adds a label to the repository, unless it has one of that name.
func (c *Client) CreateLabel(ctx context.Context, name, color, description string) error {
	_, _, err := c.api.Issues.CreateLabel(ctx, c.owner, c.name, &gh.Label{Name: &name, Color: &color, Description: &description})
	if err = explain(err, "create the label "+name, writeIssues); errors.Is(err, ErrRefused) && strings.Contains(err.Error(), "already_exists") {
		return nil
	}
	return err
}

// AddLabel puts a label on an issue.
func (c *Client) AddLabel(ctx context.Context, number int, name string) error {
	_, _, err := c.api.Issues.AddLabelsToIssue(ctx, c.owner, c.name, number, []string{name})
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
