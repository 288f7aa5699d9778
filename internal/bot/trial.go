package bot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// maxTrialExamples bounds each list of jobs in a trial's result.
const maxTrialExamples = 10

// trial collects what some rules change in the verdicts on past failures.
type trial struct {
	failures []triedFailure
	// passed holds the code on which each job passed.
	passed map[testedCode]bool
	// problems lists what is wrong with the rules and the configuration.
	problems []string
}

// testedCode is a job and what it tested: a commit or, where that is not known, a run.
type testedCode struct {
	workflow int64
	job      string
	code     string
}

type triedFailure struct {
	testedCode
	url string
	// cause is the one that the rules add or change, or nil.
	cause *verdict.Cause
	// displaced names the causes that the rules take over.
	displaced []string
}

func newTrial() *trial { return &trial{passed: map[testedCode]bool{}} }

// add takes the failures of one attempt, and notes which of its other jobs passed.
func (tr *trial) add(t *triageRun, failures []Failure, repoURL string) {
	code := t.run.Commit
	if !testsItsOwnCommit(t.run) {
		code = fmt.Sprint("run ", t.run.ID)
	}
	for _, job := range inAttempt(t.jobs, t.Attempt) {
		tested := testedCode{t.run.WorkflowID, job.Name, code}
		at := slices.IndexFunc(failures, func(f Failure) bool { return f.Section.Job == job.ID })
		if job.Conclusion == github.Success && (at < 0 || len(testsWith(failures[at].Verdict, verdict.Failed)) == 0) {
			tr.passed[tested] = true
		}
		if at >= 0 && failures[at].untried != nil {
			cause, displaced := changedCause(failures[at].untried.Causes, failures[at].Verdict.Causes)
			url := fmt.Sprint(repoURL, "/actions/runs/", t.run.ID, "/job/", job.ID)
			tr.failures = append(tr.failures, triedFailure{tested, url, cause, displaced})
		}
	}
}

// testsItsOwnCommit is false for a run that shows the default branch's commit whatever it tests.
func testsItsOwnCommit(run github.Run) bool {
	return slices.Contains([]string{"push", "pull_request", "schedule", "merge_group"}, run.Event)
}

// changedCause returns the first cause that a rule names only afterwards, and the names of those that are gone or no longer lead.
func changedCause(before, after []verdict.Cause) (cause *verdict.Cause, displaced []string) {
	among := func(causes []verdict.Cause, c verdict.Cause) bool {
		return slices.ContainsFunc(causes, func(other verdict.Cause) bool {
			return other.Rule == c.Rule && other.Fingerprint == c.Fingerprint && other.Class == c.Class && other.Outcome == c.Outcome
		})
	}
	if at := slices.IndexFunc(after, func(c verdict.Cause) bool { return c.Rule != "" && !among(before, c) }); at >= 0 {
		cause = &after[at]
	}
	for at, c := range before {
		if !among(after, c) || (at == 0 && !among(after[:1], c)) {
			displaced = append(displaced, fmt.Sprintf("%s (%s, %s)", c.Title, cmp.Or(c.Rule, "no rule"), c.Class))
		}
	}
	return cause, displaced
}

// String says, for each rule, what it explains, what it takes over, and what it may wrongly excuse. It holds untrusted text.
func (tr *trial) String() string {
	if len(tr.problems) == 0 {
		return tr.changes()
	}
	return "A rule with a mistake is left out. Mend these first:\n  " + strings.Join(tr.problems, "\n  ") + "\n\n" + tr.changes()
}

func (tr *trial) changes() string {
	byRule := map[string][]triedFailure{}
	for _, f := range tr.failures {
		if f.cause != nil {
			byRule[f.cause.Rule] = append(byRule[f.cause.Rule], f)
		} else if len(f.displaced) > 0 {
			byRule[""] = append(byRule[""], f)
		}
	}
	total := markup.Count(len(tr.failures), "failure")
	if len(byRule) == 0 {
		return "What would change: nothing. The rules explain 0 of " + total + " anew, take over no cause and excuse nothing."
	}
	lines := []string{"What would change:"}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		failures := byRule[rule]
		if rule == "" {
			lines = append(lines, "", fmt.Sprintf("In %d of %s a cause goes, and no rule names another.", len(failures), total))
			lines = append(lines, displacedLines(failures)...)
			continue
		}
		lines = append(lines, "", fmt.Sprintf("%s explains %d of %s.", rule, len(failures), total))
		lines = slices.Concat(lines, displacedLines(failures), tr.excusedLines(failures))
	}
	return strings.Join(lines, "\n")
}

func displacedLines(failures []triedFailure) []string {
	counts := map[string]int{}
	for _, f := range failures {
		for _, name := range f.displaced {
			counts[name]++
		}
	}
	if len(counts) == 0 {
		return []string{"  It takes over no other cause."}
	}
	lines := []string{"  It takes over:"}
	byCount := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(counts), byCount) {
		lines = append(lines, "    "+markup.Count(counts[name], "failure")+" of "+markup.Line(name))
	}
	return lines
}

// excusedLines lists the failures that the rule calls passing, though their job never passed on that code.
func (tr *trial) excusedLines(failures []triedFailure) []string {
	timesFailed := map[testedCode]int{}
	for _, f := range tr.failures {
		timesFailed[f.testedCode]++
	}
	excusing := slices.DeleteFunc(slices.Clone(failures), func(f triedFailure) bool {
		return f.cause.Class != verdict.Flake && f.cause.Class != verdict.Infrastructure
	})
	if len(excusing) == 0 {
		return []string{"  It would have excused none: it calls no failure a flake or infrastructure."}
	}
	doubtful := slices.DeleteFunc(excusing, func(f triedFailure) bool { return tr.passed[f.testedCode] })
	if len(doubtful) == 0 {
		return []string{"  Each failure that it would have excused also passed on the same code."}
	}
	slices.SortStableFunc(doubtful, func(a, b triedFailure) int { return timesFailed[b.testedCode] - timesFailed[a.testedCode] })
	lines := []string{"  It would have excused " + markup.Count(len(doubtful), "failure") + " that never passed on the same code:"}
	for _, f := range doubtful[:min(len(doubtful), maxTrialExamples)] {
		tries := "never rerun"
		if n := timesFailed[f.testedCode]; n > 1 {
			tries = fmt.Sprint("failed ", n, " times")
		}
		lines = append(lines, "    "+f.url+" ("+tries+")")
	}
	if len(doubtful) > maxTrialExamples {
		lines = append(lines, fmt.Sprint("    and ", len(doubtful)-maxTrialExamples, " more"))
	}
	return lines
}
