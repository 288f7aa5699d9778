package bot_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/internal/bot"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/internal/testutil/golden"
	"github.com/flaketriage/flaketriage/triage"
)

// showing is a failed job whose artifact holds some files.
func (w *world) showing(files fs.FS) fake.Job {
	artifact := fake.Artifact{Name: "cozyreport", Files: map[string]string{}}
	w.must(fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		artifact.Files[name] = string(data)
		return err
	}))
	return fake.Job{Name: "e2e", Conclusion: "failure", Log: "\n", Artifacts: []fake.Artifact{artifact}}
}

// failingWith is a job that fails as a built-in rule's first fixture does.
func (w *world) failingWith(id string) fake.Job {
	rules, _ := rule.InForce(nil, nil)
	fixtures, err := ruletest.Fixtures(rules.Get(id))
	w.must(err)
	return w.showing(fixtures[0].FS)
}

// TestTheManualsSamples plays three weeks with the real analysis, and keeps what the bot wrote in the docs.
func TestTheManualsSamples(t *testing.T) {
	w := newWorld(t)
	w.adjust = func(o *bot.Options) { o.Analyze = triage.Analyze }
	stale := w.showing(os.DirFS("../../examples/cozyreport"))
	conflict, throttle := w.failingWith("cni-ip-conflict"), w.failingWith("registry-throttle")
	passing := fake.Job{Name: "e2e", Conclusion: "success", Log: "\n"}
	var comment string
	for week, failures := range [][]fake.Job{
		{conflict, throttle, conflict},
		{stale, conflict, stale},
		{stale, conflict, stale, w.failingWith("chart-error"), stale, w.failingWith("job-timeout"), stale, w.failingWith("slow-image-pull")},
	} {
		for i := range 20 {
			w.SetTime(monday.Add(time.Duration(week)*7*day + time.Duration(i)*8*time.Hour))
			var pull *fake.Pull
			if i%5 != 0 {
				pull = w.pull("packages/apps/redis/values.yaml")
			}
			job := passing
			if i%2 == 0 && i/2 < len(failures) {
				job = failures[i/2]
			}
			w.play(pull, job)
			if week == 1 && i == 4 {
				comment = w.comment(pull)
			}
		}
		w.SetTime(monday.Add(time.Duration(week+1)*7*day + 6*time.Hour))
		w.digest()
	}
	page := func(issue fake.Issue) string { return "# " + issue.Title + "\n\n" + visible(issue.Body) + "\n" }
	golden.File(t, "../../docs/samples/comment.md", comment+"\n")
	golden.File(t, "../../docs/samples/issue.md", page(w.issue("status is stale")))
	golden.File(t, "../../docs/samples/digest.md", page(w.issue("2026-W39")))
	firstScreen, _, _ := strings.Cut(comment, "\n\n<details>")
	golden.Part(t, "../../README.md", "comment", strings.ReplaceAll("> "+strings.ReplaceAll(firstScreen, "\n", "\n> ")+"\n", "> \n", ">\n"))
}
