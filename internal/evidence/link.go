package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
)

func (c *Cluster) index() {
	c.adoptNamespaces()
	c.dropRepeats()
	c.byKey, c.byUID, c.byType = make(map[Key]*Object, len(c.Objects)), make(map[string]*Object, len(c.Objects)), map[string][]*Object{}
	for _, object := range c.Objects {
		if c.byKey[object.Key] == nil {
			c.byKey[object.Key] = object
		}
		c.byUID[object.UID], c.byType[object.Type] = object, append(c.byType[object.Type], object)
	}
	delete(c.byUID, "")
}

func (c *Cluster) linkOwners() {
	for _, object := range c.Objects {
		for _, ref := range object.owners {
			owner := c.byUID[ref.uid]
			if named := c.Get(ref.typ, object.Namespace, ref.name); owner == nil && named != nil && (ref.uid == "" || named.UID == "") {
				owner = named
			}
			if owner == nil {
				continue
			}
			owner.Owned = append(owner.Owned, object)
			if object.Owner == nil && !owner.descendsFrom(object) {
				object.Owner = owner
			}
		}
		if object.FromText && len(object.owners) == 0 {
			c.inferOwner(object)
		}
	}
}

// descendsFrom keeps chains of Owner free of cycles. A chain of absurd length counts as one.
func (o *Object) descendsFrom(ancestor *Object) bool {
	for range 64 {
		if o == nil || o == ancestor {
			return o != nil
		}
		o = o.Owner
	}
	return true
}

// inferOwner goes by the names that controllers give, since a row of `kubectl get` has no owner.
func (c *Cluster) inferOwner(object *Object) {
	owners := map[string][]string{"Pod": {"ReplicaSet", "StatefulSet", "DaemonSet", "Job"}, "ReplicaSet": {"Deployment"}}
	parent := object.Name[:max(0, strings.LastIndexByte(object.Name, '-'))]
	for _, typ := range owners[object.Type] {
		if owner := c.Get(typ, object.Namespace, parent); owner != nil && !owner.descendsFrom(object) {
			object.Owner, owner.Owned = owner, append(owner.Owned, object)
			return
		}
	}
}

// attachEvents gives each event to its object, or to a stand-in for one that was not collected.
func (c *Cluster) attachEvents() {
	byObject := map[Key][]*Event{}
	c.printed = map[string]time.Time{}
	homes := sync.OnceValue(c.namespacesByName)
	for _, event := range c.events {
		key := event.About
		if kinds.Lookup(key.Type).ClusterScoped {
			key.Namespace = ""
		} else if key.Namespace == "" {
			key.Namespace = homes()[key]
		}
		byObject[key] = append(byObject[key], event)
	}
	for _, key := range slices.SortedFunc(maps.Keys(byObject), Key.compare) {
		object := c.Get(key.Type, key.Namespace, key.Name)
		if object == nil && key.Type != "" && key.Name != "" {
			object = c.StandIn(key)
			object.Group = cmp.Or(byObject[key][0].group, object.Group)
		}
		if object != nil {
			for _, event := range byObject[key] {
				c.notePrinting(object, event)
			}
			object.Events = distinct(append(object.Events, byObject[key]...))
		}
	}
	c.events = nil
}

// distinct sorts events and keeps the latest of each: both APIs serve every event, updates repeat it, and so does kubectl's text.
func distinct(events []*Event) []*Event {
	slices.SortFunc(events, func(a, b *Event) int { return b.compare(a) })
	type wording struct{ reason, message string }
	// counts holds how often the events with an identity say that each thing happened.
	counts := map[wording]int{}
	for _, e := range events {
		if said := (wording{e.Reason, e.Message}); e.UID != "" {
			counts[said] = max(counts[said], e.Count)
		}
	}
	seenUIDs, seenText := map[string]bool{}, map[wording]bool{}
	events = slices.DeleteFunc(events, func(e *Event) bool {
		said := wording{e.Reason, e.Message}
		repeat := seenText[said] || e.Count <= counts[said]
		if e.UID != "" {
			repeat = seenUIDs[e.UID]
		}
		seenUIDs[e.UID], seenText[said] = true, true
		return repeat
	})
	slices.Reverse(events)
	return events
}

// joinClusters finds the Cluster API Cluster of each workload cluster: by a Node that one of its
// Machines names, else by the snapshot's name, else because there is only one of each.
func (s *Snapshot) joinClusters() {
	for _, management := range s.Clusters {
		managers := management.All("Cluster")
		for _, workload := range s.Clusters {
			if workload == management || workload.Manager != nil || len(managers) == 0 {
				continue
			}
			for _, machine := range management.All("Machine") {
				if workload.Get("Node", "", machine.Str("status", "nodeRef", "name")) != nil {
					workload.Manager = machine.Manager()
				}
			}
			for _, manager := range managers {
				if manager.Name == workload.Name || workload.Manager == nil && strings.HasSuffix(manager.Name, "-"+workload.Name) {
					workload.Manager = manager
				}
			}
			if workload.Manager == nil && len(managers) == 1 && len(s.Clusters) == 2 && workload.Path != "" {
				workload.Manager = managers[0]
			}
		}
	}
}
