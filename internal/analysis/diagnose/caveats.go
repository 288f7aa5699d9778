package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

const maxRuledOut, maxBystanders, maxGaps = 8, 8, 25

// ruledOut lists the look-alikes of the causes, the rules that came close on their chains, and what the baseline discounts.
func ruledOut(failures []*failure, shown []*suspect) []verdict.RuledOut {
	var all []verdict.RuledOut
	add := func(id, why string) {
		listed := slices.ContainsFunc(all, func(r verdict.RuledOut) bool { return r.Rule == id }) ||
			slices.ContainsFunc(shown, func(s *suspect) bool { return s.finding != nil && s.finding.Rule.ID == id })
		if !listed && why != "" && len(all) < maxRuledOut {
			all = append(all, verdict.RuledOut{Rule: id, Why: excerpt(why, "", maxSummary)})
		}
	}
	for _, s := range shown {
		if s.finding != nil {
			for _, id := range s.finding.Rule.Unlike {
				if !s.matched[id] {
					add(id, whyNot(s.misses[id], true))
				}
			}
		}
		chain := s.chain()
		for _, id := range slices.Sorted(maps.Keys(s.misses)) {
			if miss := s.misses[id]; len(miss.When) > 1 && !s.matched[id] && slices.Contains(chain, miss.Self.Object) && !s.quotesMatchOf(miss) {
				add(id, whyNot(miss, false))
			}
		}
	}
	for _, f := range failures {
		for _, s := range f.discounted {
			if subject := s.subject(); subject != nil && (s.finding != nil || s.Graph.Trouble(subject).Level > health.Faint) {
				add(cmp.Or(s.cause().Rule, "baseline"), "The green run shows the same trouble in "+code(subject.String())+".")
			}
		}
	}
	return all
}

// quotesMatchOf reports whether another rule missed on the very error that is the cause. To call that ruled out would mislead.
func (s *suspect) quotesMatchOf(miss *rule.Finding) bool {
	if s.finding == nil {
		return false
	}
	ours, _ := s.finding.Match()
	theirs, found := miss.Match()
	return found && theirs.Quote.File == ours.Quote.File && theirs.Quote.Focus != "" && strings.Contains(ours.Quote.Text, theirs.Quote.Focus)
}

// bystanders lists what stands broken and has no bearing on any failure, one object of each workload.
func bystanders(failures []*failure, shown []*suspect) []verdict.Link {
	var all []verdict.Link
	seen := map[[2]string]bool{}
	for _, s := range shown {
		for _, o := range s.anchors {
			seen[[2]string{o.Namespace, graph.Workload(o)}] = true
		}
	}
	for _, f := range failures {
		for _, s := range f.bystanders {
			root := s.anchors[0]
			key := [2]string{root.Namespace, graph.Workload(root)}
			if !seen[key] && len(all) < maxBystanders {
				seen[key] = true
				all = append(all, verdict.Link{Object: reference(root), Why: excerpt(s.why(root), "", maxWhy)})
			}
		}
	}
	return all
}

// whyNot explains a miss in its rule's words. For a look-alike it finds words where the rule has none.
func whyNot(miss *rule.Finding, lookAlike bool) string {
	if miss == nil {
		return ""
	}
	last := miss.When[len(miss.When)-1]
	switch {
	case last.Otherwise != "" || !lookAlike:
		return last.Otherwise
	case last.Says != "" && !strings.Contains(last.Says, "{{"):
		return "Nothing shows that " + strings.ToLower(last.Says[:1]) + last.Says[1:] + "."
	case len(miss.When) == 1 && (miss.Rule.Message != "" || miss.Rule.Log != ""):
		return "Nothing in trouble shows its message."
	}
	return ""
}

func gaps(report *evidence.Report, failures []*failure, shown []*suspect, outcome verdict.Outcome) []string {
	all := slices.Clone(report.Gaps)
	slices.Sort(all)
	var decisive []string
	for _, s := range shown {
		decisive = appendNew(decisive, s.gaps()...)
	}
	all = appendNew(decisive, all...)
	for _, f := range failures {
		all = appendNew(all, f.gaps()...)
	}
	if !slices.ContainsFunc(report.Snapshots, hasObjects) && outcome != verdict.Clean {
		all = append(all, "No cluster snapshot was found in the input.")
	}
	if len(report.Outputs) == 0 {
		all = append(all, "No job log or JUnit report was given, so what the tests waited for is not known.")
	}
	if extra := len(all) - maxGaps; extra > 0 {
		all = append(all[:maxGaps], fmt.Sprintf("%d more gaps are left out.", extra))
	}
	for i, gap := range all {
		all[i] = excerpt(gap, "", maxSummary)
	}
	return append([]string{}, all...)
}

func (s *suspect) gaps() []string {
	var all []string
	if s.finding != nil {
		for _, result := range slices.Concat(s.finding.When, s.finding.Supports) {
			if result.Truth == rule.Unknown {
				all = appendNew(all, result.Gaps...)
			}
		}
	}
	if s.doubt != "" {
		all = append(all, fmt.Sprintf("Rule %s matches, but nothing ties it to the failure: %s.", code(s.finding.Rule.ID), s.doubt))
	}
	if s.outcome == verdict.Identified {
		return all
	}
	for _, finding := range s.undecided {
		if slices.Contains(s.anchors, finding.Self.Object) {
			all = appendNew(all, finding.When[0].Gaps...)
		}
	}
	return all
}

func (f *failure) gaps() []string {
	var all []string
	snapshot := f.Graph.Snapshot
	if f.unfinished {
		all = append(all, fmt.Sprintf("The diagnosis was stopped at its limit of %s, before it had compared all objects.", timeLimit))
	}
	if f.Graph.Full() {
		all = append(all, "So many objects are in trouble that only the first of them were looked into.")
	}
	if snapshot.Late && f.certain() {
		all = append(all, fmt.Sprintf("No snapshot was taken when %s failed; the report's top level shows the cluster after cleanup.", code(f.name())))
	}
	for _, cluster := range snapshot.Clusters {
		if cluster.Servable && snapshot.Test != "" && (!snapshot.Stamped || len(cluster.All("Pod")) == 0 && cluster.Manager == nil) {
			all = append(all, fmt.Sprintf("The snapshot %s is incomplete, so an object's absence from it proves nothing.", code(cluster.Path)))
		} else if empty := emptyNamespaces(cluster); len(empty) > 0 && !slices.ContainsFunc(f.ranked, func(s *suspect) bool { return s.outcome == verdict.Identified }) {
			all = append(all, fmt.Sprintf("The snapshot %s holds nothing from %d of its namespaces, such as %s, so it may have been cut off.", code(cluster.Path), len(empty), code(empty[len(empty)-1])))
		}
	}
	if f.Test == nil || !hasObjects(snapshot) || len(f.ranked) > 0 && f.ranked[0].outcome == verdict.Identified {
		return all
	}
	for _, ref := range f.Window.Absent {
		if ref.Name != "" {
			named := verdict.Object{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
			all = append(all, fmt.Sprintf("%s, which the test names, is not in the snapshot.", code(named.String())))
		}
	}
	return all
}

// emptyNamespaces lists those that crust-gather did not get to. A real one holds at least a service account.
func emptyNamespaces(cluster *evidence.Cluster) []string {
	if !cluster.Servable {
		return nil
	}
	filled := map[string]bool{}
	for _, o := range cluster.Objects {
		filled[o.Namespace] = true
	}
	var empty []string
	for _, namespace := range cluster.All("Namespace") {
		if !filled[namespace.Name] {
			empty = append(empty, namespace.Name)
		}
	}
	return empty
}
