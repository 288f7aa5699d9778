package fakegithub

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
)

// commit is a commit of the default branch, which has no merges.
type commit struct {
	sha  string
	time time.Time
}

func (s *Server) newSHA() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, s.newID())))[:40]
}

func (s *Server) head() string { return s.commits[len(s.commits)-1].sha }

// Commit adds a commit to the default branch, and returns its SHA.
func (s *Server) Commit() string {
	defer s.lock()()
	s.commits = append(s.commits, commit{s.newSHA(), s.now()})
	return s.head()
}

// SetFile puts a file on the default branch.
func (s *Server) SetFile(name, text string) {
	defer s.lock()()
	s.files[name] = text
}

// AddStatus gives a commit a status that links to a run.
func (s *Server) AddStatus(sha string, run *Run) {
	defer s.lock()()
	s.statuses[sha] = append(s.statuses[sha], run.URL())
}

func (s *Server) getUser(call) (int, any) {
	if isBot(s.settings.Login) {
		return forbidden()
	}
	user := with(with(renderUser(s.settings.Login), "bio blog company email hireable location name", nil), "followers following public_gists public_repos", 0)
	return http.StatusOK, merged(with(user, "created_at updated_at", s.now()), object{"user_view_type": "public"})
}

func (s *Server) getRepo(call) (int, any) {
	open := 0
	for _, item := range s.items {
		if !item.Closed {
			open++
		}
	}
	return http.StatusOK, merged(renderRepo(""), object{"open_issues_count": open, "has_issues": !s.settings.IssuesDisabled})
}

func renderContent(name, kind string) object {
	entry := object{"type": kind, "name": path.Base(name), "path": name, "sha": "0", "size": 0, "_links": with(object{}, "git html self", "http://x")}
	return with(entry, "url git_url html_url download_url", "http://x")
}

func (s *Server) getContents(c call) (int, any) {
	name := c.PathValue("path")
	if ref := c.param("ref"); ref != "" && ref != DefaultBranch {
		s.t.Errorf("fake GitHub: %s was read from %q, not from the default branch", name, ref)
	}
	if text, ok := s.files[name]; ok {
		return http.StatusOK, merged(renderContent(name, "file"), object{"encoding": "base64", "content": base64.StdEncoding.EncodeToString([]byte(text))})
	}
	kinds := map[string]string{}
	for file := range s.files {
		if rest, ok := strings.CutPrefix(file, name+"/"); ok {
			child, _, nested := strings.Cut(rest, "/")
			kinds[name+"/"+child] = map[bool]string{false: "file", true: "dir"}[nested]
		}
	}
	if len(kinds) == 0 {
		return notFound()
	}
	return http.StatusOK, renderAll(slices.Sorted(maps.Keys(kinds)), func(child string) object { return renderContent(child, kinds[child]) })
}

func (s *Server) listCommits(c call) (int, any) {
	until, err := time.Parse(time.RFC3339, c.param("until"))
	commits := slices.DeleteFunc(slices.Clone(s.commits), func(k commit) bool { return err == nil && k.time.After(until) })
	slices.Reverse(commits)
	return http.StatusOK, page(c, commits, func(k commit) object { return object{"sha": k.sha} })
}

// compare takes a commit that is not on the default branch to have left it at the start.
func (s *Server) compare(c call) (int, any) {
	base, head, _ := strings.Cut(c.PathValue("range"), "...")
	position := func(sha string) int { return slices.IndexFunc(s.commits, func(k commit) bool { return k.sha == sha }) }
	from, to := position(base), position(head)
	switch {
	case from < 0:
		return notFound()
	case to < 0:
		return http.StatusOK, object{"status": "diverged"}
	case to < from:
		return http.StatusOK, object{"status": "behind"}
	case to == from:
		return http.StatusOK, object{"status": "identical"}
	default:
		return http.StatusOK, object{"status": "ahead"}
	}
}

func (s *Server) listStatuses(c call) (int, any) {
	return http.StatusOK, page(c, s.statuses[c.PathValue("sha")], func(target string) object { return object{"target_url": target} })
}
