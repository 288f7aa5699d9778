// Package graph works out what each troubled object of a snapshot waits for.
package graph

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/loglines"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// Object is a node of the graph.
type Object = evidence.Object

// Graph is the blocked-by graph of one snapshot. It is worked out as far as it is asked about.
type Graph struct {
	*health.Health
	*loglines.Index

	knowledge Knowledge
	madeOf    map[*Object][]*Object
	blockers  map[*Object][]*Object
	below     map[*Object]map[*Object]*Object
	// blocked is the reverse of blockers, for all troubled objects. It is nil until it is needed.
	blocked   map[*Object][]*Object
	isRoot    map[*Object]bool
	rendered  map[evidence.Key][]*Object
	names     map[*evidence.Cluster]*nameIndex
	operators map[operatorKey]*operators
	services  map[podSetting][]*Object
	called    map[*Object][]*Object
	// troubleOperators is nil until it is needed.
	troubleOperators map[*Object]bool

	errors, logged map[*Object][]health.Statement
	noted          map[*Object][]*Object
	hasNotes       bool
}

// New judges the health of every object in the snapshot, or of as many as it gets to before the context ends.
func New(ctx context.Context, snapshot *evidence.Snapshot, now time.Time, kinds Kinds) *Graph {
	g := &Graph{
		Health: health.New(snapshot, now), Index: loglines.New(snapshot),
		madeOf: map[*Object][]*Object{}, services: map[podSetting][]*Object{}, called: map[*Object][]*Object{},
		blockers: map[*Object][]*Object{}, below: map[*Object]map[*Object]*Object{}, isRoot: map[*Object]bool{},
		rendered: map[evidence.Key][]*Object{}, names: map[*evidence.Cluster]*nameIndex{}, operators: map[operatorKey]*operators{},
		errors: map[*Object][]health.Statement{}, logged: map[*Object][]health.Statement{}, noted: map[*Object][]*Object{},
	}
	for _, cluster := range snapshot.Clusters {
		for _, object := range cluster.Objects {
			if object.Release.Name != "" {
				g.rendered[object.Release] = append(g.rendered[object.Release], object)
			}
		}
	}
	g.knowledge = kinds.Apply(g)
	g.JudgeAll(ctx, g.knowledge)
	// A kind's file may have asked for these before all trouble was known.
	g.troubleOperators = nil
	return g
}

// Excuse declares the objects' trouble to be harmless background.
func (g *Graph) Excuse(objects ...*Object) {
	g.Health.Excuse(objects...)
	g.forgetEdges()
}

func (g *Graph) forgetEdges() {
	clear(g.blockers)
	clear(g.below)
	clear(g.isRoot)
	g.blocked, g.troubleOperators = nil, nil
}

// Blockers lists the troubled objects that this one waits for. For a healthy object
// they are the troubled ones among its parts.
func (g *Graph) Blockers(object *Object) []*Object {
	blockers, known := g.blockers[object]
	if !known {
		blockers = g.findBlockers(object)
		g.blockers[object] = blockers
	}
	return blockers
}

// reach maps each object at or below the given one to its predecessor on a shortest path.
func (g *Graph) reach(from *Object) map[*Object]*Object {
	if g.below[from] != nil {
		return g.below[from]
	}
	reached := map[*Object]*Object{from: nil}
	for queue := []*Object{from}; len(queue) > 0; queue = queue[1:] {
		for _, blocker := range g.Blockers(queue[0]) {
			if _, seen := reached[blocker]; !seen {
				reached[blocker], queue = queue[0], append(queue, blocker)
			}
		}
	}
	g.below[from] = reached
	return reached
}

// Reaches reports whether from is to, or is blocked by it at any remove.
func (g *Graph) Reaches(from, to *Object) bool {
	_, reached := g.reach(from)[to]
	return reached
}

// Above reports whether from is blocked by to, and not the other way round as well.
func (g *Graph) Above(from, to *Object) bool { return g.Reaches(from, to) && !g.Reaches(to, from) }

// Path returns a shortest chain between two objects, both included, or nil.
func (g *Graph) Path(from, to *Object) []*Object {
	if !g.Reaches(from, to) {
		return nil
	}
	var path []*Object
	for at := to; at != nil; at = g.reach(from)[at] {
		path = append(path, at)
	}
	slices.Reverse(path)
	return path
}

// Cycle returns a ring of objects that wait for each other, from the given one round to the last before it, or nil.
func (g *Graph) Cycle(object *Object) []*Object {
	for _, blocker := range g.Blockers(object) {
		if back := g.Path(blocker, object); back != nil {
			return append([]*Object{object}, back[:len(back)-1]...)
		}
	}
	return nil
}

// IsRoot reports whether the object is broken on its own. Of objects that block each other,
// the root is the one with most to say for itself.
func (g *Graph) IsRoot(object *Object) bool {
	root, known := g.isRoot[object]
	if !known {
		root = g.Trouble(object) != nil && !g.yields(object)
		g.isRoot[object] = root
	}
	return root
}

// yields reports whether something below the object has a better claim to be the root.
func (g *Graph) yields(object *Object) bool {
	for other := range g.reach(object) {
		if other != object && (g.outweighs(other, object) || !g.Reaches(other, object)) {
			return true
		}
	}
	return false
}

func (g *Graph) outweighs(a, b *Object) bool {
	if first, second := g.Trouble(a).Level, g.Trouble(b).Level; first != second {
		return first > second
	}
	return g.Compare(a, b) < 0
}

// Roots lists the roots at or below the object.
func (g *Graph) Roots(object *Object) []*Object {
	var roots []*Object
	for other := range g.reach(object) {
		if g.IsRoot(other) {
			roots = append(roots, other)
		}
	}
	slices.SortFunc(roots, g.Compare)
	return roots
}

// Victims lists the troubled objects that the given one blocks, at any remove.
func (g *Graph) Victims(object *Object) []*Object {
	if g.blocked == nil {
		g.blocked = map[*Object][]*Object{}
		for _, victim := range g.Troubled() {
			for _, blocker := range g.Blockers(victim) {
				g.blocked[blocker] = append(g.blocked[blocker], victim)
			}
		}
	}
	seen := map[*Object]bool{object: true}
	found := []*Object{object}
	for i := 0; i < len(found); i++ {
		for _, victim := range g.blocked[found[i]] {
			if !seen[victim] {
				seen[victim] = true
				found = append(found, victim)
			}
		}
	}
	victims := found[1:]
	slices.SortFunc(victims, g.Compare)
	return victims
}

// OnlyWaits reports whether the object is in trouble though nothing below it has failed outright.
// That is how a slow or absent controller looks.
func (g *Graph) OnlyWaits(object *Object) bool {
	return g.Trouble(object) != nil && !slices.ContainsFunc(g.Roots(object), func(root *Object) bool { return g.Trouble(root).Level == health.Failing })
}

// Workload names what an object is an instance of, in a way that holds from run to run.
func Workload(o *Object) string {
	for o.Owner != nil && slices.Contains([]string{"ReplicaSet", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "MachineSet", "MachineDeployment"}, o.Owner.Type) {
		o = o.Owner
	}
	if node := o.Str("spec", "nodeName"); o.Type == "Pod" && node != "" {
		return normalize.Name(strings.TrimSuffix(o.Name, "-"+node))
	}
	if o.Type == "Node" {
		return normalize.Host(o.Name)
	}
	return normalize.Name(o.Name)
}
