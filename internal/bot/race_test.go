package bot_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// crowd times the pauses of bots that run at once. A pause lasts until every bot is pausing or done, so it is long beside
// a request however busy the machine is. All whose pauses end within half a second wake together, and collide.
type crowd struct {
	mu       sync.Mutex
	now      time.Duration
	awake    int
	sleepers map[chan struct{}]time.Duration
}

func (c *crowd) sleep(_ context.Context, d time.Duration) error {
	alarm := make(chan struct{})
	c.mu.Lock()
	c.sleepers[alarm] = c.now + d
	c.mu.Unlock()
	c.rest()
	<-alarm
	return nil
}

func (c *crowd) rest() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.awake--; c.awake == 0 && len(c.sleepers) > 0; {
		c.now += 500 * time.Millisecond
		for alarm, at := range c.sleepers {
			if at <= c.now {
				c.awake++
				delete(c.sleepers, alarm)
				close(alarm)
			}
		}
	}
}

// together runs several invocations at once.
func (w *world) together(n int, work func(i int, b *bot.Bot) error) {
	w.t.Helper()
	c := &crowd{awake: n, sleepers: map[chan struct{}]time.Duration{}}
	errs := make([]error, n)
	var group sync.WaitGroup
	for i := range n {
		options := w.options()
		options.GitHub.Sleep = c.sleep
		b, err := bot.New(options)
		w.must(err)
		group.Go(func() {
			defer c.rest()
			errs[i] = work(i, b)
		})
	}
	group.Wait()
	w.must(errors.Join(errs...))
}

func TestCopiesThatOverlapLeaveEachHitOnce(t *testing.T) {
	w := newWorld(t).unchecked()
	fail := func() {
		run := w.AddRun(fake.Run{Pull: w.pull(), Jobs: []fake.Job{red(flake)}})
		w.together(1, func(_ int, b *bot.Bot) error {
			_, err := b.Run(t.Context(), bot.Request{Run: run.ID})
			return err
		})
	}
	fail()
	issue := w.issues(flake.Title)[0]
	known := hitsOn(issue)[0]
	other := known
	other.Job++
	w.AddComment(issue.Number, fake.Bot, stored.Encode(stored.Entry{Hits: []stored.Hit{known, other}})+"2 earlier hits.")
	fail()
	if hits := hitsOn(w.issues(flake.Title)[0]); len(hits) != 3 || hits[1].Job != other.Job {
		t.Errorf("the issue holds %d hits, want the two runs' and the one copied", len(hits))
	}
}

func TestTwentyRunsOfOneNewCauseEndInOneIssue(t *testing.T) {
	for _, c := range []verdict.Cause{flake, defect} {
		t.Run(string(c.Class), func(t *testing.T) {
			w := newWorld(t).unchecked()
			var runs []*fake.Run
			for range 20 {
				runs = append(runs, w.AddRun(fake.Run{Pull: w.pull(), Jobs: []fake.Job{red(c)}}))
			}
			w.together(len(runs), func(i int, b *bot.Bot) error {
				_, err := b.Run(t.Context(), bot.Request{Run: runs[i].ID})
				return err
			})
			all := w.issues(c.Title)
			open := slices.DeleteFunc(slices.Clone(all), func(i fake.Issue) bool { return i.Closed })
			if len(open) != 1 || open[0].Number != all[0].Number {
				t.Fatalf("want the lowest issue alone open, got %q", w.overview())
			}
			jobs := map[int64]bool{}
			for _, hit := range hitsOn(open[0]) {
				jobs[hit.Job] = true
			}
			if len(jobs) != 20 || len(hitsOn(open[0])) != 20 {
				t.Errorf("the issue holds %d hits of %d jobs", len(hitsOn(open[0])), len(jobs))
			}
			w.want(visible(open[0].Body), "| Hits | 20 |")
			if inboxes := slices.DeleteFunc(w.issues("inbox"), func(i fake.Issue) bool { return i.Closed }); len(inboxes) > 1 {
				t.Errorf("%d inboxes are open", len(inboxes))
			}
			t.Logf("%d issues were opened, in %d requests", len(w.Issues()), apiRequests(w))
		})
	}
}

func TestTwentyJobsLeaveTwentySectionsInOneComment(t *testing.T) {
	w := newWorld(t).unchecked()
	pull := w.pull()
	var jobs []fake.Job
	for i := range 20 {
		j := named(fmt.Sprintf("e2e (%d)", i), red(outage))
		j.Conclusion, j.Runner = "", fmt.Sprint("runner-", i)
		jobs = append(jobs, j)
	}
	run := w.add(pull, jobs...)
	w.together(len(jobs), func(i int, b *bot.Bot) error {
		_, err := b.Step(t.Context(), bot.Step{Request: bot.Request{Run: run.ID, Attempt: 1}, Status: "failure", Runner: jobs[i].Runner, JobKey: "e2e"})
		return err
	})
	comment := w.comment(pull)
	if n := strings.Count(comment, "**Next:**"); n != 20 {
		t.Errorf("the comment has %d sections", n)
	}
	for _, j := range jobs {
		w.want(comment, "`"+j.Name+"`")
	}
	w.want(comment, "!too little evidence")
	t.Logf("%d requests", apiRequests(w))
}

func TestOneRunReportedManyTimesAtOnceCountsOnce(t *testing.T) {
	w := newWorld(t).unchecked()
	pull := w.pull()
	run := w.add(pull, red(flake))
	w.together(5, func(_ int, b *bot.Bot) error {
		_, err := b.Run(t.Context(), bot.Request{Run: run.ID})
		return err
	})
	if first := w.issues("harbor")[0]; len(first.Comments) != 1 {
		t.Errorf("the issue has %d comments", len(first.Comments))
	}
	w.want(w.comment(pull), "Tracked in #2.")
}
