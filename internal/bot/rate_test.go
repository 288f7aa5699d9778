package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

// playWeek plays so many runs of a pull request each, two hours apart, and then the digest.
func (w *world) playWeek(week, runs int, draw func(n int) fake.Job) string {
	w.t.Helper()
	w.SetTime(monday.Add(time.Duration(week) * 7 * day))
	for n := range runs {
		if j := draw(n); j.Conclusion == "success" {
			w.add(nil, j)
		} else {
			w.play(w.pull(), j)
		}
	}
	w.toWeek(week + 1)
	return w.digest().Markdown
}

func redIf(hit bool) fake.Job {
	if hit {
		return red(flake)
	}
	return green()
}

func on(j fake.Job, labels ...string) fake.Job {
	j.Labels = labels
	return j
}

func TestAnIssueSaysHowOftenAndWhatItsHitsShare(t *testing.T) {
	t.Parallel()
	eightOfTwelve := func(n int) fake.Job { return redIf(n%3 == 0 && n%9 != 0) }
	for name, c := range map[string]struct {
		draw func(n int) fake.Job
		want []string
	}{
		"a runner label": {
			func(n int) fake.Job {
				return on(eightOfTwelve(n), "linux", []string{"big-arm", "x64", "x64"}[n%3], fmt.Sprint("run=", 1e9+n))
			},
			[]string{"8 of 36 runs of this job (22%)", "**It hit 8 of 12 runs on runners labelled `big-arm`**, and 0 of 24 others"},
		},
		"a matrix leg": {
			func(n int) fake.Job { return named(fmt.Sprintf("e2e (v1.3%d, ipv%d)", n%3, 4+n%2*2), eightOfTwelve(n)) },
			[]string{"8 of 36 runs of this job (22%)", "8 of 12 runs of the matrix leg `v1.30`", "!ipv"},
		},
		"a job, whatever its runner": {
			func(n int) fake.Job {
				return on(named([]string{"e2e-upgrade", "e2e", "e2e"}[n%3], eightOfTwelve(n)), []string{"big", "small", "small"}[n%3])
			},
			[]string{"8 of 12 runs of this job (67%)", "8 of 12 runs of the job `e2e-upgrade`", "!runners"},
		},
		"chance": {
			func(n int) fake.Job { return on(redIf(n%12 == 0), []string{"big-arm", "x64", "x64"}[n%3]) },
			[]string{"3 of 36 runs of this job (8%)", "!big-arm"},
		},
		"chance, among many labels": {
			// Alone, 2 of 2 against 0 of 34 would have a chance of 0.2%.
			func(n int) fake.Job { return on(redIf(n%18 == 0), fmt.Sprint("pool-", n%18)) },
			[]string{"2 of 36 runs", "!pool-"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).unchecked()
			w.playWeek(0, 36, c.draw)
			summary, _, _ := strings.Cut(visible(w.issue("harbor").Body), "**Example**")
			w.want(summary, c.want...)
			w.writesNothing(func() { w.digest() })
		})
	}
}

func TestAnIssueSaysSinceWhichCommitsOnlyIfTheRunsBeforeWereClean(t *testing.T) {
	t.Parallel()
	for cleanRuns, want := range map[int]string{40: "The 40 runs before did not have it, so suspect [the commits since ", 3: "!runs before"} {
		w := quietWorld(t).unchecked()
		w.playWeek(0, cleanRuns, func(int) fake.Job { return green() })
		w.playWeek(1, 24, func(n int) fake.Job { return redIf(n%3 == 0) })
		w.want(w.issue("harbor").Body, "8 of 24 runs", want)
	}
}

func TestATrendIsClaimedOnlyBeyondChance(t *testing.T) {
	w := newWorld(t).unchecked()
	w.play(w.pull(), red(flake))
	w.wait(8 * day)
	for hits := 1; hits <= 7; hits++ {
		w.play(w.pull(), red(flake))
		if hits < 7 {
			w.want(w.issue("harbor").Body, fmt.Sprintf("in the last 7 days, and %d in all", hits+1), "!Growing")
		}
	}
	w.want(w.issue("harbor").Body, "Growing: 7 hits in the last 7 days, up from 1")
}

func TestTheDigestRanksTestsAndCausesTogether(t *testing.T) {
	w := newWorld(t).unchecked()
	digest := w.playWeek(0, 14, func(n int) fake.Job {
		if n%2 == 1 {
			return green()
		}
		return map[bool]fake.Job{false: redCart(), true: red(flake)}[n == 2 || n == 12]
	})
	test, cause := ref(w.issue("TestCart")), ref(w.issue("harbor"))
	w.want(digest, "**Fix first:** "+test+", which is 71% of the loss",
		test+" | 5.0 | 5 (0) | 5 | **New.** Unassigned |\n| harbor fails "+cause+" | 2.0 |",
		"| `TestCartEmpties` | 36% | 5 of 14 | 0 | "+test+" |\n| `harbor` | 14% | 2 of 14 | 0 | "+cause+" |")
}

func TestWhatHasStoppedIsNotToBeFixedFirst(t *testing.T) {
	w := newWorld(t).unchecked()
	digest := w.playWeek(0, 30, func(n int) fake.Job {
		if n == 29 {
			return red(outage)
		}
		return redIf(n < 5)
	})
	w.want(digest, "✅ "+ref(w.issue("harbor"))+" has stopped", "Has stopped |", "**Fix first:** "+ref(w.issue("registry")))
}

func TestTheDigestFollowsDuplicates(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ comment, reason, want string }{
		"of the bot's issue":            {"Duplicate of #2", "duplicate", "| registry fails #2 | 3.0 | 3 (0) | 0 | **New.** Unassigned |"},
		"closed with the plain button":  {"Duplicate of #2", "completed", "| registry fails #2 | 3.0 |"},
		"of a person's issue":           {"Duplicate of #1", "duplicate", "| harbor fails #1 | 2.0 | 2 (0) | 0 | **New.** With `maintainer` |"},
		"of an issue that is not named": {"Seen before.", "duplicate", "Closed as a duplicate"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.AddIssue(fake.Issue{Title: "Our epic", Assignees: []string{fake.Maintainer}})
			for _, j := range []fake.Job{red(outage), red(flake), red(flake)} {
				w.play(nil, j)
			}
			w.AddComment(3, fake.Maintainer, c.comment)
			w.Close(3, c.reason, "")
			w.toWeek(1)
			w.want(w.digest().Markdown, c.want, "!Fixed", "!not planned", "!Fix first:** #3")
		})
	}
}

func TestTheDuplicateButtonIsAskedForItsTargetOnce(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake, outage))
	w.Close(1, "duplicate", "")
	w.play(w.pull(), red(flake))
	w.want(lastComment(w.Issue(1)), "Comment `Duplicate of #N`")
	w.play(w.pull(), red(flake))
	w.want(lastComment(w.Issue(1)), "Hit on")
	w.AddComment(1, fake.Maintainer, "Duplicate of #2")
	w.play(w.pull(), red(flake))
	w.wantIssues("Flake: harbor fails: 3 (closed)", "Infrastructure: registry fails: 2")
	w.want(w.Issue(2).Body, "| 5 |\n")
}
