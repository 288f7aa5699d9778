package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// index drops repeats of an object, keeping the best source: YAML or JSON rather than kubectl's text.
func (c *Cluster) index() {
	slices.SortFunc(c.Objects, func(a, b *Object) int {
		if order := a.compare(b.Key); order != 0 || a.FromText == b.FromText {
			return cmp.Or(order, cmp.Compare(a.Group, b.Group), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
		}
		if a.FromText {
			return 1
		}
		return -1
	})
	c.Objects = slices.CompactFunc(c.Objects, func(a, b *Object) bool {
		return a.Key == b.Key && (a.Group == b.Group || a.FromText || b.FromText)
	})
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

func (c *Cluster) attachEvents() {
	byObject := map[Key][]*Event{}
	for _, event := range c.events {
		byObject[event.About] = append(byObject[event.About], event)
	}
	for _, key := range slices.SortedFunc(maps.Keys(byObject), Key.compare) {
		events := byObject[key]
		object := c.Get(key.Type, key.Namespace, key.Name)
		if object == nil && key.Type == "Pod" && slices.ContainsFunc(events, func(e *Event) bool { return e.Warning }) {
			object = c.StandIn(key)
		}
		if object != nil {
			object.Events = distinct(append(object.Events, events...))
		}
	}
	c.events = nil
}

// distinct sorts events and keeps the latest of each: both APIs serve every event, and updates repeat it.
func distinct(events []*Event) []*Event {
	slices.SortFunc(events, func(a, b *Event) int { return b.compare(a) })
	seen := map[[2]string]bool{}
	events = slices.DeleteFunc(events, func(e *Event) bool {
		text := [2]string{e.Reason, e.Message}
		repeat := e.UID != "" && seen[[2]string{e.UID}] || e.UID == "" && seen[text]
		seen[[2]string{e.UID}], seen[text] = true, true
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

// SettleTime gives a snapshot without a timestamp the latest time in it, and its logs their year.
// Call it last, when the logs have their Pods.
func (s *Snapshot) SettleTime(testsEnd time.Time) {
	stamped := s.Stamped
	for _, cluster := range s.Clusters {
		for _, object := range cluster.Objects {
			if !stamped {
				s.Time = Latest(s.Time, object.lastChange())
			}
		}
	}
	near := cmp.Or(s.Time, testsEnd)
	for _, log := range s.Logs {
		if near := cmp.Or(near, log.End); !near.IsZero() {
			log.SetYear(near)
		}
		if !stamped && log.Pod != nil && log.Dated() {
			s.Time = Latest(s.Time, log.End)
		}
	}
}

func (o *Object) lastChange() time.Time {
	latest := o.Created()
	for _, condition := range o.Items("status", "conditions") {
		latest = Latest(latest, Latest(condition.Time("lastTransitionTime"), condition.Time("lastHeartbeatTime")))
	}
	for _, container := range o.Items("status", "containerStatuses") {
		latest = Latest(latest, Latest(container.Time("state", "running", "startedAt"), container.Time("lastState", "terminated", "finishedAt")))
	}
	if len(o.Events) > 0 {
		latest = Latest(latest, o.Events[len(o.Events)-1].Last)
	}
	return latest
}
