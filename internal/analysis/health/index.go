package health

import (
	"cmp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

type namespaceKey struct {
	cluster *evidence.Cluster
	name    string
}

// namespaceIndex finds a namespace's Pods and workloads without a scan. Each part is built when it is first needed.
type namespaceIndex struct {
	namespaceKey
	pods       []*Object
	podLabels  *labelIndex
	templates  *labelIndex
	byName     map[string][]*Object
	selections map[string]*selection
}

func (h *Health) namespace(o *Object) *namespaceIndex {
	key := namespaceKey{o.Cluster, o.Namespace}
	if h.namespaces[key] == nil {
		h.namespaces[key] = &namespaceIndex{namespaceKey: key, pods: o.Cluster.In("Pod", o.Namespace), selections: map[string]*selection{}}
	}
	return h.namespaces[key]
}

// podsNamed lists the Pods with the given name, once its generated parts are dropped.
func (n *namespaceIndex) podsNamed(name string) []*Object {
	if n.byName == nil {
		n.byName = map[string][]*Object{}
		for _, pod := range n.pods {
			stable := normalize.Name(pod.Name)
			n.byName[stable] = append(n.byName[stable], pod)
		}
	}
	return n.byName[name]
}

func (n *namespaceIndex) labels() *labelIndex {
	if n.podLabels == nil {
		n.podLabels = newLabelIndex(n.pods, func(pod *Object) *lazyyaml.Node { return pod.Get("metadata", "labels") })
	}
	return n.podLabels
}

// labelsKnown is false where the Pods come from a table that shows no labels.
func (n *namespaceIndex) labelsKnown() bool { return len(n.pods) == 0 || n.labels().anyLabelled }

// selection is the unfinished Pods that a selector selects, and the distinct ports that they declare.
type selection struct {
	pods     []*Object
	anyReady bool
	ports    []*lazyyaml.Node
}

func (n *namespaceIndex) selection(selector *lazyyaml.Node) *selection {
	var key string
	for _, label := range selector.Items() {
		key += label.Key + "\x00" + label.Value + "\x00"
	}
	if known := n.selections[key]; known != nil {
		return known
	}
	found := &selection{}
	seen := map[[3]string]bool{}
	for _, pod := range n.labels().selected(selector) {
		if pod.Str("status", "phase") == "Succeeded" {
			continue
		}
		found.pods = append(found.pods, pod)
		found.anyReady = found.anyReady || PodReady(pod)
		for _, container := range Containers(pod) {
			for _, port := range container.Spec.Items("ports") {
				if id := [3]string{port.Str("name"), port.Str("containerPort"), port.Str("protocol")}; !seen[id] {
					seen[id] = true
					found.ports = append(found.ports, port)
				}
			}
		}
	}
	found.pods = slices.Clip(found.pods)
	n.selections[key] = found
	return found
}

func (n *namespaceIndex) workloadsSelected(selector *lazyyaml.Node) []*Object {
	if n.templates == nil {
		workloads := slices.Concat(n.cluster.In("Deployment", n.name), n.cluster.In("StatefulSet", n.name), n.cluster.In("DaemonSet", n.name))
		n.templates = newLabelIndex(workloads, func(workload *Object) *lazyyaml.Node {
			return cmp.Or(workload.Get("spec", "template", "metadata", "labels"), workload.Get("spec", "selector", "matchLabels"))
		})
	}
	return n.templates.selected(selector)
}

type labelIndex struct {
	labelsOf    func(*Object) *lazyyaml.Node
	byLabel     map[[2]string][]*Object
	anyLabelled bool
}

func newLabelIndex(objects []*Object, labelsOf func(*Object) *lazyyaml.Node) *labelIndex {
	index := &labelIndex{labelsOf: labelsOf, byLabel: map[[2]string][]*Object{}}
	for _, object := range objects {
		labels := labelsOf(object)
		index.anyLabelled = index.anyLabelled || labels != nil
		for _, label := range labels.Items() {
			key := [2]string{label.Key, label.Value}
			index.byLabel[key] = append(index.byLabel[key], object)
		}
	}
	return index
}

// selected tries only the objects that carry the selector's rarest label.
func (x *labelIndex) selected(selector *lazyyaml.Node) []*Object {
	var candidates []*Object
	for i, label := range selector.Items() {
		if carriers := x.byLabel[[2]string{label.Key, label.Value}]; i == 0 || len(carriers) < len(candidates) {
			candidates = carriers
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(o *Object) bool { return !Selects(selector, x.labelsOf(o)) })
}

// Selects reports whether the labels hold all of a selector that is not empty.
func Selects(selector, labels *lazyyaml.Node) bool {
	return len(selector.Items()) > 0 && !slices.ContainsFunc(selector.Items(), func(want *lazyyaml.Node) bool {
		have := labels.Get(want.Key)
		return have == nil || have.Value != want.Value
	})
}
