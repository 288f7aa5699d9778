package scope

import (
	"cmp"
	"net"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/loglines"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

// findTargets resolves all that the complaint names: objects, a selector, a Helm release, addresses.
func (s *Scope) findTargets() {
	complaint := s.test.Complaint
	refs := complaint.Targets
	if len(refs) == 0 {
		refs = s.test.WaitedFor
	}
	for _, ref := range refs {
		s.addNamespace(ref.Namespace)
	}
	s.addNamespace(complaint.Release.Namespace)
	for _, ref := range refs {
		s.addRef(ref, complaint.Selector)
	}
	if len(refs) == 0 && complaint.Selector != "" {
		s.addRef(testlog.Ref{Kind: "Pod"}, complaint.Selector)
	}
	for _, cluster := range s.graph.Snapshot.Clusters {
		speaker := &object{Cluster: cluster, Key: evidence.Key{Namespace: s.home()}}
		for _, line := range s.test.Assertion {
			s.addTargets(s.graph.Mentioned(speaker, line.Text))
		}
		s.addTargets(s.graph.Mentioned(speaker, complaint.Error))
	}
	for _, address := range complaint.Addresses {
		s.addAddress(address)
	}
	s.addRelease(complaint.Release)
	if s.Refs = refs; len(s.Targets)+len(s.Absent) == 0 {
		s.addNamedInProse(complaint)
	}
	for _, target := range s.Targets {
		s.addNamespace(target.Namespace)
	}
}

// addNamedInProse finds the objects of the snapshot that a test names in its own words: after their kind, or by a node's name.
func (s *Scope) addNamedInProse(complaint testlog.Complaint) {
	const mostWords = 60
	words := loglines.Words(strings.Replace(complaint.Message, complaint.Want, "", 1))
	for i, name := range words[:min(len(words), mostWords)] {
		for _, cluster := range s.graph.Snapshot.Clusters {
			for _, o := range s.graph.Named(cluster, name) {
				afterKind := i > 0 && kinds.Same(words[i-1], o.Kind) && o.Type != "Namespace"
				ref := testlog.Ref{Kind: o.Kind, Name: name}
				if (afterKind || o.Type == "Node" && strings.Contains(name, "-") && s.graph.Trouble(o) != nil) && !slices.Contains(s.Refs, ref) {
					s.Refs = append(s.Refs, ref)
					s.addTargets(s.Resolve(ref))
				}
			}
		}
	}
}

func (s *Scope) addTargets(objects []*object) {
	for _, o := range objects {
		s.AddTarget(o)
	}
}

func (s *Scope) addNamespace(name string) {
	if name != "" && !slices.Contains(s.namespaces, name) {
		s.namespaces = append(s.namespaces, name)
	}
}

// home is the namespace in which the complaint's short names are meant, or "".
func (s *Scope) home() string {
	if len(s.namespaces) > 0 {
		return s.namespaces[0]
	}
	if last := len(s.test.Namespaces) - 1; last >= 0 {
		return s.test.Namespaces[last]
	}
	return ""
}

func (s *Scope) addRef(ref testlog.Ref, selector string) {
	found := s.Resolve(ref)
	if ref.Name == "" {
		found = slices.DeleteFunc(found, func(o *object) bool {
			return selector == "" && s.graph.Trouble(o) == nil && ref.Namespace == "" || !selects(selector, o)
		})
	}
	if len(found) == 0 {
		s.Absent = append(s.Absent, ref)
		for _, cluster := range s.graph.Snapshot.Clusters {
			s.addTargets(graph.OwnedByName(cluster, evidence.Key{Type: ref.Kind, Namespace: cmp.Or(ref.Namespace, s.home()), Name: ref.Name}))
		}
	}
	if len(found) == 0 || ref.Kind == "Endpoints" || ref.Kind == "EndpointSlice" || found[0].Uncollected {
		found = append(found, s.makers(ref, selector)...)
	}
	s.addTargets(found)
}

// Resolve finds what a reference may mean. Where it gives no namespace, one of the test's own is meant,
// or else the one in which such an object was made last.
func (s *Scope) Resolve(ref testlog.Ref) []*object {
	var found []*object
	for _, cluster := range s.graph.Snapshot.Clusters {
		candidates := cluster.Objects
		if ref.Name != "" {
			candidates = slices.Concat(s.graph.Named(cluster, ref.Name), cluster.Uncollected)
		}
		for _, o := range candidates {
			placed := ref.Namespace == "" || o.Namespace == "" || ref.Namespace == o.Namespace
			if placed && (ref.Kind == "" || kinds.Same(ref.Kind, o.Kind)) && (ref.Name == "" || ref.Name == o.Name) {
				found = append(found, o)
			}
		}
	}
	if ref.Namespace != "" || len(found) < 2 {
		return found
	}
	foreign := func(o *object) bool {
		return o.Namespace != "" && !slices.Contains(s.namespaces, o.Namespace) && !slices.Contains(s.test.Namespaces, o.Namespace)
	}
	if own := slices.DeleteFunc(slices.Clone(found), foreign); len(own) > 0 {
		return own
	}
	if ref.Name == "" {
		return found
	}
	newest := slices.MaxFunc(found, func(a, b *object) int { return a.Created().Compare(b.Created()) })
	return slices.DeleteFunc(found, func(o *object) bool { return o.Created().Before(newest.Created()) })
}

// selects reads the terms of a label selector that are equalities. An object whose labels were not collected may be meant.
func selects(selector string, o *object) bool {
	for _, value := range selectorTerms(selector) {
		if o.Get("metadata", "labels") == nil && !strings.Contains(o.Name, value[1]) || o.Get("metadata", "labels") != nil && o.Label(value[0]) != value[1] {
			return false
		}
	}
	return true
}

func selectorTerms(selector string) [][2]string {
	var terms [][2]string
	for term := range strings.SplitSeq(selector, ",") {
		if key, value, found := strings.Cut(strings.Replace(term, "==", "=", 1), "="); found && !strings.HasSuffix(key, "!") {
			terms = append(terms, [2]string{strings.TrimSpace(key), strings.TrimSpace(value)})
		}
	}
	return terms
}

// Names lists the names by which logs may speak of what the test missed.
func (s *Scope) Names() []testlog.Ref {
	names := slices.DeleteFunc(slices.Clone(s.Absent), func(ref testlog.Ref) bool { return ref.Name == "" })
	if len(names) < len(s.Absent) {
		for _, term := range selectorTerms(s.test.Complaint.Selector) {
			names = append(names, testlog.Ref{Namespace: s.home(), Name: term[1]})
		}
	}
	if len(s.Targets) == 0 {
		for _, ref := range s.test.Used {
			if ref.Name != "" && len(s.Resolve(ref)) == 0 {
				names = append(names, ref)
			}
		}
	}
	return names
}

// makers lists the objects that would make or fill what a test waited for in vain. Controllers name
// and label what they make after its source, so they are those whose name starts it furthest.
func (s *Scope) makers(ref testlog.Ref, selector string) []*object {
	names := []string{ref.Name}
	for _, term := range selectorTerms(selector) {
		names = append(names, term[1])
	}
	var found []*object
	for _, whole := range names {
		for name := whole; name != ""; name = name[:max(0, strings.LastIndexByte(name, '-'))] {
			makers := slices.DeleteFunc(s.Resolve(testlog.Ref{Namespace: ref.Namespace, Name: name}), func(o *object) bool {
				mayMake := s.graph.Trouble(o) != nil || len(o.Owned) > 0 || o.Type == "Service" || strings.Contains(o.Group, ".")
				return !mayMake || o.Type == "Namespace" || ref.Namespace == "" && name != whole
			})
			if found = append(found, makers...); len(makers) > 0 {
				break
			}
		}
	}
	return found
}

// addAddress finds the Service behind a host.
func (s *Scope) addAddress(address string) {
	host, _, _ := strings.Cut(address, ":")
	labels := strings.Split(host, ".")
	ref := testlog.Ref{Kind: "Service", Namespace: s.home(), Name: labels[0]}
	switch {
	case net.ParseIP(host) != nil, host == "localhost", len(labels) > 2 && labels[2] != "svc":
		return
	case len(labels) > 1:
		ref.Namespace = labels[1]
	}
	found := s.Resolve(ref)
	s.addTargets(found)
	if len(found) > 0 || len(labels) < 3 {
		return
	}
	s.addNamespace(ref.Namespace)
	for _, cluster := range s.graph.Snapshot.Clusters {
		s.addTargets(graph.Serving(cluster, ref.Namespace, ref.Name))
	}
}

// addRelease takes the objects of a Helm release, and its hooks, which only their time or their name gives away.
func (s *Scope) addRelease(release testlog.Ref) {
	if release.Name == "" {
		return
	}
	namespace := cmp.Or(release.Namespace, s.home())
	for _, cluster := range s.graph.Snapshot.Clusters {
		for _, o := range cluster.Objects {
			if namespace != "" && o.Release.Namespace != namespace && o.Namespace != namespace {
				continue
			}
			hook := o.Str("metadata", "annotations", "helm.sh/hook") != "" && s.During(o.Created(), o.Created())
			if o.Release.Name == release.Name && o.Owner == nil || hook || o.Type == "Job" && strings.HasPrefix(o.Name, release.Name) {
				s.AddTarget(o)
			}
		}
	}
}

// findUsed resolves what the test's own commands made or touched. A step can run many checks in a row,
// of which only the last has failed, so a step's scope is the namespace in which it ended.
func (s *Scope) findUsed() {
	var made []*object
	for _, ref := range s.test.Used {
		if ref.Name != "" {
			made = append(made, s.Resolve(ref)...)
		}
	}
	namespaces := slices.Clone(s.test.Namespaces)
	for _, o := range made {
		if o.Namespace != "" {
			namespaces = append(namespaces, o.Namespace)
		}
	}
	if s.test.Step && len(s.namespaces) > 0 {
		namespaces = nil
	} else if s.test.Step && len(namespaces) > 1 {
		namespaces = namespaces[len(namespaces)-1:]
	}
	for _, name := range namespaces {
		s.addNamespace(name)
	}
	s.used = slices.DeleteFunc(made, func(o *object) bool { return o.Namespace != "" })
}
