package bot_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot"
	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	storyWeeks  = 26
	runsPerWeek = 24
	armRunner   = "big-arm"
	// relabelledAfter is the week after whose digest a maintainer calls one flake a failing test.
	relabelledAfter = 19
)

// plot is a cause, the weeks in which it strikes (from 0, the last left out), and in how many of a hundred runs.
type plot struct {
	verdict.Cause
	from, until, percent int
}

var (
	fixedAndBack = cause("kamaji", verdict.Flake)
	fixedForGood = cause("bucket", verdict.Flake)
	leftToRot    = cause("drbd", verdict.Flake)
	keptFrozen   = cause("velero", verdict.Flake)
	relabelled   = cause("cilium", verdict.Flake)
	notPlanned   = cause("mirror", verdict.Infrastructure)
	duplicate    = cause("quay", verdict.Infrastructure)
	regression   = cause("openapi", verdict.Defect)
	// onlyOnArm strikes one runner label alone. So do the three hits of armByChance, but they are too few to mean anything.
	onlyOnArm   = cause("ceph", verdict.Flake)
	armByChance = cause("coredns", verdict.Flake)

	plots = []plot{
		{flake, 0, 26, 4}, {outage, 0, 26, 2}, {relabelled, 12, 26, 5}, {suspect, 3, 26, 3}, {onlyOnArm, 18, 26, 45},
		{fixedAndBack, 0, 6, 8}, {fixedAndBack, 14, 26, 3}, {fixedForGood, 0, 9, 9}, {leftToRot, 0, 3, 7}, {keptFrozen, 0, 3, 7},
		{notPlanned, 0, 8, 4}, {duplicate, 0, 8, 4},
	}
)

// story plays a busy repository, and keeps its own tally.
type story struct {
	*world
	*rand.Rand
	tally
	authors
	week, runs, chanceHits int
	// mainBroken is set while every run fails with the regression.
	mainBroken bool
}

func TestSixMonthsOfABusyRepository(t *testing.T) {
	s := &story{world: newWorld(t).unchecked(), Rand: rand.New(rand.NewPCG(2026, 37))}
	s.adjust = func(o *bot.Options) { o.Analyze = readVerdictOrLog }
	for s.week = range storyWeeks {
		for slot := range runsPerWeek {
			s.SetTime(monday.Add(time.Duration(s.week)*7*day + 7*time.Hour + time.Duration(slot)*6*time.Hour))
			if plant, ok := plantedIn(s.week); ok && slot == runsPerWeek/2 {
				s.playPlanted(plant)
			} else {
				s.playRun(slot)
			}
		}
		s.toWeek(s.week + 1)
		s.digest()
		s.check(s.world, s.week)
		s.checkRates()
		s.meddle()
	}
	t.Logf("%d runs, %d attempts, %d hits", s.runs, len(s.attempts), len(s.hits))
	s.checkIssues()
	s.publishCounts(t, s.runs, len(s.attempts))
	s.want(s.log(), "!warning")
}

// readVerdictOrLog gives the real analysis the jobs that left only a log.
func readVerdictOrLog(ctx context.Context, paths []string, options triage.Options) (*verdict.Verdict, error) {
	if len(paths) == 1 {
		return triage.Analyze(ctx, paths, options)
	}
	return readVerdict(ctx, paths, options)
}

func (s *story) checkIssues() {
	for name, want := range map[string]string{
		"harbor": "open", "kamaji": "open", "bucket": "completed", "drbd": "not_planned lifecycle/rotten", "velero": "open lifecycle/frozen",
		"mirror": "not_planned", "quay": "duplicate", "openapi": "completed kind/failing-test", "cilium": "open kind/failing-test",
		"kafka": "open", "registry": "open", "ceph": "open", "coredns": "open", cartTest.name: "open", loginTest.name: "open",
	} {
		issue := s.issue(name)
		got := map[bool]string{false: "open", true: issue.Reason}[issue.Closed]
		for _, label := range []string{"lifecycle/rotten", "lifecycle/frozen", "kind/failing-test"} {
			got += map[bool]string{true: " " + label}[issue.HasLabel(label)]
		}
		hits := countOf(s.hits, func(h talliedHit) bool {
			silenced := h.name == "mirror" && h.week >= s.forwardedFrom
			return s.filedUnder(h, h.week) == name && !silenced
		})
		if got != want || len(hitsOn(issue)) != hits {
			s.t.Errorf("the issue of %s is %q with %d hits, want %q with %d", name, got, len(hitsOn(issue)), want, hits)
		}
		if name == s.forwardedTo {
			hits += len(hitsOn(s.issue(s.forwarded)))
		}
		s.want(visible(issue.Body), fmt.Sprintf(" | %d |\n", hits))
	}
	s.want(s.issue("harbor").Body, "We are on it.")
	s.want(s.issue("kamaji").Body, "It is back")
	s.want(s.issue("ceph").Body, "runs on runners labelled `"+armRunner+"`**, and 0 of")
	s.want(s.issue("coredns").Body, "**How often:** 3 of")
	s.want(s.issue(cartTest.name).Body, "It is a proven flake.")
	s.want(s.issue(loginTest.name).Body, "It is a proven flake.")
	digests := s.issues("digest")
	if open := countOf(digests, func(i fake.Issue) bool { return !i.Closed }); open != 1 || len(digests) != storyWeeks {
		s.t.Errorf("%d of %d digests are open", open, len(digests))
	}
}

// checkRates compares each open issue's rate with the tally, and lets only the one true pattern be claimed.
func (s *story) checkRates() {
	for _, issue := range s.issues(": ") {
		name := nameIn(issue)
		if name != "ceph" {
			s.want(visible(issue.Body), "!runners labelled")
		}
		own := slices.DeleteFunc(slices.Clone(s.hits), func(h talliedHit) bool { return s.filedUnder(h, s.week) != name })
		// Two merged causes may strike one job, which a rate counts once.
		if issue.Closed || name == s.forwardedTo {
			continue
		}
		from := max(s.week-3, own[0].week)
		hits := countOf(own, func(h talliedHit) bool { return h.week >= from })
		if runs := countOf(s.attempts, func(a talliedAttempt) bool { return a.week >= from }); hits > 0 {
			s.want(visible(issue.Body), fmt.Sprintf("**How often:** %d of %d runs of this job (%d%%)", hits, runs, share(hits, runs)))
		}
	}
}

// playRun plays a run, and a rerun of it for half of the failures.
func (s *story) playRun(slot int) {
	s.runs++
	var pull *fake.Pull
	if slot%4 == 0 {
		s.merge(slot)
	} else {
		file := fmt.Sprint("apps/feature", s.runs, "/chart.yaml")
		if s.IntN(5) == 0 {
			// Some harmless changes are to parts that flake.
			file = []string{"internal/cart/price.go", "internal/login/form.go", "apps/harbor/values.yaml", "test/e2e/helpers.go", "go.sum"}[s.IntN(5)]
		}
		pull = s.AddPull(fake.Pull{Fork: s.IntN(5) == 0, Author: fmt.Sprint("author-", s.IntN(9)), Files: []string{file}})
	}
	if s.IntN(25) == 0 {
		s.triage(s.AddRun(fake.Run{Pull: pull, Jobs: []fake.Job{cancelled(newerPush)}}))
		return
	}
	j, causes := s.draw(pull, pull != nil && strings.Contains(pull.Files[0], "feature"))
	run := s.AddRun(fake.Run{Pull: pull, Jobs: []fake.Job{j, {Name: "unit", Conclusion: "success"}}})
	s.triageAndRead(run, causes)
	if j.Conclusion == "failure" && s.IntN(2) == 0 {
		s.wait(3 * time.Hour)
		if isOwnMistake(causes) {
			j = s.timed(pull, red(causes...), causes)
		} else {
			j, causes = s.draw(pull, false)
		}
		s.AddAttempt(run, j)
		s.triageAndRead(run, causes)
	}
	if pull != nil && len(s.Comments(pull.Number)) > 0 && s.IntN(30) == 0 {
		s.ThumbsDown(s.Comments(pull.Number)[0].ID)
		s.markedWrong(s.week, pull.Number)
	}
}

// merge moves the default branch on. In one week a commit breaks it, and another mends it two days later.
func (s *story) merge(slot int) {
	commit, wasBroken := s.Commit(), s.mainBroken
	s.mainBroken = s.week == 10 && 4 <= slot && slot < 12
	if wasBroken && !s.mainBroken {
		s.Close(s.issue("openapi").Number, "completed", commit)
	}
}

func isOwnMistake(causes []verdict.Cause) bool {
	return len(causes) == 1 && strings.HasPrefix(causes[0].Rule, "feature")
}

// triageAndRead triages a run's latest attempt, and notes what its pull request is told of a failure.
func (s *story) triageAndRead(run *fake.Run, causes []verdict.Cause) {
	s.triage(run)
	if run.Pull == nil || len(causes) == 0 {
		return
	}
	comment := s.comment(run.Pull)
	s.told(run.Pull.Number, isOwnMistake(causes), comment)
	if strings.HasPrefix(comment, thisPR) {
		s.markBlamed(run.Pull.Number)
	}
	if s.week > relabelledAfter && causes[0].Rule == relabelled.Rule {
		s.want(comment, "!"+notThisPR)
	}
}

// draw decides how an attempt ends, and enters it in the tally. MayErr allows a mistake of the pull request.
func (s *story) draw(pull *fake.Pull, mayErr bool) (fake.Job, []verdict.Cause) {
	runner := []string{armRunner, "ubuntu-latest", "ubuntu-latest"}[s.IntN(3)]
	var causes []verdict.Cause
	for _, p := range plots {
		strikes := p.from <= s.week && s.week < p.until && s.IntN(100) < p.percent
		if strikes && len(causes) < 2 && (p.Rule != onlyOnArm.Rule || runner == armRunner) {
			causes = append(causes, p.Cause)
		}
	}
	if s.week >= 23 && s.chanceHits < s.week-22 && runner == armRunner && len(causes) == 0 {
		causes, s.chanceHits = append(causes, armByChance), s.chanceHits+1
	}
	if s.mainBroken {
		causes = []verdict.Cause{regression}
	}
	j, luck := red(causes...), s.IntN(100)
	switch {
	case len(causes) > 0 && luck < 15 && !s.mainBroken:
		j = softRed(causes...)
	case len(causes) > 0:
	case luck < 2:
		v := withUnexplained(failure(), "billing")
		v.Gaps = []string{"No snapshot was collected."}
		j, causes = job("failure", v), []verdict.Cause{{}}
	case luck < 14:
		j, causes = cartTest.failing(s.Rand, cartTest.flake)
	case luck < 23:
		j, causes = loginTest.failing(s.Rand, loginTest.flake)
	case luck < 31 && mayErr:
		// The pull request's own mistake, in the chart that it adds.
		causes = []verdict.Cause{cause(fmt.Sprint("feature", s.runs), verdict.Defect)}
		j = red(causes...)
	default:
		j = green()
	}
	return s.timed(pull, on(j, runner), causes), causes
}

// timed gives a job its length, and enters it in the tally.
func (s *story) timed(pull *fake.Pull, j fake.Job, causes []verdict.Cause) fake.Job {
	minutes := 60 + 12*s.IntN(10)
	j.Started = s.Now().Add(-time.Duration(minutes) * time.Minute)
	s.enter(s.week, pull, j.Conclusion == "success", minutes, causes)
	return j
}

// meddle does what people do after reading a week's digest.
func (s *story) meddle() {
	number := func(c verdict.Cause) int { return s.issue(c.Components[0]).Number }
	switch s.week {
	case 2:
		s.AddLabel(number(keptFrozen), fake.Maintainer, "lifecycle/frozen")
		s.Edit(number(flake), func(i *fake.Issue) { i.Body, i.Assignees = "We are on it.\n\n"+i.Body, []string{fake.Maintainer} })
	case 4:
		s.Close(number(notPlanned), "not_planned", "")
		s.AddComment(number(duplicate), fake.Maintainer, fmt.Sprint("Duplicate of #", number(outage)))
		s.Close(number(duplicate), "duplicate", "")
		s.forward(duplicate, outage, s.week+1)
	case 5:
		s.Close(number(fixedAndBack), "completed", s.Commit())
	case 8:
		s.Commit()
		s.Close(number(fixedForGood), "completed", "")
	case relabelledAfter:
		s.RemoveLabel(number(relabelled), "kind/flake")
		s.AddLabel(number(relabelled), fake.Maintainer, "kind/failing-test")
	}
}
