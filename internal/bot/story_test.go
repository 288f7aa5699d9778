package bot_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	storyWeeks  = 26
	runsPerWeek = 40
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
	notPlanned   = cause("mirror", verdict.Infrastructure)
	duplicate    = cause("quay", verdict.Infrastructure)
	regression   = cause("openapi", verdict.Defect)

	plots = []plot{
		{flake, 0, 26, 8}, {outage, 0, 26, 5}, {cause("cilium", verdict.Flake), 12, 26, 6}, {suspect, 3, 26, 3},
		{fixedAndBack, 0, 6, 8}, {fixedAndBack, 14, 26, 5}, {fixedForGood, 0, 9, 9}, {leftToRot, 0, 3, 7}, {keptFrozen, 0, 3, 7},
		{notPlanned, 0, 26, 4}, {duplicate, 0, 26, 4}, {regression, 10, 11, 45},
	}
)

// story plays a busy repository, and keeps its own tally.
type story struct {
	*world
	*rand.Rand
	tally
	week int
	runs int
}

func TestSixMonthsOfABusyRepository(t *testing.T) {
	s := &story{world: newWorld(t).unchecked(), Rand: rand.New(rand.NewPCG(2026, 37))}
	for s.week = range storyWeeks {
		for slot := range runsPerWeek {
			s.SetTime(monday.Add(time.Duration(s.week)*7*day + 7*time.Hour + time.Duration(slot)*4*time.Hour))
			s.playRun(slot)
		}
		s.toWeek(s.week + 1)
		s.digest()
		s.check(s.world, s.week)
		s.meddle()
	}
	t.Logf("%d runs, %d attempts, %d hits", s.runs, len(s.attempts), len(s.hits))

	for title, want := range map[string]string{
		"harbor": "open", "kamaji": "open", "bucket": "completed", "drbd": "not_planned lifecycle/rotten", "velero": "open lifecycle/frozen",
		"mirror": "not_planned", "quay": "duplicate", "openapi": "completed", "cilium": "open", "kafka": "open", "registry": "open",
	} {
		issue := s.issue(title)
		got := map[bool]string{false: "open", true: issue.Reason}[issue.Closed]
		for _, label := range []string{"lifecycle/rotten", "lifecycle/frozen"} {
			got += map[bool]string{true: " " + label}[issue.HasLabel(label)]
		}
		if hits := s.hitsFiledUnder(title); got != want || len(hitsOn(issue)) != hits {
			t.Errorf("the issue of %s is %q with %d hits, want %q with %d", title, got, len(hitsOn(issue)), want, hits)
		}
		s.want(visible(issue.Body), fmt.Sprintf(" | %d |\n", len(hitsOn(issue))))
	}
	s.want(s.issue("harbor").Body, "We are on it.")
	s.want(s.issue("kamaji").Body, "It is back")
	if open := slices.DeleteFunc(s.issues("digest"), func(i fake.Issue) bool { return i.Closed }); len(open) != 1 || len(s.issues("digest")) != storyWeeks {
		t.Errorf("%d of %d digests are open", len(open), len(s.issues("digest")))
	}
	s.want(s.log(), "!warning")
}

// playRun plays a run, and a rerun of it for half of the failures.
func (s *story) playRun(slot int) {
	s.runs++
	var pull *fake.Pull
	if slot%6 == 0 {
		s.Commit()
	} else {
		pull = s.AddPull(fake.Pull{Fork: s.IntN(5) == 0, Author: fmt.Sprint("author-", s.IntN(9)), Files: []string{fmt.Sprint("apps/feature", s.runs, "/chart.yaml")}})
	}
	if s.IntN(25) == 0 {
		s.triage(s.AddRun(fake.Run{Pull: pull, Jobs: []fake.Job{cancelled(newerPush)}}))
		return
	}
	j := s.draw(pull)
	run := s.AddRun(fake.Run{Pull: pull, Jobs: []fake.Job{j, {Name: "unit", Conclusion: "success"}}})
	s.triage(run)
	if j.Conclusion == "failure" && s.IntN(2) == 0 {
		s.wait(3 * time.Hour)
		s.AddAttempt(run, s.draw(pull))
		s.triage(run)
	}
	if pull != nil && len(s.Comments(pull.Number)) > 0 && s.IntN(30) == 0 {
		s.ThumbsDown(s.Comments(pull.Number)[0].ID)
		s.markedWrong(s.week, pull.Number)
	}
}

// draw decides how an attempt ends, and enters it in the tally.
func (s *story) draw(pull *fake.Pull) fake.Job {
	var causes []verdict.Cause
	for _, p := range plots {
		if p.from <= s.week && s.week < p.until && s.IntN(100) < p.percent && len(causes) < 2 {
			causes = append(causes, p.Cause)
		}
	}
	j, luck := red(causes...), s.IntN(100)
	switch {
	case len(causes) > 0 && luck < 15:
		j = softRed(causes...)
	case len(causes) > 0:
	case luck < 4:
		v := withUnexplained(failure(), "billing")
		v.Gaps = []string{"No snapshot was collected."}
		j, causes = job("failure", v), []verdict.Cause{{}}
	case luck < 10 && pull != nil:
		// The pull request's own mistake, in the chart that it adds.
		causes = []verdict.Cause{cause(fmt.Sprint("feature", s.runs), verdict.Defect)}
		j = red(causes...)
	default:
		j = green()
	}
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
	case 10:
		s.Close(number(regression), "completed", s.Commit())
	}
}
