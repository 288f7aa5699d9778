package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/loglines"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	maxEvidence = 10
	maxChain    = 12
	maxSummary  = 420
	maxWhy      = 220
)

// cause writes the suspect up.
func (s *suspect) cause() verdict.Cause {
	chain := s.chain()
	cause := verdict.Cause{
		Outcome: s.outcome, Class: verdict.Undetermined, Confidence: s.confidence(), Fingerprint: s.fingerprint(), Aliases: s.aliases(),
		Tests: appendNew([]string{}, s.name()), Chain: []verdict.Link{}, Evidence: []verdict.Evidence{},
		Components: components(chain), Images: s.images(),
	}
	if s.outcome == verdict.Unknown {
		cause.Outcome = verdict.Suspected
	}
	if subject := s.subject(); subject != nil {
		cause.Subject = new(reference(subject))
	}
	for _, o := range chain {
		cause.Chain = append(cause.Chain, verdict.Link{Object: reference(o), Why: excerpt(s.why(o), "", maxWhy)})
	}
	for _, proof := range s.proofs() {
		cause.Evidence = append(cause.Evidence, quotation(proof.Quote, proof.shows))
	}
	if s.finding == nil {
		s.describeRoot(&cause)
	} else {
		s.describeFinding(&cause)
	}
	cause.Summary = excerpt(cause.Summary, "", maxSummary)
	return cause
}

func (s *suspect) describeFinding(cause *verdict.Cause) {
	r := s.finding.Rule
	cause.Rule, cause.Title, cause.Key, cause.Remedy, cause.Summary = r.ID, r.Title, s.finding.Key, s.finding.Remedy, s.finding.Summary
	// Only proof may excuse a change.
	if s.outcome == verdict.Identified || !excuses(r) {
		cause.Class = verdict.Class(r.Class)
	}
	if cause.Summary == "" {
		cause.Summary = fmt.Sprintf("%s: %s.", r.Title, code(s.finding.Self.String()))
	}
	if s.finding.Truth == rule.Unknown {
		cause.Summary = fmt.Sprintf("%s looks like this, but some of the proof was not collected.", code(s.finding.Self.String()))
	}
	if lost := s.finding.Lost; lost != nil {
		cause.LostSeconds = int(lost.To.Sub(lost.From).Seconds())
	}
}

func (s *suspect) describeRoot(cause *verdict.Cause) {
	root := s.anchors[0]
	trouble := s.Graph.Trouble(root)
	cause.Title = fmt.Sprintf("%s %s is in trouble: %s", root.Kind, code(graph.Workload(root)), code(trouble.Reason))
	cause.Summary = code(root.String()) + " is broken on its own"
	if trouble.Level < health.Failing {
		cause.Summary = code(root.String()) + " is waiting, and nothing that it waits for is seen to be broken"
	}
	if victims := len(s.victims()); victims > 0 {
		cause.Summary += fmt.Sprintf("; it blocks %d other %s", victims, plural(victims, "object"))
	}
	cause.Summary += ": " + code(excerpt(trouble.Why, "", maxWhy)) + "."
	cause.Remedy = "No rule knows this failure. Start from the quoted lines; once it is understood, `flaketriage rules new --from <artifact>` drafts a rule for it."
}

func plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

func code(text string) string { return "`" + strings.ReplaceAll(text, "`", "'") + "`" }

func reference(o *object) verdict.Object {
	return verdict.Object{Cluster: o.Cluster.Name, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
}

func (s *suspect) confidence() verdict.Confidence {
	switch {
	case s.outcome == verdict.Identified && !s.latent() && (s.onChain || s.ofTest() || s.Test == nil):
		return verdict.High
	case s.outcome == verdict.Identified, s.finding == nil && s.onChain && s.Graph.Trouble(s.anchors[0]).Level == health.Failing:
		return verdict.Medium
	}
	return verdict.Low
}

func (s *suspect) subject() *object {
	if s.finding != nil {
		return s.finding.Subject
	}
	return s.anchors[0]
}

// anchor returns the deepest of the anchors, preferring those on the test's chain.
func (s *suspect) anchor() *object {
	return slices.MaxFunc(s.anchors, func(a, b *object) int {
		return cmp.Or(cmp.Compare(len(s.pathFrom(s.waited, a)), len(s.pathFrom(s.waited, b))), cmp.Compare(len(s.Graph.Victims(a)), len(s.Graph.Victims(b))))
	})
}

// pathFrom returns the longest of the shortest paths from any of the heads.
func (s *suspect) pathFrom(heads []*object, to *object) []*object {
	var longest []*object
	for _, head := range heads {
		if path := s.Graph.Path(head, to); len(path) > len(longest) {
			longest = path
		}
	}
	return longest
}

// chain leads from what the test waited for, or else from the farthest victim, down to the subject.
func (s *suspect) chain() []*object {
	if len(s.anchors) == 0 {
		return appendNew(nil, s.subject())
	}
	anchor := s.anchor()
	chain := s.pathFrom(s.waited, anchor)
	if chain == nil {
		chain = s.pathFrom(append(s.victims(), anchor), anchor)
	}
	chain = appendNew(appendNew(chain, s.Graph.Path(anchor, s.subject())...), s.subject())
	if extra := len(chain) - maxChain; extra > 0 {
		chain = slices.Delete(chain, 1, 1+extra)
	}
	return chain
}

func (s *suspect) why(o *object) string {
	switch trouble := s.Graph.Trouble(o); {
	case trouble != nil:
		return trouble.Why
	case s.finding != nil && o == s.subject():
		return s.finding.Rule.Title
	}
	return "looks healthy, but a part of it is not"
}

// proof is a quote, and what it shows.
type proof struct {
	evidence.Quote
	shows string
}

func (s *suspect) proofs() []proof {
	var proofs []proof
	add := func(quote evidence.Quote, shows string) {
		same := func(p proof) bool { return p.File == quote.File && p.Line == quote.Line && p.Text == quote.Text }
		if quote.Line > 0 && strings.TrimSpace(quote.Text) != "" && len(proofs) < maxEvidence && !slices.ContainsFunc(proofs, same) {
			proofs = append(proofs, proof{quote, shows})
		}
	}
	if s.finding != nil {
		for _, result := range slices.Concat(s.finding.When, s.finding.Supports) {
			for _, quote := range result.Quotes {
				if result.Truth == rule.True && result.Says != "" {
					add(quote, result.Says)
				}
			}
		}
	}
	if len(proofs) > 0 || len(s.anchors) == 0 {
		return proofs
	}
	root := s.anchor()
	if trouble := s.Graph.Trouble(root); trouble != nil {
		add(trouble.Quote, "The state of "+code(root.String()))
	}
	if line, found := s.Graph.ErrorLine(root); found && (root.Type != "Pod" || health.Started(root)) {
		line.Focus = logs.Message(line.Text)
		add(line, "The most telling line of its log")
		for _, before := range loglines.LeadUp(root, line) {
			add(before, "An error just before that")
		}
	} else if line, found := loglines.FinalLine(root); found && health.Started(root) {
		add(line, "The last line of its log, which holds no error")
	}
	complaints := s.Graph.Complaints(root)
	for _, event := range slices.Backward(complaints[max(0, len(complaints)-4):]) {
		add(event.Quote(), "A warning about it that still stands")
	}
	if pull := health.Pulling(root); pull != nil {
		add(pull.Quote(), "An image pull that has not ended")
	}
	return proofs
}

// components names what is on the chain in the words that a repository's paths would use.
func components(chain []*object) []string {
	var names []string
	for _, o := range slices.Backward(chain) {
		if o.Type != "Node" {
			names = appendNew(names, graph.Workload(o), normalize.Name(o.Release.Name), o.Str("spec", "chart", "spec", "chart"))
		}
		for _, release := range o.Items("status", "history") {
			names = appendNew(names, release.Str("chartName"))
		}
		for owner := o.Owner; owner != nil; owner = owner.Owner {
			names = appendNew(names, normalize.Name(owner.Release.Name))
		}
	}
	return names
}

// images lists those of the subject if it is a Pod, and else those of its controller.
func (s *suspect) images() []string {
	pod := s.subject()
	if pod != nil && pod.Type != "Pod" {
		pod = s.Graph.Controller(pod)
	}
	if pod == nil {
		return nil
	}
	var images []string
	for _, container := range pod.Items("spec", "containers") {
		images = appendNew(images, container.Str("image"))
	}
	return images
}
