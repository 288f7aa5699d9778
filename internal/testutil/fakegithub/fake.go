// Package fakegithub is a GitHub for tests: one repository, on loopback, that keeps state.
//
//	fake := fakegithub.New(t)
//	pull := fake.AddPull(fakegithub.Pull{Files: []string{"charts/redis/values.yaml"}})
//	run := fake.AddRun(fakegithub.Run{Pull: pull, Jobs: []fakegithub.Job{{
//		Name: "e2e", Conclusion: "failure", Log: "…",
//		Artifacts: []fakegithub.Artifact{{Name: "cozyreport", Files: map[string]string{"pods.yaml": "…"}}},
//	}}})
//	// Run the program with fake.Env(), and fake.WorkflowRunEvent(run) as its event.
//	comments := fake.Comments(pull.Number)
//
// It pages as GitHub does, and redirects downloads to a second host that fails the test on seeing a token.
// Where ../shared/notes/github/openapi.json is present, requests and replies are checked against it.
package fakegithub

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// The repository, and the token that it accepts.
const (
	Repo          = "example-org/example-repo"
	RepoID        = 2001
	DefaultBranch = "main"
	Token         = "fake-token"
	// WebURL is the root of the links in replies. Nothing is served there.
	WebURL = "https://github.example.com"
	// Bot is the account that Token writes as, unless Settings.Login says otherwise.
	Bot = "github-actions[bot]"
)

// Settings changes how the server behaves.
type Settings struct {
	// Login is the token's account. One that ends in [bot] may not ask who it is.
	Login string
	// Denied lists permissions that the token lacks, such as "issues: write".
	Denied []string
	// RateLimit, if not nil, is the number of requests left.
	RateLimit *int
	// BlankListings makes issue listings come back empty with no error.
	BlankListings bool
	// Lag is how long listings of comments, and reads of an issue's body, show what was there before a write.
	Lag time.Duration
	// IssuesDisabled turns the repository's issues off.
	IssuesDisabled bool
	// Unchecked skips the checks against the OpenAPI file, which dominate a long test's time.
	Unchecked bool
}

// Server is the fake. Its methods may be called while requests are being served.
type Server struct {
	// URL is the API's root, for GITHUB_API_URL. The API is also served below /api/v3, as on GitHub Enterprise Server.
	URL string

	t       testing.TB
	routes  *http.ServeMux
	storage *httptest.Server

	mu       sync.Mutex
	settings Settings
	clock    time.Time
	lastID   int64
	requests []Request
	faults   func(Request) Fault

	files    map[string]string
	commits  []commit
	statuses map[string][]string
	labels   []Label
	// items holds issues and pull requests, by number from 1.
	items    []*Issue
	pulls    []*Pull
	runs     []*Run
	blobs    map[string][]byte
	signed   map[string]string
	jobsByID map[int64]*Job
}

// New starts a server that stops with the test. Its clock is the real one until SetTime.
func New(t testing.TB) *Server {
	s := &Server{
		t: t, lastID: 1000, settings: Settings{Login: Bot},
		files: map[string]string{}, statuses: map[string][]string{}, blobs: map[string][]byte{}, signed: map[string]string{}, jobsByID: map[int64]*Job{},
	}
	s.commits = []commit{{sha: s.newSHA()}}
	s.routes = s.newRoutes()
	api := httptest.NewServer(http.HandlerFunc(s.serveAPI))
	s.storage = httptest.NewServer(http.HandlerFunc(s.serveStorage))
	s.URL = api.URL
	t.Cleanup(api.Close)
	t.Cleanup(s.storage.Close)
	return s
}

// Env returns the variables that point a program at the server.
func (s *Server) Env() []string {
	return []string{"GITHUB_API_URL=" + s.URL, "GITHUB_SERVER_URL=" + WebURL, "GITHUB_REPOSITORY=" + Repo, "GITHUB_TOKEN=" + Token}
}

// lock takes the server's lock and returns the function that releases it.
func (s *Server) lock() func() {
	s.mu.Lock()
	return s.mu.Unlock
}

// Configure changes the settings.
func (s *Server) Configure(change func(*Settings)) {
	defer s.lock()()
	change(&s.settings)
}

// SetTime stops the clock at a time.
func (s *Server) SetTime(now time.Time) {
	defer s.lock()()
	s.clock = now
}

// Now returns the server's time.
func (s *Server) Now() time.Time {
	defer s.lock()()
	return s.now()
}

func (s *Server) now() time.Time {
	if s.clock.IsZero() {
		return time.Now().UTC().Truncate(time.Second)
	}
	return s.clock
}

func (s *Server) newID() int64 {
	s.lastID++
	return s.lastID
}

// Request is a request that one of the two hosts received.
type Request struct {
	Method, Path, Query string
	// Storage is set for the download host, which does not count against the API's limits.
	Storage bool
}

// TakeRequests returns the requests since the last call.
func (s *Server) TakeRequests() []Request {
	defer s.lock()()
	taken := s.requests
	s.requests = nil
	return taken
}

// TakeWrites is TakeRequests without the reads.
func (s *Server) TakeWrites() []Request {
	return slices.DeleteFunc(s.TakeRequests(), func(r Request) bool { return r.Method == http.MethodGet })
}
