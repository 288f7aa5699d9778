package fakegithub

import (
	"cmp"
	"slices"
)

// These methods do what people do in a browser.

// AddIssue opens an issue, by default as Maintainer, and returns its number.
func (s *Server) AddIssue(i Issue) int {
	defer s.lock()()
	labels := i.Labels
	i.Number, i.Author, i.Labels, i.Created, i.Updated = len(s.items)+1, cmp.Or(i.Author, Maintainer), nil, s.now(), s.now()
	for _, name := range labels {
		s.label(&i, i.Author, name)
	}
	s.items = append(s.items, &i)
	return i.Number
}

// AddComment comments on an issue or a pull request, and returns the comment's id.
func (s *Server) AddComment(number int, author, body string) int64 {
	defer s.lock()()
	return s.comment(s.items[number-1], author, body).ID
}

// DeleteComment deletes a comment.
func (s *Server) DeleteComment(id int64) {
	defer s.lock()()
	item, at := s.findComment(id)
	item.Comments = slices.Delete(item.Comments, at, at+1)
}

// ThumbsDown reacts to a comment with 👎.
func (s *Server) ThumbsDown(id int64) {
	defer s.lock()()
	item, at := s.findComment(id)
	item.Comments[at].ThumbsDown++
}

// Edit changes an issue's title, body, assignees or lock.
func (s *Server) Edit(number int, change func(*Issue)) {
	defer s.lock()()
	change(s.items[number-1])
	s.items[number-1].Updated = s.now()
}

// Close closes an issue or a pull request as Maintainer. Commit is the one that closed it, if any did.
func (s *Server) Close(number int, reason, commit string) {
	defer s.lock()()
	s.setState(s.items[number-1], Maintainer, true, reason, commit)
}

// AddLabel labels an issue.
func (s *Server) AddLabel(number int, actor, name string) {
	defer s.lock()()
	s.label(s.items[number-1], actor, name)
}

// RemoveLabel takes a label off an issue as Maintainer.
func (s *Server) RemoveLabel(number int, name string) {
	defer s.lock()()
	s.unlabel(s.items[number-1], Maintainer, name)
}

// EditComment changes a comment's text, as a maintainer may do to anyone's.
func (s *Server) EditComment(id int64, change func(body string) string) {
	defer s.lock()()
	item, at := s.findComment(id)
	item.Comments[at].Body, item.Comments[at].Updated = change(item.Comments[at].Body), s.now()
}

// RenameLabel renames a label wherever it is.
func (s *Server) RenameLabel(old, name string) {
	defer s.lock()()
	s.labels[s.findLabel(old)].Name = name
	for _, item := range s.items {
		if at := slices.Index(item.Labels, old); at >= 0 {
			item.Labels[at] = name
		}
	}
}
