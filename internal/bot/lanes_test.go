package bot_test

import (
	"slices"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

// These runs have the jobs, steps and artifacts of Cozystack's workflows.

func (w *world) cozystackJobs(name string, j fake.Job, firstJob, firstLog, statusJob string) []fake.Job {
	w.wait(4 * time.Hour)
	at := func(minutesAgo int) time.Time { return w.Now().Add(-time.Duration(minutesAgo) * time.Minute) }
	j.Name, j.Started, j.Completed = name, at(200), at(2)
	j.Steps = []fake.Step{{Name: "Run E2E tests", Conclusion: j.Conclusion}, {Name: "Upload cozyreport.tgz", Conclusion: "success", Started: at(5), Completed: at(4)}}
	for i := range j.Artifacts {
		j.Artifacts[i].Created = at(4)
	}
	return []fake.Job{
		{Name: firstJob, Conclusion: "success", Started: at(230), Completed: at(229), Log: firstLog, Artifacts: []fake.Artifact{{Name: "talos-image", Data: []byte("large")}}},
		j,
		{Name: statusJob, Conclusion: j.Conclusion, Started: at(1), Completed: at(0)},
	}
}

// forkLane is the run that tests a fork's pull request, and that looks like a run of the default branch.
func (w *world) forkLane(resolverLog string, j fake.Job) *fake.Run {
	return w.AddRun(fake.Run{Workflow: "E2E (fork)", Event: "workflow_run", Jobs: w.cozystackJobs("E2E (fork run)", j, "Resolve fork PR", resolverLog, "Report fork E2E status")})
}

func resolverLog(sha string) string {
	return "\ufeff2026-09-07T10:00:00.0000000Z ##[group]Run actions/github-script@v8\r\n2026-09-07T10:00:00.1000000Z env:\r\n2026-09-07T10:00:00.2000000Z   HEAD_SHA: " + sha + "\r\n"
}

func (w *world) wantOnlyHit(title string, lane stored.Lane, pull int) {
	w.t.Helper()
	if hits := hitsOn(w.issue(title)); len(w.Issues()) != 1 || len(hits) != 1 || hits[0].Lane != lane || hits[0].Pull != pull {
		w.t.Errorf("want one hit in lane %q on pull request %d, got %+v among %q", lane, pull, hits, w.overview())
	}
}

func TestLaneOfAPullRequest(t *testing.T) {
	w := newWorld(t)
	pull := w.pull()
	w.triage(w.AddRun(fake.Run{Workflow: "Pull Request", Pull: pull, Jobs: w.cozystackJobs("E2E (in-tree)", softRed(flake), "Plan", "", "Report E2E status")}))
	w.want(w.comment(pull), "`E2E (in-tree)`", "Merging is not blocked", "!Report E2E status")
	w.wantOnlyHit("harbor", stored.PullRequest, pull.Number)
	if downloads := slices.DeleteFunc(w.TakeRequests(), func(r fake.Request) bool { return !r.Storage }); len(downloads) != 2 {
		t.Errorf("want the report and the log downloaded, got %v", downloads)
	}
}

func TestLaneOfANightly(t *testing.T) {
	w := newWorld(t)
	w.triage(w.AddRun(fake.Run{Workflow: "Nightly", Event: "schedule", Jobs: w.cozystackJobs("E2E (full suite)", red(defect), "Plan", "", "Notify")}))
	w.wantOnlyHit("postgres", stored.DefaultBranch, 0)
}

func TestLaneOfATag(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]fake.Run{
		"Release candidate / E2E v1.2.0-rc.1 (full suite)": {Workflow: "Versioned Tag", Event: "push", Branch: "v1.2.0-rc.1"},
		"E2E v1.1.3 (full suite)":                          {Workflow: "E2E Release Tag", Event: "workflow_dispatch"},
	} {
		w := quietWorld(t)
		run.Jobs = w.cozystackJobs(name, red(defect), "Resolve tag", "", "Notify")
		w.triage(w.AddRun(run))
		w.wantOnlyHit("inbox", stored.OtherRef, 0)
	}
}

func TestForkLaneIsOnItsOwnPullRequest(t *testing.T) {
	w := newWorld(t)
	w.AddPull(fake.Pull{Fork: true})
	pull := w.AddPull(fake.Pull{Fork: true})
	w.writesNothing(func() {
		w.triage(w.AddRun(fake.Run{Workflow: "Pull Request", Pull: pull, Jobs: []fake.Job{{Name: "Build", Conclusion: "success"}, {Name: "E2E (in-tree)", Conclusion: "skipped"}}}))
	})
	w.triage(w.forkLane(resolverLog(pull.Commit), red(outage)))
	w.want(w.comment(pull), notThisPR, "ask a reviewer", pull.Commit[:7])
	w.wantOnlyHit("inbox", stored.Fork, pull.Number)

	w.writesNothing(func() {
		w.triage(w.AddRun(fake.Run{Workflow: "E2E (fork)", Event: "workflow_run", Jobs: []fake.Job{{Name: "E2E (fork run)", Conclusion: "skipped"}}}))
	})
	w.Push(pull)
	w.triage(w.forkLane(resolverLog(pull.Commit), green("registry")))
	w.want(w.comment(pull), resolved)
}

func TestForkLaneIsFoundByItsCommitStatusAndNeverByWhatTheForkWrote(t *testing.T) {
	w := newWorld(t)
	pull, victim := w.AddPull(fake.Pull{Fork: true}), w.AddPull(fake.Pull{Fork: true})
	j := red(defect)
	j.Log = resolverLog(victim.Commit)
	run := w.forkLane("nothing of use\n", j)
	w.AddStatus(pull.Commit, run)
	w.triage(run)
	w.want(w.comment(pull), "postgres fails")
	w.wantOnlyHit("inbox", stored.Fork, pull.Number)
}

func TestAChainedRunOfUnknownCodeIsNoHitOnTheDefaultBranch(t *testing.T) {
	w := newWorld(t)
	w.triage(w.forkLane("", red(defect)))
	w.wantOnlyHit("inbox", stored.Fork, 0)
	w.want(w.log(), "trusted-workflows")

	w.configure("trusted-workflows: ['e2e-(fork).yaml']")
	w.triage(w.forkLane("", red(defect)))
	w.want(lastComment(w.issue("postgres")), "Hit on `main`")
}

func TestAForksBranchCalledMainIsNotTheDefaultBranch(t *testing.T) {
	w := newWorld(t)
	w.AddPull(fake.Pull{Fork: true, Branch: "main"})
	pull := w.AddPull(fake.Pull{Fork: true, Branch: "main"})
	w.AddPull(fake.Pull{Fork: true, Branch: "main"})
	w.play(pull, red(flake))
	w.want(w.comment(pull), "harbor fails")
	w.wantOnlyHit("inbox", stored.Fork, pull.Number)
}
