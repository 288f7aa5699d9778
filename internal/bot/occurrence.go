package bot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// mostRetried is how many of a job's retried tests are recorded.
const mostRetried = 3

// varying matches what makes one job's gap differ from the same gap in another: generated names, and numbers.
var varying = regexp.MustCompile(`-[a-z0-9]*[0-9][a-z0-9]*\b|\b[0-9][0-9.:]*\b`)

// causes returns those of a failed job that are recorded: a few, each fingerprint once.
func (f *examined) causes() (causes []verdict.Cause) {
	if !f.red() {
		return nil
	}
	for _, c := range f.verdict.Causes {
		if len(causes) < mostCauses && !slices.ContainsFunc(causes, func(o verdict.Cause) bool { return o.Fingerprint == c.Fingerprint }) {
			causes = append(causes, c)
		}
	}
	return causes
}

func (f *examined) has(fingerprint string) bool {
	return slices.ContainsFunc(f.causes(), func(c verdict.Cause) bool { return c.Fingerprint == fingerprint })
}

// unexplained names the failures that no recorded cause stands for. They withhold "Probably not".
func (f *examined) unexplained() []string {
	recorded := f.causes()
	if len(recorded) == 0 {
		return testsWith(f.verdict, verdict.Failed)
	}
	names := slices.DeleteFunc(slices.Clone(f.verdict.Unexplained), func(test string) bool {
		return slices.ContainsFunc(f.verdict.Causes, func(c verdict.Cause) bool { return c.Complaint && slices.Contains(c.Tests, test) })
	})
	for _, c := range f.verdict.Causes {
		if !f.has(c.Fingerprint) {
			names = append(names, cmp.Or(strings.Join(c.Tests, ", "), c.Title))
		}
	}
	return names
}

// testsOf returns the failed tests that a cause explains.
func (f *examined) testsOf(c verdict.Cause) []verdict.Test {
	return slices.DeleteFunc(slices.Clone(f.verdict.Tests), func(test verdict.Test) bool {
		return test.Status != verdict.Failed || !slices.Contains(c.Tests, test.Name)
	})
}

func (f *examined) sourcesOf(c verdict.Cause) (sources []string) {
	for _, test := range f.testsOf(c) {
		if test.Source != "" {
			sources = append(sources, test.Source)
		}
	}
	return sources
}

// retried returns the tests that failed and then passed inside the job, where their complaint is known.
func (f *examined) retried() []verdict.Test {
	return slices.DeleteFunc(slices.Clone(f.verdict.Tests), func(test verdict.Test) bool {
		return !test.Retried || test.Status != verdict.Passed || test.Fingerprint == "" || test.Assertion == nil
	})
}

// occurrences turns a job into its hits: one for each cause, or one unexplained, and then one for each test that passed on a retry.
func (a assessor) occurrences(t *triageRun, f *examined) []tracker.Occurrence {
	retried := f.retried()
	if !f.red() && len(retried) == 0 {
		return nil
	}
	base := tracker.Occurrence{Base: t.origin.base(), Tested: t.run.Created}
	base.Hit = stored.Hit{Sighting: t.sighting(f.job, a.now), Runner: runnerLabels(f.job)}
	base.OnDefault = t.origin.lane == stored.DefaultBranch || (t.origin.pull != nil && t.origin.pull.BaseBranch == a.repo.DefaultBranch)
	var all []tracker.Occurrence
	if f.red() {
		all = f.failures(base)
	}
	for _, test := range retried[:min(len(retried), mostRetried)] {
		if !slices.ContainsFunc(all, func(o tracker.Occurrence) bool { return o.Hit.Fingerprint == test.Fingerprint }) {
			all = append(all, retriedOccurrence(base, test))
		}
	}
	return all
}

// failures returns a failed job's hits, which share its time. The first holds what concerns the whole job.
func (f *examined) failures(base tracker.Occurrence) (all []tracker.Occurrence) {
	base.Hit.Soft = f.soft
	for _, c := range f.causes() {
		all = append(all, f.causeOccurrence(base, c))
	}
	unexplained := clipAll(f.unexplained(), mostNames, longestName)
	if len(all) == 0 {
		base.Hit.Fingerprint, base.Hit.Title, base.Hit.Outcome = stored.Unexplained, "No cause was found", f.verdict.Outcome
		base.Hit.Tests, base.Proof = unexplained, render.HitProof(f.verdict, nil)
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
	first.Unexplained = unexplained
	for _, gap := range clipAll(slices.Concat(f.missing, f.verdict.Gaps), mostNames, longestSentence/2) {
		gap = varying.ReplaceAllString(gap, "…")
		if !slices.Contains(first.Gaps, gap) {
			first.Gaps = append(first.Gaps, gap)
		}
	}
	return all
}

func (f *examined) causeOccurrence(base tracker.Occurrence, c verdict.Cause) tracker.Occurrence {
	o := withCause(base, c)
	o.Cause.NoCluster = c.Complaint && len(f.verdict.Snapshots) == 0
	o.Proof = render.HitProof(f.verdict, &c)
	for _, test := range f.testsOf(c) {
		if o.Hit.Test == "" && !test.Step {
			o.Hit.Test = clip(test.Name, longestName)
		}
		if test.Fingerprint != "" && test.Fingerprint != c.Fingerprint {
			o.Complaints = append(o.Complaints, test.Fingerprint)
		}
	}
	return o
}

// retriedOccurrence stands for a failure that was never diagnosed, since its test passed in the end.
func retriedOccurrence(base tracker.Occurrence, test verdict.Test) tracker.Occurrence {
	said, _, _ := strings.Cut(strings.TrimSpace(test.Assertion.Text), "\n")
	c := verdict.Cause{
		Title: ticked(test.Name) + " fails: " + ticked(said), Summary: ticked(test.Name) + " failed, and passed when it was retried.",
		Outcome: verdict.Unknown, Class: verdict.Undetermined, Complaint: true, Fingerprint: test.Fingerprint,
		Tests: []string{test.Name}, Evidence: []verdict.Evidence{*test.Assertion},
	}
	o := withCause(base, c)
	o.Cause.Retried, o.Cause.NoCluster, o.Hit.Retried, o.Hit.Test = true, true, true, o.Hit.Tests[0]
	o.Proof = o.Cause.Quote
	return o
}

func withCause(o tracker.Occurrence, c verdict.Cause) tracker.Occurrence {
	o.Aliases = c.Aliases
	o.Cause = stored.Cause{
		Rule: clip(c.Rule, longestName), Title: clip(c.Title, longestSentence/2), Class: c.Class, Outcome: c.Outcome,
		Summary: clip(c.Summary, longestSentence), Remedy: clip(c.Remedy, longestSentence), Quote: render.Quote(c), Run: o.Hit.Run,
		Key: clip(c.Key, longestName*2/3), Complaint: c.Complaint, Vague: c.Vague,
	}
	o.Hit.Fingerprint, o.Hit.Rule, o.Hit.Title = c.Fingerprint, o.Cause.Rule, o.Cause.Name()
	o.Hit.Class, o.Hit.Outcome, o.Hit.Vague = c.Class, c.Outcome, c.Vague
	o.Hit.Tests, o.Hit.Images = clipAll(c.Tests, mostNames, longestName), clipAll(c.Images, mostNames, longestName)
	return o
}
