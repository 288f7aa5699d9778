// Package evidence is the model of what a failed run left: clusters, objects, events, log digests and test results.
// Package load fills it from files.
package evidence

import (
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

// Report is all the evidence of one failure.
type Report struct {
	Snapshots []*Snapshot
	Results   testlog.Result
	// Outputs holds the pattern hits of each job log and JUnit report, by file.
	Outputs map[string]*logs.Digest
	Gaps    []string
}

// Snapshot is what was collected at one moment: a management cluster, its workload clusters, and logs.
type Snapshot struct {
	// Folder is empty for what lies in no folder of its own.
	Folder string
	// Test names the folder under snapshots/. It is empty for what lies outside those.
	Test string
	// Time is when the snapshot was collected, or else the latest time in it.
	Time time.Time
	// Stamped is set when the collector recorded Time.
	Stamped bool
	// Late marks a cozyreport's top level, which is collected after the tests have cleaned up.
	Late bool
	// SoftRed is set when the test failed in a way that its lane tolerates.
	SoftRed  bool
	Clusters []*Cluster
	// Logs holds every log, whether or not it belongs to an object.
	Logs []*Log

	// byLoggedKey finds objects as controllers name them, by their kind in lower case.
	byLoggedKey map[Key]*Object
}

// Cluster is one cluster in one Snapshot.
type Cluster struct {
	Name     string
	Path     string
	Snapshot *Snapshot
	// Servable is set when the cluster was collected by crust-gather.
	Servable bool
	// Manager is the Cluster API Cluster that stands for this one in the management cluster, if any.
	Manager *Object
	// Outages holds the times in which a recording could not reach the API server. Each lasted from First until Time.
	Outages []Quote
	// Objects is sorted by type, namespace and name.
	Objects []*Object
	// Uncollected holds stand-ins for the objects that are known only from their events or logs.
	Uncollected []*Object

	uncollected map[Key]*Object
	byKey       map[Key]*Object
	byUID       map[string]*Object
	byType      map[string][]*Object
	// listed holds the types and namespaces known to have been collected, as Keys without names.
	listed map[Key]bool
	events []*Event
	// printed holds when each file that gives events by their ages was written, where that can be told.
	printed map[string]time.Time
}

// Get returns the object, or nil. A cluster-scoped object is found from any namespace.
func (c *Cluster) Get(typ, namespace, name string) *Object {
	if found := c.byKey[Key{typ, namespace, name}]; found != nil {
		return found
	}
	return c.byKey[Key{typ, "", name}]
}

// All returns the objects of a type, sorted.
func (c *Cluster) All(typ string) []*Object { return c.byType[typ] }

// In returns the objects of a type in a namespace, sorted.
func (c *Cluster) In(typ, namespace string) []*Object {
	all := c.byType[typ]
	from, _ := slices.BinarySearchFunc(all, namespace, func(o *Object, namespace string) int {
		if o.Namespace < namespace {
			return -1
		}
		return 1
	})
	length, _ := slices.BinarySearchFunc(all[from:], namespace, func(o *Object, namespace string) int {
		if o.Namespace == namespace {
			return -1
		}
		return 1
	})
	return slices.Clip(all[from : from+length])
}

// Collected reports whether the absence of an object of this type from the namespace means anything.
func (c *Cluster) Collected(typ, namespace string) bool {
	return c.listed[Key{Type: typ, Namespace: namespace}] || c.listed[Key{Type: typ}]
}

// Workload returns the cluster that a Cluster API Cluster stands for, or nil if it was not collected.
func (s *Snapshot) Workload(manager *Object) *Cluster {
	for _, cluster := range s.Clusters {
		if manager != nil && cluster.Manager == manager {
			return cluster
		}
	}
	return nil
}

// Log is the digest of one log, and whose it is.
type Log struct {
	*logs.Digest
	File string
	// Pod is nil for a log that belongs to no known Pod.
	Pod       *Object
	Container string
	// Previous is set on the log of a container instance that has ended.
	Previous bool
	// Guest names the machine whose console or system log this is.
	Guest string
	// Doubt says why the log's silence proves nothing, such as "its lines have no times". It is empty for a sound log.
	Doubt string
	// Misdated is set when the log had times that could not be right, and they were dropped.
	Misdated bool
}

// Quote is a piece of the input with its position.
type Quote struct {
	File string
	Line int
	Text string
	Time time.Time
	// Clock says where Time comes from.
	Clock string
	// Focus is the part of Text that matters most, and must survive a cut.
	Focus string
	// Count and First are set where the quote is the latest of several like it.
	Count int
	First time.Time
}

// Quote quotes one of the log's lines.
func (l *Log) Quote(line logs.Line) Quote {
	return Quote{File: l.File, Line: line.Number, Text: line.Text, Time: line.Time, Clock: "log"}
}

// QuoteOf quotes a field. It returns the zero Quote for an absent one.
func QuoteOf(node *lazyyaml.Node) Quote {
	if node == nil {
		return Quote{}
	}
	return Quote{File: node.File, Line: node.Line, Text: node.Spelling()}
}

// At returns the quote with a time.
func (q Quote) At(at time.Time, clock string) Quote {
	q.Time, q.Clock = at, clock
	return q
}
