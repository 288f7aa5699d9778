package kubectl

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// rank orders the sources of one object, best first.
type rank int

const (
	described rank = iota
	tabulated
	// inferred is for what follows from other text, such as the Endpoints in a Service's description.
	inferred
)

// sighting is what one piece of text says about one object. For an event, the kind, name and place
// are those of the object that it is about.
type sighting struct {
	kind, name string
	place
	rank  rank
	event bool
	at    line
	body  *lazyyaml.Node
}

type listing struct {
	kind string
	place
}

// findings is all that the files hold, before it is merged.
type findings struct {
	sightings []*sighting
	listings  []listing
	unread    []*Excerpt
}

// add starts a sighting, and returns the body for the caller to fill.
func (f *findings) add(s sighting) *lazyyaml.Node {
	s.body = newMap(s.at)
	if s.event || !s.at.from.EventsOnly {
		f.sightings = append(f.sightings, &s)
	}
	return s.body
}

// resolve settles what one file cannot tell: the capitals of unknown kinds, and missing namespaces.
func (f *findings) resolve() {
	slices.SortStableFunc(f.sightings, func(a, b *sighting) int { return cmp.Compare(a.rank, b.rank) })
	spelling := map[string]string{}
	namespaces := map[string]bool{}
	for _, s := range f.sightings {
		if lower := strings.ToLower(s.kind); spelling[lower] == "" {
			spelling[lower] = s.kind
		}
		namespaces[s.namespace] = true
		if s.kind == kindNamespace {
			namespaces[s.name] = true
		}
	}
	settle := func(kind *string, p *place) {
		*kind = cmp.Or(spelling[strings.ToLower(*kind)], *kind)
		if kinds.Lookup(*kind).ClusterScoped || p.all {
			*p = place{all: true}
		} else if p.namespace == "" && namespaces[p.folder] {
			p.namespace = p.folder
		}
	}
	for _, s := range f.sightings {
		settle(&s.kind, &s.place)
	}
	for i := range f.listings {
		settle(&f.listings[i].kind, &f.listings[i].place)
	}
	f.joinNamesakes()
}

// joinNamesakes gives a sighting with no namespace that of the only object of its kind and name.
func (f *findings) joinNamesakes() {
	homes := map[[2]string]string{}
	for _, s := range f.sightings {
		if s.namespace == "" {
			continue
		}
		key := [2]string{s.kind, s.name}
		if home, seen := homes[key]; !seen {
			homes[key] = s.namespace
		} else if home != s.namespace {
			homes[key] = ""
		}
	}
	for _, s := range f.sightings {
		if s.namespace == "" && !s.all {
			s.namespace = homes[[2]string{s.kind, s.name}]
		}
	}
}

func (f *findings) listed() []Listing {
	var listed []Listing
	for _, l := range f.listings {
		if l.all || l.namespace != "" {
			listed = append(listed, Listing{l.kind, l.namespace})
		}
	}
	slices.SortFunc(listed, func(a, b Listing) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace))
	})
	return slices.Compact(listed)
}

type identity struct{ kind, namespace, name string }

func (s *sighting) identity() identity {
	if !s.event {
		return identity{s.kind, s.namespace, s.name}
	}
	// A table shows only the first line of a message, and then dots.
	message, _, _ := strings.Cut(s.body.Str("message"), "\n")
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, s.kind, s.body.Str("type"), s.body.Str("reason"), strings.Fields(strings.TrimRight(message, ". ")))
	id := identity{kindEvent, s.namespace, fmt.Sprintf("%s.%016x", s.name, hash.Sum64())}
	if s.all {
		id.namespace = "default"
	}
	return id
}

func (f *findings) merged() []Object {
	groups := map[identity][]*sighting{}
	for _, s := range f.sightings {
		id := s.identity()
		groups[id] = append(groups[id], s)
	}
	ids := slices.SortedFunc(maps.Keys(groups), func(a, b identity) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	})
	objects := make([]Object, len(ids))
	for i, id := range ids {
		objects[i] = assemble(id, groups[id])
	}
	return objects
}

// compare orders the sightings of one object: the better source first, and of two alike the later.
func (s *sighting) compare(other *sighting) int {
	later := other.at.from.Printed.Compare(s.at.from.Printed)
	if s.at.from.Embedded != other.at.from.Embedded {
		// A collector's file has no time of its own, and is taken after the tests have printed theirs.
		later = map[bool]int{false: -1, true: 1}[s.at.from.Embedded]
	}
	byRank := cmp.Compare(s.rank, other.rank)
	if s.event {
		return cmp.Or(later, byRank, cmp.Compare(s.body.Int(lastSeen), other.body.Int(lastSeen)))
	}
	order := cmp.Or(byRank, cmp.Compare(other.body.Int("metadata", "ageSeconds"), s.body.Int("metadata", "ageSeconds")), later,
		cmp.Compare(other.restarts(), s.restarts()))
	if order == 0 && s.at.from.File == other.at.from.File {
		return cmp.Compare(other.at.number, s.at.number)
	}
	return order
}

func (s *sighting) restarts() (count int) {
	for _, container := range s.body.Items("status", "containerStatuses") {
		count += container.Int("restartCount")
	}
	return count
}

func assemble(id identity, group []*sighting) Object {
	slices.SortStableFunc(group, (*sighting).compare)
	best := group[0]
	head := newMap(best.at)
	put(head, best.at, "apiVersion", cmp.Or(best.body.Str("apiVersion"), kinds.Lookup(id.kind).APIVersion))
	put(head, best.at, "kind", id.kind)
	put(head, best.at, "metadata.name", cmp.Or(best.body.Str("metadata", "name"), id.name))
	put(head, best.at, "metadata.namespace", id.namespace)
	if best.event {
		put(head, best.at, "involvedObject.kind", best.kind)
		put(head, best.at, "involvedObject.namespace", best.namespace)
		put(head, best.at, "involvedObject.name", best.name)
	}
	versions := []*lazyyaml.Node{head}
	for _, s := range group {
		versions = append(versions, s.body)
	}
	object := merge(versions)
	// A row names the object and sums it up in one line, which no line of a description does.
	if i := slices.IndexFunc(group, func(s *sighting) bool { return s.rank == tabulated }); i >= 0 && !best.event {
		locate(object, group[i].at)
	}
	return Object{object, best.at.from}
}

// merge fills the first version of a node with what only later ones have. Conditions are told
// apart by their type; any other list is taken whole.
func merge(versions []*lazyyaml.Node) *lazyyaml.Node {
	first := versions[0]
	isConditions := first.Kind == lazyyaml.List && first.Key == conditionsKey
	if len(versions) == 1 || first.Kind != lazyyaml.Map && !isConditions {
		return first
	}
	var order []string
	members := map[string][]*lazyyaml.Node{}
	for _, version := range versions {
		if version.Kind != first.Kind {
			continue
		}
		for _, kid := range version.Kids {
			key := kid.Key
			if isConditions {
				key = kid.Str("type")
			}
			if members[key] == nil {
				order = append(order, key)
			} else if isConditions && members[key][0].Str("status") != kid.Str("status") {
				// It changed between the two commands, so the other's reason does not apply.
				continue
			}
			members[key] = append(members[key], kid)
		}
	}
	first.Kids = make([]*lazyyaml.Node, len(order))
	for i, key := range order {
		first.Kids[i] = merge(members[key])
	}
	return first
}
