package bot_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/action"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var running = fake.Job{Name: "e2e", Runner: "runner-1"}

// step runs the action in a run's job on runner-1. Local is the verdict on the job's own files, if it has any.
func (w *world) step(run *fake.Run, local *verdict.Verdict, inputs map[string]string) {
	w.t.Helper()
	dir := w.t.TempDir()
	env := map[string]string{
		"GITHUB_API_URL": w.URL, "GITHUB_SERVER_URL": fake.WebURL, "GITHUB_REPOSITORY": fake.Repo, "GITHUB_TOKEN": fake.Token,
		"GITHUB_RUN_ID": strconv.FormatInt(run.ID, 10), "GITHUB_RUN_ATTEMPT": strconv.Itoa(w.Attempt(run)), "GITHUB_JOB": "tests", "RUNNER_NAME": running.Runner,
		"GITHUB_EVENT_NAME": run.Event, "GITHUB_SHA": run.Commit, "GITHUB_REF_NAME": run.Branch, "GITHUB_WORKSPACE": dir, "RUNNER_TEMP": dir,
		"GITHUB_WORKFLOW_REF": fake.Repo + "/" + run.Path + "@refs/heads/main", "INPUT_FAIL-ON-ERROR": "true",
	}
	if run.Pull != nil {
		env["GITHUB_EVENT_PATH"] = filepath.Join(dir, "event.json")
		w.must(os.WriteFile(env["GITHUB_EVENT_PATH"], w.PullRequestEvent(run.Pull), 0o600))
	}
	for name, value := range inputs {
		env["INPUT_"+strings.ToUpper(name)] = value
	}
	options := w.options()
	if local != nil {
		file := filepath.Join(dir, "cozyreport.tgz")
		w.must(os.WriteFile(file, nil, 0o600))
		options.Analyze = func(ctx context.Context, paths []string, o triage.Options) (*verdict.Verdict, error) {
			if paths[0] == file {
				return local, nil
			}
			return readVerdict(ctx, paths, o)
		}
	}
	w.must(action.Run(w.t.Context(), func(name string) string { return env[name] }, io.Discard, options))
}

func TestTheFinishedJobsRecordsSupersedeTheSteps(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		denied   string
		atStep   verdict.Verdict
		finished fake.Job
		comment  string
		issues   []string
	}{
		"the same cause":            {"", failure(flake), red(flake), "harbor fails", []string{"Flake: harbor fails: 1"}},
		"a step that has no id":     {"actions: read", failure(flake), red(flake), "harbor fails", []string{"Flake: harbor fails: 1"}},
		"the log shows the cause":   {"", failure(), red(outage), "registry fails", []string{"Flake inbox 2026-09: 0", "Infrastructure: registry fails: 1"}},
		"nothing was ever uploaded": {"", failure(flake), fake.Job{Name: "e2e", Conclusion: "failure"}, "harbor fails", []string{"Flake: harbor fails: 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := w.pull()
			run := w.add(pull, running, fake.Job{Name: "unit", Runner: "runner-2"})
			w.deny(c.denied)
			w.step(run, &c.atStep, map[string]string{"job-status": "failure"})
			w.comment(pull)
			w.deny()
			w.wait(10 * time.Minute)
			w.Finish(run, c.finished)
			w.triage(run)

			w.wantIssues(c.issues...)
			if comment := w.comment(pull); strings.Count(comment, "**Next:**") != 1 || !strings.Contains(comment, c.comment) {
				t.Errorf("want one section, on %q:\n%s", c.comment, comment)
			}
			hit := hitsOn(w.issue(c.comment))[0]
			if hit.Job != run.Jobs[0].ID || (c.finished.Artifacts != nil && hit.Seconds != 70*60) {
				t.Errorf("the hit is %+v", hit)
			}
			w.writesNothing(func() { w.triage(run) })
		})
	}
}

func TestAStepSeesSoftRedsAndGreenJobs(t *testing.T) {
	w := newWorld(t)
	pull := w.pull()
	run := w.add(pull, running)
	w.step(run, new(failure()), map[string]string{"soft-red": "true"})
	w.Finish(run, green())
	w.triage(run)
	w.want(w.comment(pull), unclear, "Merging is not blocked")

	w.writesNothing(func() { w.step(w.add(pull, running), nil, map[string]string{"job-status": "cancelled"}) })
	w.step(w.add(pull, running), nil, nil)
	w.want(w.comment(pull), resolved)
}

func TestAStepReadsTheArtifactThatItIsGiven(t *testing.T) {
	w := newWorld(t)
	j := running
	j.Artifacts = []fake.Artifact{report(failure(flake)), report(failure(outage))}
	j.Artifacts[1].Name = "dump"
	w.step(w.add(nil, j), nil, map[string]string{"job-status": "failure", "artifact": "dump"})
	w.wantIssues("Infrastructure: registry fails: 1")
}

func TestAJobAfterTheForkLanesTestsIsToldThePullRequest(t *testing.T) {
	for name, local := range map[string]*verdict.Verdict{"with the artifact": nil, "with the artifact downloaded": new(failure(flake))} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := w.AddPull(fake.Pull{Fork: true})
			run := w.AddRun(fake.Run{Event: "workflow_run", Jobs: []fake.Job{named("E2E (fork run)", red(flake)), {Name: "Triage", Runner: running.Runner}}})
			w.step(run, local, map[string]string{"pull-request": "1", "commit": pull.Commit, "path": map[bool]string{true: "*.tgz"}[local != nil]})
			w.want(w.comment(pull), "harbor fails", "`E2E (fork run)`", "ask a reviewer", "!stayed green")
			w.wantIssues("Flake inbox 2026-09: 1")
		})
	}
}
