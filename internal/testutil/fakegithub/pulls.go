package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Pull is a pull request. AddPull fills in what is left empty.
type Pull struct {
	Number              int
	Author, Title, Body string
	Branch, BaseBranch  string
	Commit, BaseCommit  string
	Fork                bool
	Files               []string
}

// AddPull opens a pull request. By default each has its own author, and is based on the default branch's head.
func (s *Server) AddPull(p Pull) *Pull {
	defer s.lock()()
	p.Number = len(s.items) + 1
	p.Author = cmp.Or(p.Author, fmt.Sprint("author-", p.Number))
	p.Title = cmp.Or(p.Title, "Change something")
	p.Branch = cmp.Or(p.Branch, fmt.Sprint("change-", p.Number))
	p.BaseBranch = cmp.Or(p.BaseBranch, DefaultBranch)
	p.Commit = cmp.Or(p.Commit, s.newSHA())
	p.BaseCommit = cmp.Or(p.BaseCommit, s.head())
	s.items = append(s.items, &Issue{Number: p.Number, Author: p.Author, Title: p.Title, Created: s.now(), Updated: s.now(), pull: true})
	s.pulls = append(s.pulls, &p)
	return &p
}

// Push adds a commit to a pull request, which is then tested against the default branch's head.
func (s *Server) Push(p *Pull) {
	defer s.lock()()
	p.Commit, p.BaseCommit = s.newSHA(), s.head()
}

func (p *Pull) forkOwner() string {
	if p != nil && p.Fork {
		return p.Author
	}
	return ""
}

func (p *Pull) headLabel() string {
	owner, _, _ := strings.Cut(Repo, "/")
	return cmp.Or(p.forkOwner(), owner) + ":" + p.Branch
}

func (s *Server) renderPull(p *Pull) object {
	item := s.items[p.Number-1]
	end := func(ref, sha, forkOwner string) object {
		return object{"label": ref, "ref": ref, "sha": sha, "repo": renderRepo(forkOwner), "user": renderUser(p.Author)}
	}
	pull := linked(object{
		"id": p.Number, "number": p.Number, "state": item.state(), "title": p.Title, "body": orNull(p.Body), "user": renderUser(p.Author),
		"head": end(p.Branch, p.Commit, p.forkOwner()), "base": end(p.BaseBranch, p.BaseCommit, ""),
		"html_url": fmt.Sprint(RepoURL, "/pull/", p.Number), "labels": []object{}, "author_association": "CONTRIBUTOR",
		"created_at": item.Created, "updated_at": item.Updated, "mergeable_state": "clean",
		"_links": with(object{}, "comments commits statuses html issue review_comments review_comment self", object{"href": "http://x"}),
	}, "comments_url commits_url diff_url issue_url patch_url review_comment_url review_comments_url statuses_url url")
	with(pull, "assignee closed_at merge_commit_sha merged_at milestone auto_merge mergeable merged_by", nil)
	return with(with(pull, "additions changed_files comments commits deletions review_comments", 0), "locked merged maintainer_can_modify", false)
}

func (s *Server) findPull(c call) *Pull {
	if i := slices.IndexFunc(s.pulls, func(p *Pull) bool { return int64(p.Number) == c.number("number") }); i >= 0 {
		return s.pulls[i]
	}
	return nil
}

func (s *Server) getPull(c call) (int, any) {
	if p := s.findPull(c); p != nil {
		return http.StatusOK, s.renderPull(p)
	}
	return notFound()
}

func (s *Server) listPulls(c call) (int, any) {
	var listed []*Pull
	for _, p := range slices.Backward(s.pulls) {
		// A head without an owner is ignored, as on GitHub.
		if head := c.param("head"); s.items[p.Number-1].inState(c.param("state")) && (strings.Index(head, ":") <= 0 || head == p.headLabel()) {
			listed = append(listed, p)
		}
	}
	return http.StatusOK, page(c, listed, s.renderPull)
}

func (s *Server) listFiles(c call) (int, any) {
	p := s.findPull(c)
	if p == nil {
		return notFound()
	}
	return http.StatusOK, page(c, p.Files, func(name string) object {
		file := with(object{"filename": name, "status": "modified", "sha": nil}, "additions changes deletions", 1)
		return with(file, "blob_url contents_url raw_url", "http://x")
	})
}

// PullRequestEvent returns the payload of a pull_request event.
func (s *Server) PullRequestEvent(p *Pull) []byte {
	defer s.lock()()
	return s.event(object{"action": "synchronize", "number": p.Number, "pull_request": s.renderPull(p)})
}
