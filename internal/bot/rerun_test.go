package bot_test

import (
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const rerunsOn = "reruns: {enabled: true}"

func TestWhenTheBotReruns(t *testing.T) {
	t.Parallel()
	unsure := outage
	unsure.Confidence = verdict.Medium
	for name, c := range map[string]struct {
		config   string
		jobs     []fake.Job
		outdated bool
		want     bool
	}{
		"off by default":        {"", []fake.Job{red(outage)}, false, false},
		"not the PR's fault":    {rerunsOn, []fake.Job{red(outage), {Name: "Report E2E status", Conclusion: "failure"}}, false, true},
		"a matrix failing fast": {rerunsOn, []fake.Job{red(outage), named("e2e (b)", cancelled("The strategy configuration was canceled"))}, false, true},
		"not sure enough":       {rerunsOn, []fake.Job{red(unsure)}, false, false},
		"one job is unclear":    {rerunsOn, []fake.Job{named("e2e (a)", red(outage)), named("e2e (b)", red(flake))}, false, false},
		"one test unexplained":  {rerunsOn, []fake.Job{job("failure", withUnexplained(failure(outage), "billing"))}, false, false},
		"another job failed":    {rerunsOn, []fake.Job{red(outage), {Name: "unit", Conclusion: "failure"}}, false, false},
		"a soft red":            {rerunsOn, []fake.Job{softRed(outage)}, false, false},
		"pushed to since":       {rerunsOn, []fake.Job{red(outage)}, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.configure(c.config)
			pull := w.pull()
			run := w.add(pull, c.jobs...)
			if c.outdated {
				w.Push(pull)
			}
			w.triage(run)
			if got := w.Attempt(run) == 2; got != c.want {
				t.Fatalf("rerun is %v", got)
			}
			w.want(w.comment(pull), map[bool]string{false: "!"}[c.want]+"has been started for you")
		})
	}
}

func TestOneRerunPerCommit(t *testing.T) {
	w := newWorld(t)
	w.configure(rerunsOn)
	pull := w.pull()
	run := w.play(pull, red(outage))
	w.writesNothing(func() {
		_, err := w.bot().Run(t.Context(), bot.Request{Run: run.ID, Attempt: 1})
		w.must(err)
	})
	w.playAgain(run, red(outage))
	w.want(w.comment(pull), "!has been started for you")
	w.playAgain(run, green())
	sameCommit := w.play(pull, red(outage))
	w.want(w.comment(pull), notThisPR, "!has been started for you")
	w.playAgain(sameCommit, green())
	w.Push(pull)
	newCommit := w.play(pull, red(outage))
	if got := [3]int{w.Attempt(run), w.Attempt(sameCommit), w.Attempt(newCommit)}; got != [3]int{3, 2, 2} {
		t.Errorf("the runs are at attempts %v", got)
	}
}

func TestTheDigestPicksUpARerunThatFiredNoEvent(t *testing.T) {
	w := newWorld(t)
	w.configure(rerunsOn)
	pull := w.pull()
	run := w.play(pull, red(outage))
	w.wait(2 * time.Hour)
	w.AddAttempt(run, green("registry"))
	w.digest()
	w.want(w.comment(pull), resolved, "with no change to the code")
	w.want(w.issue("registry").Body, "pass after 1 of 1 hit")
	w.writesNothing(func() { w.digest() })
}
