package recording

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

const (
	// maxDeleted bounds the objects that a snapshot keeps although they are gone. The latest to go are kept.
	maxDeleted = 2000
	// eventLife is how long the API server keeps an event.
	eventLife = time.Hour
	// clock names the recorder's clock in a timeline.
	clock = "recording"
)

// snapshot returns the clusters as they were at the end of a window, or nil if there was none.
func (r *Recording) snapshot(w window, patterns *logs.Patterns) *evidence.Snapshot {
	present := slices.DeleteFunc(slices.Clone(r.clusters), func(c *cluster) bool { return c.up.After(w.end) || len(c.histories) == 0 })
	if current := slices.DeleteFunc(slices.Clone(present), func(c *cluster) bool { return c.hasLeft(w.end) }); len(current) > 0 {
		present = current
	}
	if len(present) == 0 {
		return nil
	}
	snapshot := &evidence.Snapshot{Time: w.end, Stamped: true}
	built := make([]*evidence.Cluster, len(present))
	for i, c := range present {
		path := r.file
		if i > 0 {
			path += "#" + c.name
		}
		built[i] = snapshot.AddCluster(c.name, path)
		r.addObjects(built[i], c, w)
		r.addEvents(built[i], c, w)
		r.addOutages(built[i], c, w)
	}
	snapshot.Link()
	for i, c := range present {
		r.addLogs(built[i], c, w, patterns)
	}
	snapshot.SettleTime(w.end)
	return snapshot
}

func (r *Recording) addObjects(to *evidence.Cluster, c *cluster, w window) {
	type deletion struct {
		history *history
		index   int
	}
	var deletions []deletion
	for _, h := range c.histories {
		switch index := h.indexAt(w.end); {
		case index < 0:
		case h.states[index].typ != Deleted:
			if object := h.object(r.file, index); object != nil {
				to.AddObject(object)
			}
		case h.states[index].time.After(w.start) && h.beforeDeletion(index) >= 0:
			deletions = append(deletions, deletion{h, index})
		}
	}
	slices.SortFunc(deletions, func(a, b deletion) int {
		return cmp.Compare(b.history.states[b.index].line, a.history.states[a.index].line)
	})
	for _, d := range deletions[:min(len(deletions), maxDeleted)] {
		if object := d.history.object(r.file, d.history.beforeDeletion(d.index)); object != nil {
			object.Deleted = d.history.states[d.index].time
			to.AddObject(object)
		}
	}
	// Where states were dropped, an object's absence proves nothing.
	if !r.dropped[DroppedObjects].IsZero() || r.dropped[DroppedHistory].After(w.end) {
		return
	}
	for subject, at := range c.listed {
		if !at.After(w.end) {
			to.MarkCollected(evidence.TypeOf(subject.Kind, subject.Group+"/"), subject.Namespace)
		}
	}
}

func (r *Recording) addEvents(to *evidence.Cluster, c *cluster, w window) {
	for _, subject := range slices.Sorted(maps.Keys(c.events)) {
		versions := c.events[subject]
		count := countUntil(versions, w.end)
		// What happened in an outage is told only after it.
		if count < len(versions) && c.outageAt(w.end) != nil && happenedBefore(versions[count], w.end) {
			count++
		}
		if count == 0 || versions[count-1].time.Before(w.start.Add(-eventLife)) {
			continue
		}
		latest := versions[count-1]
		if event := evidence.NewEvent(lazyyaml.JSONObject(r.file, latest.body, latest.line)); event != nil {
			to.AddEvent(event)
		}
	}
}

func happenedBefore(event entry, moment time.Time) bool {
	last := gjson.Get(event.body, "lastTimestamp").Time()
	return !last.IsZero() && last.Before(moment)
}

func (r *Recording) addOutages(to *evidence.Cluster, c *cluster, w window) {
	for i, o := range c.outages {
		// A test may meet an outage a moment before the recorder does.
		if o.time.After(w.end.Add(clockSlack)) || r.isTeardown(c, &c.outages[i], w) {
			continue
		}
		until := evidence.Earliest(o.until, evidence.Earliest(c.left, r.last))
		to.Outages = append(to.Outages, evidence.Quote{File: r.file, Line: o.line, Text: o.body, First: o.time, Time: until, Clock: clock})
	}
}
