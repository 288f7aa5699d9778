package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

func TestJobsAndWorkflowsShareOneComment(t *testing.T) {
	w := newWorld(t)
	pull := w.pull("charts/postgres/db.yaml")
	w.play(pull, named("e2e (amd64)", red(outage)), named("e2e (arm64)", red(flake)), named("e2e (s390x)", green("harbor")))
	w.triage(w.AddRun(fake.Run{Workflow: "Upgrade", Pull: pull, Jobs: []fake.Job{red(defect)}}))
	comment := w.comment(pull)
	if !strings.HasPrefix(comment, thisPR) || strings.Count(comment, "**Next:**") != 3 {
		t.Errorf("want three sections, the author's first:\n%s", comment)
	}
	w.want(comment, "The other 2 failed jobs are below", "`upgrade.yaml`", "!s390x")
	if hit := hitsOn(w.issue("harbor"))[0]; hit.JobName != "e2e (arm64)" {
		t.Errorf("the artifact of e2e (arm64) was taken for that of %s", hit.JobName)
	}

	w.Push(pull)
	w.play(pull, named("e2e (amd64)", green("registry")), named("e2e (arm64)", red(suspect)))
	w.want(w.comment(pull), thisPR, "✅ Resolved: [`e2e (amd64)`]", "kafka-0 is stuck", "!harbor fails")
}

func TestASectionIsResolvedOnlyWhenItsTestHasPassed(t *testing.T) {
	w := newWorld(t)
	pull := w.pull()
	w.play(pull, red(flake))
	w.Push(pull)
	w.play(pull, green("redis"))
	w.want(w.comment(pull), unclear, "without running what failed here")
	w.Push(pull)
	run := w.play(pull, green("redis", "harbor"))
	w.want(w.comment(pull), resolved, fmt.Sprint("run ", run.ID), "harbor fails (#2)")
	w.writesNothing(func() { w.triage(run) })
	w.Push(pull)
	w.play(pull, red(outage))
	w.want(w.comment(pull), notThisPR, "!Resolved")
}

func TestAGreenJobThatSkippedTheFailedStepResolvesNothing(t *testing.T) {
	w := newWorld(t)
	withStep := func(j fake.Job, conclusion string) fake.Job {
		j.Steps = []fake.Step{{Name: "Check out", Conclusion: "success"}, {Name: "Run E2E tests", Conclusion: conclusion}}
		return j
	}
	pull := w.pull()
	w.play(pull, withStep(red(flake), "failure"))
	w.play(pull, withStep(green(), "skipped"))
	w.want(w.comment(pull), unclear)
	w.play(pull, withStep(green(), "success"))
	w.want(w.comment(pull), resolved)
}

func TestRunsThatAreReportedOutOfOrder(t *testing.T) {
	w := newWorld(t)
	failedAgain, passed := w.pull(), w.pull()
	for pull, newer := range map[*fake.Pull]fake.Job{failedAgain: red(outage), passed: green("harbor")} {
		older := w.add(pull, red(flake))
		w.Push(pull)
		w.play(pull, newer)
		w.triage(older)
	}
	w.want(w.comment(failedAgain), "registry fails", "!harbor")
	if len(w.Comments(passed.Number)) > 0 || len(hitsOn(w.issue("harbor"))) != 2 {
		t.Errorf("want both old failures counted, and no comment where a newer push has passed: %q", w.overview())
	}
}

func TestNoCommentOnAGreenOrClosedPullRequest(t *testing.T) {
	w := newWorld(t)
	w.writesNothing(func() { w.play(w.pull(), green("harbor")) })
	closed := w.pull()
	w.Close(closed.Number, "", "")
	w.play(closed, red(flake))
	if hit := hitsOn(w.issue("harbor"))[0]; hit.Pull != closed.Number || len(w.Comments(closed.Number)) > 0 {
		t.Errorf("want the hit counted and no comment, got %+v", hit)
	}
}

func TestTheCommentIsFoundBeyondTheFirstPageAndMadeAgainIfDeleted(t *testing.T) {
	w := newWorld(t).unchecked()
	pull := w.pull()
	for range 130 {
		w.AddComment(pull.Number, pull.Author, "Ping.")
	}
	w.play(pull, red(flake))
	run := w.play(pull, red(outage))
	w.want(w.comment(pull), "registry fails")
	w.DeleteComment(w.Comments(pull.Number)[130].ID)
	w.triage(run)
	w.want(w.comment(pull), "registry fails")
}

func TestTheCommentOfAHugeMatrixFitsByDroppingDetail(t *testing.T) {
	w := newWorld(t).unchecked()
	w.wait(2 * time.Hour)
	var jobs []fake.Job
	for i := range 40 {
		c := outage
		c.Evidence = nil
		for j := range 5 {
			quote := outage.Evidence[0]
			for k := range 40 {
				quote.Text += fmt.Sprint(" ``` ", fingerprint(fmt.Sprint(i, j, k)))
			}
			c.Evidence = append(c.Evidence, quote)
		}
		jobs = append(jobs, named(fmt.Sprintf("e2e (%d)", i), red(c)))
	}
	pull := w.pull()
	run := w.play(pull, jobs...)
	body := w.Comments(pull.Number)[0].Body
	if len(body) > stored.MaxBody || strings.Count(body, "<details>") != strings.Count(body, "</details>") {
		t.Errorf("the comment has %d bytes, or is cut through its markup", len(body))
	}
	for _, j := range jobs {
		w.want(body, "`"+j.Name+"`")
	}
	w.writesNothing(func() { w.triage(run) })
}
