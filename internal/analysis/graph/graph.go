// Package graph works out which objects of a snapshot are in trouble, and what each is blocked by.
package graph

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// Object is a node of the graph.
type Object = evidence.Object

// Graph is the blocked-by graph of one snapshot. It is worked out as far as it is asked about.
type Graph struct {
	Snapshot *evidence.Snapshot
	// Now is the moment that ages are measured from. It is never the wall clock.
	Now time.Time

	troubles   map[*Object]*Trouble
	blockers   map[*Object][]*Object
	below      map[*Object]map[*Object]*Object
	rendered   map[evidence.Key][]*Object
	statements map[*Object][]Statement
	troubled   []*Object
}

// maxTroubled bounds the graph, whose queries take time quadratic in its size.
const maxTroubled = 2000

// New judges the health of every object in the snapshot, or of as many as it gets to before the context ends.
func New(ctx context.Context, snapshot *evidence.Snapshot, now time.Time) *Graph {
	g := &Graph{
		Snapshot: snapshot, Now: now, troubles: map[*Object]*Trouble{}, blockers: map[*Object][]*Object{},
		below: map[*Object]map[*Object]*Object{}, rendered: map[evidence.Key][]*Object{}, statements: map[*Object][]Statement{},
	}
	for _, cluster := range snapshot.Clusters {
		for _, object := range slices.Concat(cluster.Objects, cluster.Uncollected) {
			if object.Release.Name != "" {
				g.rendered[object.Release] = append(g.rendered[object.Release], object)
			}
			if g.Full() || ctx.Err() != nil {
				continue
			}
			if trouble := g.judge(object); trouble != nil {
				g.troubles[object], g.troubled = trouble, append(g.troubled, object)
			}
		}
	}
	return g
}

// Full reports whether the graph has stopped taking in troubled objects.
func (g *Graph) Full() bool { return len(g.troubled) >= maxTroubled }

// Troubled lists the objects that are in trouble, in a fixed order.
func (g *Graph) Troubled() []*Object { return g.troubled }

// Trouble says what is wrong with the object, or returns nil.
func (g *Graph) Trouble(object *Object) *Trouble { return g.troubles[object] }

// Excuse declares the objects' trouble to be harmless background.
func (g *Graph) Excuse(objects ...*Object) {
	for _, object := range objects {
		delete(g.troubles, object)
	}
	g.troubled = slices.DeleteFunc(g.troubled, func(o *Object) bool { return g.troubles[o] == nil })
	clear(g.blockers)
	clear(g.below)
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

// IsRoot reports whether the object is broken on its own. Of objects that block each other,
// the root is the one with most to say for itself.
func (g *Graph) IsRoot(object *Object) bool {
	if g.Trouble(object) == nil {
		return false
	}
	for other := range g.reach(object) {
		if other != object && (!g.Reaches(other, object) || g.outweighs(other, object)) {
			return false
		}
	}
	return true
}

func (g *Graph) outweighs(a, b *Object) bool {
	if first, second := g.Trouble(a).Level, g.Trouble(b).Level; first != second {
		return first > second
	}
	return slices.Index(g.troubled, a) < slices.Index(g.troubled, b)
}

// Roots lists the roots at or below the object.
func (g *Graph) Roots(object *Object) []*Object {
	return g.filter(func(o *Object) bool { return g.Reaches(object, o) && g.IsRoot(o) })
}

// Victims lists the troubled objects that the given one blocks, at any remove.
func (g *Graph) Victims(object *Object) []*Object {
	return g.filter(func(o *Object) bool { return o != object && g.Reaches(o, object) })
}

// OnlyWaits reports whether the object is in trouble though nothing below it has failed outright.
// That is how a slow or absent controller looks.
func (g *Graph) OnlyWaits(object *Object) bool {
	return g.Trouble(object) != nil && !slices.ContainsFunc(g.Roots(object), func(root *Object) bool { return g.Trouble(root).Level == Failing })
}

func (g *Graph) filter(keep func(*Object) bool) []*Object {
	var kept []*Object
	for _, object := range g.troubled {
		if keep(object) {
			kept = append(kept, object)
		}
	}
	return kept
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
