package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var badges = map[stored.Assessment]string{
	stored.ThisPR:    "🔴 Probably this PR",
	stored.Broken:    "🟠 The default branch is broken",
	stored.Unclear:   "⚪ Unclear",
	stored.NotThisPR: "🟡 Probably not this PR",
}

// AssessmentName returns an assessment in words.
func AssessmentName(a stored.Assessment) string {
	_, name, _ := strings.Cut(badges[a], " ")
	return name
}

// Comment returns a pull request's comment, with its record. To fit GitHub's limit it drops detail: first the proofs,
// a level at a time, then all but a line for each job after the first, and last the jobs that matter least.
func (s Site) Comment(c stored.Comment) string {
	c.Sections = slices.Clone(c.Sections)
	slices.SortStableFunc(c.Sections, ByUrgency)
	for terse := false; ; {
		body := stored.Encode(c) + s.Sections(c.Sections, terse)
		switch {
		case len(body) <= stored.MaxBody:
			return body
		case dropProofs(c.Sections):
		case !terse:
			terse = true
		case dropQuotes(c.Sections):
		default:
			c.Sections = c.Sections[:len(c.Sections)*9/10]
		}
	}
}

// ByUrgency puts first the section that asks most of the author.
func ByUrgency(a, b stored.Section) int {
	rank := func(s stored.Section) int {
		if s.Resolved() {
			return len(badges) * 2
		}
		if s.Soft {
			return tracker.Urgency(s.Assessment)*2 + 1
		}
		return tracker.Urgency(s.Assessment) * 2
	}
	return rank(a) - rank(b)
}

// dropProofs drops the most detailed level that any section still has.
func dropProofs(sections []stored.Section) bool {
	most := 0
	for _, s := range sections {
		most = max(most, len(s.Proofs))
	}
	for i := range sections {
		if most > 0 && len(sections[i].Proofs) == most {
			sections[i].Proofs = sections[i].Proofs[1:]
		}
	}
	return most > 0
}

// dropQuotes takes out of the record what a one-line section does not show.
func dropQuotes(sections []stored.Section) (dropped bool) {
	for i := 1; i < len(sections); i++ {
		s := &sections[i]
		s.Quote, s.Findings = "", slices.Clone(s.Findings)
		for j := range s.Findings {
			f := &s.Findings[j]
			dropped = dropped || f.Quote+f.Summary+f.Remedy != ""
			f.Quote, f.Summary, f.Remedy = "", "", ""
		}
	}
	return dropped
}

// Sections returns the visible part of a comment, from sections in order of urgency.
func (s Site) Sections(sections []stored.Section, terse bool) string {
	var blocks, lines, warnings []string
	open := slices.DeleteFunc(slices.Clone(sections), stored.Section.Resolved)
	if len(open) == 0 {
		blocks = append(blocks, "### ✅ Resolved: what failed has since run and passed")
	}
	for i, job := range open {
		switch {
		case i == 0:
			blocks = append(blocks, s.section("###", job, len(open)-1))
		case terse:
			lines = append(lines, s.jobLink(job)+": "+heading(job))
		default:
			blocks = append(blocks, "---", s.section("####", job, 0))
		}
		warnings = append(warnings, job.Warnings...)
	}
	for _, job := range sections[len(open):] {
		lines = append(lines, s.resolved(job, len(open) > 0))
	}
	slices.Sort(warnings)
	return report.Join(append(blocks, bullets(lines...), Warnings(slices.Compact(warnings)),
		small("flaketriage"+when(len(open) > 0, " · Wrong? React with 👎, and the weekly digest tells the maintainers.")))...)
}

// Warnings returns a box of things that are wrong with the repository's set-up, or "".
func Warnings(warnings []string) string {
	const most = 5
	if len(warnings) == 0 {
		return ""
	}
	lines := each(warnings[:min(len(warnings), most)], text)
	lines = append(lines, when(len(warnings) > most, fmt.Sprintf("and %d more, in the job's log", len(warnings)-most)))
	return "> [!WARNING]\n> For the maintainers:\n> - " + joined("\n> - ", lines...)
}

func (s Site) jobLink(job stored.Section) string {
	return s.link(cmp.Or(code(job.JobName), "job"), jobPath(job.Run, job.Job))
}

func (s Site) resolved(job stored.Section, marked bool) string {
	passed := s.run(job.Green.Run)
	if job.Green.Run == job.Run {
		passed = s.link(fmt.Sprint("attempt ", job.Green.Attempt), runPath(job.Run)) + ", with no change to the code"
	}
	failure := title(job) + issueOf(job)
	return sentences(when(marked, "✅ Resolved:"), s.jobLink(job), "passed in", passed+".", "It had failed with:", failure+".")
}

func issueOf(job stored.Section) string {
	if f, ok := lead(job); ok && f.Issue+f.KnownIssue > 0 {
		return " (" + ref(cmp.Or(f.KnownIssue, f.Issue)) + ")"
	}
	return ""
}

// lead returns the finding that a section's assessment comes from. There is none where an unexplained failure decides it.
func lead(job stored.Section) (stored.Finding, bool) {
	if len(job.Findings) == 0 || job.Findings[0].Assessment != job.Assessment {
		return stored.Finding{}, false
	}
	return job.Findings[0], true
}

func heading(job stored.Section) string {
	badge := badges[job.Assessment]
	if f, _ := lead(job); f.Fix != nil && !f.HasFix {
		badge = strings.Replace(badge, "is broken", "was broken", 1)
	}
	return badge + ": " + title(job)
}

func title(job stored.Section) string {
	switch f, ok := lead(job); {
	case ok:
		return causeTitle(f.Cause)
	case len(job.Unexplained) > 0:
		return "no cause was found for " + names(job.Unexplained)
	case job.Outcome == verdict.NoEvidence:
		return "too little evidence to find a cause"
	default:
		return "no cause was found"
	}
}

func causeTitle(c stored.Cause) string {
	return text(c.Title) + when(c.Outcome != verdict.Identified && !c.Complaint, " (suspected)")
}

func (s Site) section(level string, job stored.Section, others int) string {
	f, hasLead := lead(job)
	quote, rest := job.Quote, job.Findings
	if hasLead {
		quote, rest = f.Quote, rest[1:]
	}
	var proof string
	if len(job.Proofs) > 0 {
		proof = markup.Details("Proof and timeline", job.Proofs[0])
	}
	return report.Join(
		level+" "+heading(job)+"\n**Next:** "+s.next(job),
		sentences(s.whatFailed(job), summary(f.Cause), otherJobs(others)),
		quote,
		when(hasLead, s.reasons(f)),
		bullets(slices.Concat(each(rest, s.alsoFound), s.caveats(job))...),
		proof,
		small(s.footer(job)),
	)
}

// summary is empty for a test's own error, where it would only repeat the title and the quotation.
func summary(c stored.Cause) string { return when(!c.Complaint || c.Rule != "", sentence(c.Summary)) }

func otherJobs(n int) string {
	if n == 1 {
		return "The other failed job is below."
	}
	return when(n > 1, fmt.Sprintf("The other %d failed jobs are below.", n))
}

func (s Site) whatFailed(job stored.Section) string {
	what := s.jobLink(job) + " failed"
	if job.Soft {
		what = s.jobLink(job) + " stayed green, but tolerated a failure"
	} else if job.TimedOut {
		what = s.jobLink(job) + " ran out of time"
	}
	return when(job.Queued, "In the merge queue, with any PRs ahead of this one, ") + what +
		when(len(job.Failed) > 0, " in "+names(job.Failed)) +
		when(job.Passed > 0, "; "+markup.Count(job.Passed, "other test")+" passed") + "."
}

func (s Site) alsoFound(f stored.Finding) string {
	inTests := when(len(f.Tests) > 0 && !f.Complaint, ", in "+names(f.Tests))
	return sentences(badges[f.Assessment]+inTests+": "+causeTitle(f.Cause)+".", s.tracked(f))
}

func (s Site) caveats(job stored.Section) []string {
	var lines []string
	if _, ok := lead(job); ok && len(job.Unexplained) > 0 {
		lines = append(lines, "No cause was found for "+names(job.Unexplained)+".")
	}
	if g := job.Green; g != nil {
		lines = append(lines, "The job has since passed in "+s.run(g.Run)+", but without running what failed here.")
	}
	return append(lines, each(job.Missing, sentence)...)
}

func (s Site) footer(job stored.Section) string {
	f, _ := lead(job)
	return joined(" · ",
		when(job.Workflow != "", code(path.Base(job.Workflow))),
		s.run(job.Run)+fmt.Sprint(", attempt ", job.Attempt),
		when(job.Commit != "", "tested "+s.commit(job.Commit)+when(job.Base != "", " on "+s.commit(job.Base))),
		when(f.Rule != "", "rule "+code(f.Rule)),
	)
}
