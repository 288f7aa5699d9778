package fakegithub

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Maintainer is the one person who is a member of the repository.
const Maintainer = "maintainer"

// Comment is a comment on an issue or a pull request.
type Comment struct {
	ID               int64
	Author, Body     string
	Created, Updated time.Time
	ThumbsDown       int

	// before is the comment as it was before its last edit.
	before *Comment
}

// Comments returns a copy of the comments on an issue or a pull request.
func (s *Server) Comments(number int) []Comment {
	return s.Issue(number).Comments
}

func renderComment(i *Issue, c Comment) object {
	role := "NONE"
	if c.Author == Maintainer {
		role = "MEMBER"
	}
	reactions := with(object{"url": "http://x", "total_count": c.ThumbsDown, "-1": c.ThumbsDown}, "+1 laugh confused heart hooray eyes rocket", 0)
	return linked(object{
		"id": c.ID, "body": c.Body, "user": renderUser(c.Author), "author_association": role, "reactions": reactions,
		"html_url": fmt.Sprint(RepoURL, "/issues/", i.Number, "#issuecomment-", c.ID), "created_at": c.Created, "updated_at": c.Updated,
	}, "url issue_url")
}

func (s *Server) comment(i *Issue, author, body string) Comment {
	c := Comment{ID: s.newID(), Author: author, Body: body, Created: s.now(), Updated: s.now()}
	i.Comments, i.Updated = append(i.Comments, c), s.now()
	return c
}

func (s *Server) lagsBehind(written time.Time) bool {
	return s.settings.Lag > 0 && s.now().Sub(written) < s.settings.Lag
}

func (s *Server) listComments(c call, i *Issue) (int, any) {
	var shown []Comment
	for _, comment := range i.Comments {
		for comment.before != nil && s.lagsBehind(comment.Updated) {
			comment = *comment.before
		}
		if !s.lagsBehind(comment.Created) {
			shown = append(shown, comment)
		}
	}
	return http.StatusOK, page(c, shown, func(comment Comment) object { return renderComment(i, comment) })
}

func (s *Server) createComment(c call, i *Issue) (int, any) {
	var request issueRequest
	switch why := request.invalid(c); {
	case why != "":
		return refuse(http.StatusUnprocessableEntity, why)
	case i.Locked:
		return refuse(http.StatusForbidden, "Unable to create comment because issue is locked.")
	case len(i.Comments) >= maxComments:
		return refuse(http.StatusForbidden, "Commenting is disabled on issues with more than 2500 comments")
	}
	return http.StatusCreated, renderComment(i, s.comment(i, s.settings.Login, *request.Body))
}

// findComment returns a comment's issue and its position there, or nil.
func (s *Server) findComment(id int64) (*Issue, int) {
	for _, item := range slices.Backward(s.items) {
		if at := slices.IndexFunc(item.Comments, func(c Comment) bool { return c.ID == id }); at >= 0 {
			return item, at
		}
	}
	return nil, 0
}

func (s *Server) onComment(serve func(call, *Issue, int) (int, any)) handler {
	return func(c call) (int, any) {
		item, at := s.findComment(c.number("comment"))
		if item == nil {
			return notFound()
		} else if s.deniedOn(c, item) {
			return forbidden()
		}
		return serve(c, item, at)
	}
}

func (s *Server) editComment(c call, i *Issue, at int) (int, any) {
	var request issueRequest
	if why := request.invalid(c); why != "" {
		return refuse(http.StatusUnprocessableEntity, why)
	}
	i.Comments[at].before = new(i.Comments[at])
	i.Comments[at].Body, i.Comments[at].Updated = *request.Body, s.now()
	return http.StatusOK, renderComment(i, i.Comments[at])
}

func (s *Server) deleteComment(_ call, i *Issue, at int) (int, any) {
	i.Comments = slices.Delete(i.Comments, at, at+1)
	return http.StatusNoContent, nil
}
