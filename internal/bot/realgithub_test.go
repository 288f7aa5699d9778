package bot_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// lag makes reads trail writes. The bot's waits move the clock.
func (w *world) lag(d time.Duration) {
	w.Configure(func(s *fake.Settings) { s.Lag = d })
	w.adjust = func(o *bot.Options) {
		o.GitHub.Sleep = func(_ context.Context, d time.Duration) error {
			w.wait(d.Round(time.Second))
			return nil
		}
	}
}

func TestReadsThatLagDoubleAndLoseNothing(t *testing.T) {
	t.Parallel()
	for _, lag := range []time.Duration{20 * time.Second, time.Hour} {
		w := quietWorld(t).unchecked()
		w.play(nil, red(flake))
		pull := w.pull()
		run := w.add(pull, red(flake))
		w.lag(lag)
		w.TakeRequests()
		w.triage(run)
		if writes := w.TakeWrites(); len(writes) > 4 {
			t.Errorf("with a lag of %v, it wrote %v", lag, writes)
		}
		w.wantIssues("Flake: harbor fails: 2")
		w.comment(pull)
		if lag < time.Minute {
			// Other invocations follow at once.
			w.triage(w.AddRun(fake.Run{Workflow: "e2e again", Pull: pull, Jobs: []fake.Job{red(flake)}}))
			w.triage(run)
			w.wantIssues("Flake: harbor fails: 3")
			w.want(w.comment(pull), "e2e.yaml", "e2e-again.yaml")
			w.want(w.issue("harbor").Body, "| 3 |")
		}
	}
}

func TestARunsWritesAreBoundedAndASecondTriageRecordsTheRest(t *testing.T) {
	w := newWorld(t).unchecked()
	var jobs []fake.Job
	for i := range 60 {
		jobs = append(jobs, named(fmt.Sprint("e2e ", i), red(flake)))
	}
	pull := w.pull()
	run := w.play(pull, jobs...)
	if writes := len(w.TakeWrites()); writes > 110 {
		t.Errorf("it made %d writes", writes)
	}
	w.want(w.log(), "triage the run again")
	w.want(w.comment(pull), "harbor fails")
	w.triage(run)
	w.wantIssues("Flake: harbor fails: 60")
}

func TestEachJobOfAMatrixGetsItsOwnArtifactOrNone(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		jobs, artifacts [2]string
		unlogged        [2]bool
		told            bool
	}{
		"by the ids in the logs":    {[2]string{"e2e (a)", "e2e (b)"}, [2]string{"logs-b", "logs-a"}, [2]bool{}, true},
		"by the other job's log":    {[2]string{"e2e (a)", "e2e (b)"}, [2]string{"logs-0", "logs-1"}, [2]bool{true, false}, true},
		"by names, one within both": {[2]string{"e2e (v4)", "e2e (v4, kpr)"}, [2]string{"logs-v4", "logs-v4-kpr"}, [2]bool{true, true}, true},
		"by nothing":                {[2]string{"e2e (a)", "e2e (b)"}, [2]string{"logs-0", "logs-1"}, [2]bool{true, true}, false},
	} {
		w := quietWorld(t).unchecked()
		causes := []verdict.Cause{flake, outage}
		jobs := []fake.Job{red(flake), red(outage)}
		for i := range jobs {
			jobs[i].Name, jobs[i].Artifacts[0].Name, jobs[i].Artifacts[0].Unlogged = c.jobs[i], c.artifacts[i], c.unlogged[i]
		}
		failures := w.triage(w.add(nil, jobs...)).Failures
		if len(failures) != 2 {
			t.Fatalf("%s: %d failures", name, len(failures))
		}
		for _, f := range failures {
			own := causes[slices.Index(c.jobs[:], f.Section.JobName)]
			got := f.Verdict.Causes
			if c.told && (len(got) != 1 || got[0].Rule != own.Rule || len(f.Section.Missing) > 0) {
				t.Errorf("%s: %s got %v, and lacks %q", name, f.Section.JobName, got, f.Section.Missing)
			}
			if !c.told && (len(got) > 0 || !strings.Contains(fmt.Sprint(f.Section.Missing), "may be this job's or another's")) {
				t.Errorf("%s: %s got %v, and lacks %q", name, f.Section.JobName, got, f.Section.Missing)
			}
		}
	}
}

func TestAJobThatUploadedNothingDoesNotGetItsNeighboursArtifact(t *testing.T) {
	w := newWorld(t)
	passed := green()
	passed.Name = "e2e (b)"
	failures := w.triage(w.add(nil, fake.Job{Name: "e2e (a)", Conclusion: "failure", Log: "log\n"}, passed)).Failures
	w.want(fmt.Sprint(failures[0].Section.Missing), "never uploaded")
}

func TestAnArtifactThatIsPassedOverIsNotSaidToBeMissing(t *testing.T) {
	w := newWorld(t)
	j := red(flake)
	j.Artifacts[0].Name = "leftovers"
	w.want(fmt.Sprint(w.triage(w.add(nil, j)).Failures[0].Section.Missing), "`leftovers` was not read", "!never uploaded")
}

func TestTheJobsOfAWorkflowWithAnE2EName(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		workflow, file, runName, config, job string
		triaged                              bool
	}{
		{workflow: "E2E Tests", job: "Run on Ubuntu", triaged: true},
		{workflow: "End-to-end", file: "ci.yml", job: "Build and test", triaged: true},
		{workflow: "Nightly", file: "test_e2e.yml", job: "kind (1.31)", triaged: true},
		{workflow: "E2E Tests", job: "lint"},
		{workflow: "E2E Tests", job: "Build the image"},
		{workflow: "E2E triage", job: "comment"},
		{workflow: "CI", runName: "Mend the e2e tests", job: "test"},
		{workflow: "E2E Tests", config: "jobs: [smoke]", job: "Run on Ubuntu"},
	} {
		w := quietWorld(t).unchecked()
		w.configure(c.config)
		j := red(flake)
		j.Name = c.job
		run := w.AddRun(fake.Run{Workflow: c.workflow, Path: c.file, Name: c.runName, Jobs: []fake.Job{j}})
		triaged := len(w.triage(run).Failures) == 1
		w.toWeek(1)
		if counted := w.digest().Markdown != ""; triaged != c.triaged || counted != c.triaged {
			t.Errorf("%+v: triaged is %v, and counted %v", c, triaged, counted)
		}
	}
}

func TestAFailureInTheMergeQueueIsToldAndNotRerun(t *testing.T) {
	w := newWorld(t)
	w.configure("reruns: {enabled: true}")
	pull := w.pull()
	queue := func(job fake.Job) *fake.Run {
		w.wait(2 * time.Hour)
		branch := fmt.Sprint("gh-readonly-queue/release/1.2/pr-", pull.Number, "-", pull.BaseCommit)
		run := w.AddRun(fake.Run{Event: "merge_group", Branch: branch, Commit: strings.Repeat("c", 40), Jobs: []fake.Job{job}})
		w.triage(run)
		return run
	}
	run := queue(red(outage))
	w.want(w.comment(pull), "registry fails", "queue")
	if hit := hitsOn(w.issue("registry"))[0]; w.Attempt(run) != 1 || hit.Pull != pull.Number || hit.Lane != stored.OtherRef {
		t.Errorf("the run is at attempt %d, and its hit is %+v", w.Attempt(run), hit)
	}
	w.Close(pull.Number, "", "")
	queue(green("registry"))
	w.want(w.comment(pull), resolved)
}

func TestIssuesAreFoundWithoutTheirLabel(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*world){
		"renamed":            func(w *world) { w.RenameLabel("flaketriage", "area/flakes") },
		"taken off just one": func(w *world) { w.RemoveLabel(w.issue("harbor").Number, "flaketriage") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).unchecked()
			w.AddIssue(fake.Issue{Author: fake.Bot, Title: "Another workflow's"})
			w.play(nil, red(flake))
			w.play(nil, red(defect))
			lose(w)
			w.play(nil, red(outage))
			pull := w.pull()
			w.play(pull, red(flake))
			w.wantIssues("Another workflow's: 0", "Flake: harbor fails: 2", "Failing test: postgres fails: 1", "Infrastructure: registry fails: 1")
			w.want(w.comment(pull), notThisPR)
			w.want(w.log(), "set `labels.tracking`")
		})
	}
}

func TestAPersonsNoteInTheCommentStays(t *testing.T) {
	t.Parallel()
	const note, end = "I think that it is the cache.", "\n<!-- flaketriage:end -->"
	for name, edit := range map[string]func(string) string{
		"above":                   func(body string) string { return note + "\n\n" + body },
		"on the marker's line":    func(body string) string { return note + body },
		"below":                   func(body string) string { return body + "\n" + note },
		"under the heading":       func(body string) string { return strings.Replace(body, "\n\n", "\n\n"+note+"\n\n", 1) },
		"below, with no end line": func(body string) string { return strings.TrimSuffix(body, end) + "\n\n" + note },
	} {
		w := quietWorld(t).unchecked()
		pull := w.pull()
		w.play(pull, red(flake))
		w.wait(time.Minute)
		// A browser saves with CRLF.
		w.EditComment(w.Comments(pull.Number)[0].ID, func(body string) string { return strings.ReplaceAll(edit(body), "\n", "\r\n") })
		w.play(pull, red(defect))
		run := w.play(pull, red(outage))
		if comment := w.comment(pull); strings.Count(comment, note) != 1 || strings.Contains(comment, "harbor") {
			t.Errorf("with a note %s, got:\n%s", name, comment)
		}
		w.writesNothing(func() { w.triage(run) })
	}
}

func TestAQuotationOfTheCommentIsNotTheComment(t *testing.T) {
	w := newWorld(t)
	source, pull := w.pull(), w.pull()
	w.play(source, red(flake))
	body := w.Comments(source.Number)[0].Body
	quotations := []string{"You said:\n" + body, "> " + body, "```\n\n" + body + "\n```"}
	for _, quotation := range quotations {
		w.AddComment(pull.Number, fake.Bot, quotation)
	}
	w.play(pull, red(outage))
	comments := w.Comments(pull.Number)
	for i, quotation := range quotations {
		if comments[i].Body != quotation {
			t.Errorf("comment %d was edited", i)
		}
	}
	w.want(comments[len(quotations)].Body, "registry fails", "!harbor")
}

func TestAPersonsNoteInAHitLosesNoHit(t *testing.T) {
	w := newWorld(t)
	run := w.play(nil, red(flake))
	w.EditComment(w.issue("harbor").Comments[0].ID, func(body string) string { return "That was the big runner.\r\n\r\n" + body })
	w.writesNothing(func() { w.triage(run) })
	w.play(w.pull(), red(flake))
	w.want(w.issue("harbor").Body, "| 2 |")
}
