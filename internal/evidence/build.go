package evidence

// A reader builds a Snapshot in this order: AddCluster; then AddObject, AddEvent and MarkCollected; then Link;
// then AddLog; then SettleTime. Lookups such as Get work from Link on.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
)

// AddCluster adds an empty cluster. Path tells it from the snapshot's other clusters.
func (s *Snapshot) AddCluster(name, path string) *Cluster {
	cluster := &Cluster{Name: name, Path: path, Snapshot: s, listed: map[Key]bool{}, uncollected: map[Key]*Object{}}
	s.Clusters = append(s.Clusters, cluster)
	return cluster
}

// AddObject adds an object that NewObject made. Link keeps one of those that share a Key.
func (c *Cluster) AddObject(object *Object) {
	object.Cluster = c
	c.Objects = append(c.Objects, object)
}

// AddEvent adds an event, which Link gives to its object.
func (c *Cluster) AddEvent(event *Event) {
	c.events = append(c.events, event)
}

// MarkCollected records that all objects of a type were listed, in one namespace or, for "", in all.
func (c *Cluster) MarkCollected(typ, namespace string) {
	c.listed[Key{Type: typ, Namespace: namespace}] = true
}

// Link indexes the objects, and joins them to their owners and events, and workload clusters to their managers.
func (s *Snapshot) Link() {
	slices.SortFunc(s.Clusters, func(a, b *Cluster) int { return cmp.Compare(a.Path, b.Path) })
	for _, cluster := range s.Clusters {
		cluster.index()
		cluster.linkOwners()
		cluster.attachEvents()
	}
	s.joinClusters()
}

// StandIn returns the stand-in for an object that was not collected. Lookups do not find it.
func (c *Cluster) StandIn(key Key) *Object {
	if c.uncollected[key] == nil {
		kind, group, _ := strings.Cut(key.Type, ".")
		if info := kinds.Lookup(kind); group == "" && !info.Vague {
			group = info.Group
		}
		c.uncollected[key] = &Object{Key: key, Kind: kind, Group: group, Cluster: c, Uncollected: true}
		c.Uncollected = append(c.Uncollected, c.uncollected[key])
	}
	return c.uncollected[key]
}

// AddLog adds a log to the snapshot, and to log.Pod if that is set.
func (s *Snapshot) AddLog(log *Log) {
	s.Logs = append(s.Logs, log)
	if log.Pod != nil {
		log.Pod.Logs = append(log.Pod.Logs, log)
	}
}
