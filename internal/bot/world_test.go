package bot_test

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot"
	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/config"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const day = 24 * time.Hour

// monday starts the ISO week 2026-W37.
var monday = time.Date(2026, 9, 7, 0, 0, 0, 0, time.UTC)

// world is a fake GitHub, with a clock that only the test moves. The bot runs in the test's process, waits for
// nothing, and finds its verdicts ready made in the artifacts. The tests in cmd/flaketriage run the real program.
type world struct {
	*fake.Server
	t *testing.T
	// adjust changes the options of each invocation.
	adjust func(*bot.Options)

	mu   sync.Mutex
	said []string
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	return quietWorld(t)
}

// quietWorld is for a test that makes several.
func quietWorld(t *testing.T) *world {
	w := &world{Server: fake.New(t), t: t, adjust: func(*bot.Options) {}}
	w.SetTime(monday.Add(9 * time.Hour))
	return w
}

// unchecked is for a test that makes thousands of requests, all of kinds that the others check against the OpenAPI file.
func (w *world) unchecked() *world {
	w.Configure(func(s *fake.Settings) { s.Unchecked = true })
	return w
}

func (w *world) wait(d time.Duration) { w.SetTime(w.Now().Add(d)) }

func (w *world) configure(yaml string) { w.SetFile(config.Path, yaml) }

func (w *world) deny(permissions ...string) {
	w.Configure(func(s *fake.Settings) { s.Denied = permissions })
}

func (w *world) options() bot.Options {
	say := func(message string) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.said = append(w.said, message)
	}
	o := bot.Options{
		GitHub:  github.Options{APIURL: w.URL, Token: fake.Token, Repo: fake.Repo, Sleep: func(context.Context, time.Duration) error { return nil }},
		Analyze: readVerdict, Now: w.Now, Log: say, Warn: func(message string) { say("warning: " + message) },
	}
	w.adjust(&o)
	return o
}

// log returns what the bot has logged and warned of since the last call.
func (w *world) log() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	said := strings.Join(w.said, "\n")
	w.said = nil
	return said
}

// readVerdict stands in for the analysis. It takes the verdict from the first artifact that has one.
func readVerdict(_ context.Context, paths []string, _ triage.Options) (*verdict.Verdict, error) {
	for _, path := range paths {
		if archive, err := zip.OpenReader(path); err == nil {
			data, err := fs.ReadFile(archive, verdictFile)
			var v verdict.Verdict
			return &v, errors.Join(err, json.Unmarshal(data, &v), archive.Close())
		}
	}
	return &verdict.Verdict{Schema: verdict.Schema, Outcome: verdict.NoEvidence}, nil
}

func (w *world) bot() *bot.Bot {
	b, err := bot.New(w.options())
	w.must(err)
	return b
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v\n%s", err, w.log())
	}
}

func (w *world) pull(files ...string) *fake.Pull { return w.AddPull(fake.Pull{Files: files}) }

// add lets two hours pass, in which a run takes place. Pull is nil for the default branch.
func (w *world) add(pull *fake.Pull, jobs ...fake.Job) *fake.Run {
	w.wait(2 * time.Hour)
	return w.AddRun(fake.Run{Pull: pull, Jobs: jobs})
}

// play adds a run and triages it.
func (w *world) play(pull *fake.Pull, jobs ...fake.Job) *fake.Run {
	w.t.Helper()
	run := w.add(pull, jobs...)
	w.triage(run)
	return run
}

// playAgain adds an attempt and triages it.
func (w *world) playAgain(run *fake.Run, jobs ...fake.Job) {
	w.t.Helper()
	w.wait(2 * time.Hour)
	w.AddAttempt(run, jobs...)
	w.triage(run)
}

func (w *world) triage(run *fake.Run) bot.Result {
	w.t.Helper()
	result, err := w.bot().Run(w.t.Context(), bot.Request{Run: run.ID})
	w.must(err)
	return result
}

func (w *world) digest() bot.Published {
	w.t.Helper()
	published, err := w.bot().Digest(w.t.Context())
	w.must(err)
	return published
}

// writesNothing fails if some work changes the repository.
func (w *world) writesNothing(work func()) {
	w.t.Helper()
	w.TakeRequests()
	work()
	if writes := w.TakeWrites(); len(writes) > 0 {
		w.t.Errorf("want no writes, got %v", writes)
	}
}

var hiddenLine = regexp.MustCompile(`(?m)^<!-- flaketriage:.*-->\n?`)

func visible(body string) string { return hiddenLine.ReplaceAllString(body, "") }

// comment returns the visible text of the bot's one comment on a pull request.
func (w *world) comment(pull *fake.Pull) string {
	w.t.Helper()
	own := slices.DeleteFunc(w.Comments(pull.Number), func(c fake.Comment) bool { return c.Author != fake.Bot })
	if len(own) != 1 {
		w.t.Fatalf("pull request %d has %d comments of the bot, want 1\n%s", pull.Number, len(own), w.log())
	}
	return visible(strings.Replace(own[0].Body, "\n<!-- flaketriage:end -->", "", 1))
}

// issues returns those whose title holds some text, oldest first.
func (w *world) issues(title string) []fake.Issue {
	return slices.DeleteFunc(w.Issues(), func(i fake.Issue) bool { return !strings.Contains(i.Title, title) })
}

// issue returns the one issue whose title holds some text.
func (w *world) issue(title string) fake.Issue {
	w.t.Helper()
	found := w.issues(title)
	if len(found) != 1 {
		w.t.Fatalf("%d issues have %q in their title, want 1; there are %q", len(found), title, w.overview())
	}
	return found[0]
}

func hitsOn(issue fake.Issue) (hits []stored.Hit) {
	for _, c := range issue.Comments {
		if entry, err := stored.Decode[stored.Entry](c.Body); err == nil && c.Author == issue.Author {
			hits = append(hits, entry.Hits...)
		}
	}
	return hits
}

// overview describes each issue as "Title: 2", with its hits, and "(closed)" if it is.
func (w *world) overview() (lines []string) {
	for _, issue := range w.Issues() {
		line := fmt.Sprint(issue.Title, ": ", len(hitsOn(issue)))
		if issue.Closed {
			line += " (closed)"
		}
		lines = append(lines, line)
	}
	return lines
}

func (w *world) wantIssues(want ...string) {
	w.t.Helper()
	if got := w.overview(); !slices.Equal(got, want) {
		w.t.Fatalf("the issues are %q, want %q\n%s", got, want, w.log())
	}
}

// want checks that a text holds each part or, where one starts with "!", that it does not hold the rest.
func (w *world) want(text string, parts ...string) {
	w.t.Helper()
	var wrong []string
	for _, part := range parts {
		if rest, absent := strings.CutPrefix(part, "!"); strings.Contains(text, rest) == absent {
			wrong = append(wrong, part)
		}
	}
	if len(wrong) > 0 {
		w.t.Errorf("want %q in:\n%s", wrong, text)
	}
}

func ref(issue fake.Issue) string { return fmt.Sprint("#", issue.Number) }

func lastComment(issue fake.Issue) string { return visible(issue.Comments[len(issue.Comments)-1].Body) }
