package bot_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot"
	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

// withRequests does some work with so many requests above the reserve, and fails if it takes from that.
func (w *world) withRequests(spare int, work func()) {
	w.t.Helper()
	left := github.ReservedRequests + spare
	w.Configure(func(s *fake.Settings) { s.RateLimit = &left })
	work()
	if left < github.ReservedRequests {
		w.t.Errorf("only %d requests are left", left)
	}
}

func TestAWeekCountedOverSeveralTriesHasTheSameTotals(t *testing.T) {
	t.Parallel()
	busyWeek := func() *world {
		w := quietWorld(t).unchecked()
		for i := range 90 {
			w.wait(time.Hour)
			jobs := []fake.Job{{Name: "e2e", Conclusion: "success", Labels: []string{fmt.Sprint("pool-", i%2)}}}
			switch i % 30 {
			case 7:
				w.triage(w.AddRun(fake.Run{Jobs: []fake.Job{red(flake)}}))
			case 9:
				jobs[0].Conclusion = "failure"
			}
			w.AddRun(fake.Run{Jobs: jobs})
		}
		w.toWeek(1)
		return w
	}
	atOnce, inParts := busyWeek(), busyWeek()
	want := atOnce.digest()

	var got bot.Published
	inParts.withRequests(2, func() { got = inParts.digest() })
	inParts.want(got.String(), "not written yet")
	for try := 1; got.Unfinished; try++ {
		if try > 4 {
			t.Fatal("it makes no headway")
		}
		inParts.withRequests(90, func() { got = inParts.digest() })
		if try == 1 {
			inParts.want(inParts.issue("digest").Body, "provisional", "6 of 93")
		}
	}
	if got.Markdown != want.Markdown {
		t.Errorf("got:\n%s\nwant:\n%s", got.Markdown, want.Markdown)
	}
	totals := func(w *world) string {
		state, err := stored.Decode[stored.Issue](w.issue("digest").Body)
		w.must(err)
		return fmt.Sprintf("%+v", state.Weeks)
	}
	if totals(inParts) != totals(atOnce) {
		t.Errorf("got %s, want %s", totals(inParts), totals(atOnce))
	}
	inParts.withRequests(90, func() { inParts.writesNothing(func() { inParts.digest() }) })
}

func TestABackfillGetsPastMoreGreenRunsThanOneTryCanRead(t *testing.T) {
	w := newWorld(t).unchecked()
	for range 30 {
		w.add(nil, green())
	}
	w.add(nil, red(flake))
	for try, done := 1, false; !done; try++ {
		if try > 5 {
			t.Fatal("it makes no headway")
		}
		w.withRequests(90, func() { done = w.backfill(whole).Resume.IsZero() })
	}
	w.wantIssues("Flake inbox 2026-09: 0", "Flake: harbor fails: 1")
	w.withRequests(90, func() { w.writesNothing(func() { w.want(w.backfill(whole).String(), "1 of 1 run") }) })
}

func TestABackfillFindsE2EJobsInAWorkflowOfAnyNameAndListsNoOther(t *testing.T) {
	w := newWorld(t).unchecked()
	w.wait(day)
	w.AddRun(fake.Run{Workflow: "CI", Jobs: []fake.Job{red(flake)}})
	w.AddRun(fake.Run{Workflow: "On comment", Jobs: []fake.Job{red(outage)}})
	for i := range 1200 {
		w.wait(time.Minute)
		w.AddRun(fake.Run{Workflow: "Labels", Jobs: []fake.Job{{Name: "label", Conclusion: "success"}}})
		if i < 150 {
			w.AddRun(fake.Run{Workflow: "On comment", Jobs: []fake.Job{{Name: "e2e", Conclusion: "skipped"}}})
		}
	}
	w.backfill(whole)
	w.wantIssues("Flake: harbor fails: 1", "Infrastructure: registry fails: 1")
	if n := apiRequests(w); n > 70 {
		t.Errorf("it cost %d requests", n)
	}
}
