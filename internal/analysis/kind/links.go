package kind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Parts implements graph.Knowledge.
func (a *applied) Parts(o *evidence.Object) []*evidence.Object {
	var found []*evidence.Object
	for _, s := range a.scopes(o) {
		found = append(found, s.follow(s.Spec.Parts...)...)
	}
	return found
}

// Needs implements graph.Knowledge.
func (a *applied) Needs(o *evidence.Object, rank graph.Rank) (found []*evidence.Object, applies bool) {
	for _, s := range a.scopes(o) {
		for _, link := range s.Spec.Needs {
			if graph.Rank(cmp.Or(link.Rank, string(graph.Usual))) == rank && (link.When == "" || s.holds(link.When)) {
				found, applies = append(found, s.follow(link)...), true
			}
		}
	}
	return found, applies
}

// Uses implements graph.Knowledge. A link of the last rank is a guess, and so is left out.
func (a *applied) Uses(o *evidence.Object) []*evidence.Object {
	var found []*evidence.Object
	for _, s := range a.scopes(o) {
		for _, link := range slices.Concat(s.Spec.Needs, s.Spec.Uses) {
			if graph.Rank(link.Rank) != graph.Last {
				found = append(found, s.follow(link)...)
			}
		}
	}
	return found
}

// OwnFault implements graph.Knowledge.
func (a *applied) OwnFault(o *evidence.Object) bool {
	return a.anyHolds(o, func(spec *Spec) string { return spec.OwnFault })
}

// SuppliesNodes implements graph.Knowledge.
func (a *applied) SuppliesNodes(o *evidence.Object) bool {
	return a.anyHolds(o, func(spec *Spec) string { return spec.SuppliesNodes })
}

// Controllers implements graph.Knowledge.
func (a *applied) Controllers(o *evidence.Object) (pods []*evidence.Object, described bool) {
	for _, s := range a.scopes(o) {
		if s.Controller == "" {
			continue
		}
		for _, s.pod = range o.Cluster.All("Pod") {
			if s.holds(s.Controller) {
				pods = append(pods, s.pod)
			}
		}
		return pods, true
	}
	return nil, false
}

// follow returns the objects that the links lead to, and no nil.
func (s *scope) follow(links ...Link) []*evidence.Object {
	var found []*evidence.Object
	for _, link := range links {
		target := graph.Target{Kind: s.self.Kind, Group: s.self.Group, Namespace: s.self.Namespace}
		if link.Kind != "" {
			target.Kind, target.Group, _ = strings.Cut(link.Kind, ".")
		}
		switch {
		case link.Refs != "":
			for _, ref := range fieldsAt(s.self.Node, strings.Split(link.Refs, ".")) {
				found = append(found, target.With(ref).In(s.self.Cluster))
			}
		case link.Name != "":
			found = append(found, target.Named(s.template(link.Name)).In(s.self.Cluster))
		case link.Objects != "":
			value, _ := s.eval(link.Objects)
			for _, object := range rule.Objects(value) {
				found = append(found, object.Object)
			}
		default:
			found = append(found, s.labelled(link, target)...)
		}
	}
	return slices.DeleteFunc(found, func(o *evidence.Object) bool { return o == nil || o == s.self })
}

// fieldsAt follows a path through maps, and through each item of the lists on the way. Keys may hold dots, as labels do.
func fieldsAt(node *lazyyaml.Node, path []string) []*lazyyaml.Node {
	var found []*lazyyaml.Node
	switch {
	case node == nil:
	case node.Kind == lazyyaml.List:
		for _, item := range node.Items() {
			found = append(found, fieldsAt(item, path)...)
		}
	case len(path) == 0:
		found = append(found, node)
	default:
		for i := range path {
			found = append(found, fieldsAt(node.Get(strings.Join(path[:i+1], ".")), path[i+1:])...)
		}
	}
	return found
}

type labelKey struct {
	cluster *evidence.Cluster
	label   string
}

func (s *scope) labelled(link Link, target graph.Target) []*evidence.Object {
	values := make([]string, len(link.Labels))
	for i, label := range link.Labels {
		values[i] = s.template(label.Value)
	}
	fits := func(o *evidence.Object) bool {
		for i, label := range link.Labels {
			if o.Label(label.Key) != values[i] {
				return false
			}
		}
		near := link.AnyNamespace || s.self.Namespace == "" || o.Namespace == s.self.Namespace
		return near && (link.Kind == "" || target.Fits(o))
	}
	carriers := s.carriers(labelKey{s.self.Cluster, link.Labels[0].Key})[values[0]]
	return slices.DeleteFunc(slices.Clone(carriers), func(o *evidence.Object) bool { return !fits(o) })
}

// carriers indexes a cluster's objects by their value of one label.
func (a *applied) carriers(key labelKey) map[string][]*evidence.Object {
	if a.labels[key] == nil {
		index := map[string][]*evidence.Object{}
		for _, o := range key.cluster.Objects {
			if value := o.Label(key.label); value != "" {
				index[value] = append(index[value], o)
			}
		}
		a.labels[key] = index
	}
	return a.labels[key]
}
