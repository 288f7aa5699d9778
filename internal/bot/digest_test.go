package bot_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

// toWeek moves to the Monday morning so many weeks after the test began.
func (w *world) toWeek(n int) { w.SetTime(monday.Add(time.Duration(n)*7*day + 6*time.Hour)) }

func TestAWeekHasOneDigestWhichClosesTheLast(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake))
	late := w.add(w.pull(), red(outage))
	w.toWeek(1)
	w.want(w.digest().Markdown, "2 of 2 e2e runs failed", "No hit is on record for 1 failed run")
	w.wait(day)
	w.writesNothing(func() { w.digest() })

	w.Edit(w.issue("2026-W37").Number, func(i *fake.Issue) { i.Body = strings.ReplaceAll("Agenda.\n"+i.Body, "\n", "\r\n") })
	w.writesNothing(func() { w.digest() })
	w.triage(late)
	w.digest()
	w.want(w.issue("Flake digest 2026-W37 (7 Sep – 13 Sep)").Body, "Agenda.", "registry fails", "!No hit is on record")

	w.play(nil, green())
	w.toWeek(2)
	if got := w.digest().Markdown; got != "**No failures in 1 e2e run this week.**" {
		t.Errorf("a green week's digest is %q", got)
	}
	w.toWeek(3)
	w.writesNothing(func() { w.want(w.digest().String(), "No e2e job ran in 2026-W39") })
	if digests := w.issues("digest"); len(digests) != 2 || !digests[0].Closed || digests[1].Closed {
		t.Errorf("want one closed digest and one open, got %q", w.overview())
	}
}

func TestTheTrendOutlivesTheRuns(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake))
	w.play(nil, green())
	w.toWeek(1)
	w.digest()
	w.DeleteRuns()
	w.digest()
	w.want(w.issue("2026-W37").Body, "1 of 2 e2e runs failed")
	w.play(nil, red(flake))
	w.toWeek(2)
	w.want(w.digest().Markdown, "(100%, up from 50%)", "bar [50, 100]")
}

func TestTheDigestRanksByHoursAndCountsEachJobsOnce(t *testing.T) {
	w := newWorld(t)
	long := red(flake, outage)
	long.Started = w.Now().Add(-4 * time.Hour)
	w.play(w.pull(), long)
	w.play(w.pull(), softRed(outage))
	w.play(w.pull("charts/postgres/db.yaml"), red(defect))
	w.add(w.pull(), cancelled(newerPush))
	w.add(w.pull(), cancelled(timeoutNotice))
	w.AddRun(fake.Run{Workflow: "Lint", Jobs: []fake.Job{{Name: "lint", Conclusion: "failure"}}})
	w.Edit(w.issue("harbor").Number, func(i *fake.Issue) { i.Assignees = []string{fake.Maintainer} })
	w.toWeek(1)
	w.want(w.digest().Markdown, "4 of 4 e2e runs failed", "counting 1 that stayed green", "**7.0 CI hours**", "**Fix first:** #3",
		"| registry fails #3 | 4.0 | 2 (0) | 2 | **New.** Unassigned |\n| harbor fails #2 | 3.0 | 1 (0) | 1 | **New.** With `maintainer` |",
		"1 more hit (1.0 hours)", "!@maintainer")
}

func TestTheDigestListsWrongVerdictsUnexplainedFailuresAndMissingEvidence(t *testing.T) {
	w := newWorld(t)
	pull := w.pull()
	w.play(pull, red(flake))
	w.ThumbsDown(w.Comments(pull.Number)[0].ID)
	w.play(nil, red(outage))
	w.ThumbsDown(w.issue("registry").Comments[0].ID)
	for _, node := range []string{"srv-1", "srv-2"} {
		v := withUnexplained(failure(), "billing")
		v.Gaps = []string{"The log of `agent-x7k2q` on " + node + " was not collected."}
		w.play(w.pull(), job("failure", v))
	}
	w.play(w.pull(), red(suspect))
	w.toWeek(1)
	w.want(w.digest().Markdown, "Marked wrong with 👎:** the verdicts in #1, #3.", "No rule explains 3 of 5 failed jobs (60%)",
		"- 2 jobs: No cause found for `billing`.", "- 1 job: kafka-0 is stuck.", "- 2 jobs: The log of `agent…` on srv… was not collected.")
}

func TestACauseHasStoppedOnlyAfterEnoughRunsOfItsJob(t *testing.T) {
	w := newWorld(t).unchecked()
	// Four hits span 6 runs, and (6/(6+s))^3 is first under 1% at s = 22.
	for range 4 {
		w.play(w.pull(), red(flake))
		w.add(nil, green())
	}
	issue := w.issue("harbor").Number
	w.Close(issue, "completed", w.Commit())
	for range 20 {
		w.add(nil, green())
		w.AddRun(fake.Run{Jobs: []fake.Job{{Name: "e2e (another)", Conclusion: "success"}}})
	}
	w.toWeek(1)
	w.want(w.digest().Markdown, "⏳ #2: no hit in the last 21 job runs. It takes 22", "Fixed in")
	w.toWeek(3)
	w.writesNothing(func() { w.digest() })

	w.add(nil, green())
	w.toWeek(4)
	w.want(w.digest().Markdown, "✅ #2 has stopped: 4 hits in 7 job runs, then none in 22")
	w.digest()
	w.add(nil, green())
	w.toWeek(5)
	w.want(w.digest().Markdown, "!stopped")
	if notes := slices.DeleteFunc(w.Comments(issue), func(c fake.Comment) bool { return !strings.Contains(c.Body, "has stopped") }); len(notes) != 1 {
		t.Errorf("it was said %d times on the issue", len(notes))
	}

	w.play(nil, red(flake))
	w.toWeek(6)
	w.want(w.digest().Markdown, "**Back.**")
}

func TestTheDigestWarnsOfIssuesAboutToGoStale(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake))
	for week, want := range []string{"!#1", "#1 goes stale on 6 November 2026", "#1 is stale, and will be closed on 23 November 2026"} {
		w.toWeek(6 + week)
		w.add(nil, green())
		w.toWeek(7 + week)
		w.want(w.digest().Markdown, want)
	}
}

func TestABusyWeekIsCountedBeyondTheCapOfAListing(t *testing.T) {
	w := newWorld(t).unchecked()
	w.add(nil, green())
	for range 1100 {
		w.wait(time.Minute)
		w.AddRun(fake.Run{Workflow: "Lint", Jobs: []fake.Job{{Name: "lint", Conclusion: "success"}}})
	}
	w.add(nil, green())
	w.toWeek(1)
	w.want(w.digest().Markdown, "No failures in 2 e2e runs")
	if n := apiRequests(w); n > 50 {
		t.Errorf("the digest cost %d requests, though only two runs have an e2e job", n)
	}
}
