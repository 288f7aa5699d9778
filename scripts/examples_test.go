package scripts

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

const (
	killedPod = `apiVersion: v1
kind: Pod
metadata: {name: ledger-0, namespace: shop}
spec:
  containers:
  - {name: ledger, image: example.com/ledger:1, resources: {limits: {memory: 64Mi}}}
status:
  phase: Running
  conditions:
  - {type: Ready, status: "False", reason: ContainersNotReady}
  containerStatuses:
  - name: ledger
    ready: false
    restartCount: 6
    state: {waiting: {reason: CrashLoopBackOff}}
    lastState: {terminated: {reason: OOMKilled, exitCode: 137}}
`
	killedPodRule  = "oom-killed"
	killedPodTitle = "memory"
	failedReport   = `<testsuites><testsuite name="e2e"><testcase name="ledger"><failure message="ledger-0 is not ready"/></testcase></testsuite></testsuites>`
)

var daily = event{"schedule", []byte(`{"schedule": "17 6 * * *"}`)}

// TestExamplesUnderAct covers the whole way from `uses:` through a downloaded release to GitHub's API.
func TestExamplesUnderAct(t *testing.T) {
	t.Parallel()
	releases := releaseForAct(t)
	for name, test := range map[string]func(*testing.T, adopter){
		"step in a failing job":    stepInAFailingJob,
		"step with a fork's token": stepWithAReadOnlyToken,
		"workflow_run":             redThenGreenOnWorkflowRun,
		"API error":                apiErrorIsAWarning,
		"kind":                     kindTestsAreRecorded,
		"backfill and schedule":    backfillThenDigest,
		"cozystack fork":           cozystackForkLane,
		"cozystack soft red":       cozystackSoftRed,
		"cozystack nightly":        cozystackNightlyThenDigest,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newAdopter(t, releases))
		})
	}
}

func failedJob(name string) fakegithub.Job {
	return fakegithub.Job{
		Name: name, Conclusion: "failure", Log: "##[error]Process completed with exit code 1.\n",
		Artifacts: []fakegithub.Artifact{{Name: "cozyreport", Files: map[string]string{"pod.yaml": killedPod}}},
	}
}

// timedOutJob can be told from a cancelled one only with `checks: read`.
func timedOutJob(name string) fakegithub.Job {
	return fakegithub.Job{Name: name, Conclusion: "cancelled", Annotations: []string{"The job has exceeded the maximum execution time of 1h0m0s"}}
}

// failingStep runs step.yml with a test suite that leaves a report and fails.
func (a adopter) failingStep(t *testing.T, pull *fakegithub.Pull) result {
	t.Helper()
	run := a.AddRun(fakegithub.Run{Pull: pull, Jobs: []fakegithub.Job{{Name: "e2e", Runner: "runner-1"}}})
	writeFile(t, filepath.Join(a.checkout, "pod.yaml"), killedPod)
	writeFile(t, filepath.Join(a.checkout, "Makefile"), "e2e:\n\tmkdir _out && tar -czf _out/cozyreport.tgz pod.yaml && false\n")
	got := a.act(t, "step.yml", "e2e", event{"pull_request", a.PullRequestEvent(pull)}, fmt.Sprint("GITHUB_RUN_ID=", run.ID), "RUNNER_NAME=runner-1")
	wantIn(t, got.stdout, "| Failed on "+killedPodRule+" (defect)")
	return got
}

func stepInAFailingJob(t *testing.T, a adopter) {
	pull := a.AddPull(fakegithub.Pull{})
	wantQuiet(t, a.failingStep(t, pull), 1)
	wantIn(t, a.comment(t, pull), "ledger-0")
}

func stepWithAReadOnlyToken(t *testing.T, a adopter) {
	pull := a.AddPull(fakegithub.Pull{Fork: true})
	a.Intercept(func(fakegithub.Request) fakegithub.Fault {
		// GitHub lowers a fork's token, whatever the job asks for.
		a.Configure(func(settings *fakegithub.Settings) {
			settings.Denied = []string{"issues: write", "pull-requests: write"}
		})
		return fakegithub.NoFault
	})
	_, summary, _ := strings.Cut(a.failingStep(t, pull).stdout, "Summary - ")
	wantIn(t, summary, "ledger-0", "`pull-requests: write`")
}

func redThenGreenOnWorkflowRun(t *testing.T, a adopter) {
	pull := a.AddPull(fakegithub.Pull{Fork: true})
	run := a.AddRun(fakegithub.Run{Workflow: "E2E", Pull: pull, Jobs: []fakegithub.Job{failedJob("e2e"), timedOutJob("e2e-upgrade")}})
	got := a.act(t, "workflow-run.yml", "triage", a.finished(run))
	wantQuiet(t, got, 0)
	wantIn(t, got.stdout, "outcome=identified", "rule="+killedPodRule, "#issuecomment-")
	wantIn(t, a.comment(t, pull), "ledger-0", "e2e-upgrade")

	a.AddAttempt(run, fakegithub.Job{Name: "e2e", Conclusion: "success"}, fakegithub.Job{Name: "e2e-upgrade", Conclusion: "success"})
	got = a.act(t, "workflow-run.yml", "triage", a.finished(run))
	wantQuiet(t, got, 0)
	wantIn(t, got.stdout, "outcome=clean")
	wantIn(t, strings.ToLower(a.comment(t, pull)), "resolved")
}

func apiErrorIsAWarning(t *testing.T, a adopter) {
	run := a.AddRun(fakegithub.Run{Workflow: "E2E", Jobs: []fakegithub.Job{failedJob("e2e")}})
	got := a.act(t, "workflow-run.yml", "triage", a.finished(run), "GITHUB_REPOSITORY=example-org/other-repo")
	wantIn(t, got.stdout, "::warning", "404", "Job succeeded")
}

// kindTestsAreRecorded runs kind.yml with tests that fail before they make their cluster, which would need Docker.
func kindTestsAreRecorded(t *testing.T, a adopter) {
	pull := a.AddPull(fakegithub.Pull{})
	run := a.AddRun(fakegithub.Run{Pull: pull, Jobs: []fakegithub.Job{{Name: "e2e", Runner: "runner-1"}}})
	writeFile(t, filepath.Join(a.checkout, "Makefile"), "test-e2e:\n\t@echo 'error: the ledger image is missing' && false\n")
	got := a.act(t, "kind.yml", "e2e", event{"pull_request", a.PullRequestEvent(pull)}, fmt.Sprint("GITHUB_RUN_ID=", run.ID),
		"RUNNER_NAME=runner-1", "KUBECONFIG="+filepath.Join(t.TempDir(), "none"))
	wantQuiet(t, got, 1)
	wantIn(t, a.comment(t, pull), "the ledger image is missing", "flaketriage-recording.gz")
}

// lastWeek adds runs that a digest counts, and one that it must first ask about.
func (a adopter) lastWeek(add func()) {
	now := time.Now()
	a.SetTime(now.AddDate(0, 0, -7))
	add()
	a.AddRun(fakegithub.Run{Jobs: []fakegithub.Job{{Name: "e2e", Conclusion: "cancelled"}}})
	a.SetTime(now)
}

func backfillThenDigest(t *testing.T, a adopter) {
	pull := a.AddPull(fakegithub.Pull{})
	a.lastWeek(func() {
		a.AddRun(fakegithub.Run{ID: 1, Jobs: []fakegithub.Job{failedJob("e2e")}})
		a.AddRun(fakegithub.Run{ID: 2, Pull: pull, Jobs: []fakegithub.Job{failedJob("e2e")}})
	})
	wantQuiet(t, a.act(t, "backfill.yml", "backfill", event{"workflow_dispatch", []byte(`{"inputs": {"since": "30d"}}`)}), 0)
	if comments := a.Comments(pull.Number); len(comments) != 0 {
		t.Errorf("the backfill commented on a pull request: %+v", comments)
	}
	wantQuiet(t, a.act(t, "schedule.yml", "digest", daily), 0)
	wantIn(t, a.issue(t, "digest").Body, "2 of 2", killedPodTitle)
}

// cozystack runs a job of cozystack.yml, with the configuration that goes with it.
func (a adopter) cozystack(t *testing.T, job string, on event, env ...string) {
	t.Helper()
	a.SetFile(".github/flaketriage.yaml", readFile(t, "../examples/cozystack-config.yaml"))
	wantQuiet(t, a.act(t, "cozystack.yml", job, on, env...), 0)
}

func cozystackForkLane(t *testing.T, a adopter) {
	pull := a.AddPull(fakegithub.Pull{Fork: true})
	run := a.AddRun(fakegithub.Run{Workflow: "E2E (fork)", Event: "workflow_run", Jobs: []fakegithub.Job{
		failedJob("E2E (fork run)"), {Name: "Report fork E2E status", Conclusion: "success"},
	}})
	a.AddStatus(pull.Commit, run)
	a.cozystack(t, "triage", a.finished(run))
	wantIn(t, a.comment(t, pull), "ledger-0")
}

func cozystackSoftRed(t *testing.T, a adopter) {
	pull, job := a.AddPull(fakegithub.Pull{}), failedJob("E2E (in-tree)")
	job.Conclusion, job.Log = "success", ""
	job.Artifacts = append(job.Artifacts, fakegithub.Artifact{Name: "chainsaw-report", Files: map[string]string{"chainsaw-report.xml": failedReport}})
	a.cozystack(t, "triage", a.finished(a.AddRun(fakegithub.Run{Workflow: "Pull Request", Pull: pull, Jobs: []fakegithub.Job{job}})))
	wantIn(t, a.comment(t, pull), "ledger-0", "not blocked")
}

func cozystackNightlyThenDigest(t *testing.T, a adopter) {
	var nightly *fakegithub.Run
	a.lastWeek(func() {
		nightly = a.AddRun(fakegithub.Run{Workflow: "Nightly", Event: "schedule", Jobs: []fakegithub.Job{failedJob("E2E (full suite)")}})
	})
	a.cozystack(t, "triage", a.finished(nightly))
	wantIn(t, a.issue(t, killedPodTitle).Body, killedPodRule, "E2E (full suite)")

	// This job sets no mode, so the action must see from its own run that it is no test.
	own := a.AddRun(fakegithub.Run{Workflow: "Flake triage", Event: "schedule", Jobs: []fakegithub.Job{{Name: "triage", Conclusion: "skipped"}, {Name: "digest"}}})
	a.cozystack(t, "digest", daily, fmt.Sprint("GITHUB_RUN_ID=", own.ID))
	wantIn(t, a.issue(t, "digest").Body, "1 of 1", killedPodTitle)
}
