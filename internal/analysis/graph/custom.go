package graph

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// Kinds is a set of files that describe custom resources.
type Kinds interface {
	// Apply puts the files to work on a graph, whose objects have not been judged yet.
	Apply(g *Graph) Knowledge
}

// Knowledge answers from those files, for one graph. Its lists hold no nil.
type Knowledge interface {
	health.Kinds
	// Parts lists what the object is made of, beside the objects that it owns.
	Parts(o *Object) []*Object
	// Needs lists what it waits for now by the links of one rank, and reports whether any such link applies.
	Needs(o *Object, rank Rank) (found []*Object, applies bool)
	// Uses lists all that it can wait for or depends on.
	Uses(o *Object) []*Object
	// OwnFault reports whether its trouble is one that its parts cannot explain.
	OwnFault(o *Object) bool
	// SuppliesNodes reports whether a workload cluster gets Nodes from it.
	SuppliesNodes(o *Object) bool
	// Controllers lists the Pods that reconcile its kind, and reports whether a file says how to find them.
	Controllers(o *Object) (pods []*Object, described bool)
}

// Rank says when a link is followed.
type Rank string

// The ranks of links.
const (
	// Only is followed instead of all others.
	Only Rank = "only"
	// Usual is followed along with the object's messages, parts and references.
	Usual Rank = "usual"
	// Last is followed if none of those is in trouble.
	Last Rank = "last"
)

// customNeeds lists what an object needs whose kind has no code of its own here.
func (g *Graph) customNeeds(o *Object) []*Object {
	if only, applies := g.knowledge.Needs(o, Only); applies {
		return only
	}
	needs, _ := g.knowledge.Needs(o, Usual)
	named, needs := g.named(o), append(references(o), needs...)
	installer := g.Kinds.Of(o).Installer
	if installer {
		// It says which of its many parts it waited for, so the others are beside the point.
		named = g.withBrokenParts(slices.Concat(named, needs))
		if g.anyTroubled(named) {
			return named
		}
	}
	if g.knowledge.OwnFault(o) {
		return slices.Concat(named, needs)
	}
	found := slices.Concat(named, g.brokenParts(o, partsDepth), needs)
	switch {
	case g.anyTroubled(found):
		return found
	case installer && targetsWorkload(o):
		return g.brokenWorkers(o.Manager())
	}
	return g.lastNeeds(o)
}

// withBrokenParts adds the troubled parts of those objects that seem healthy.
func (g *Graph) withBrokenParts(objects []*Object) []*Object {
	found := objects
	for _, o := range objects {
		if o != nil && g.Trouble(o) == nil && !g.Kinds.Of(o).Installer {
			found = append(found, g.brokenParts(o, partsDepth)...)
		}
	}
	return found
}

// lastNeeds lists the guesses: links of the last rank, and references that name no kind.
func (g *Graph) lastNeeds(o *Object) []*Object {
	var found []*Object
	last, _ := g.knowledge.Needs(o, Last)
	for _, need := range last {
		found = append(found, need)
		// A Job counts as healthy while it retries.
		if need.Type == "Job" {
			found = append(found, g.brokenParts(need, 1)...)
		}
	}
	if g.Trouble(o).Level < health.Failing {
		found = append(found, slices.DeleteFunc(looseReferences(o), func(other *Object) bool { return partOf(o, other) })...)
	}
	return found
}

func (g *Graph) anyTroubled(objects []*Object) bool {
	return slices.ContainsFunc(objects, func(o *Object) bool { return g.Trouble(o) != nil })
}

func partOf(o, whole *Object) bool {
	for ; o != nil; o = o.Owner {
		if o == whole {
			return true
		}
	}
	return false
}

// parts lists what the object owns, renders or is made of.
func (g *Graph) parts(o *Object) []*Object {
	parts, known := g.madeOf[o]
	if !known {
		parts = distinct(o, slices.Concat(o.Owned, g.rendered[o.Key], g.knowledge.Parts(o)))
		g.madeOf[o] = parts
	}
	return parts
}

// Uses lists all that the object owns, renders or depends on, whatever its health or theirs.
func (g *Graph) Uses(o *Object) []*Object {
	if o.Uncollected {
		return nil
	}
	return distinct(o, slices.Concat(g.parts(o), references(o), g.knowledge.Uses(o), looseReferences(o)))
}

// distinct drops nil, repeats and the object itself from a list.
func distinct(o *Object, list []*Object) []*Object {
	seen := map[*Object]bool{nil: true, o: true}
	return slices.Clip(slices.DeleteFunc(list, func(other *Object) bool {
		repeat := seen[other]
		seen[other] = true
		return repeat
	}))
}

// brokenWorkers lists the troubled objects from which a workload cluster gets its Nodes.
func (g *Graph) brokenWorkers(manager *Object) []*Object {
	if manager == nil {
		return nil
	}
	return g.Filter(func(o *Object) bool { return g.knowledge.SuppliesNodes(o) && o.Manager() == manager })
}

// targetsWorkload reports whether the object acts on another cluster than the one that holds it.
func targetsWorkload(o *Object) bool { return o.Get("spec", "kubeConfig") != nil }

// clustersOf lists the clusters that an object's messages can speak of.
func (g *Graph) clustersOf(o *Object) []*evidence.Cluster {
	workload := g.Snapshot.Workload(o.Manager())
	switch {
	case workload != nil && targetsWorkload(o):
		return []*evidence.Cluster{workload}
	case workload != nil && g.Kinds.Of(o).SpansClusters:
		return []*evidence.Cluster{o.Cluster, workload}
	}
	return []*evidence.Cluster{o.Cluster}
}
