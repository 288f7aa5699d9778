package bot_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/bot"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/config"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func TestRecordsThatOthersCopyAreIgnored(t *testing.T) {
	w := newWorld(t)
	source := quietWorld(t)
	copied := source.pull()
	source.play(nil, red(flake))
	source.play(copied, red(flake))

	pull := w.pull()
	forged := source.Comments(copied.Number)[0].Body
	w.AddComment(pull.Number, "stranger", forged)
	w.AddComment(pull.Number, "other[bot]", forged)
	w.AddIssue(fake.Issue{Author: "stranger", Title: "A copy", Body: source.Issue(2).Body, Labels: []string{"flaketriage"}})
	w.play(pull, red(flake))
	w.wantIssues("A copy: 0", "Flake: harbor fails: 1")

	hitOnMain := source.Comments(2)[0].Body
	w.AddComment(3, "stranger", hitOnMain)
	// Every workflow writes as this account, and some repeat what people say.
	w.AddComment(3, fake.Bot, "You said:\n"+hitOnMain)
	w.Push(pull)
	w.play(pull, red(flake))
	w.want(w.comment(pull), unclear)
	w.want(w.Issue(3).Body, "| Hits | 2 |")
	if w.Comments(pull.Number)[0].Body != forged || w.Comments(pull.Number)[1].Body != forged {
		t.Error("another's comment was edited")
	}
}

func TestWhoseRecordsCount(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ login, config, warning string }{
		{fake.Maintainer, "", "!warning"},
		{"triage[bot]", "bot-logins: ['triage[bot]']", "!warning"},
		{"triage[bot]", "", "add it to `bot-logins`"},
	} {
		w := quietWorld(t)
		w.configure(c.config)
		w.Configure(func(s *fake.Settings) { s.Login = c.login })
		pull := w.pull()
		for range 3 {
			w.play(pull, red(flake))
		}
		w.want(w.log(), c.warning)
		open := 0
		for _, issue := range w.Issues() {
			if !issue.Closed {
				open++
			}
		}
		if open != 1 || len(hitsOn(w.Issue(2))) != 3 || len(w.Comments(pull.Number)) != 1 {
			t.Errorf("%+v: got %q and %d comments", c, w.overview(), len(w.Comments(pull.Number)))
		}
	}
}

func TestNoSecretReachesATextOrARecord(t *testing.T) {
	w := newWorld(t)
	const canary = "ghp_CanaryCanaryCanaryCanaryCanary123456"
	leak := func(text string) string { return text + " " + canary }
	object := verdict.Object{Cluster: leak("c"), Kind: leak("Pod"), Namespace: leak("n"), Name: leak("p")}
	quote := verdict.Evidence{File: leak("f"), Text: leak("t"), Shows: leak("s")}
	c := flake
	c.Title, c.Summary, c.Remedy, c.Key, c.Subject = leak("Title"), leak("Summary"), leak("Remedy"), leak("k"), &object
	c.Tests, c.Images, c.Components = []string{leak("test")}, []string{leak("image")}, []string{leak("harbor")}
	c.Chain, c.Evidence = []verdict.Link{{Object: object, Why: leak("why")}}, []verdict.Evidence{quote}
	v := withUnexplained(failure(c), leak("other"))
	v.Tests[1].Assertion, v.Gaps, v.RuledOut = &quote, []string{leak("gap")}, []verdict.RuledOut{{Rule: "r", Why: leak("why")}}
	v.Timeline = []verdict.Moment{{Time: monday, Object: leak("o"), What: leak("what"), Source: leak("log")}}
	v.Snapshots = []verdict.Snapshot{{Path: leak("path"), Servable: true}}
	j := named(leak("e2e"), job("failure", v))
	j.Steps = []fake.Step{{Name: leak("step"), Conclusion: "failure"}}
	w.configure(leak("key") + ": 1")
	result := w.triage(w.AddRun(fake.Run{Path: leak("workflow"), Pull: w.pull(leak("harbor/file")), Jobs: []fake.Job{j}}))
	w.toWeek(1)
	w.digest()

	all := fmt.Sprintf("%s %s %+v", w.log(), w.state(), *result.Failures[0].Verdict)
	for number := 1; number <= w.Items(); number++ {
		state, _ := stored.Decode[stored.Issue](w.Issue(number).Body)
		all += fmt.Sprintf("%+v", state)
		for _, c := range w.Comments(number) {
			entry, _ := stored.Decode[stored.Entry](c.Body)
			comment, _ := stored.Decode[stored.Comment](c.Body)
			all += fmt.Sprintf("%+v %+v", entry, comment)
		}
	}
	if at := strings.Index(strings.ToLower(all), "canary"); at >= 0 || strings.Count(all, "REDACTED") < 50 {
		t.Errorf("the secret got through, or was never quoted: %.300s", all[max(at-200, 0):])
	}
}

func TestTheBaselineIsTheLatestGreenRunThatCanBeTrusted(t *testing.T) {
	w := newWorld(t)
	w.configure("baseline: latest-green\nrules: {disable: [noisy]}")
	w.SetFile(config.RulesDir+"/ours.yaml", "id: ours")
	var got []string
	w.adjust = func(o *bot.Options) {
		o.Analyze = func(ctx context.Context, paths []string, options triage.Options) (*verdict.Verdict, error) {
			baseline, err := readVerdict(ctx, options.Baseline, options)
			w.must(err)
			got = []string{fmt.Sprint(baseline.Tests), fmt.Sprint(options.Disable), options.Rules[0].Name}
			return readVerdict(ctx, paths, options)
		}
	}
	w.play(nil, red(flake))
	w.want(w.log(), "No recent green run")

	w.add(nil, green("older"))
	w.add(nil, green("latest"))
	w.add(w.pull(), fake.Job{Name: "docs", Conclusion: "success"}, fake.Job{Name: "e2e", Conclusion: "skipped"})
	w.add(w.AddPull(fake.Pull{Fork: true}), green("a fork's"))
	w.play(w.pull(), softRed(outage))
	w.play(w.pull(), red(flake))
	w.want(fmt.Sprint(got), "latest", "[noisy]", config.RulesDir)
}
