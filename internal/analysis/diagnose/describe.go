package diagnose

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func (s *suspect) describeFinding(cause *verdict.Cause) {
	finding, r := s.finding, s.finding.Rule
	cause.Rule, cause.Title, cause.Key, cause.Remedy, cause.Summary = r.ID, r.Title, finding.Key, finding.Remedy, finding.Summary
	cause.Vague = r.Key != "" && finding.Key == "" || s.outcome == verdict.Unknown
	// Only proof may excuse a change.
	if s.outcome == verdict.Identified || !s.excuses() {
		cause.Class = s.class()
	} else {
		cause.Remedy = rerunAdvice.ReplaceAllString(cause.Remedy, "If this is the cause, a rerun may pass")
	}
	switch {
	case finding.Truth == rule.Unknown:
		cause.Summary = s.unprovedSummary()
	case cause.Summary == "" && r.Error != "":
		cause.Summary = s.errorSummary()
	case cause.Summary == "":
		cause.Summary = fmt.Sprintf("%s: %s.", r.Title, code(finding.Self.String()))
	}
	if lost := finding.Lost; lost != nil {
		cause.LostSeconds = int(lost.To.Sub(lost.From).Round(second).Seconds())
	}
}

// unprovedSummary says what fits the rule, and the first thing that is lacking.
func (s *suspect) unprovedSummary() string {
	summary := code(s.finding.Self.String()) + " fits this"
	if said, found := s.finding.Match(); found {
		summary += ", with " + code(excerpt(said.Text, said.Quote.Focus, maxWhy))
	} else if self := s.finding.Self.Object; self != nil && s.Graph.Trouble(self) != nil {
		summary = strings.TrimSuffix(s.stateSummary(self), ".")
	}
	for _, result := range s.finding.When {
		if result.Truth == rule.Unknown && len(result.Gaps) > 0 {
			return summary + ". " + result.Gaps[0]
		}
	}
	return summary + ", but some of the proof was not collected."
}

var rerunAdvice = regexp.MustCompile(`^Rerun\b[^.]*`)

// errorSummary says who met an error, and what became of it.
func (s *suspect) errorSummary() string {
	said, _ := s.finding.Match()
	self := s.finding.Self
	who := code(self.String()) + " meets"
	switch {
	case said.Speaker != nil && said.Speaker != self.Object:
		who = fmt.Sprintf("%s fails on %s with", code(said.Speaker.String()), code(self.String()))
	case said.Quote.Clock == "log":
		who = code(self.String()) + " logs"
	case self.Object != nil:
		who = code(self.String()) + " reports"
	}
	summary := who + " " + code(excerpt(said.Text, said.Quote.Focus, maxWhy))
	switch course := s.finding.Course; {
	case course.Passed:
		return summary + ". " + course.Shows + "."
	case course.Persisted && said.Count > 1 && said.Lasted >= second:
		return fmt.Sprintf("%s, %d times over %s.", summary, said.Count, said.Lasted.Round(second))
	}
	return summary + "."
}

// stateSummary says what is wrong with an object, and what its logs add.
func (s *suspect) stateSummary(o *object) string {
	trouble, logged := s.Graph.Trouble(o), s.Graph.Logged(o)
	summary := code(o.String()) + " " + predicate(trouble.Why) + "."
	switch line, found := s.Graph.ErrorLine(o); {
	case trouble.Reason == health.LogsErrors, found && line.Line == trouble.Quote.Line && line.File == trouble.Quote.File:
	case trouble.Reason == "Crashed" && found:
		summary += " Its last words are " + code(excerpt(logs.Message(line.Text), "", maxWhy)) + "."
	case len(logged) > 0 && trouble.Reason != "ReconcileError":
		summary += fmt.Sprintf(" %s logs %s.", code(logged[0].Speaker.String()), code(excerpt(logged[0].Text, "", maxWhy)))
	case trouble.Level < health.Failing && !trouble.Over() && s.finding == nil:
		summary += " Nothing that was collected says why."
	}
	return summary
}

func (s *suspect) describeRoot(cause *verdict.Cause) {
	root := s.anchors[0]
	cause.Title = fmt.Sprintf("%s %s is in trouble: %s", root.Kind, code(graph.Workload(root)), code(s.Graph.Trouble(root).Reason))
	cause.Summary = s.stateSummary(root)
	cause.Remedy = "No rule knows this failure. Start from the quoted lines; once it is understood, `flaketriage rules new --from <artifact>` drafts a rule for it."
	if s.logsOnly() {
		cause.Title = fmt.Sprintf("Pod %s logs errors", code(graph.Workload(root)))
	}
	if ring := s.Graph.Cycle(root); len(ring) > 1 && ring[1].Owner != root && root.Owner != ring[len(ring)-1] {
		cause.Title = fmt.Sprintf("%s %s is in a cycle of dependencies", root.Kind, code(graph.Workload(root)))
		cause.Summary = describeCycle(ring)
	}
}

func describeCycle(ring []*object) string {
	var others []string
	for _, o := range ring[1:] {
		others = append(others, code(o.String()))
	}
	return fmt.Sprintf("%s waits for %s, which waits for it in turn: a cycle.", code(ring[0].String()), strings.Join(others, ", which waits for "))
}

var (
	// ownWords matches the phrases that health and window write, as against those that they pass on.
	ownWords  = regexp.MustCompile(`^(is|has|was|had|became|began|selects|sends) [^:]*$`)
	counted   = regexp.MustCompile(`^(\d+ of \d+) replicas are ready$`)
	container = regexp.MustCompile(`^((?:init )?container) (\S+) (ended with [^:]*|has not finished)$`)
	quoting   = regexp.MustCompile(`(?s)^(logs|its controller fails:|exited and began again:|ends with:|(?:was|became|failed) [^:]*:) (.*)`)
)

// predicate turns what is wrong with an object into the rest of a sentence that starts with its name.
func predicate(why string) string {
	why = strings.ReplaceAll(why, "`", "'")
	if match := counted.FindStringSubmatch(why); match != nil {
		return "has " + match[1] + " replicas ready"
	}
	if match := container.FindStringSubmatch(why); match != nil {
		return fmt.Sprintf("is not running properly: its %s %s %s", match[1], code(match[2]), match[3])
	}
	if match := quoting.FindStringSubmatch(why); match != nil {
		return strings.Replace(match[1], "its controller fails", "cannot be reconciled", 1) + " " + code(excerpt(match[2], "", maxWhy))
	}
	// A kind file's words may follow the reason that they repeat.
	if reason, rest, _ := strings.Cut(why, ": "); strings.HasPrefix(rest, "is "+reason) {
		why = rest
	}
	if ownWords.MatchString(why) {
		return excerpt(why, "", maxWhy)
	}
	return "reports " + code(excerpt(why, "", maxWhy))
}
