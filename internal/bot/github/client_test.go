package github_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

// newClient returns a client whose waits take no time, and are added up.
func newClient(t *testing.T) (*github.Client, *fake.Server, *time.Duration) {
	server, waited := fake.New(t), new(time.Duration)
	server.Configure(func(s *fake.Settings) { s.Unchecked = true })
	client, err := github.New(github.Options{APIURL: server.URL, Token: fake.Token, Repo: fake.Repo, Sleep: func(_ context.Context, d time.Duration) error {
		*waited += d
		return nil
	}})
	must(t, err)
	return client, server, waited
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWritesArePacedAndBounded(t *testing.T) {
	client, server, waited := newClient(t)
	thread := github.Thread{Number: server.AddIssue(fake.Issue{})}
	start := time.Now()
	for n := 1; n <= 400; n++ {
		_, err := client.CreateComment(t.Context(), thread, "A hit.")
		must(t, err)
		if n == 20 && *waited > 0 {
			t.Errorf("the first 20 writes waited %v", *waited)
		}
		if took := *waited + time.Since(start); n == 81 && took < time.Minute {
			t.Errorf("81 writes took only %v", took)
		}
	}
	if _, err := client.CreateComment(t.Context(), thread, "One too many."); !errors.Is(err, github.ErrRateLimited) {
		t.Errorf("write 401 gave %v", err)
	}
}

func TestSubmittedTooQuicklyIsARateLimit(t *testing.T) {
	for refusals, want := range map[int]error{3: nil, 4: github.ErrRateLimited} {
		client, server, waited := newClient(t)
		thread := github.Thread{Number: server.AddIssue(fake.Issue{})}
		server.Intercept(func(fake.Request) fake.Fault {
			if refusals--; refusals >= 0 {
				return fake.TooQuickly
			}
			return fake.NoFault
		})
		_, err := client.CreateComment(t.Context(), thread, "A hit.")
		if posted := len(server.Comments(thread.Number)) == 1; !errors.Is(err, want) || posted != (want == nil) || *waited < time.Minute {
			t.Errorf("got %v after %v, and posted is %v; want %v", err, *waited, posted, want)
		}
	}
}

func TestAWriteIsBelievedUntilSomeoneElseWrites(t *testing.T) {
	client, server, _ := newClient(t)
	ctx, thread := t.Context(), github.Thread{Number: server.AddIssue(fake.Issue{Body: "old"})}
	old := server.AddComment(thread.Number, fake.Bot, "old")
	server.SetTime(server.Now().Add(time.Hour))
	server.Configure(func(s *fake.Settings) { s.Lag = time.Minute })
	want := func(text string) {
		t.Helper()
		issue, err := client.Issue(ctx, thread.Number)
		must(t, err)
		comments, err := client.Comments(ctx, thread, 0)
		must(t, err)
		got := issue.Body
		for _, c := range comments {
			got += " " + c.Body
		}
		if got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
	want("old old")
	must(t, client.EditComment(ctx, thread, old, "edited"))
	_, err := client.CreateComment(ctx, thread, "new")
	must(t, err)
	_, err = client.EditIssue(ctx, thread.Number, github.IssueEdit{Body: "mine"})
	must(t, err)
	want("mine edited new")

	server.Configure(func(s *fake.Settings) { s.Lag = 0 })
	server.EditComment(old, func(string) string { return "theirs" })
	server.Edit(thread.Number, func(i *fake.Issue) { i.Body = "theirs" })
	want("theirs theirs new")

	// A rival that merged the same sections may put back, within the second, a text that was seen before.
	must(t, client.EditComment(ctx, thread, old, "both"))
	server.EditComment(old, func(string) string { return "theirs" })
	want("theirs theirs new")
}

func TestBulkWorkLeavesRequestsToOthers(t *testing.T) {
	client, server, _ := newClient(t)
	left := 310
	server.Configure(func(s *fake.Settings) { s.RateLimit = &left })
	client.StartBulkWork(1)
	var err error
	for err == nil {
		_, err = client.Repository(t.Context())
	}
	if !errors.Is(err, github.ErrRateLimited) || left != github.ReservedRequests {
		t.Errorf("it stopped with %v, and %d requests left", err, left)
	}
}
