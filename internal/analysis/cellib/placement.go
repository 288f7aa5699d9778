package cellib

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// wantedNodes lists the Nodes that a Pod's node selector and required affinity single out.
// It is empty if they fit no Node, or every Node.
func wantedNodes(pod *evidence.Object) []*evidence.Object {
	selector := pod.Get("spec", "nodeSelector")
	terms := pod.Items("spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
	nodes := pod.Cluster.All("Node")
	wanted := slices.DeleteFunc(slices.Clone(nodes), func(node *evidence.Object) bool {
		fits := func(term *lazyyaml.Node) bool { return meets(node, term) }
		return len(selector.Items()) > 0 && !health.Selects(selector, node.Get("metadata", "labels")) || len(terms) > 0 && !slices.ContainsFunc(terms, fits)
	})
	if len(wanted) == len(nodes) {
		return nil
	}
	return wanted
}

func meets(node *evidence.Object, term *lazyyaml.Node) bool {
	return !slices.ContainsFunc(slices.Concat(term.Items("matchExpressions"), term.Items("matchFields")), func(requirement *lazyyaml.Node) bool {
		value := node.Get("metadata", "labels", requirement.Str("key"))
		if requirement.Str("key") == "metadata.name" {
			value = node.Get("metadata", "name")
		}
		listed := value != nil && slices.ContainsFunc(requirement.Items("values"), func(v *lazyyaml.Node) bool { return v.Value == value.Value })
		switch requirement.Str("operator") {
		case "In":
			return !listed
		case "NotIn":
			return listed
		case "DoesNotExist":
			return value != nil
		}
		return value == nil
	})
}
