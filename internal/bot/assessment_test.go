package bot_test

import (
	"strings"
	"testing"

	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	broken    = "### 🟠 The default branch is broken"
	thisPR    = "### 🔴 Probably this PR"
	notThisPR = "### 🟡 Probably not this PR"
	unclear   = "### ⚪ Unclear"
	resolved  = "### ✅ Resolved"
)

func TestAssessment(t *testing.T) {
	t.Parallel()
	onMain := func(j fake.Job) func(*world) { return func(w *world) { w.play(nil, j) } }
	onPulls := func(c verdict.Cause, pulls ...fake.Pull) func(*world) {
		return func(w *world) {
			for _, pull := range pulls {
				w.play(w.AddPull(pull), red(c))
			}
		}
	}
	changesPostgres := fake.Pull{Files: []string{"charts/postgres/db.yaml"}}
	suspectedDefect := defect
	suspectedDefect.Outcome = verdict.Suspected
	for name, c := range map[string]struct {
		before func(*world)
		config string
		pull   fake.Pull
		job    fake.Job
		want   []string
	}{
		"a defect on the default branch too": {before: onMain(red(defect)), pull: fake.Pull{Files: []string{"charts/postgres/db.yaml"}}, job: red(defect),
			want: []string{broken, "A rerun will fail the same way", "1 run of `main`"}},
		"a defect on two unrelated PRs": {before: onPulls(defect, fake.Pull{}, fake.Pull{}), job: red(defect), want: []string{broken, "2 unrelated PRs"}},
		"a defect on two PRs of one author": {before: onPulls(defect, fake.Pull{Author: "author"}, fake.Pull{Author: "author"}), job: red(defect),
			want: []string{unclear, "1 unrelated PR", "!rerun the failed job"}},
		"a new defect in what the PR changes": {pull: fake.Pull{Files: []string{"charts/postgres/db.yaml"}}, job: red(defect),
			want: []string{thisPR, "look at `charts/postgres/db.yaml`", "Mend it."}},
		"a new defect in a job that was green lately": {before: onMain(green()), job: red(defect), want: []string{thisPR, "The job passed lately"}},
		"a new defect in a job that was green long ago": {before: func(w *world) { w.play(nil, green()); w.wait(15 * day) }, job: red(defect),
			want: []string{unclear, "ask a maintainer"}},
		"a new defect and a dependency file":  {pull: fake.Pull{Files: []string{"go.sum"}}, job: red(defect), want: []string{thisPR, "can affect anything"}},
		"a new defect and a shared path":      {config: "shared-paths: [hack/]", pull: fake.Pull{Files: []string{"hack/a.sh"}}, job: red(defect), want: []string{thisPR}},
		"a known flake and a dependency file": {before: onMain(red(flake)), pull: fake.Pull{Files: []string{"go.sum"}}, job: red(flake), want: []string{notThisPR}},
		"a new flake in what the PR changes":  {pull: fake.Pull{Files: []string{"apps/harbor/values.yaml"}}, job: red(flake), want: []string{thisPR}},
		"a new flake in a mapped path": {config: "components: {harbor: [images/store/**]}", pull: fake.Pull{Files: []string{"images/store/a/b.go"}}, job: red(flake),
			want: []string{thisPR, "touches `harbor`"}},
		"a flake seen for the first time": {job: red(flake), want: []string{unclear, "A pass would show that it comes and goes"}},
		"a flake of the default branch":   {before: onMain(red(flake)), job: red(flake), want: []string{notThisPR, "rerun the failed job", "need not change"}},
		"a known flake in what the PR changes": {before: onMain(red(flake)), pull: fake.Pull{Files: []string{"apps/harbor/values.yaml"}}, job: red(flake),
			want: []string{unclear, "To settle it"}},
		"a flake last seen 15 days ago":    {before: func(w *world) { w.play(nil, red(flake)); w.wait(15 * day) }, job: red(flake), want: []string{unclear}},
		"a flake of the same author":       {before: onPulls(flake, fake.Pull{Author: "author"}), pull: fake.Pull{Author: "author"}, job: red(flake), want: []string{unclear}},
		"a flake of forks alone":           {before: onPulls(flake, fake.Pull{Fork: true}, fake.Pull{Fork: true}), job: red(flake), want: []string{unclear}},
		"a flake of the backport's source": {before: onPulls(flake, fake.Pull{}), pull: fake.Pull{Body: "Backport of #1 to `release-1`."}, job: red(flake), want: []string{unclear}},
		"infrastructure at first sight":    {job: red(outage), want: []string{notThisPR}},
		"a suspected root seen elsewhere":  {before: onMain(red(suspect)), job: red(suspect), want: []string{unclear, "(suspected)"}},
		"a suspected root in what the PR changes": {before: onMain(green()), pull: fake.Pull{Files: []string{"apps/kafka/values.yaml"}}, job: red(suspect),
			want: []string{unclear, "check whether the change to `apps/kafka/values.yaml`"}},
		"a rare flake in what the PR changes": {before: func(w *world) { w.play(nil, red(flake)); w.wait(20 * day) },
			pull: fake.Pull{Files: []string{"apps/harbor/values.yaml"}}, job: red(flake), want: []string{unclear, "struck without this PR before"}},
		"a suspected defect": {before: onMain(green()), job: red(suspectedDefect), want: []string{unclear}},
		"a new failure of a test that the PR changes": {before: onMain(greenCart()), pull: fake.Pull{Files: []string{"test/e2e/basket_test.go"}},
			job: redCart(), want: []string{thisPR, "This PR changes the test."}},
		"infrastructure in what the PR changes": {pull: fake.Pull{Files: []string{"apps/registry/values.yaml"}}, job: red(outage), want: []string{unclear}},
		"a defect on two PRs that change it": {before: onPulls(defect, changesPostgres, changesPostgres), pull: changesPostgres, job: red(defect),
			want: []string{thisPR, "only where the same component was changed"}},
		"a defect of a PR that may have been merged": {before: func(w *world) { w.play(nil, green()); onPulls(defect, changesPostgres)(w) },
			job: red(defect), want: []string{unclear}},
		"a defect that the default branch is rid of": {before: func(w *world) { w.play(nil, red(defect)); w.Commit(); w.play(nil, green()) },
			job: red(defect), want: []string{unclear, "passed since"}},
		"one unexplained test": {job: job("failure", withUnexplained(failure(outage), "billing")),
			want: []string{unclear + ": no cause was found for `billing`", "want 3, got 2", "registry fails"}},
		"no cause at all": {job: job("failure", withUnexplained(failure(), "billing")), want: []string{unclear, "do not assume a flake"}},
		"the author's cause leads": {pull: fake.Pull{Files: []string{"charts/postgres/db.yaml"}}, job: red(outage, defect),
			want: []string{thisPR + ": postgres fails", "Probably not this PR, in `registry`: registry fails"}},
		"a fork's author cannot rerun": {pull: fake.Pull{Fork: true}, job: red(outage), want: []string{notThisPR, "ask a reviewer to"}},
		"a soft red":                   {job: softRed(outage), want: []string{notThisPR, "Merging is not blocked", "stayed green"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.configure(c.config)
			if c.before != nil {
				c.before(w)
			}
			pull := w.AddPull(c.pull)
			w.play(pull, c.job)
			comment := w.comment(pull)
			if lines := strings.Split(comment, "\n"); !strings.HasPrefix(lines[0], c.want[0]) || !strings.HasPrefix(lines[1], "**Next:** ") {
				t.Errorf("want the first lines to give %q and the next step:\n%s", c.want[0], comment)
			}
			firstScreen, _, _ := strings.Cut(comment, "<details>")
			w.want(firstScreen, c.want...)
		})
	}
}

func TestABlamedPullRequestIsCorrected(t *testing.T) {
	w := newWorld(t)
	w.play(nil, green())
	open, merged := w.AddPull(fake.Pull{Author: "author"}), w.AddPull(fake.Pull{Author: "author"})
	w.play(open, red(defect))
	w.play(merged, red(defect))
	w.want(w.comment(open), thisPR)
	w.Close(merged.Number, "", "")

	run := w.play(nil, red(defect))
	w.want(w.comment(open), broken, "first blamed the PR", "It also hit 1 run of `main` within", "wait for a fix in "+ref(w.issue("postgres")))
	w.want(w.comment(merged), thisPR)
	w.writesNothing(func() { w.triage(run) })
}

func TestTwoUnrelatedPullRequestsClearABlamedFork(t *testing.T) {
	w := newWorld(t)
	fork := w.AddPull(fake.Pull{Fork: true, Files: []string{"go.mod"}})
	w.play(fork, red(defect))
	w.play(w.pull(), red(defect))
	w.want(w.comment(fork), thisPR)
	w.play(w.pull(), red(defect))
	w.want(w.comment(fork), broken, "2 unrelated PRs")
}

func TestEveryBlamedPullRequestIsCorrectedHoweverMany(t *testing.T) {
	w := newWorld(t).unchecked()
	w.play(nil, green())
	var forks []*fake.Pull
	for range 12 {
		forks = append(forks, w.AddPull(fake.Pull{Fork: true}))
		w.play(forks[len(forks)-1], red(defect))
	}
	w.play(nil, red(defect))
	for _, pull := range forks {
		w.want(w.comment(pull), broken)
	}

	run := w.add(w.pull(), red(defect))
	w.TakeRequests()
	w.triage(run)
	if n := apiRequests(w); n > requestBudget {
		t.Errorf("with nothing left to correct, a run cost %d requests", n)
	}
}

func TestAFlakeThatFailsThreeAttemptsIsConsistent(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake))
	pull := w.pull()
	run := w.play(pull, red(flake))
	w.playAgain(run, red(flake))
	w.want(w.comment(pull), unclear, "twice running")
	w.playAgain(run, red(flake))
	w.want(w.comment(pull), unclear, "3 attempts of this commit in a row", "/compare/"+pull.BaseCommit+"..."+pull.Commit, "!kind of flake", "!rerun the failed job")
	for range 4 {
		w.playAgain(run, red(flake))
	}
	w.want(w.comment(pull), "7 attempts of this commit in a row")
}

func TestAFlakeThatFailsThreeRunsOfTheDefaultBranchIsConsistent(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake))
	good := w.play(nil, green()).Commit
	bad := w.Commit()
	for range 2 {
		w.play(nil, red(flake))
		w.Commit()
	}
	w.wantIssues("Flake: harbor fails: 3")
	w.play(nil, red(flake))
	issue := w.issue("Failing test: harbor fails")
	w.want(strings.Join(issue.Labels, " "), "kind/failing-test", "!kind/flake")
	w.want(issue.Body, "3 runs of `main` in a row", "/compare/"+good+"..."+bad)

	pull := w.pull()
	w.play(pull, red(flake))
	w.want(w.comment(pull), broken, "/compare/"+good+"..."+bad)

	w.play(nil, green())
	w.Push(pull)
	w.play(pull, red(flake))
	w.want(w.comment(pull), notThisPR)
	w.want(strings.Join(w.issue("Flake: harbor fails").Labels, " "), "kind/flake", "!kind/failing-test")
}

func TestInfrastructureThatKeepsFailingBlamesNoCommit(t *testing.T) {
	w := newWorld(t)
	pull := w.pull()
	run := w.play(pull, red(outage))
	w.playAgain(run, red(outage))
	w.playAgain(run, red(outage))
	w.want(w.comment(pull), unclear, "3 attempts of this commit in a row", "!/compare/")
	w.play(nil, red(outage))
	w.playAgain(run, red(outage))
	w.want(w.comment(pull), notThisPR, "tell a maintainer that this keeps failing", "!/compare/")
}

func TestABranchThatPredatesTheFixIsToldToUpdate(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(defect))
	old := w.pull()
	fix := w.Commit()
	w.Close(w.issue("postgres").Number, "completed", fix)
	w.play(old, red(defect))
	w.want(w.comment(old), "The default branch was broken", "update this branch from `main`", fix[:7])
	w.wantIssues("Failing test: postgres fails: 2 (closed)")
}
