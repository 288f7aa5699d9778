package bot

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// What a record keeps of untrusted text is bounded, so that an artifact cannot fill an issue's body.
const (
	longestName     = 120
	longestSentence = 400
	mostNames       = 8
	mostFailedTests = 40
	mostCauses      = 8
)

var perRunLabel = regexp.MustCompile(`\d{7}`)

// clip is how text from outside gets into a record.
func clip(text string, most int) string { return markup.Truncate(markup.Line(redact.Text(text)), most) }

func clipAll(texts []string, count, length int) (clipped []string) {
	for _, text := range texts[:min(len(texts), count)] {
		clipped = append(clipped, clip(text, length))
	}
	return clipped
}

// sighting describes a job of the run, with no cause yet.
func (t *triageRun) sighting(job github.Job, now func() time.Time) stored.Sighting {
	s := stored.Sighting{
		Run: t.run.ID, Attempt: t.Attempt, Job: job.ID, JobName: clip(job.Name, longestName), WorkflowID: t.run.WorkflowID,
		Time: cmp.Or(job.Completed, now()), Provisional: job.Running, Backfill: t.backfill,
	}
	if o := t.origin; o != nil {
		s.Lane, s.Commit = o.lane, o.commit
		if o.pull != nil {
			s.Pull, s.Author, s.BackportOf = o.pull.Number, o.pull.Author, o.backportOf()
		}
	}
	return s
}

// section identifies a job's section of the comment.
func (t *triageRun) section(job github.Job) stored.Section {
	s := stored.Section{
		Workflow: clip(cmp.Or(t.run.Path, t.run.Name), longestName), JobName: clip(job.Name, longestSentence), Ordinal: ordinal(job, t.jobs),
		Run: t.run.ID, Attempt: t.Attempt, Job: job.ID, Provisional: job.Running,
	}
	if o := t.origin; o != nil {
		s.Commit, s.Base, s.Fork = o.commit, o.base(), o.lane == stored.Fork
		s.Queued = t.inMergeQueue()
	}
	return s
}

func passedTests(v *verdict.Verdict) []string {
	names := testsWith(v, verdict.Passed)
	return clipAll(names, len(names), longestName)
}

func passedSteps(job github.Job) []string {
	names := stepsWith(job, github.Success)
	return clipAll(names, len(names), longestName)
}

func (f *examined) success(t *triageRun) tracker.Success {
	return tracker.Success{Section: t.section(f.job), Tests: passedTests(f.verdict), Steps: passedSteps(f.job)}
}

// pass describes what passed in a job. A test that passed under one name and failed under the same has not.
func (f *examined) pass(t *triageRun, now func() time.Time) tracker.Pass {
	pass := tracker.Pass{Sighting: t.sighting(f.job, now), Partly: f.red()}
	failed := testsWith(f.verdict, verdict.Failed)
	failed = clipAll(failed, len(failed), longestName)
	pass.Tests = slices.DeleteFunc(passedTests(f.verdict), func(name string) bool { return slices.Contains(failed, name) })
	if !f.red() {
		pass.Steps = passedSteps(f.job)
	}
	return pass
}

// runnerLabels leaves out the labels that are made for one run, and so can be in no pattern.
func runnerLabels(job github.Job) []string {
	return clipAll(slices.DeleteFunc(slices.Clone(job.Labels), perRunLabel.MatchString), mostNames, longestName/2)
}

func (a assessor) report(t *triageRun, f *examined) Failure {
	s, v := t.section(f.job), f.verdict
	s.Partial, s.Soft, s.Outcome, s.Findings = f.partial, f.soft, v.Outcome, f.findings
	s.TimedOut = f.job.Conclusion == github.Cancelled || f.job.Conclusion == github.TimedOut
	s.Failed, s.Passed = clipAll(testsWith(v, verdict.Failed), mostFailedTests, longestName), len(testsWith(v, verdict.Passed))
	s.FailedSteps = clipAll(stepsWith(f.job, github.Failure, github.Cancelled), mostNames, longestName)
	s.Unexplained, s.Quote = clipAll(f.unexplained(), mostNames, longestName), render.Complaint(v, f.unexplained())
	s.Missing, s.Warnings = clipAll(f.missing, mostNames, longestSentence), a.problems[:min(len(a.problems), mostNames)]
	s.Proofs = render.Proofs(v, t.run.ID, f.artifacts)
	if pull := t.origin.pull; pull != nil && pull.BaseBranch != a.repo.DefaultBranch {
		s.BaseBranch = clip(pull.BaseBranch, longestName)
	}
	tracker.Conclude(&s)
	v.Gaps = slices.Concat(s.Missing, v.Gaps)
	failure := Failure{Section: s, Verdict: v}
	if len(s.Findings) > 0 && s.Findings[0].Issue != 0 && s.Findings[0].Issue < dryRunNumbers {
		failure.IssueURL = a.site.IssueURL(s.Findings[0].Issue)
	}
	return failure
}

// jobRun describes an ended job for the week's totals. Jobs holds all those of its run.
func (s *session) jobRun(run github.Run, job github.Job, jobs []github.Job) tracker.JobRun {
	return tracker.JobRun{
		Run: run.ID, Attempt: job.Attempt, Job: job.ID, Name: clip(job.Name, longestName), Runner: runnerLabels(job), Ended: job.Completed,
		Red: job.Conclusion != github.Success, OnDefault: s.laneOf(run, jobs) == stored.DefaultBranch,
	}
}
