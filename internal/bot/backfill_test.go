package bot_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

var whole = bot.Shard{Index: 1, Count: 1}

func (w *world) backfill(shard bot.Shard) bot.Backfilled {
	w.t.Helper()
	done, err := w.bot().Backfill(w.t.Context(), bot.Backfill{Since: monday, Shard: shard})
	w.must(err)
	return done
}

// addPast adds two weeks of runs that nobody triaged, and returns the issues that they should come to.
func (w *world) addPast() []string {
	expired := red(defect)
	expired.Artifacts[0].Expired = true
	w.add(nil, expired)
	for range 6 {
		pull := w.pull()
		run := w.add(pull, red(flake))
		w.wait(2 * time.Hour)
		w.AddAttempt(run, green("harbor"))
		w.Close(pull.Number, "", "")
		w.add(w.pull(), softRed(outage))
		w.add(nil, green())
		w.wait(44 * time.Hour)
	}
	w.toWeek(2)
	return []string{"Flake: harbor fails: 6", "Infrastructure: registry fails: 6"}
}

func TestBackfillRecordsEachRunAtItsOwnTimeAndCommentsOnNoPullRequest(t *testing.T) {
	w := newWorld(t).unchecked()
	w.configure("reruns: {enabled: true}")
	want := w.addPast()
	w.want(w.backfill(whole).String(), "19 of 19 runs", "12 failed jobs")
	w.want(w.log(), "[1/19]", "[19/19]", "!warning")
	w.wantIssues(want...)
	issue := w.issue("harbor")
	w.want(issue.Body, "**First seen:** 7 September 2026", "pass after 6 of 6 hits")
	if hit := hitsOn(issue)[0]; hit.Pull != 1 || !hit.Time.Equal(monday.Add(13*time.Hour)) {
		t.Errorf("the first hit is %+v", hit)
	}
	for number := 1; number < issue.Number; number++ {
		if len(w.Comments(number)) > 0 {
			t.Errorf("pull request %d has a comment", number)
		}
	}
	if slices.ContainsFunc(w.TakeWrites(), func(r fake.Request) bool { return strings.Contains(r.Path, "rerun") }) {
		t.Error("a run was rerun")
	}
	w.writesNothing(func() {
		w.backfill(whole)
		_, err := w.bot().Backfill(t.Context(), bot.Backfill{Since: monday, Shard: whole, Restart: true})
		w.must(err)
	})
	w.want(w.digest().Markdown, "6 of 12 e2e runs failed (50%, down from 54%)", "| 3 (3) |")
}

func TestBackfillStopsAtTheRateLimitAndResumes(t *testing.T) {
	t.Parallel()
	for name, limit := range map[string]func(*world){
		"that it sees coming": func(w *world) { w.Configure(func(s *fake.Settings) { s.RateLimit = new(410) }) },
		"that others use up": func(w *world) {
			w.Configure(func(s *fake.Settings) { s.RateLimit = nil })
			left := 67
			w.Intercept(func(fake.Request) fake.Fault {
				if left--; left == 0 {
					w.Configure(func(s *fake.Settings) { s.RateLimit = new(0) })
				}
				return fake.NoFault
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).unchecked()
			want := w.addPast()
			for hour := 1; ; hour++ {
				limit(w)
				if done := w.backfill(whole); done.Resume.IsZero() {
					break
				} else if w.want(done.String(), "stopped at GitHub's rate limit"); hour == 10 {
					t.Fatal("it makes no headway")
				}
				w.wait(time.Hour)
			}
			w.want(w.log(), "Resuming from")
			if name == "that it sees coming" {
				want = append(want, "Flake inbox 2026-09: 0")
			}
			w.wantIssues(want...)
			w.want(w.issue("harbor").Body, "pass after 6 of 6 hits")
		})
	}
}

func TestBackfillShardsShareTheRuns(t *testing.T) {
	w := newWorld(t).unchecked()
	want := w.addPast()
	done := make([]bot.Backfilled, 3)
	w.together(len(done), func(i int, b *bot.Bot) (err error) {
		done[i], err = b.Backfill(t.Context(), bot.Backfill{Since: monday, Shard: bot.Shard{Index: i + 1, Count: len(done)}})
		return err
	})
	if done[0].Done+done[1].Done+done[2].Done != 19 || done[0].Done*done[1].Done*done[2].Done == 0 {
		t.Errorf("the shards did %+v", done)
	}
	open := slices.DeleteFunc(w.overview(), func(line string) bool { return strings.HasSuffix(line, "(closed)") })
	if slices.Sort(open); !slices.Equal(open, want) {
		t.Errorf("the open issues are %q, want %q", open, want)
	}
}

func TestBackfillReopensNothingThatWasClosedSince(t *testing.T) {
	w := newWorld(t)
	w.add(w.pull(), red(flake))
	w.play(nil, red(flake))
	w.wait(day)
	w.AddLabel(2, fake.Bot, "lifecycle/rotten")
	w.Close(2, "not_planned", "")
	w.backfill(whole)
	w.wantIssues("Flake: harbor fails: 2 (closed)")
}

func TestParseSince(t *testing.T) {
	for text, want := range map[string]time.Time{
		"30d": monday.Add(-30 * day), "2w": monday.Add(-14 * day), "12h": monday.Add(-12 * time.Hour),
		"2026-09-01": monday.Add(-6 * day), "2026-09-06T02:00:00+02:00": monday.Add(-day),
		"30": {}, "1m": {}, "-1d": {}, "2027-01-01": {}, "": {},
	} {
		if got, err := bot.ParseSince(text, monday); !got.Equal(want) || (err != nil) != want.IsZero() {
			t.Errorf("ParseSince(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}
