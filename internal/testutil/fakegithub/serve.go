package fakegithub

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"
)

// object is a JSON object on its way out.
type object = map[string]any

// call is a request with its body read, and the headers of its reply.
type call struct {
	*http.Request
	body  []byte
	reply http.Header
}

type handler func(call) (status int, body any)

func (c call) number(name string) int64 {
	n, _ := strconv.ParseInt(c.PathValue(name), 10, 64)
	return n
}

func (c call) param(name string) string { return c.URL.Query().Get(name) }

func refuse(status int, message string) (int, any) {
	return status, object{"message": message, "documentation_url": "https://docs.github.com/rest"}
}

func notFound() (int, any) { return refuse(http.StatusNotFound, "Not Found") }

func forbidden() (int, any) {
	return refuse(http.StatusForbidden, "Resource not accessible by integration")
}

func (s *Server) newRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	for _, route := range []struct {
		pattern, scope string
		serve          handler
	}{
		{"GET ", "", s.getRepo},
		{"GET /contents/{path...}", "contents", s.getContents},
		{"GET /commits", "contents", s.listCommits},
		{"GET /compare/{range}", "contents", s.compare},
		{"GET /commits/{sha}/statuses", "statuses", s.listStatuses},
		{"GET /actions/runs", "actions", s.listRuns},
		{"GET /actions/workflows", "actions", s.listWorkflows},
		{"GET /actions/workflows/{workflow}", "actions", s.getWorkflow},
		{"GET /actions/workflows/{workflow}/runs", "actions", s.listRuns},
		{"GET /actions/runs/{run}", "actions", s.onRun(s.getRun)},
		{"GET /actions/runs/{run}/jobs", "actions", s.onRun(s.listJobs)},
		{"GET /actions/runs/{run}/artifacts", "actions", s.onRun(s.listArtifacts)},
		{"POST /actions/runs/{run}/rerun-failed-jobs", "actions", s.onRun(s.rerun)},
		{"GET /actions/artifacts/{artifact}/zip", "actions", s.locateArtifact},
		{"GET /actions/jobs/{job}/logs", "actions", s.locateLog},
		{"GET /check-runs/{check}/annotations", "checks", s.listAnnotations},
		{"GET /pulls", "pull-requests", s.listPulls},
		{"GET /pulls/{number}", "pull-requests", s.getPull},
		{"GET /pulls/{number}/files", "pull-requests", s.listFiles},
		{"GET /issues", "issues", s.listIssues},
		{"POST /issues", "issues", s.createIssue},
		{"GET /issues/{number}", "", s.onIssue(s.getIssue)},
		{"PATCH /issues/{number}", "", s.onIssue(s.editIssue)},
		{"GET /issues/{number}/events", "", s.onIssue(s.listEvents)},
		{"POST /issues/{number}/labels", "", s.onIssue(s.addLabels)},
		{"DELETE /issues/{number}/labels/{name}", "", s.onIssue(s.removeLabel)},
		{"GET /issues/{number}/comments", "", s.onIssue(s.listComments)},
		{"POST /issues/{number}/comments", "", s.onIssue(s.createComment)},
		{"PATCH /issues/comments/{comment}", "", s.onComment(s.editComment)},
		{"DELETE /issues/comments/{comment}", "", s.onComment(s.deleteComment)},
		{"GET /labels/{name}", "issues", s.getLabel},
		{"POST /labels", "issues", s.createLabel},
	} {
		mux.Handle(strings.Replace(route.pattern, " ", " /repos/"+Repo, 1), s.adapt(route.scope, route.serve))
	}
	mux.Handle("GET /user", s.adapt("", s.getUser))
	mux.Handle("/", s.adapt("", func(call) (int, any) { return notFound() }))
	return mux
}

// denied reports whether the token may not make a request within a scope.
func (s *Server) denied(c call, scope string) bool {
	return slices.Contains(s.settings.Denied, scope+": read") || (c.Method != http.MethodGet && slices.Contains(s.settings.Denied, scope+": write"))
}

func (s *Server) adapt(scope string, serve handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		defer s.lock()()
		body, _ := io.ReadAll(r.Body)
		c := call{r, body, w.Header()}
		var status int
		var reply any
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			status, reply = refuse(http.StatusUnauthorized, "Bad credentials")
		case !s.spendRequest(c):
			status, reply = refuse(http.StatusForbidden, "API rate limit exceeded for installation.")
		case s.denied(c, scope):
			status, reply = forbidden()
		default:
			status, reply = serve(c)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		if reply != nil {
			if err := json.NewEncoder(w).Encode(reply); err != nil {
				s.t.Errorf("fake GitHub: %v", err)
			}
		}
	}
}

func (s *Server) spendRequest(c call) bool {
	left := s.settings.RateLimit
	if left == nil {
		return true
	}
	*left--
	c.reply.Set("X-RateLimit-Remaining", strconv.Itoa(max(*left, 0)))
	c.reply.Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
	return *left >= 0
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	r.URL.Path, r.URL.RawPath = strings.TrimPrefix(r.URL.Path, "/api/v3"), strings.TrimPrefix(r.URL.RawPath, "/api/v3")
	body, _ := io.ReadAll(r.Body)
	s.withFaults(w, r, false, func(reply *httptest.ResponseRecorder) {
		r.Body = io.NopCloser(bytes.NewReader(body))
		s.routes.ServeHTTP(reply, r)
		s.mu.Lock()
		unchecked := s.settings.Unchecked
		s.mu.Unlock()
		if !unchecked {
			if err := checkAgainstSpec(r, body, reply); err != nil {
				s.t.Errorf("fake GitHub: %s %s breaks the OpenAPI description: %.1000v", r.Method, r.URL, err)
			}
		}
	})
}

// serveStorage serves each signed address once, since a real one soon expires.
func (s *Server) serveStorage(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		s.t.Errorf("fake GitHub: the download host was sent an Authorization header")
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	signature := r.URL.Query().Get("sig")
	name, valid := s.signed[signature]
	delete(s.signed, signature)
	blob, stored := s.blobs[name]
	s.mu.Unlock()
	s.withFaults(w, r, true, func(reply *httptest.ResponseRecorder) {
		switch {
		case !valid:
			http.Error(reply, "<Error><Code>AuthenticationFailed</Code></Error>", http.StatusForbidden)
		case !stored:
			http.Error(reply, "<Error><Code>BlobNotFound</Code></Error>", http.StatusNotFound)
		default:
			_, _ = reply.Write(blob)
		}
	})
}

func (s *Server) redirect(c call, blob string) (int, any) {
	signature := fmt.Sprint("signed-", len(s.signed), "-", time.Now().UnixNano())
	s.signed[signature] = blob
	c.reply.Set("Location", s.storage.URL+"/"+blob+"?sig="+signature)
	return http.StatusFound, nil
}

func (c call) pageSize() int {
	size, err := strconv.Atoi(c.param("per_page"))
	if err != nil {
		return 30
	}
	return min(size, 100)
}

// linkNext announces a next page, which differs from this one in one parameter.
func (c call) linkNext(name string, value int) {
	query := maps.Clone(c.URL.Query())
	query.Set(name, strconv.Itoa(value))
	path, _, _ := strings.Cut(c.RequestURI, "?")
	c.reply.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, path, query.Encode()))
}

// page renders the numbered page that a call asks for.
func page[Item any](c call, items []Item, render func(Item) object) []object {
	number, _ := strconv.Atoi(c.param("page"))
	number = max(number, 1)
	from, to := min((number-1)*c.pageSize(), len(items)), min(number*c.pageSize(), len(items))
	if to < len(items) {
		c.linkNext("page", number+1)
	}
	return renderAll(items[from:to], render)
}

func renderAll[Item any](items []Item, render func(Item) object) []object {
	rendered := make([]object, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return rendered
}
