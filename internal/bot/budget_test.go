package bot_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// requestBudget is what a usual failed run may cost, besides one request per hundred tracking issues.
const requestBudget = 30

func apiRequests(w *world) int {
	return len(slices.DeleteFunc(w.TakeRequests(), func(r fake.Request) bool { return r.Storage }))
}

// fill gives an issue hits of the last weeks, each on a pull request of its own, until it has so many comments.
func (w *world) fill(issue fake.Issue, c verdict.Cause, comments int) {
	for i := len(issue.Comments); i < comments; i++ {
		hit := stored.Hit{Title: c.Title, Tests: c.Tests, Sighting: stored.Sighting{
			Fingerprint: c.Fingerprint, Run: int64(1e10 + i), Attempt: 1, Job: int64(5e10 + i), JobName: "e2e", Commit: fingerprint(fmt.Sprint(i)) + fingerprint(fmt.Sprint(-i)),
			Time: w.Now().Add(-time.Duration(i) * 37 * time.Minute), Lane: stored.PullRequest, Pull: 10000 + i, Author: fmt.Sprint("author-", i),
		}}
		w.AddComment(issue.Number, fake.Bot, stored.Encode(stored.Entry{Hits: []stored.Hit{hit}})+"Hit.")
	}
}

func TestRequestsOfARunDoNotGrowWithTheHits(t *testing.T) {
	w := newWorld(t).unchecked()
	const issues = 500
	w.play(nil, red(flake))
	for i := range issues - 1 {
		state := stored.Issue{Kind: stored.Tracking, Key: fingerprint(fmt.Sprint(i))}
		w.AddIssue(fake.Issue{Author: fake.Bot, Title: "Flake: another", Labels: []string{"flaketriage"}, Body: stored.Block(state, "Quiet.")})
	}
	w.fill(w.issue("harbor"), flake, tracker.RolloverComments-2)
	w.play(nil, red(flake))

	for _, step := range []string{"the 2,000th hit", "the hit that rolls over", "the next"} {
		pull := w.pull("README.md")
		run := w.add(pull, red(flake))
		w.TakeRequests()
		w.triage(run)
		n := apiRequests(w)
		t.Logf("%s: %d requests", step, n)
		if n > requestBudget+issues/100 {
			t.Errorf("%s cost %d requests", step, n)
		}
		w.want(w.comment(pull), notThisPR)
	}
	both := w.issues("harbor")
	if len(both) != 2 || !both[0].Closed || len(hitsOn(both[0])) != 2000 || len(hitsOn(both[1])) != 2 {
		t.Fatalf("want 2,000 hits in a closed issue and 2 in the next, got %d issues", len(both))
	}
	w.want(both[0].Body, "Continued in "+ref(both[1]))
	w.want(visible(both[1].Body), "This continues "+ref(both[0]), "| 2002 |")
}
