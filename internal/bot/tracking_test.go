package bot_test

import (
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

func TestAnIssueOpensWithItsLabelsAndItsFirstHitCounted(t *testing.T) {
	w := newWorld(t)
	var mailed string
	w.Intercept(func(fake.Request) fake.Fault {
		if issues := w.Issues(); mailed == "" && len(issues) > 0 {
			mailed = issues[0].Body
		}
		return fake.NoFault
	})
	w.play(nil, red(flake, defect))
	w.want(mailed, "New: 1 hit in the last 7 days")
	w.want(fmt.Sprint(w.issue("harbor").Labels, w.issue("postgres").Labels), "[flaketriage kind/flake] [flaketriage kind/failing-test]")
	for _, label := range w.Labels() {
		if label.Description == "" {
			t.Errorf("the label %s has no description", label.Name)
		}
	}
	if line, _, _ := strings.Cut(lastComment(w.issue("harbor")), "\n\n<details>"); strings.Contains(line, "\n") || !strings.Contains(line, "/actions/runs/") {
		t.Errorf("want one line that links the run, got %q", line)
	}
}

func TestLabelsAreConfigurable(t *testing.T) {
	w := newWorld(t)
	w.configure("labels: {tracking: 'ci #1', flake: 50% flaky, stale: 'old #2'}")
	w.play(nil, red(flake))
	w.AddLabel(1, fake.Maintainer, "old #2")
	w.play(nil, red(flake))
	w.want(fmt.Sprint(w.issue("harbor").Labels), "[ci #1 50% flaky]")
}

func TestOtherCausesWaitInTheInboxAndKeepTheirHits(t *testing.T) {
	for name, c := range map[string]verdict.Cause{"Failing test: postgres fails": defect, "Failing test: kafka-0 is stuck": suspect} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.wait(23 * day)
			w.play(w.AddPull(fake.Pull{Author: "author"}), red(c))
			w.play(w.pull(), red())
			w.wait(day)
			w.play(w.AddPull(fake.Pull{Author: "author"}), red(c))
			w.play(w.AddPull(fake.Pull{Fork: true}), red(c))
			w.wantIssues("Flake inbox 2026-09: 2", "Flake inbox 2026-10: 2")

			run := w.play(w.pull(), red(c))
			w.wantIssues("Flake inbox 2026-09: 2", "Flake inbox 2026-10: 2", name+": 4")
			if issue := w.issue(name); len(issue.Comments) != 2 {
				t.Errorf("want the earlier hits in one comment and then the new one, got %d comments", len(issue.Comments))
			}
			w.want(lastComment(w.issue(name)), "Hit on PR")
			w.want(visible(w.issue(name).Comments[0].Body), "3 earlier hits")
			w.writesNothing(func() { w.triage(run) })
		})
	}
}

func TestAForkOpensNothingButItsHitsCount(t *testing.T) {
	w := newWorld(t)
	for range 3 {
		w.play(w.AddPull(fake.Pull{Fork: true}), red(flake))
	}
	w.wantIssues("Flake inbox 2026-09: 3")
	w.play(w.pull(), red(flake))
	w.play(w.AddPull(fake.Pull{Fork: true}), red(flake))
	w.wantIssues("Flake inbox 2026-09: 3", "Flake: harbor fails: 5")

	w.Close(w.issue("harbor").Number, "completed", w.Commit())
	w.play(w.AddPull(fake.Pull{Fork: true}), red(flake))
	w.wantIssues("Flake inbox 2026-09: 3", "Flake: harbor fails: 6 (closed)")
}

func TestARunOpensThreeIssuesAtMost(t *testing.T) {
	w := newWorld(t)
	var causes []verdict.Cause
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		causes = append(causes, cause(name, verdict.Flake))
	}
	run := w.play(nil, red(causes...))
	w.wantIssues("Flake: a fails: 1", "Flake: b fails: 1", "Flake inbox 2026-09: 3")
	w.writesNothing(func() { w.triage(run) })
	w.play(nil, red(causes[2:]...))
	w.wantIssues("Flake: a fails: 1", "Flake: b fails: 1", "Flake inbox 2026-09: 3", "Flake: c fails: 2", "Flake: d fails: 2", "Flake: e fails: 2")
}

func TestTheBlockCountsHitsAndLeavesPeoplesWordsAlone(t *testing.T) {
	w := newWorld(t)
	first := w.pull()
	w.play(first, red(flake))
	w.Edit(w.issue("harbor").Number, func(i *fake.Issue) {
		i.Title, i.Body = "harbor: address clash", strings.ReplaceAll("My notes.\n\n"+i.Body+"\n\nMore notes.", "\n", "\r\n")
	})
	w.RemoveLabel(w.issue("harbor").Number, "kind/flake")
	w.AddLabel(w.issue("harbor").Number, fake.Maintainer, "area/network")
	for _, gap := range []time.Duration{20 * day, 11 * day, 3 * day, 0} {
		w.wait(gap)
		w.play(w.pull(), red(flake))
	}
	issue := w.issue("harbor: address clash")
	w.want(issue.Body, "| Hits | 2 | 3 | 4 | 5 |", "7 September 2026, at [`"+first.Commit[:7], "`harbor` (5)", "`e2e` (5)", "`registry.example/harbor:v1` (5)")
	if !strings.HasPrefix(issue.Body, "My notes.\r\n\r\n") || !strings.HasSuffix(issue.Body, "\r\n\r\nMore notes.") || fmt.Sprint(issue.Labels) != "[flaketriage area/network]" {
		t.Errorf("people's words or labels changed: %v\n%s", issue.Labels, issue.Body)
	}
}

func TestAnEditMadeInMidRunIsKept(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]fake.Fault{"after the hit is posted": fake.NoFault, "while a rate limit holds up the edit": fake.SecondaryLimit} {
		w := quietWorld(t)
		w.play(nil, red(flake))
		w.Intercept(func(r fake.Request) fake.Fault {
			if r.Method != map[fake.Fault]string{fake.NoFault: "POST", fake.SecondaryLimit: "PATCH"}[fault] {
				return fake.NoFault
			}
			w.Intercept(nil)
			w.Edit(1, func(i *fake.Issue) { i.Body += "\n\n" + name })
			return fault
		})
		w.play(nil, red(flake))
		w.want(w.Issue(1).Body, name, "| Hits | 2 |")
	}
}

func TestTheBlockIsRebuiltAfterPeopleDeleteThings(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake))
	w.play(w.pull(), red(flake))
	w.Edit(1, func(i *fake.Issue) { i.Body = "I deleted the bot's text." })
	w.play(w.pull(), red(flake))
	w.want(w.issue("harbor").Body, "I deleted the bot's text.", "| Hits | 3 |")

	w.DeleteComment(w.Comments(1)[1].ID)
	w.AddComment(1, fake.Maintainer, "That one was a mistake.")
	w.play(w.pull(), red(flake))
	w.want(w.issue("harbor").Body, "| Hits | 3 |")
}

func TestAClosedIssueReopensOnlyForCodeThatHasTheFix(t *testing.T) {
	for _, closedByCommit := range []bool{true, false} {
		t.Run(fmt.Sprint("closed by a commit: ", closedByCommit), func(t *testing.T) {
			w := newWorld(t)
			before := w.play(nil, red(flake)).Commit
			pull := w.pull()
			fix := w.Commit()
			w.Close(1, "completed", map[bool]string{true: fix}[closedByCommit])
			w.wait(time.Hour)
			w.Commit()

			w.play(pull, red(flake))
			w.triage(w.AddRun(fake.Run{Commit: before, Jobs: []fake.Job{red(flake)}}))
			w.triage(w.AddRun(fake.Run{Branch: "release-1", Commit: strings.Repeat("a", 40), Jobs: []fake.Job{red(flake)}}))
			w.wantIssues("Flake: harbor fails: 4 (closed)")
			w.want(lastComment(w.Issue(1)), "predates the fix")

			w.Push(pull)
			w.play(pull, red(flake))
			w.wantIssues("Flake: harbor fails: 5")
			w.want(lastComment(w.Issue(1)), "It is back")
			w.want(w.Issue(1).Body, "back after its fix in [`"+fix[:7])
			// What was seen before the fix does not clear the pull request.
			w.want(w.comment(pull), unclear, "has not been seen elsewhere since")
		})
	}
}

func TestAnIssueClosedAsNotPlannedStaysClosed(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake, outage))
	w.Close(1, "not_planned", "")
	w.wait(time.Hour)
	w.AddComment(1, "stranger", "Duplicate of #2")
	w.Commit()
	w.play(nil, red(flake))
	w.wantIssues("Flake: harbor fails: 1 (closed)", "Infrastructure: registry fails: 1", "Flake inbox 2026-09: 1")
}

func TestADuplicateForwardsItsHits(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake, outage))
	w.AddComment(1, fake.Maintainer, "Duplicate of #2")
	w.Close(1, "duplicate", "")
	pull := w.pull()
	run := w.play(pull, red(flake))
	w.wantIssues("Flake: harbor fails: 1 (closed)", "Infrastructure: registry fails: 2")
	w.want(w.comment(pull), "Tracked in #2.")
	w.writesNothing(func() { w.triage(run) })

	w.AddComment(2, fake.Maintainer, "Duplicate of #1")
	w.Close(2, "duplicate", "")
	w.play(w.pull(), red(flake))
	if hits := len(hitsOn(w.Issue(1))) + len(hitsOn(w.Issue(2))); hits != 4 {
		t.Errorf("two issues that name each other hold %d hits, want 4", hits)
	}
}

func TestAPersonsIssueGetsOneLink(t *testing.T) {
	for name, tie := range map[string]func(*world){
		"by the configuration": func(w *world) { w.configure("known-issues: [{rule: harbor-fails, issue: 1}]") },
		"by a duplicate": func(w *world) {
			w.AddComment(2, fake.Maintainer, "Duplicate of #1")
			w.Close(2, "duplicate", "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.AddIssue(fake.Issue{Title: "Our epic", Body: "Ours.", Labels: []string{"flaketriage"}})
			w.play(nil, red(flake))
			tie(w)
			pull := w.pull()
			w.play(pull, red(flake))
			w.play(pull, red(flake))
			w.want(w.comment(pull), "Tracked in #1 and #2.")
			for range 2 {
				w.wait(61 * day)
				w.digest()
			}
			if epic := w.Issue(1); len(epic.Comments) != 1 || epic.Body != "Ours." || epic.Closed || len(epic.Labels) != 1 {
				t.Errorf("want one link and nothing else, got %+v", epic)
			}
			w.want(lastComment(w.Issue(1)), "counted in #2")
		})
	}
}

func TestANewRuleAdoptsTheOldIssue(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(ruleless(flake)))
	w.wantIssues("Failing test: harbor-0 is stuck: 1")
	pull := w.pull()
	w.play(pull, red(flake))
	w.play(w.pull(), red(ruleless(flake)))
	w.wantIssues("Flake: harbor fails: 3")
	w.want(w.comment(pull), notThisPR)

	other := flake
	other.Rule, other.Title, other.Fingerprint = "other", "harbor fails otherwise", fingerprint("other")
	w.play(w.pull(), red(other))
	w.wantIssues("Flake: harbor fails: 3", "Flake: harbor fails otherwise: 1")
}

func TestALockedIssueIsContinued(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake))
	w.AddLabel(1, fake.Maintainer, "area/network")
	w.Edit(1, func(i *fake.Issue) { i.Locked = true })
	w.play(w.pull(), red(flake))
	w.wantIssues("Flake: harbor fails: 1 (closed)", "Flake: harbor fails (part 2): 1")
	if !slices.Contains(w.issue("part 2").Labels, "area/network") {
		t.Error("the labels were not carried over")
	}
}

func TestAnEmptyOrFailedListingOpensNothing(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*world){
		"empty": func(w *world) { w.Configure(func(s *fake.Settings) { s.BlankListings = true }) },
		"failed": func(w *world) {
			w.Intercept(func(r fake.Request) fake.Fault {
				return map[bool]fake.Fault{true: fake.BadGateway}[r.Method == "GET" && strings.HasSuffix(r.Path, "/issues")]
			})
		},
	} {
		w := quietWorld(t)
		w.play(nil, red(flake))
		spoil(w)
		pull := w.pull()
		run := w.add(pull, red(flake))
		if _, err := w.bot().Run(t.Context(), bot.Request{Run: run.ID}); err == nil || !strings.Contains(err.Error(), "cannot list the issues") {
			t.Errorf("%s: got the error %v", name, err)
		}
		w.wantIssues("Flake: harbor fails: 1")
		w.want(w.comment(pull), unclear, "Its history could not be read")

		w.Intercept(nil)
		w.Configure(func(s *fake.Settings) { s.BlankListings = false })
		w.triage(run)
		w.wantIssues("Flake: harbor fails: 2")
		w.want(w.comment(pull), notThisPR)
	}
}

func TestRecordsOfANewerReleaseAreLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red(flake))
	w.Edit(1, func(i *fake.Issue) { i.Body = strings.Replace(i.Body, fmt.Sprint(":v", stored.Version), ":v99", 1) })
	w.writesNothing(func() { w.play(nil, red(flake)) })
	w.want(w.log(), "newer release")
}
