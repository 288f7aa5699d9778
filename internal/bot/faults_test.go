package bot_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/flaketriage/flaketriage/internal/bot"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

// state is all that people can see of the repository.
func (w *world) state(runs ...*fake.Run) string {
	var out strings.Builder
	fmt.Fprintln(&out, w.Labels())
	for _, run := range runs {
		fmt.Fprintln(&out, "attempt", w.Attempt(run))
	}
	for number := 1; number <= w.Items(); number++ {
		item := w.Issue(number)
		fmt.Fprintln(&out, "==", number, item.Title, item.Closed, item.Labels, "\n", visible(item.Body))
		for _, c := range item.Comments {
			fmt.Fprintln(&out, "--", visible(c.Body))
		}
	}
	return out.String()
}

// faultScenes set a repository up, and return the work whose requests are to fail and the runs that it may rerun.
var faultScenes = map[string]func(w *world) (work func(*bot.Bot) error, runs []*fake.Run){
	"a first failure, with a rerun": func(w *world) (func(*bot.Bot) error, []*fake.Run) {
		w.configure(rerunsOn)
		return w.firstAttemptOf(w.add(w.pull(), red(outage)))
	},
	"a promotion, a reopening and a correction": func(w *world) (func(*bot.Bot) error, []*fake.Run) {
		w.play(w.pull("charts/postgres/db.yaml"), red(defect, flake))
		w.Close(w.issue("harbor").Number, "completed", w.Commit())
		return w.firstAttemptOf(w.add(nil, red(defect, flake)))
	},
	"a digest, with ageing": func(w *world) (func(*bot.Bot) error, []*fake.Run) {
		first := w.play(nil, red(flake))
		w.toWeek(1)
		w.digest()
		w.toWeek(9)
		w.play(w.pull(), red(outage))
		w.toWeek(10)
		return func(b *bot.Bot) error {
			_, err := b.Digest(w.t.Context())
			return err
		}, []*fake.Run{first}
	},
}

func (w *world) firstAttemptOf(run *fake.Run) (func(*bot.Bot) error, []*fake.Run) {
	return func(b *bot.Bot) error {
		_, err := b.Run(w.t.Context(), bot.Request{Run: run.ID, Attempt: 1})
		return err
	}, []*fake.Run{run}
}

// Each request fails once in each way, and one invocation must get past it. Then it fails however often it is tried,
// and then so does every later one, as when a job is killed: a second invocation must make that good.
func TestEveryRequestFailingInEveryWay(t *testing.T) {
	t.Parallel()
	for name, snapshot := range faultScenes {
		clean := quietWorld(t)
		work, runs := snapshot(clean)
		clean.TakeRequests()
		clean.must(work(clean.bot()))
		requests, want := clean.TakeRequests(), clean.state(runs...)
		t.Logf("%s: %d requests", name, len(requests))

		try := func(t *testing.T, at int, fault fake.Fault, invocations int, alsoFails func(fake.Request) bool) {
			w := quietWorld(t).unchecked()
			work, runs := snapshot(w)
			w.failFrom(at, fault, alsoFails)
			err := work(w.bot())
			// On a busy machine the short timeout that ends a hang can end a sound request too.
			if invocations > 1 || fault == fake.Hang {
				w.Intercept(nil)
				w.adjust = func(*bot.Options) {}
				err = work(w.bot())
			}
			if changes := diff.Diff("clean", []byte(want), "got", []byte(w.state(runs...))); err != nil || changes != nil {
				t.Errorf("request %d, %v: %v\n%s", at, requests[at], err, changes)
			}
		}
		each := func(how string, run func(t *testing.T, at int)) {
			t.Run(name+"/"+how, func(t *testing.T) {
				t.Parallel()
				for at := range requests {
					run(t, at)
				}
			})
		}
		for _, fault := range fake.Faults() {
			each(string(fault), func(t *testing.T, at int) { try(t, at, fault, 1, func(fake.Request) bool { return false }) })
		}
		each("for good", func(t *testing.T, at int) {
			try(t, at, fake.BadGateway, 2, func(r fake.Request) bool { return r.Method == requests[at].Method && r.Path == requests[at].Path })
		})
		each("killed", func(t *testing.T, at int) { try(t, at, fake.Cut, 2, func(fake.Request) bool { return true }) })
	}
}

// failFrom makes a request fail, counting from 0, and those after it that match.
func (w *world) failFrom(at int, fault fake.Fault, alsoFails func(fake.Request) bool) {
	if fault == fake.Hang {
		w.adjust = func(o *bot.Options) { o.GitHub.Timeout = 50 * time.Millisecond }
	}
	var seen atomic.Int64
	w.Intercept(func(r fake.Request) fake.Fault {
		if n := int(seen.Add(1)) - 1; n == at || (n > at && alsoFails(r)) {
			return fault
		}
		return fake.NoFault
	})
}

func TestAMissingPermissionIsNamedAndTheRestStillHappens(t *testing.T) {
	t.Parallel()
	for permission, want := range map[string]string{
		"issues: write":        "comment rerun",
		"issues: read":         "comment rerun",
		"pull-requests: write": "issue",
		"pull-requests: read":  "issue",
		"actions: write":       "comment issue",
		"contents: read":       "comment issue",
		"checks: read":         "comment issue rerun",
	} {
		w := quietWorld(t)
		w.configure(rerunsOn)
		w.deny(permission)
		pull := w.pull()
		run := w.play(pull, red(outage))
		var got []string
		for _, done := range []struct {
			what string
			n    int
		}{{"comment", len(w.Comments(pull.Number))}, {"issue", len(w.Issues())}, {"rerun", w.Attempt(run) - 1}} {
			if done.n > 0 {
				got = append(got, done.what)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("without %s, got %q, want %q", permission, got, want)
		}
		w.want(w.log(), "warning: cannot", "lacks the permission `"+permission+"`")
	}
}

func TestARepositoryWithoutIssuesStillGetsItsComment(t *testing.T) {
	w := newWorld(t)
	w.Configure(func(s *fake.Settings) { s.IssuesDisabled = true })
	pull := w.pull()
	w.play(pull, red(outage))
	w.want(w.comment(pull), notThisPR, "!Tracked in")
	w.want(w.log(), "Issues are disabled")
}
