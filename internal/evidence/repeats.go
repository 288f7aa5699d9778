package evidence

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
)

// namespacesByName gives, for a type and a name, the namespace of the one object that has them.
func (c *Cluster) namespacesByName() map[Key]string {
	homes := map[Key]string{}
	for _, object := range c.Objects {
		if object.Namespace == "" {
			continue
		}
		key := Key{Type: object.Type, Name: object.Name}
		if home, seen := homes[key]; !seen {
			homes[key] = object.Namespace
		} else if home != object.Namespace {
			homes[key] = ""
		}
	}
	return homes
}

// adoptNamespaces gives a row that was printed without its namespace that of its namesake.
func (c *Cluster) adoptNamespaces() {
	var homes map[Key]string
	for _, object := range c.Objects {
		if !object.FromText || object.Namespace != "" || kinds.Lookup(object.Kind).ClusterScoped {
			continue
		}
		if homes == nil {
			homes = c.namespacesByName()
		}
		object.Namespace = homes[object.Key]
	}
}

// dropRepeats sorts the objects, and keeps the best state of each.
func (c *Cluster) dropRepeats() {
	slices.SortFunc(c.Objects, func(a, b *Object) int {
		if order := a.compare(b.Key); order != 0 {
			return order
		}
		if order := cmp.Or(compareBools(a.FromText, b.FromText), cmp.Compare(a.Group, b.Group)); order != 0 {
			return order
		}
		return laterFirst(a, b)
	})
	kept := c.Objects[:0]
	for _, object := range c.Objects {
		if len(kept) > 0 {
			if best := kept[len(kept)-1]; best.Key == object.Key && (best.Group == object.Group || object.FromText) {
				best.Earlier = append(best.Earlier, object)
				continue
			}
		}
		kept = append(kept, object)
	}
	c.Objects = kept
}

// laterFirst orders two states of one object. A manifest, which has no version and no status, comes last.
func laterFirst(a, b *Object) int {
	if a.Revision() != 0 && b.Revision() != 0 && a.Revision() != b.Revision() {
		return cmp.Compare(b.Revision(), a.Revision())
	}
	order := cmp.Or(compareBools(a.Inert, b.Inert), compareBools(a.Printed, b.Printed), b.LastChange().Compare(a.LastChange()))
	order = cmp.Or(order, cmp.Compare(b.restarts(), a.restarts()))
	return cmp.Or(order, cmp.Compare(len(a.File), len(b.File)), cmp.Compare(a.File, b.File), cmp.Compare(b.Line, a.Line))
}

// Revision returns the object's resourceVersion, or 0. Within a cluster, a later write has a greater one.
func (o *Object) Revision() uint64 {
	revision, _ := strconv.ParseUint(o.Str("metadata", "resourceVersion"), 10, 64)
	return revision
}

func (o *Object) restarts() (count int) {
	for _, container := range o.Items("status", "containerStatuses") {
		count += container.Int("restartCount")
	}
	return count
}

// compareBools puts false first.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
