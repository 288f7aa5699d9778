package render

import (
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// JobSummary returns a failed job's part of a step summary. A job that tested no pull request has no assessment.
func (s Site) JobSummary(job stored.Section, v *verdict.Verdict, onPull bool) string {
	f, hasLead := lead(job)
	var assessment, issue string
	if onPull {
		assessment = report.Join("**"+heading(job)+"**", "**Next:** "+s.next(job), when(hasLead, s.reasons(f)))
	} else if f.Streak != nil {
		assessment = s.keepsFailing(f)
	}
	// A bare reference means nothing in a summary.
	if f.Issue != 0 {
		issue = "Recorded in " + s.link("issue "+number(f.Issue), "/issues/"+number(f.Issue)) + "."
	}
	return report.Join("# "+s.jobLink(job), assessment, issue, bullets(each(job.Missing, sentence)...), report.Markdown(v))
}

// Notice returns a plain message for a step summary.
func Notice(message string) string { return text(message) }
