package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

// The faults are those of a made-up operator, so that no built-in rule has a say.
const (
	ruleFormat = "id: %s\ntitle: %s\nclass: %s\nfor: [Widget]\nmessage: %s\nremedy: Mend the widget operator.\n"
	gearJammed = "gear 7 jammed while turning"
	springLost = "spring 2 sprang away"
)

// repository is a fake GitHub with two rules of its own, and the real program to run against it.
type repository struct {
	*fakegithub.Server
	t *testing.T
}

func newRepository(t *testing.T) repository {
	t.Parallel()
	r := repository{fakegithub.New(t), t}
	r.SetFile(config.RulesDir+"/gear.yaml", fmt.Sprintf(ruleFormat, "gear-jammed", "A gear jams", "flake", `gear \d+ jammed`))
	r.SetFile(config.RulesDir+"/widgets/spring.yaml", fmt.Sprintf(ruleFormat, "spring-lost", "A spring gets lost", "infrastructure", `spring \d+ sprang`))
	return r
}

// widgetFailure is the evidence of a test that waited in vain for a widget.
func widgetFailure(name, message string) map[string]string {
	return map[string]string{
		"widgets.yaml": fmt.Sprintf(`apiVersion: toys.example/v1
kind: Widget
metadata: {name: %s, namespace: shop, creationTimestamp: "2026-09-14T10:02:11Z"}
status:
  conditions:
  - type: Ready
    status: "False"
    reason: Halted
    lastTransitionTime: "2026-09-14T10:02:19Z"
    message: %q
`, name, message),
		"junit.xml": `<testsuite name="e2e" timestamp="2026-09-14T10:02:00Z">
<testcase name="assembly" time="600"><failure message="timed out waiting for widget ` + name + ` in namespace shop"/></testcase>
<testcase name="packing" time="3"/></testsuite>`,
	}
}

const failedLog = `2026-09-14T10:01:00.0000000Z ##[group]Run make e2e
2026-09-14T10:01:00.0000000Z make e2e
2026-09-14T10:01:00.0000000Z ##[endgroup]
2026-09-14T10:12:00.0000000Z --- FAIL: TestConveyor (600.00s)
2026-09-14T10:12:00.0000000Z     conveyor_test.go:41: the belt never started
2026-09-14T10:12:00.0000000Z FAIL
2026-09-14T10:12:01.0000000Z ##[error]Process completed with exit code 1.
`

func e2eJob(conclusion string, files map[string]string) fakegithub.Job {
	return fakegithub.Job{
		Name: "e2e", Conclusion: conclusion, Runner: "runner-1", Log: "2026-09-14T10:01:00.0000000Z Current runner version: '2.336.0'\n",
		Artifacts: []fakegithub.Artifact{{Name: "cozyreport", Files: files}},
	}
}

func (r repository) runOn(pull *fakegithub.Pull, job fakegithub.Job) *fakegithub.Run {
	return r.AddRun(fakegithub.Run{Pull: pull, Jobs: []fakegithub.Job{job}})
}

// exec runs the program in an empty folder, with no other environment than the fake's and what is given.
func (r repository) exec(wantStatus int, env []string, args ...string) (stdout, stderr string) {
	r.t.Helper()
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(r.t.Context(), "flaketriage", args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.t.TempDir(), append(r.Env(), env...), &out, &errOut
	cmd.Env = append(cmd.Env, "GOCOVERDIR="+os.Getenv("GOCOVERDIR"))
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != wantStatus {
		r.t.Fatalf("flaketriage %v: %v, want status %d\n%s%s", args, err, wantStatus, &out, &errOut)
	}
	return out.String(), errOut.String()
}

func (r repository) triage(run *fakegithub.Run) (stdout string) {
	r.t.Helper()
	stdout, _ = r.exec(exitOK, nil, "run", "--run", fmt.Sprint(run.ID))
	return stdout
}

// stepResult is what the action left for the runner.
type stepResult struct {
	log, summary string
	outputs      map[string]string
}

var outputEntry = regexp.MustCompile(`(?m)^([\w-]+)<<\S+\n(.*)\n`)

// action runs "flaketriage action" on an event, in a workspace that holds some files.
func (r repository) action(wantStatus int, eventName string, event []byte, workspace map[string]string, env ...string) stepResult {
	r.t.Helper()
	dir := r.t.TempDir()
	write := func(name, text string) string {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			r.t.Fatal(err)
		}
		return name
	}
	for name, text := range workspace {
		write("workspace/"+name, text)
	}
	output, summary := write("output", ""), write("summary", "")
	stdout, stderr := r.exec(wantStatus, append([]string{
		"GITHUB_EVENT_NAME=" + eventName, "GITHUB_EVENT_PATH=" + write("event.json", string(event)), "GITHUB_OUTPUT=" + output,
		"GITHUB_STEP_SUMMARY=" + summary, "GITHUB_WORKSPACE=" + filepath.Join(dir, "workspace"), "RUNNER_TEMP=" + dir,
	}, env...), "action")
	result := stepResult{log: stdout + stderr, summary: r.read(summary), outputs: map[string]string{}}
	for _, m := range outputEntry.FindAllStringSubmatch(r.read(output), -1) {
		result.outputs[m[1]] = m[2]
	}
	return result
}

// step runs the action as a step of a run's job, which has failed so far and left its evidence in a folder.
func (r repository) step(run *fakegithub.Run, files map[string]string, env ...string) stepResult {
	r.t.Helper()
	workspace := map[string]string{}
	for name, text := range files {
		workspace["_out/"+name] = text
	}
	return r.action(exitOK, "pull_request", r.PullRequestEvent(run.Pull), workspace, append([]string{
		fmt.Sprint("GITHUB_RUN_ID=", run.ID), "GITHUB_RUN_ATTEMPT=1", "GITHUB_JOB=e2e", "RUNNER_NAME=runner-1",
		"GITHUB_WORKFLOW_REF=" + fakegithub.Repo + "/" + run.Path + "@refs/pull/1/merge", "INPUT_JOB-STATUS=failure", "INPUT_PATH=_out",
	}, env...)...)
}

func (r repository) read(file string) string {
	r.t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

// comment returns the one comment on a pull request.
func (r repository) comment(pull *fakegithub.Pull) string {
	r.t.Helper()
	comments := r.Comments(pull.Number)
	if len(comments) != 1 {
		r.t.Fatalf("pull request %d has %d comments, want 1", pull.Number, len(comments))
	}
	return comments[0].Body
}

// wantIssues checks each issue's title and number of comments, given as "Title: 2".
func (r repository) wantIssues(want ...string) {
	r.t.Helper()
	var got []string
	for _, issue := range r.Issues() {
		got = append(got, fmt.Sprint(issue.Title, ": ", len(issue.Comments)))
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Fatalf("the issues are %q, want %q", got, want)
	}
}

func (r repository) wantIn(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
