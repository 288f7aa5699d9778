package bot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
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

// varying matches what makes one job's gap differ from the same gap in another: generated names, and numbers.
var varying = regexp.MustCompile(`-[a-z0-9]*[0-9][a-z0-9]*\b|\b[0-9][0-9.:]*\b`)

// clip is how text from outside gets into a record.
func clip(text string, most int) string { return markup.Truncate(markup.Line(redact.Text(text)), most) }

func clipAll(texts []string, count, length int) (clipped []string) {
	for _, text := range texts[:min(len(texts), count)] {
		clipped = append(clipped, clip(text, length))
	}
	return clipped
}

func causeRecord(c verdict.Cause, run int64) stored.Cause {
	return stored.Cause{
		Rule: clip(c.Rule, longestName), Title: clip(c.Title, longestSentence/2), Class: c.Class, Outcome: c.Outcome,
		Summary: clip(c.Summary, longestSentence), Remedy: clip(c.Remedy, longestSentence), Quote: render.Quote(c.Evidence), Run: run,
	}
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

// causes returns those of the verdict that are recorded: a few, each fingerprint once.
func (f *examined) causes() (causes []verdict.Cause) {
	for _, c := range f.verdict.Causes {
		if len(causes) < mostCauses && !slices.ContainsFunc(causes, func(o verdict.Cause) bool { return o.Fingerprint == c.Fingerprint }) {
			causes = append(causes, c)
		}
	}
	return causes
}

// unexplained counts the tests of causes that were not recorded too, so that they withhold "Probably not".
func (f *examined) unexplained() []string {
	if len(f.verdict.Causes) == 0 {
		return testsWith(f.verdict, verdict.Failed)
	}
	names := slices.Clone(f.verdict.Unexplained)
	for _, c := range f.verdict.Causes[min(len(f.verdict.Causes), mostCauses):] {
		names = append(names, cmp.Or(strings.Join(c.Tests, ", "), c.Title))
	}
	return names
}

// occurrences turns a failure into a hit for each cause, or into one unexplained hit.
func (a assessor) occurrences(t *triageRun, f *examined) []tracker.Occurrence {
	base := tracker.Occurrence{Hit: stored.Hit{Sighting: t.sighting(f.job, a.now)}, Base: t.origin.base(), Tested: t.run.Created}
	base.Hit.Soft = f.soft
	base.OnDefault = t.origin.lane == stored.DefaultBranch || (t.origin.pull != nil && t.origin.pull.BaseBranch == a.repo.DefaultBranch)
	var all []tracker.Occurrence
	for _, c := range f.causes() {
		o := base
		o.Cause, o.Aliases, o.Proof = causeRecord(c, t.run.ID), c.Aliases, render.HitProof(f.verdict, &c)
		o.Hit.Fingerprint, o.Hit.Rule, o.Hit.Title, o.Hit.Class, o.Hit.Outcome = c.Fingerprint, o.Cause.Rule, o.Cause.Title, c.Class, c.Outcome
		o.Hit.Tests, o.Hit.Images = clipAll(c.Tests, mostNames, longestName), clipAll(c.Images, mostNames, longestName)
		all = append(all, o)
	}
	if len(all) == 0 {
		base.Hit.Fingerprint, base.Hit.Title, base.Hit.Outcome = stored.Unexplained, "No cause was found", f.verdict.Outcome
		base.Hit.Tests, base.Proof = clipAll(f.unexplained(), mostNames, longestName), render.HitProof(f.verdict, nil)
		if f.verdict.Outcome == verdict.NoEvidence {
			base.Hit.Title = "Too little evidence to find a cause"
		}
		all = append(all, base)
	}
	seconds := 0
	if !f.job.Started.IsZero() {
		seconds = max(int(base.Hit.Time.Sub(f.job.Started).Seconds()), 0)
	}
	for i := range all {
		all[i].Hit.Seconds = seconds / len(all)
	}
	first := &all[0].Hit
	first.Seconds += seconds % len(all)
	first.Unexplained = clipAll(f.unexplained(), mostNames, longestName)
	for _, gap := range clipAll(slices.Concat(f.missing, f.verdict.Gaps), mostNames, longestSentence/2) {
		if gap = varying.ReplaceAllString(gap, "…"); !slices.Contains(first.Gaps, gap) {
			first.Gaps = append(first.Gaps, gap)
		}
	}
	return all
}

// section identifies a job's section of the comment.
func (t *triageRun) section(job github.Job) stored.Section {
	s := stored.Section{
		Workflow: clip(cmp.Or(t.run.Path, t.run.Name), longestName), JobName: clip(job.Name, longestSentence), Ordinal: ordinal(job, t.jobs),
		Run: t.run.ID, Attempt: t.Attempt, Job: job.ID, Provisional: job.Running,
	}
	if o := t.origin; o != nil {
		s.Commit, s.Base, s.Fork = o.commit, o.base(), o.lane == stored.Fork
	}
	return s
}

func (f *examined) success(t *triageRun) tracker.Success {
	tests, steps := testsWith(f.verdict, verdict.Passed), stepsWith(f.job, github.Success)
	return tracker.Success{Section: t.section(f.job), Tests: clipAll(tests, len(tests), longestName), Steps: clipAll(steps, len(steps), longestName)}
}

func (a assessor) report(t *triageRun, f *examined) Failure {
	s, v := t.section(f.job), f.verdict
	s.Partial, s.Soft, s.Outcome, s.Findings = f.partial, f.soft, v.Outcome, f.findings
	s.TimedOut = f.job.Conclusion == github.Cancelled || f.job.Conclusion == github.TimedOut
	s.Failed, s.Passed = clipAll(testsWith(v, verdict.Failed), mostFailedTests, longestName), len(testsWith(v, verdict.Passed))
	s.FailedSteps = clipAll(stepsWith(f.job, github.Failure, github.Cancelled), mostNames, longestName)
	s.Unexplained, s.Quote = clipAll(f.unexplained(), mostNames, longestName), render.Complaint(v)
	s.Missing, s.Warnings = clipAll(f.missing, mostNames, longestSentence), a.problems[:min(len(a.problems), mostNames)]
	s.Proofs = render.Proofs(v, t.run.ID, f.artifacts)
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
		Run: run.ID, Attempt: job.Attempt, Job: job.ID, Name: clip(job.Name, longestName), Ended: job.Completed,
		Red: job.Conclusion != github.Success, OnDefault: s.laneOf(run, jobs) == stored.DefaultBranch,
	}
}
