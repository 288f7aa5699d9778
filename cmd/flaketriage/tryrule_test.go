package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/internal/testutil/golden"
)

const beltSlipped = "belt 3 slipped off"

// localRule writes a rule that the repository does not have, and returns its folder.
func (r repository) localRule(text string) string {
	dir := r.t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "belt.yaml"), []byte(text), 0o600); err != nil {
		r.t.Fatal(err)
	}
	return dir
}

func beltRule(class string) string {
	return fmt.Sprintf(ruleFormat, "belt-slips", "A belt slips", class, `belt \d+ slipped`)
}

func TestRunTakesLocalRules(t *testing.T) {
	r := newRepository(t)
	run := r.runOn(r.AddPull(fakegithub.Pull{}), e2eJob("failure", widgetFailure("red", beltSlipped)))
	stdout, _ := r.exec(exitOK, nil, "run", run.URL(), "--dry-run", "--rules", r.localRule(beltRule("flake")))
	r.wantIn(stdout, "Would comment on pull request 1", "A belt slips")
	_, stderr := r.exec(exitError, nil, "run", run.URL(), "--rules", "absent")
	r.wantIn(stderr, "reading rules", "absent")
}

func TestADryRunOfTheBackfillEndsWithWhatARuleWouldChange(t *testing.T) {
	r := newRepository(t)
	r.SetFile(config.RulesDir+"/slip.yaml", fmt.Sprintf(ruleFormat, "belt-slips", "A part slips", "defect", `belt 9 slipped`))
	now := r.Now()
	r.SetTime(now.AddDate(0, 0, -3))
	later := func(run *fakegithub.Run, job fakegithub.Job) {
		r.SetTime(r.Now().Add(2 * time.Hour))
		r.AddAttempt(run, job)
	}
	slips := e2eJob("failure", widgetFailure("red", "belt 9 slipped off"))
	later(r.runOn(r.AddPull(fakegithub.Pull{}), slips), fakegithub.Job{Name: "e2e", Conclusion: "success"})
	later(r.runOn(r.AddPull(fakegithub.Pull{}), slips), slips)
	r.runOn(r.AddPull(fakegithub.Pull{}), slips)
	r.runOn(nil, e2eJob("failure", widgetFailure("red", gearJammed)))
	r.SetTime(now)
	// What is on record already is tried all the same.
	r.exec(exitOK, nil, "backfill")
	r.TakeRequests()

	var results []string
	for _, rule := range []string{beltRule("flake"), beltRule("infrastructure") + "remdy: None.\n"} {
		dir := r.localRule(rule)
		stdout, _ := r.exec(exitOK, nil, "backfill", "--dry-run", "--rules", dir)
		_, ending, _ := strings.Cut(stdout, "Backfill went")
		results = append(results, "Backfill went"+strings.ReplaceAll(ending, dir, "DIR"))
	}
	golden.File(t, "testdata/trial.txt", strings.Join(results, "\n"))
	if writes := r.TakeWrites(); len(writes) > 0 {
		t.Errorf("a dry run wrote %v", writes)
	}
}

func TestAnalyzeTakesTheURLOfARunOrAJob(t *testing.T) {
	r := newRepository(t)
	first, second := e2eJob("failure", widgetFailure("red", gearJammed)), e2eJob("failure", widgetFailure("red", beltSlipped))
	first.Name, second.Name = "e2e (a)", "e2e (b)"
	run := r.AddRun(fakegithub.Run{Pull: r.AddPull(fakegithub.Pull{}), Jobs: []fakegithub.Job{first, second}})
	secondURL := fmt.Sprint(run.URL(), "/job/", run.Jobs[1].ID)

	stdout, stderr := r.exec(exitOK, []string{"GITHUB_REPOSITORY="}, "analyze", run.URL())
	r.wantIn(stdout, "A gear jams", gearJammed)
	r.wantIn(stderr, `"e2e (a)"`, secondURL)
	stdout, _ = r.exec(exitOK, nil, "analyze", secondURL+"?pr=1", "-o", "json", "--rules", r.localRule(beltRule("defect")))
	r.wantIn(stdout, `"rule": "belt-slips"`)
	_, stderr = r.exec(exitError, nil, "analyze", run.URL()+"/job/7")
	r.wantIn(stderr, "has no job 7")
	_, stderr = r.exec(exitUsage, nil, "analyze", fakegithub.RepoURL+"/pull/1")
	r.wantIn(stderr, "not the URL of a run")
	if writes := r.TakeWrites(); len(writes) > 0 {
		t.Errorf("analyze wrote %v", writes)
	}
}

func TestNoRequestGoesToTheHostOfAPastedURL(t *testing.T) {
	r := newRepository(t)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("the URL's host was sent %s", request.URL)
	}))
	defer other.Close()
	run := r.runOn(nil, e2eJob("failure", widgetFailure("red", gearJammed)))
	stdout, _ := r.exec(exitOK, nil, "analyze", strings.Replace(run.URL(), fakegithub.WebURL, other.URL, 1))
	r.wantIn(stdout, "A gear jams")
}

func TestAnUnzippedArtifactIsRead(t *testing.T) {
	const report = `<testsuite name="s"><testcase name="login-works"><failure message="the form never came"/></testcase></testsuite>`
	for _, name := range []string{"chainsaw-report.xml", "e2e-output"} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t)
			job := e2eJob("failure", nil)
			job.Artifacts = []fakegithub.Artifact{{Name: name, Data: []byte(report)}}
			pull := r.AddPull(fakegithub.Pull{})
			r.triage(r.runOn(pull, job))
			if comment := r.comment(pull); !strings.Contains(comment, "login-works") || strings.Contains(comment, "corrupt") {
				t.Errorf("got:\n%s", comment)
			}
		})
	}
}
