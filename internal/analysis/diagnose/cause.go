package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const (
	maxTitle   = 80
	second     = time.Second
	maxChain   = 12
	maxSummary = 420
	maxWhy     = 220
)

// cause writes the suspect up.
func (s *suspect) cause() verdict.Cause {
	chain := s.chain()
	cause := verdict.Cause{
		Outcome: s.outcome, Class: verdict.Undetermined, Confidence: s.confidence(), Fingerprint: s.fingerprint(), Aliases: s.aliases(),
		Tests: appendNew([]string{}, s.name()), Chain: []verdict.Link{}, Evidence: []verdict.Evidence{},
		Components: appendNew(components(chain), s.atFault()...), Images: s.images(),
	}
	if s.outcome == verdict.Unknown {
		// What a rule says is only a symptom, such as a job's timeout, does not tell two failures apart.
		cause.Outcome, cause.Vague = verdict.Suspected, true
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

func code(text string) string { return "`" + strings.ReplaceAll(text, "`", "'") + "`" }

func reference(o *object) verdict.Object {
	return verdict.Object{Cluster: o.Cluster.Name, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
}

func (s *suspect) confidence() verdict.Confidence {
	switch {
	case s.outcome == verdict.Identified && (s.tie == scope.Blocking || !s.latent() && s.Window.Silent()):
		return verdict.High
	case s.outcome == verdict.Identified, s.finding == nil && s.tie == scope.Blocking && s.level() == health.Failing:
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
		return cmp.Or(cmp.Compare(len(s.pathFrom(s.Window.Targets, a)), len(s.pathFrom(s.Window.Targets, b))), cmp.Compare(len(s.Graph.Victims(a)), len(s.Graph.Victims(b))))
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
	chain := s.pathFrom(s.Window.Targets, anchor)
	if chain == nil && s.ties.Of(anchor) == scope.Needed {
		chain = s.ties.Path(anchor)
	}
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
	return "looks healthy, and needs what follows"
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

// atFault names the shared component that the root's errors come from: the CNI, the storage driver, the controller.
func (s *suspect) atFault() []string {
	var names []string
	for _, o := range s.anchors[:min(len(s.anchors), 1)] {
		for _, pod := range s.Graph.Servers(o) {
			names = appendNew(names, graph.Workload(pod))
		}
		names = appendNew(names, s.Graph.Plugins(o)...)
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
