package load

import (
	"path"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// kindByShape names the commonest kinds that a Go client writes without their kind.
func kindByShape(doc *lazyyaml.Node) string {
	switch {
	case doc.Get("involvedObject") != nil || doc.Get("regarding") != nil:
		return "Event"
	case doc.Get("spec", "containers") != nil && doc.Get("status", "phase") != nil:
		return "Pod"
	case doc.Get("status", "nodeInfo") != nil:
		return "Node"
	}
	return ""
}

// kindInPath takes a kind from the name of a file, such as "core_v1_pods.json" or "k8s-services-20260901.yaml", or else of its folder.
func kindInPath(name string) string {
	if kind := kinds.Certain(path.Base(path.Dir(name))); kind != "" && kind != "Namespace" {
		return kind
	}
	base, _, _ := strings.Cut(path.Base(name), ".")
	if kind := kinds.Certain(strings.ReplaceAll(base, "-", "")); kind != "" {
		return kind
	}
	for _, word := range slices.Backward(words(base)) {
		if kind := kinds.Certain(word); kind != "" && len(word) > 2 {
			return kind
		}
	}
	return kinds.Certain(path.Base(path.Dir(name)))
}
