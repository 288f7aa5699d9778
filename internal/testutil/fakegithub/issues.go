package fakegithub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// GitHub's limits.
const (
	maxBodyLength  = 65536
	maxTitleLength = 256
	maxComments    = 2500
)

// Issue is an issue. Pull requests are kept as issues too, for their numbers, states and comments.
type Issue struct {
	Number              int
	Author, Title, Body string
	Closed, Locked      bool
	// Reason is the state_reason.
	Reason                     string
	Labels, Assignees          []string
	Created, Updated, ClosedAt time.Time
	Comments                   []Comment

	pull   bool
	events []event
	// before is the issue as it was before its last edit, which was made at edited.
	before *Issue
	edited time.Time
}

type event struct {
	kind, actor, label, commit string
	time                       time.Time
}

func (i *Issue) state() string {
	if i.Closed {
		return "closed"
	}
	return "open"
}

func (i *Issue) inState(state string) bool {
	return state == "all" || cmp.Or(state, "open") == i.state()
}

// HasLabel reports whether the issue carries a label.
func (i *Issue) HasLabel(name string) bool {
	return slices.ContainsFunc(i.Labels, func(label string) bool { return strings.EqualFold(label, name) })
}

func (i *Issue) copied() Issue {
	c := *i
	c.Labels, c.Comments = slices.Clone(i.Labels), slices.Clone(i.Comments)
	return c
}

// Issues returns a copy of every issue, oldest first, without pull requests.
func (s *Server) Issues() []Issue {
	defer s.lock()()
	var issues []Issue
	for _, item := range s.items {
		if !item.pull {
			issues = append(issues, item.copied())
		}
	}
	return issues
}

// Items returns the number of issues and pull requests.
func (s *Server) Items() int {
	defer s.lock()()
	return len(s.items)
}

// Issue returns a copy of an issue.
func (s *Server) Issue(number int) Issue {
	defer s.lock()()
	return s.items[number-1].copied()
}

func (s *Server) renderIssue(i *Issue) object {
	issue := linked(object{
		"id": i.Number, "number": i.Number, "title": i.Title, "body": orNull(i.Body), "user": renderUser(i.Author),
		"state": i.state(), "state_reason": orNull(i.Reason), "locked": i.Locked, "comments": len(i.Comments),
		"labels": renderAll(i.Labels, s.renderLabel), "assignees": renderAll(i.Assignees, renderUser), "assignee": nil, "milestone": nil,
		"html_url": fmt.Sprint(RepoURL, "/issues/", i.Number), "created_at": i.Created, "updated_at": i.Updated, "closed_at": orNull(i.ClosedAt),
	}, "url comments_url events_url labels_url repository_url")
	if i.pull {
		issue["pull_request"] = with(object{}, "url html_url diff_url patch_url", "http://x")
	}
	return issue
}

// listIssues pages by cursor alone, newest first.
func (s *Server) listIssues(c call) (int, any) {
	if number, _ := strconv.Atoi(c.param("page")); number > 1 {
		return refuse(http.StatusUnprocessableEntity, "Pagination with the page parameter is not supported for large datasets")
	}
	after, _ := strconv.Atoi(c.param("after"))
	state, label, creator, size := c.param("state"), c.param("labels"), c.param("creator"), c.pageSize()
	var listed []*Issue
	for _, item := range slices.Backward(s.items) {
		if s.settings.BlankListings || (after > 0 && item.Number >= after) || !item.inState(state) ||
			(label != "" && !item.HasLabel(label)) || (creator != "" && creator != item.Author) {
			continue
		}
		if len(listed) == size {
			c.linkNext("after", listed[size-1].Number)
			break
		}
		listed = append(listed, item)
	}
	return http.StatusOK, renderAll(listed, s.renderIssue)
}

type issueRequest struct {
	Title, Body, State *string
	Reason             string `json:"state_reason"`
	Labels             *[]string
}

// invalid explains why GitHub would refuse the request, or returns "".
func (r *issueRequest) invalid(c call) string {
	switch err := json.Unmarshal(c.body, r); {
	case err != nil:
		return err.Error()
	case r.Body != nil && utf8.RuneCountInString(*r.Body) > maxBodyLength:
		return "Body is too long (maximum is 65536 characters)"
	case r.Title != nil && utf8.RuneCountInString(*r.Title) > maxTitleLength:
		return "Title is too long (maximum is 256 characters)"
	}
	return ""
}

func (s *Server) createIssue(c call) (int, any) {
	var request issueRequest
	if s.settings.IssuesDisabled {
		return refuse(http.StatusGone, "Issues are disabled for this repo")
	} else if why := request.invalid(c); why != "" {
		return refuse(http.StatusUnprocessableEntity, why)
	}
	issue := &Issue{Number: len(s.items) + 1, Author: s.settings.Login, Created: s.now()}
	s.items = append(s.items, issue)
	s.apply(issue, request)
	return http.StatusCreated, s.renderIssue(issue)
}

func (s *Server) apply(i *Issue, request issueRequest) {
	i.Updated = s.now()
	if request.Title != nil {
		i.Title = *request.Title
	}
	if request.Body != nil {
		i.Body = *request.Body
	}
	if request.Labels != nil {
		i.Labels = nil
		for _, name := range *request.Labels {
			s.label(i, s.settings.Login, name)
		}
	}
	if request.State != nil {
		s.setState(i, s.settings.Login, *request.State == "closed", request.Reason, "")
	}
}

func (s *Server) setState(i *Issue, actor string, closed bool, reason, commit string) {
	if closed == i.Closed {
		return
	}
	i.Closed, i.Updated, i.ClosedAt, i.Reason = closed, s.now(), time.Time{}, "reopened"
	kind := "reopened"
	if closed {
		kind, i.ClosedAt, i.Reason = "closed", s.now(), cmp.Or(reason, "completed")
	}
	i.events = append(i.events, event{kind: kind, actor: actor, commit: commit, time: s.now()})
}

// onIssue finds the issue or pull request that a call names, and checks the permission that goes with it.
func (s *Server) onIssue(serve func(call, *Issue) (int, any)) handler {
	return func(c call) (int, any) {
		number := int(c.number("number"))
		if number < 1 || number > len(s.items) {
			return notFound()
		}
		if s.deniedOn(c, s.items[number-1]) {
			return forbidden()
		}
		return serve(c, s.items[number-1])
	}
}

func (s *Server) deniedOn(c call, i *Issue) bool {
	return s.denied(c, map[bool]string{false: "issues", true: "pull-requests"}[i.pull])
}

func (s *Server) getIssue(_ call, i *Issue) (int, any) {
	for i.before != nil && s.lagsBehind(i.edited) {
		i = i.before
	}
	return http.StatusOK, s.renderIssue(i)
}

func (s *Server) editIssue(c call, i *Issue) (int, any) {
	var request issueRequest
	if why := request.invalid(c); why != "" {
		return refuse(http.StatusUnprocessableEntity, why)
	}
	if s.settings.Lag > 0 {
		i.before, i.edited = new(i.copied()), s.now()
	}
	s.apply(i, request)
	return http.StatusOK, s.renderIssue(i)
}

func (s *Server) listEvents(c call, i *Issue) (int, any) {
	return http.StatusOK, page(c, i.events, func(e event) object {
		rendered := linked(object{
			"id": 1, "event": e.kind, "actor": renderUser(e.actor), "created_at": e.time,
			"commit_id": orNull(e.commit), "commit_url": nil, "performed_via_github_app": nil,
		}, "url")
		if e.label != "" {
			rendered["label"] = object{"name": e.label, "color": "ededed"}
		}
		return rendered
	})
}
