package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var cart = complaint("TestCartEmpties", "got N items, want N")

// complaint is a test's own error, with nothing found beneath it.
func complaint(test, message string) verdict.Cause {
	return verdict.Cause{
		Complaint: true, Key: message, Title: "`" + test + "` fails: `" + message + "`", Summary: "It fails.", Tests: []string{test},
		Outcome: verdict.Unknown, Class: verdict.Undetermined, Confidence: verdict.Low, Fingerprint: fingerprint(test + message),
		Evidence: []verdict.Evidence{{File: "job.log", Line: 3, Text: message}},
	}
}

// complaining is the verdict on tests that failed with the cart's complaint or another, beside two that passed.
func complaining(causes ...verdict.Cause) verdict.Verdict {
	v := failure(causes...)
	for i := range v.Tests {
		v.Tests[i].Source, v.Tests[i].Fingerprint = "/home/runner/work/shop/shop/test/e2e/basket_test.go", cart.Fingerprint
		v.Unexplained = append(v.Unexplained, v.Tests[i].Name)
	}
	if !causes[0].Complaint {
		v.Unexplained = nil
	}
	v.Tests = append(v.Tests, verdict.Test{Name: "TestInstall", Status: verdict.Passed}, verdict.Test{Name: "TestSearch", Status: verdict.Passed})
	return v
}

func redCart() fake.Job   { return job("failure", complaining(cart)) }
func greenCart() fake.Job { return green("TestInstall", "TestSearch", "TestCartEmpties") }

// retriedCart is a green job in which the cart's test passed at its second try.
func retriedCart() fake.Job {
	test := verdict.Test{Name: "TestCartEmpties", Status: verdict.Passed, Retried: true, Fingerprint: cart.Fingerprint, Assertion: &cart.Evidence[0]}
	return job("success", verdict.Verdict{Schema: verdict.Schema, Outcome: verdict.Clean, Tests: []verdict.Test{test}})
}

// flakeOnMain fails a new commit of the default branch with the cart's complaint, and reruns it.
func (w *world) flakeOnMain(rerun fake.Job) {
	w.t.Helper()
	w.Commit()
	w.playAgain(w.play(nil, redCart()), rerun)
}

func (w *world) proveCart() {
	w.t.Helper()
	w.flakeOnMain(greenCart())
	w.flakeOnMain(greenCart())
}

func twice(step func(*world)) func(*world) {
	return func(w *world) {
		step(w)
		step(w)
	}
}

func TestWhatProvesAFlake(t *testing.T) {
	t.Parallel()
	onPull := func(pull fake.Pull) func(*world) {
		return func(w *world) { w.playAgain(w.play(w.AddPull(pull), redCart()), greenCart()) }
	}
	rerunAs := func(rerun fake.Job) func(*world) { return twice(func(w *world) { w.flakeOnMain(rerun) }) }
	for name, c := range map[string]struct {
		before func(*world)
		proven bool
	}{
		"two reruns of the default branch": {(*world).proveCart, true},
		"reruns of two pull requests":      {twice(onPull(fake.Pull{})), true},
		"two retries inside green jobs":    {twice(func(w *world) { w.play(nil, retriedCart()) }), true},
		"a rerun and a retry":              {func(w *world) { w.flakeOnMain(greenCart()); w.play(w.pull(), retriedCart()) }, true},
		"reruns that show no results":      {rerunAs(green()), true},
		"reruns in which another test fails": {rerunAs(job("failure", verdict.Verdict{Tests: []verdict.Test{
			{Name: "TestCartEmpties", Status: verdict.Passed}, {Name: "TestSearch", Status: verdict.Failed},
		}})), true},
		"later runs of the same commits": {twice(func(w *world) { w.Commit(); w.play(nil, redCart()); w.play(nil, greenCart()) }), true},
		"reruns of a month ago":          {func(w *world) { w.proveCart(); w.wait(30 * day) }, true},

		"one rerun":                     {func(w *world) { w.flakeOnMain(greenCart()) }, false},
		"passes of later commits":       {twice(func(w *world) { w.play(nil, redCart()); w.Commit(); w.play(nil, greenCart()); w.Commit() }), false},
		"reruns that skip the test":     {rerunAs(green("TestInstall")), false},
		"reruns that tolerate it":       {rerunAs(softRed(cart)), false},
		"passes of another job":         {rerunAs(named("e2e (arm)", greenCart())), false},
		"reruns of forks":               {twice(onPull(fake.Pull{Fork: true})), false},
		"reruns of the author's others": {twice(onPull(fake.Pull{Author: "author"})), false},
		"reruns of PRs that change it":  {twice(onPull(fake.Pull{Files: []string{"internal/cart/cart.go"}})), false},
		"reruns of three months ago":    {func(w *world) { w.proveCart(); w.wait(90 * day) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c.before(w)
			pull := w.AddPull(fake.Pull{Author: "author", Files: []string{"internal/billing/invoice.go"}})
			w.play(pull, redCart())
			if !c.proven {
				w.want(w.comment(pull), "!"+notThisPR, "!proven flake")
				return
			}
			w.want(w.comment(pull), notThisPR+": `TestCartEmpties` fails", "proven flake: 2 other runs", "!No cause was found")
			issue := w.issue("Flake: `TestCartEmpties` fails: `got N items, want N`")
			w.want(fmt.Sprint(issue.Labels), "kind/flake", "!kind/failing-test")
			w.want(issue.Body, "It is a proven flake. The same code went on to pass after 2 of 3 hits.")
		})
	}
}

func TestAProvenFlakeExcusesNoChangeToWhatTheTestUses(t *testing.T) {
	w := newWorld(t).unchecked()
	w.configure("shared-paths: [hack/env.sh]")
	w.proveCart()
	for file, want := range map[string]string{
		"test/e2e/basket_test.go":       unclear,
		"test/e2e/helpers_test.go":      unclear,
		"test/e2e/polling.go":           unclear,
		"test/framework/poll.go":        unclear,
		".github/workflows/e2e.yaml":    unclear,
		"internal/cart/store.go":        unclear,
		"internal/shop/carts_table.go":  unclear,
		"internal/items/list.go":        unclear,
		"web/basket.ts":                 unclear,
		"hack/env.sh":                   unclear,
		"test/e2e/invoice_test.go":      notThisPR,
		"internal/billing/bill_test.go": notThisPR,
		"internal/errors/wrap.go":       notThisPR,
		"docs/cart.md":                  notThisPR,
		"go.sum":                        notThisPR,
	} {
		pull := w.pull(file)
		w.play(pull, redCart())
		if comment := w.comment(pull); !strings.HasPrefix(comment, want) {
			t.Errorf("a change to %s is told:\n%s", file, comment)
		}
	}
}

func TestAChangeToTheSubsystemAtFaultIsNotCleared(t *testing.T) {
	w := newWorld(t).unchecked()
	storage := flake
	storage.Rule, storage.Evidence = "storage-provisioning", []verdict.Evidence{{Text: `driver "acme-disk" failed to provision`}}
	w.play(nil, red(storage))
	for file, want := range map[string]string{
		"system/piraeus-operator/values.yaml": unclear, "system/acme/values.yaml": unclear, "system/cilium/values.yaml": notThisPR,
	} {
		pull := w.pull(file)
		w.play(pull, red(storage))
		w.want(w.comment(pull), want)
	}
}

func TestAProvenFlakeIsNotExcusedWhenItStrikesTooOften(t *testing.T) {
	w := newWorld(t)
	w.proveCart()
	rerun := w.pull()
	w.playAgain(w.play(rerun, redCart()), redCart())
	w.want(w.comment(rerun), unclear, "failed this PR twice running", "before another rerun")

	pushed := w.pull()
	w.play(pushed, redCart())
	w.Push(pushed)
	w.play(pushed, redCart())
	w.want(w.comment(pushed), unclear, "twice running")
	for _, j := range []fake.Job{greenCart(), redCart()} {
		w.Push(pushed)
		w.play(pushed, j)
	}
	w.want(w.comment(pushed), notThisPR)

	matrix := w.pull()
	w.play(matrix, named("e2e (a)", redCart()), named("e2e (b)", redCart()))
	w.want(w.comment(matrix), unclear, "failed 2 jobs of this run", "!Probably not")
}

func TestATestThatFailsEveryTimeIsABrokenDefaultBranch(t *testing.T) {
	w := newWorld(t)
	good := w.play(nil, greenCart()).Commit
	w.Commit()
	w.play(nil, job("failure", withUnexplained(failure(), "TestInstall")))
	bad := w.Commit()
	w.play(nil, redCart())
	suspects := "/compare/" + good + "..." + bad
	w.want(w.issue("Failing test: `TestCartEmpties`").Body, suspects, "It is not a proven flake")
	first := w.pull()
	w.play(first, redCart())
	w.want(w.comment(first), unclear, "`main` has not passed since", suspects)

	w.Commit()
	w.play(nil, redCart())
	second := w.pull()
	w.play(second, redCart())
	w.want(w.comment(second), broken, "2 runs of `main` in a row", suspects)

	w.Commit()
	w.play(nil, greenCart())
	third := w.pull()
	w.play(third, redCart())
	w.want(w.comment(third), unclear, "but `main` has [passed since]")
}

func TestAVagueFingerprintVouchesForNothing(t *testing.T) {
	w := newWorld(t)
	vague := complaint("make e2e", "exit code N")
	vague.Vague = true
	for range 3 {
		w.playAgain(w.play(w.pull(), red(vague)), green())
	}
	w.wantIssues("Flake inbox 2026-09: 3")
	for range 3 {
		w.Commit()
		w.play(nil, red(vague))
	}
	pull := w.pull()
	w.play(pull, red(vague))
	w.want(w.comment(pull), unclear, "may have other causes")
	w.want(w.issue("Failing test").Body, "they excuse no pull request")
}

func TestARetryInAGreenJobIsAHitAndNoFailure(t *testing.T) {
	w := newWorld(t)
	pull := w.pull()
	run := w.play(pull, retriedCart())
	w.play(w.pull(), retriedCart())
	w.wantIssues("Flake inbox 2026-09: 1", "Flake: `TestCartEmpties` fails: `got N items, want N`: 2")
	if len(w.Comments(pull.Number)) > 0 {
		t.Error("a green pull request got a comment")
	}
	w.want(lastComment(w.issue("TestCart")), "It passed when it was retried.")
	w.writesNothing(func() { w.triage(run) })
	w.play(nil, greenCart())
	w.toWeek(1)
	w.want(w.digest().Markdown, "No failures in 3 e2e runs", "| `TestCartEmpties` | 67% | 2 of 3 | 2 | "+ref(w.issue("TestCart"))+" |")
}

func TestAGreenRunReadsTheIssuesOnlyIfItsCodeHasFailed(t *testing.T) {
	w := newWorld(t)
	w.play(nil, redCart())
	w.Commit()
	for _, pull := range []*fake.Pull{nil, w.pull()} {
		run := w.add(pull, greenCart())
		w.TakeRequests()
		w.triage(run)
		if slices.ContainsFunc(w.TakeRequests(), func(r fake.Request) bool { return strings.HasSuffix(r.Path, "/issues") }) {
			t.Errorf("a green run of %v listed the issues", pull)
		}
	}
}

func TestAPersonsLabelDecidesTheClass(t *testing.T) {
	told := func(w *world, j fake.Job) string {
		pull := w.pull()
		w.play(pull, j)
		return w.comment(pull)
	}
	t.Parallel()
	t.Run("a failing test", func(t *testing.T) {
		w := newWorld(t)
		w.play(nil, red(flake))
		w.AddLabel(1, fake.Maintainer, "kind/failing-test")
		w.want(told(w, red(flake)), broken, "labelled this a real failure", "!kind of flake")
		w.Commit()
		w.playAgain(w.play(nil, red(flake)), green())
		w.playAgain(w.play(w.pull(), red(flake)), green())
		w.want(told(w, red(flake)), unclear, "labelled this a real failure")
		w.want(fmt.Sprint(w.issue("Failing test: harbor").Labels), "[flaketriage kind/failing-test]")

		w.RemoveLabel(1, "kind/failing-test")
		w.AddLabel(1, fake.Maintainer, "kind/flake")
		w.want(told(w, red(flake)), notThisPR)
		w.issue("Flake: harbor")
	})
	t.Run("a flake", func(t *testing.T) {
		w := newWorld(t)
		w.play(nil, redCart())
		w.AddLabel(1, fake.Maintainer, "kind/flake")
		w.toWeek(1)
		w.digest()
		w.want(fmt.Sprint(w.issue("Flake: `TestCart").Labels), "[flaketriage kind/flake]")
		w.want(told(w, redCart()), notThisPR, "labelled this failure a flake")
	})
	t.Run("the bot's own choice, put back", func(t *testing.T) {
		w := newWorld(t)
		w.play(nil, redCart())
		w.RemoveLabel(1, "kind/failing-test")
		w.AddLabel(1, fake.Maintainer, "kind/failing-test")
		w.proveCart()
		w.want(told(w, redCart()), unclear)
		w.want(fmt.Sprint(w.issue("Failing test").Labels), "[flaketriage kind/failing-test]")
	})
	t.Run("another kind", func(t *testing.T) {
		w := newWorld(t)
		w.proveCart()
		w.AddLabel(1, fake.Maintainer, "kind/regression")
		w.want(told(w, redCart()), unclear, "real failure")
	})
}

func TestAnIssueClosedAsNotPlannedIsSilent(t *testing.T) {
	w := newWorld(t)
	w.flakeOnMain(greenCart())
	w.Commit()
	run := w.play(nil, redCart())
	w.Close(1, "not_planned", "")
	before := len(w.Comments(1))
	w.play(w.pull(), redCart())
	w.playAgain(run, greenCart())
	pull := w.pull()
	w.play(pull, redCart())
	w.want(w.comment(pull), notThisPR, "Tracked in #1.")
	w.toWeek(1)
	w.want(w.digest().Markdown, "#1 | 4.0 | 4 (0) | 2 | **New.** Closed as not planned |", "!Fix first")
	if after := len(w.Comments(1)); after != before {
		t.Errorf("the issue got %d more comments", after-before)
	}
}

func TestBetterEvidenceAdoptsAComplaintsIssueWithCare(t *testing.T) {
	beneath := func(c verdict.Cause) fake.Job {
		c.Tests = cart.Tests
		return job("failure", complaining(c))
	}
	t.Parallel()
	t.Run("the first snapshot shows the cause", func(t *testing.T) {
		w := newWorld(t)
		w.proveCart()
		pull := w.pull()
		w.play(pull, beneath(flake))
		w.wantIssues("Flake: harbor fails: 3")
		// The complaint's passes may have had another cause.
		w.want(w.comment(pull), unclear)
		w.play(nil, beneath(outage))
		w.play(w.pull(), redCart())
		w.wantIssues("Flake: harbor fails: 4", "Infrastructure: registry fails: 1")
	})
	t.Run("a defect explains no flake", func(t *testing.T) {
		w := newWorld(t)
		w.proveCart()
		w.play(nil, beneath(defect))
		w.issue("Flake: `TestCartEmpties`")
		w.want(w.issue("postgres").Body, "It may be what lies beneath #1")
	})
	t.Run("earlier snapshots did not show it", func(t *testing.T) {
		w := newWorld(t)
		v := complaining(cart)
		v.Snapshots = []verdict.Snapshot{{Cluster: "host"}}
		w.play(nil, job("failure", v))
		w.play(nil, beneath(flake))
		w.issue("Failing test: `TestCartEmpties`")
		w.want(w.issue("harbor").Body, "It may be what lies beneath #1")
	})
	t.Run("the graph and then a rule explain the complaint itself", func(t *testing.T) {
		w := newWorld(t)
		root := ruleless(flake)
		root.Aliases = []string{cart.Fingerprint}
		for _, j := range []fake.Job{redCart(), red(root), red(flake), redCart(), red(root)} {
			w.playAgain(w.play(nil, j), green())
		}
		w.wantIssues("Flake: harbor fails: 5")
	})
}

func TestARulesIssuesAreToldApartByTheirKeys(t *testing.T) {
	w := newWorld(t)
	one, other := outage, outage
	w.play(nil, red(one))
	one.Key, other.Key, other.Fingerprint = "quay.io", "ghcr.io", fingerprint("ghcr")
	pull := w.pull()
	w.play(pull, red(one, other))
	w.wantIssues("Infrastructure: registry fails (`quay.io`): 2", "Infrastructure: registry fails (`ghcr.io`): 1")
	w.want(w.comment(pull), "The fault is in the infrastructure: registry fails (`quay.io`).")
}

func TestOnlyAJobThatPassedTheSameTestsIsCited(t *testing.T) {
	t.Parallel()
	nightly := func(j fake.Job) func(*world) {
		return func(w *world) {
			w.AddRun(fake.Run{Workflow: "Lint", Jobs: []fake.Job{{Name: "lint", Conclusion: "success"}}})
			w.AddRun(fake.Run{Workflow: "Nightly", Event: "schedule", Jobs: []fake.Job{named("nightly e2e", j)}})
			w.wait(time.Hour)
		}
	}
	for name, c := range map[string]struct {
		before func(*world)
		want   []string
	}{
		"a nightly of the same suite": {nightly(greenCart()), []string{thisPR, "The same tests passed lately in `nightly e2e`"}},
		"a nightly of another suite":  {nightly(green("TestUpgrade")), []string{unclear}},
		"a nightly of that one test":  {nightly(green("TestCartEmpties")), []string{unclear}},
		"a nightly with no results":   {nightly(green()), []string{unclear}},
		"a nightly that tolerated it": {nightly(softRed(cart)), []string{unclear}},
		"a tolerated failure":         {func(w *world) { w.play(w.pull(), softRed(outage)) }, []string{unclear, "!passed lately"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c.before(w)
			broke := defect
			broke.Tests = cart.Tests
			pull := w.pull()
			w.play(pull, job("failure", complaining(broke)))
			w.want(w.comment(pull), c.want...)
		})
	}
}

func TestManyFailuresOfOneRunStayWithinTheBudget(t *testing.T) {
	w := newWorld(t)
	var causes []verdict.Cause
	for i := range 20 {
		causes = append(causes, complaint(fmt.Sprint("Test", i), "it broke"))
	}
	for _, pull := range []*fake.Pull{w.pull(), nil} {
		run := w.add(pull, red(causes...))
		w.TakeRequests()
		w.triage(run)
		if n := apiRequests(w); pull != nil && n > requestBudget+1 {
			t.Errorf("the run cost %d requests", n)
		} else {
			t.Log(n, "requests")
		}
		w.writesNothing(func() { w.triage(run) })
	}
}
