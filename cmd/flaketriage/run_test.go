package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

func TestRunKeepsOneCommentAndOneIssuePerCause(t *testing.T) {
	r := newRepository(t)
	first := r.AddPull(fakegithub.Pull{Files: []string{"docs/index.md"}})
	run := r.runOn(first, e2eJob("failure", widgetFailure("red-4f7k2", gearJammed)))
	r.wantIn(r.triage(run), "A gear jams", "Tracked in "+fakegithub.RepoURL+"/issues/2", "Comment: "+fakegithub.RepoURL)
	r.wantIn(r.comment(first), "Unclear: A gear jams", gearJammed, "Tracked in #2", "| Object | What happened |")
	r.wantIssues("Flake: A gear jams: 1")

	r.TakeRequests()
	r.triage(run)
	if writes := r.TakeWrites(); len(writes) > 0 {
		t.Errorf("running it again wrote %v", writes)
	}

	second := r.AddPull(fakegithub.Pull{})
	r.triage(r.runOn(second, e2eJob("failure", widgetFailure("blue-9q2xz", "gear 12 jammed at rest"))))
	r.wantIn(r.comment(second), "Probably not this PR: A gear jams", "1 unrelated PR")
	r.wantIssues("Flake: A gear jams: 2")

	r.triage(r.runOn(nil, e2eJob("failure", widgetFailure("red-4f7k2", springLost))))
	r.wantIssues("Flake: A gear jams: 2", "Infrastructure: A spring gets lost: 1")

	r.Push(first)
	r.triage(r.runOn(first, e2eJob("success", map[string]string{"junit.xml": `<testsuite name="e2e"><testcase name="assembly"/></testsuite>`})))
	r.wantIn(r.comment(first), "✅ Resolved")
}

func TestRunSaysWhatBecameOfTheArtifact(t *testing.T) {
	for want, artifacts := range map[string][]fakegithub.Artifact{
		"has expired":    {{Name: "cozyreport", Expired: true}},
		"is corrupt":     {{Name: "cozyreport", Data: []byte("PK\x03\x04 and then nothing of use")}},
		"never uploaded": nil,
	} {
		t.Run(want, func(t *testing.T) {
			r := newRepository(t)
			pull := r.AddPull(fakegithub.Pull{})
			r.triage(r.runOn(pull, fakegithub.Job{Name: "e2e", Conclusion: "failure", Log: failedLog, Artifacts: artifacts}))
			firstScreen, _, _ := strings.Cut(r.comment(pull), "<details>")
			r.wantIn(firstScreen, "Unclear", want, "TestConveyor", "the belt never started")
		})
	}
}

func TestRunTakesAPastedURLAndADryRunWritesNothing(t *testing.T) {
	r := newRepository(t)
	run := r.runOn(r.AddPull(fakegithub.Pull{}), e2eJob("failure", widgetFailure("red", gearJammed)))
	r.SetTime(r.Now().Add(2 * time.Hour))
	r.AddAttempt(run, e2eJob("failure", widgetFailure("red", springLost)))
	enterprise := []string{"GITHUB_API_URL=" + r.URL + "/api/v3", "GITHUB_REPOSITORY="}
	for address, want := range map[string]string{
		run.URL(): "A spring gets lost",
		fmt.Sprint(run.URL(), "/job/", run.Jobs[1].ID, "?pr=1#step:4:2"): "A spring gets lost",
		strings.TrimPrefix(run.URL(), "https://") + "/attempts/1":        "A gear jams",
	} {
		stdout, _ := r.exec(exitOK, enterprise, "run", address, "--dry-run")
		r.wantIn(stdout, "==> Would open an issue", "==> Would comment on pull request 1", want, run.URL())
	}
	if writes := r.TakeWrites(); len(writes) > 0 {
		t.Errorf("a dry run wrote %v", writes)
	}
}

func TestRunExplainsWhatItCannotDo(t *testing.T) {
	r := newRepository(t)
	run := r.AddRun(fakegithub.Run{Workflow: "CI", Jobs: []fakegithub.Job{{Name: "smoke", Conclusion: "failure"}}})
	id := fmt.Sprint(run.ID)
	for _, c := range []struct {
		status    int
		env, args string
		want      string
	}{
		{exitOK, "", "run --run " + id, "jobs:\n  - \"smoke\""},
		{exitError, "", "run --run 7", "cannot read run 7: not found"},
		{exitError, "", "run --attempt 3 --run " + id, "has no attempt 3"},
		{exitError, "GITHUB_TOKEN=wrong", "run --run " + id, "the token is missing or not valid"},
		{exitUsage, "", "run", "name a run"},
		{exitUsage, "", "run " + fakegithub.RepoURL + "/pull/1", "not the URL of a run"},
		{exitUsage, "GITHUB_REPOSITORY=", "digest", "--repo OWNER/NAME"},
		{exitUsage, "", "digest --now monday", "RFC 3339"},
		{exitUsage, "", "backfill --since soon", "an age such as 30d"},
		{exitUsage, "", "backfill --shard 0/4", "shards count from 1"},
	} {
		_, stderr := r.exec(c.status, strings.Fields(c.env), strings.Fields(c.args)...)
		r.wantIn(stderr, c.want)
	}
}

func TestRunReportsABrokenRuleAndSettingAndGoesOn(t *testing.T) {
	r := newRepository(t)
	r.SetFile(config.Path, "reruns:\n  enabeld: true\n")
	r.SetFile(config.RulesDir+"/broken.yaml", "id: broken\ntitle: Broken\nclass: flake\nmesage: x\nremedy: None.\n")
	pull := r.AddPull(fakegithub.Pull{})
	r.triage(r.runOn(pull, e2eJob("failure", widgetFailure("red", gearJammed))))
	r.wantIn(r.comment(pull), "A gear jams", "[!WARNING]", "flaketriage.yaml:2", "enabled", "broken.yaml:4", "message")
}

func TestBackfillThenDigest(t *testing.T) {
	r := newRepository(t)
	now := r.Now()
	r.SetTime(now.AddDate(0, 0, -7))
	pull := r.AddPull(fakegithub.Pull{})
	r.runOn(pull, e2eJob("failure", widgetFailure("red", gearJammed)))
	r.runOn(nil, fakegithub.Job{Name: "e2e", Conclusion: "success"})
	r.SetTime(now)

	stdout, stderr := r.exec(exitOK, nil, "backfill", "--since", "2w")
	r.wantIn(stdout+stderr, "[1/2]", "2 of 2 runs")
	r.wantIssues("Flake: A gear jams: 1")
	stdout, _ = r.exec(exitOK, nil, "digest", "--dry-run", "--now", now.Format("2006-01-02T15:04:05Z"))
	r.wantIn(stdout, "1 of 2 e2e runs failed", "A gear jams #2")
}

func TestRunUsesTheKindFilesOfTheDefaultBranch(t *testing.T) {
	r := newRepository(t)
	r.SetFile(config.RulesDir+"/kinds/widget.yaml", "id: widget\nkinds: Widget\ngroups: toys.example\nneeds: [{name: main, kind: Motor}]\n")
	r.SetFile(config.RulesDir+"/kinds/motor.yaml", "id: motor\nkinds: Motor\ngroups: toys.example\nphase: {failing: Seized}\n")
	r.SetFile(config.RulesDir+"/kinds/belt.yaml", "id: belt\nkinds: Belt\ngroups: toys.example\nneds: []\n")
	files := widgetFailure("red", "it has no power")
	files["motors.yaml"] = "apiVersion: toys.example/v1\nkind: Motor\nmetadata: {name: main, namespace: shop}\nstatus: {phase: Seized}\n"
	pull := r.AddPull(fakegithub.Pull{})
	r.triage(r.runOn(pull, e2eJob("failure", files)))
	r.wantIn(r.comment(pull), "Motor shop/main", "phase: Seized", "kinds/belt.yaml:4", "needs")
}
