package bot_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/bot"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	timeoutNotice = "The job running on runner big-1 has exceeded the maximum execution time of 215 minutes."
	newerPush     = "Canceling since a higher priority waiting request for 'e2e' exists"
)

func cancelled(annotation string) fake.Job {
	return fake.Job{Name: "e2e", Conclusion: "cancelled", Annotations: []string{annotation}}
}

func TestATimeoutCountsThoughGitHubCallsItCancelled(t *testing.T) {
	w := newWorld(t)
	var log []byte
	w.adjust = func(o *bot.Options) {
		o.Analyze = func(ctx context.Context, paths []string, options triage.Options) (*verdict.Verdict, error) {
			log, _ = os.ReadFile(paths[len(paths)-1])
			return readVerdict(ctx, paths, options)
		}
	}
	pull := w.pull()
	w.play(pull, cancelled(timeoutNotice))
	w.want(string(log), "##[error]"+timeoutNotice)
	w.want(w.comment(pull), unclear, "ran out of time")
	w.wantIssues("Flake inbox 2026-09: 1")
}

func TestRunsThatTestedNothingWriteAndClearNothing(t *testing.T) {
	w := newWorld(t)
	pull := w.pull()
	w.play(pull, red(flake))
	for _, jobs := range [][]fake.Job{
		{cancelled(newerPush)},
		{{Name: "e2e", Conclusion: "skipped"}},
		{{Name: "Plan", Conclusion: "success"}, {Name: "e2e", Conclusion: "skipped"}, {Name: "Report E2E status", Conclusion: "success"}},
		{{Name: "Build", Conclusion: "failure"}, {Name: "e2e", Conclusion: "skipped"}, {Name: "Report E2E status", Conclusion: "failure"}},
		{{Name: "e2e"}},
		nil,
	} {
		w.Push(pull)
		w.writesNothing(func() { w.play(pull, jobs...) })
	}
}

func TestEveryAttemptCountsAndNoJobTwice(t *testing.T) {
	w := newWorld(t)
	pull := w.pull()
	run := w.play(pull, named("e2e (a)", red(flake)), named("e2e (b)", red(outage)))
	w.playAgain(run, named("e2e (a)", red(flake)))
	w.playAgain(run, named("e2e (a)", green("harbor")))
	w.wantIssues("Flake: harbor fails: 2", "Infrastructure: registry fails: 1")
	w.want(w.comment(pull), notThisPR+": registry fails", "passed in [attempt 3]", "with no change to the code")
	w.want(w.issue("harbor").Body, "The same code went on to pass after 2 of 2 hits")
	w.want(lastComment(w.issue("harbor")), "Passed on a rerun")
	w.writesNothing(func() {
		for attempt := 1; attempt <= 3; attempt++ {
			_, err := w.bot().Run(t.Context(), bot.Request{Run: run.ID, Attempt: attempt})
			w.must(err)
		}
	})
}

func TestARerunIsNotJudgedByTheEarlierAttemptsArtifact(t *testing.T) {
	w := newWorld(t)
	pull := w.pull()
	run := w.play(pull, red(flake))
	w.playAgain(run, fake.Job{Name: "e2e", Conclusion: "failure", Log: "log\n"})
	w.want(w.comment(pull), "never uploaded", "!harbor")
	w.wantIssues("Flake: harbor fails: 1", "Flake inbox 2026-09: 1")
}

func TestWhichJobsAndArtifactsAreRead(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		config, job, step, artifact string
		triaged, read               bool
	}{
		{job: "E2E (in-tree)", artifact: "cozyreport", triaged: true, read: true},
		{job: "Release / E2E v1.2.0 (full suite)", artifact: "cozyreport-v1.2.0", triaged: true, read: true},
		{job: "conformance", step: "Upload test report", artifact: "kind-logs", triaged: true, read: true},
		{job: "Build and e2e", step: "Run e2e tests", artifact: "e2e-output", triaged: true, read: true},
		{job: "e2e", artifact: "talos-image", triaged: true},
		{job: "unit", step: "Upload coverage report", artifact: "coverage-report"},
		{job: "Report fork E2E status", artifact: "cozyreport"},
		{job: "Build e2e image", artifact: "cozyreport"},
		{config: "{jobs: ['smoke*'], artifacts: dump}", job: "Caller / Smoke (1.31)", artifact: "dump", triaged: true, read: true},
		{config: "jobs: [smoke]", job: "e2e", artifact: "cozyreport"},
	} {
		w := quietWorld(t)
		w.configure(c.config)
		j := red(flake)
		j.Name, j.Artifacts[0].Name, j.Steps = c.job, c.artifact, []fake.Step{{Name: c.step, Conclusion: "success"}}
		failures := w.triage(w.add(nil, j)).Failures
		triaged := len(failures) == 1
		if read := triaged && len(failures[0].Verdict.Causes) == 1; triaged != c.triaged || read != c.read {
			t.Errorf("%+v: triaged is %v, and read %v", c, triaged, read)
		}
		if hint := w.log(); !c.read && !strings.Contains(hint, map[bool]string{false: `jobs:` + "\n" + `  - "` + c.job, true: `artifacts:` + "\n" + `  - "` + c.artifact}[triaged]) {
			t.Errorf("%+v: the log does not show what to configure:\n%s", c, hint)
		}
	}
}
