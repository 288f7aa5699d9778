package diagnose

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/loglines"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

const maxEvidence = 10

// proof is a quote, and what it shows.
type proof struct {
	evidence.Quote
	shows string
}

// These lines only fill out another, and have no place of their own in the timeline.
const errorBefore, logEnd = "An error just before that", "How its log ends"

type proofs []proof

func (all *proofs) add(quote evidence.Quote, shows string) {
	same := func(p proof) bool {
		return p.File == quote.File && p.Line == quote.Line && (p.Text == quote.Text || p.Clock == "job log")
	}
	if quote.Line > 0 && strings.TrimSpace(quote.Text) != "" && len(*all) < maxEvidence && !slices.ContainsFunc(*all, same) {
		*all = append(*all, proof{quote, shows})
	}
}

// proofs quotes what decided, then what became of it, and then what it did to the test.
func (s *suspect) proofs() proofs {
	var all proofs
	if s.finding != nil {
		for _, result := range slices.Concat(s.finding.When, s.finding.Supports) {
			for _, quote := range result.Quotes {
				if result.Truth == rule.True && result.Says != "" {
					all.add(quote, result.Says)
				}
			}
		}
	}
	if len(s.anchors) > 0 {
		if len(all) == 0 || s.finding.Rule.Error != "" || !s.proved() {
			s.addState(&all, s.anchor())
		}
		s.addLogged(&all, s.anchor())
	}
	if s.finding != nil {
		all.add(s.finding.Course.Proof, s.finding.Course.Shows)
	}
	s.addEffects(&all)
	return all
}

// addState quotes all that an object shows of its trouble.
func (s *suspect) addState(all *proofs, root *object) {
	const mostWarnings = 4
	trouble := s.Graph.Trouble(root)
	if trouble != nil && s.logsOnly() {
		all.add(trouble.Quote, "An error of "+code(root.String())+" during the test")
		return
	}
	if trouble != nil && trouble.Reason == "NoStatus" {
		all.add(trouble.Quote, code(root.String())+", which has no status")
	} else if trouble != nil {
		all.add(trouble.Quote, "The state of "+code(root.String()))
	}
	if line, found := s.Graph.ErrorLine(root); found && (root.Type != "Pod" || root.Uncollected || health.Started(root)) {
		line.Focus = logs.Message(line.Text)
		all.add(line, "The most telling line of its log")
		for _, before := range loglines.LeadUp(root, line) {
			all.add(before, errorBefore)
		}
	} else if line, found := loglines.FinalLine(root); found && health.Started(root) {
		all.add(line, "The last line of its log, which holds no error")
	}
	warnings := s.Graph.Complaints(root)
	for _, event := range slices.Backward(warnings[max(0, len(warnings)-mostWarnings):]) {
		all.add(event.Quote(), "A warning about it")
	}
	if pull := health.Pulling(root); pull != nil {
		all.add(pull.Quote(), "An image pull that has not ended")
	}
}

// addLogged quotes the errors that logs have about the root, and the lines with which a crashed container ends.
func (s *suspect) addLogged(all *proofs, root *object) {
	const mostErrors = 2
	logged := s.Graph.Logged(root)
	for _, said := range logged[:min(len(logged), mostErrors)] {
		said.Quote.Focus = logs.Message(said.Quote.Text)
		all.add(said.Quote, "An error that "+code(said.Speaker.String())+" logs")
	}
	for _, log := range root.Logs {
		if line, found := log.ErrorLine(); found && root.Type != "Pod" {
			all.add(log.Quote(line), "The most telling line of its log")
		}
	}
	if trouble := s.Graph.Trouble(root); trouble != nil && trouble.Reason == "Crashed" {
		for _, line := range loglines.Aftermath(root) {
			all.add(line, logEnd)
		}
	}
}

// addEffects quotes the error of the root's nearest victim that has one, and the test's complaint.
func (s *suspect) addEffects(all *proofs) {
	chain := s.chain()
	for _, o := range slices.Backward(chain) {
		trouble := s.Graph.Trouble(o)
		if trouble == nil || slices.Contains(s.anchors, o) || trouble.Level < health.Failing && trouble.Reason != health.LogsErrors {
			continue
		}
		quote := trouble.Quote
		if line, found := s.Graph.ErrorLine(o); found && trouble.Reason == "Crashed" {
			quote = line
		}
		all.add(quote, "What that does to "+code(o.String()))
		break
	}
	if s.Test != nil && s.Test.Complaint.Kind != testlog.Exited {
		all.add(complaintQuote(s.Test), "The test's complaint")
	}
}
