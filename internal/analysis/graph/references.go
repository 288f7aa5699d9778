package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Target is what a reference points at. An empty Group allows any.
type Target struct {
	Kind, Group, Namespace, Name string
}

// With fills in what a reference says: a name alone, or a map with a name and perhaps a kind, a group and a namespace.
func (t Target) With(ref *lazyyaml.Node) Target {
	if ref.Kind != lazyyaml.Map {
		return t.Named(ref.Value)
	}
	if kind := ref.Str("kind"); kind != "" && kind != t.Kind {
		t.Kind, t.Group = kind, ""
	}
	group, _, _ := strings.Cut(cmp.Or(ref.Str("apiVersion"), ref.Str("apiGroup"), ref.Str("group")), "/")
	if strings.Contains(group, ".") {
		t.Group = group
	}
	t.Namespace, t.Name = cmp.Or(ref.Str("namespace"), t.Namespace), ref.Str("name")
	return t
}

// Named fills in a name, or "namespace/name".
func (t Target) Named(name string) Target {
	t.Name = name
	if namespace, name, qualified := strings.Cut(name, "/"); qualified {
		t.Namespace, t.Name = namespace, name
	}
	return t
}

// Fits reports whether the object is of the target's kind and group.
func (t Target) Fits(o *Object) bool {
	return o.Kind == t.Kind && (t.Group == "" || o.Group == "" || o.Group == t.Group)
}

// In returns the target's object in a cluster, or nil.
func (t Target) In(cluster *evidence.Cluster) *Object {
	typ := evidence.TypeOf(t.Kind, t.Group)
	found := cluster.Get(typ, t.Namespace, t.Name)
	if found == nil || t.Fits(found) {
		return found
	}
	// Another group has a kind of the same name, and an object of the same name too.
	for _, other := range cluster.In(typ, found.Namespace) {
		if other.Name == t.Name && t.Fits(other) {
			return other
		}
	}
	return nil
}

// references follows the conventions by which the top of a spec names other objects:
// somethingRef with a kind and a name, kindName with a name alone, and endpoints with Services' host names.
func references(o *Object) []*Object {
	var found []*Object
	for _, field := range o.Items("spec") {
		kind, named := strings.CutSuffix(field.Key, "Name")
		switch {
		case strings.HasSuffix(field.Key, "Ref") && field.Key != "claimRef":
			found = append(found, Target{Namespace: o.Namespace}.With(field).In(o.Cluster))
		case named && kind != "" && kind != "cluster":
			found = append(found, o.Cluster.Get(capital(kind), o.Namespace, field.Value))
		case field.Key == "endpoints":
			for _, endpoint := range field.Items() {
				if match := serviceHost.FindStringSubmatch(endpoint.Value); match != nil {
					found = append(found, o.Cluster.Get("Service", match[2], match[1]))
				}
			}
		}
	}
	return found
}

// looseReferences lists what a custom resource names at any depth of its spec, in somethingRef, somethingRefs
// and dependsOn. Where a reference gives no kind, its key does.
func looseReferences(o *Object) []*Object {
	const depth = 4
	if !strings.Contains(o.Group, ".") {
		return nil
	}
	return slices.DeleteFunc(referencesBelow(o, o.Get("spec"), depth), func(other *Object) bool { return other == nil })
}

func referencesBelow(o *Object, node *lazyyaml.Node, depth int) []*Object {
	if depth == 0 {
		return nil
	}
	var found []*Object
	for _, field := range node.Items() {
		stem, isRef := strings.CutSuffix(strings.TrimSuffix(field.Key, "s"), "Ref")
		if field.Key == "dependsOn" {
			stem, isRef = o.Kind, true
		}
		if !isRef {
			found = append(found, referencesBelow(o, field, depth-1)...)
			continue
		}
		refs := []*lazyyaml.Node{field}
		if field.Kind == lazyyaml.List {
			refs = field.Items()
		}
		for _, ref := range refs {
			found = append(found, guessTarget(o, capital(strings.TrimSuffix(stem, "Key")), ref))
		}
	}
	return found
}

// guessTarget tries ever shorter endings of the stem as the kind, so that passwordSecretRef leads to a Secret.
// The object's own group comes first, since clusterRef means another Cluster to each operator.
func guessTarget(o *Object, stem string, ref *lazyyaml.Node) *Object {
	if ref.Str("kind") != "" {
		return Target{Namespace: o.Namespace}.With(ref).In(o.Cluster)
	}
	for i, letter := range stem {
		if letter < 'A' || letter > 'Z' {
			continue
		}
		for _, group := range [...]string{o.Group, ""} {
			if found := (Target{Kind: stem[i:], Group: group, Namespace: o.Namespace}).With(ref).In(o.Cluster); found != nil {
				return found
			}
		}
	}
	return nil
}

func capital(word string) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(word[:1]) + word[1:]
}
