package main

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func TestActionAsAStepAndOnWorkflowRunCountsAJobOnce(t *testing.T) {
	r := newRepository(t)
	pull, files := r.AddPull(fakegithub.Pull{}), widgetFailure("red", springLost)
	run := r.runOn(pull, fakegithub.Job{Name: "e2e", Runner: "runner-1"})
	asStep := r.step(run, files)
	r.Finish(run, e2eJob("failure", files))
	afterwards := r.action(exitOK, "workflow_run", r.WorkflowRunEvent(run), nil)

	r.wantIssues("Infrastructure: A spring gets lost: 1")
	if n := strings.Count(r.comment(pull), "**Next:**"); n != 1 {
		t.Errorf("the comment has %d sections, want 1", n)
	}
	for _, result := range []stepResult{asStep, afterwards} {
		r.wantIn(result.summary, "Probably not this PR", springLost, "```mermaid")
		var v verdict.Verdict
		if err := json.Unmarshal([]byte(r.read(result.outputs["verdict-path"])), &v); err != nil {
			t.Fatal(err)
		}
		r.wantIn(result.outputs["comment-url"], "#issuecomment-")
		delete(result.outputs, "verdict-path")
		delete(result.outputs, "comment-url")
		want := map[string]string{
			"outcome": "identified", "rule": "spring-lost", "class": "infrastructure", "assessment": "not-this-pr",
			"fingerprint": v.Causes[0].Fingerprint, "issue-url": fakegithub.RepoURL + "/issues/2",
		}
		if !maps.Equal(result.outputs, want) {
			t.Errorf("the outputs are %v, want %v", result.outputs, want)
		}
	}
}

func TestActionWithAReadOnlyTokenStillGivesTheVerdict(t *testing.T) {
	r := newRepository(t)
	r.Configure(func(s *fakegithub.Settings) {
		s.Denied = []string{"issues: write", "pull-requests: write", "actions: read"}
	})
	run := r.runOn(r.AddPull(fakegithub.Pull{Fork: true}), fakegithub.Job{Name: "e2e", Runner: "runner-1"})
	result := r.step(run, widgetFailure("red", gearJammed))
	r.wantIn(result.summary, "A gear jams", "pull-requests: write")
	r.wantIn(result.log, "::warning::", "`pull-requests: write`", "`issues: write`")
	r.wantIn(result.outputs["rule"], "gear-jammed")
}

func TestActionFailsTheJobOnlyIfAsked(t *testing.T) {
	r := newRepository(t)
	event := r.WorkflowRunEvent(r.runOn(nil, e2eJob("failure", nil)))
	for input, want := range map[string]string{
		"INPUT_GITHUB-TOKEN=wrong": "the token is missing or not valid",
		"INPUT_MODE=triage":        "use auto, step, run, digest, backfill or install",
		"INPUT_DRY-RUN=maybe":      "use true or false",
		"INPUT_COMMIT=abc123":      "whole SHA",
	} {
		r.wantIn(r.action(exitOK, "workflow_run", event, nil, input).log, "::warning::", want)
		r.wantIn(r.action(exitError, "workflow_run", event, nil, input, "INPUT_FAIL-ON-ERROR=true").log, want)
	}
}

func TestActionOnAScheduleWritesTheDigest(t *testing.T) {
	r := newRepository(t)
	now := r.Now()
	r.SetTime(now.AddDate(0, 0, -7))
	r.runOn(nil, fakegithub.Job{Name: "e2e", Conclusion: "success"})
	r.SetTime(now)
	own := r.AddRun(fakegithub.Run{ID: 5, Workflow: "Triage", Event: "schedule", Jobs: []fakegithub.Job{{Name: "digest"}}})
	result := r.action(exitOK, "schedule", []byte(`{"schedule": "17 6 * * *"}`), nil, "GITHUB_RUN_ID=5", "GITHUB_JOB="+own.Jobs[0].Name)
	r.wantIn(result.summary, "No failures in 1 e2e run")
	r.wantIn(result.outputs["issue-url"], "/issues/1")
}

func TestActionLeaksNoSecretAndObeysNoArtifact(t *testing.T) {
	r := newRepository(t)
	canaries := []string{"ghp_" + strings.Repeat("Canary1", 5) + "x", "canarypassword2", "canarypassword3", "0123456789canary"}
	hostile := " " + canaries[0] + " https://admin:" + canaries[1] + "@db.example --password=" + canaries[2] + " --token abcdef." + canaries[3] +
		"\n::error::forged\n##[error]forged\nrule<<_GitHubActionsFileCommandDelimeter_"
	pull := r.AddPull(fakegithub.Pull{})
	job := e2eJob("failure", widgetFailure("red", gearJammed+hostile))
	job.Name, job.Log = "e2e ("+canaries[0]+")", strings.Replace(failedLog, "never started", "never started:"+strings.Split(hostile, "\n")[0], 1)
	job.Artifacts = append(job.Artifacts, fakegithub.Artifact{Name: "logs-" + canaries[0], Data: []byte("PK\x03\x04")})
	result := r.action(exitOK, "workflow_run", r.WorkflowRunEvent(r.runOn(pull, job)), nil)

	public := []string{result.log, result.summary, r.read(result.outputs["verdict-path"]), r.comment(pull), r.Issues()[0].Body, r.Issues()[0].Comments[0].Body}
	for _, text := range public[1:] {
		r.wantIn(text, "REDACTED")
	}
	for _, value := range result.outputs {
		public = append(public, value)
	}
	for _, canary := range append(canaries, fakegithub.Token) {
		for _, text := range public {
			if strings.Contains(text, canary) {
				t.Errorf("%s is in:\n%s", canary, text)
			}
		}
	}
	if strings.Contains(result.log, "::error") || strings.Contains(result.log, "##[") || result.outputs["rule"] != "gear-jammed" {
		t.Errorf("the artifact commanded the runner: %v\n%s", result.outputs, result.log)
	}
}
