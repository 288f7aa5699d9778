// Package scope works out what a failed test was using, and how closely each object is tied to its failure.
package scope

import (
	"regexp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/logs"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

type object = evidence.Object

// Tie says how closely an object is tied to a failure.
type Tie int

// The ties, from the loosest.
const (
	// None is the tie of a bystander.
	None Tie = iota
	// Possible means that nothing shows a tie, and nothing excludes one.
	Possible
	// Used means that the test made or touched it, or worked in its namespace, or that such an object depends on it.
	Used
	// Needed means that what the complaint names is made of it, or calls it.
	Needed
	// Blocking means that the complaint names it, or something that it holds up.
	Blocking
)

// Scope is what one failed test was using, and when.
type Scope struct {
	// Start and End bound the test, up to its failure. Either is zero where the input has no clock.
	Start, End time.Time
	// Targets are the objects that the complaint names.
	Targets []*object
	// Refs are the complaint's names for them, the most direct first.
	Refs []testlog.Ref
	// Absent is what it names that the snapshot lacks.
	Absent []testlog.Ref

	graph      *graph.Graph
	test       *testlog.Test
	namespaces []string
	used       []*object
}

// New returns the scope of a test, which may be nil.
func New(g *graph.Graph, test *testlog.Test) *Scope {
	s := &Scope{graph: g, test: test}
	if test == nil {
		return s
	}
	s.Start, s.End = test.Start, test.End
	if s.Start.IsZero() && !s.End.IsZero() && test.Duration > 0 {
		s.Start = s.End.Add(-test.Duration)
	}
	s.findTargets()
	s.findUsed()
	return s
}

// Known reports whether the test's output says anything of what it used.
func (s *Scope) Known() bool { return len(s.Targets)+len(s.used)+len(s.namespaces) > 0 }

// Namespaces lists those that the test worked in.
func (s *Scope) Namespaces() []string { return s.namespaces }

// AddTarget takes in an object that turns out to be what the complaint is about.
func (s *Scope) AddTarget(o *object) {
	if o != nil && !slices.Contains(s.Targets, o) {
		s.Targets = append(s.Targets, o)
	}
}

// Slack allows for times that are cut to whole seconds.
const Slack = 2 * time.Second

// During reports whether a stretch of time touches the test's. One that is not known may.
func (s *Scope) During(from, to time.Time) bool {
	before := !to.IsZero() && !s.Start.IsZero() && to.Before(s.Start.Add(-Slack/2))
	after := !from.IsZero() && !s.End.IsZero() && from.After(s.End.Add(Slack))
	return !before && !after
}

// Ties holds the tie of each object that has one, and the object through which it was reached.
type Ties struct {
	tie  map[*object]Tie
	from map[*object]*object
	// Objects lists them, the closest first.
	Objects []*object
}

// Ties follows the graph as it now stands from all that the test named and used.
func (s *Scope) Ties() *Ties {
	g := s.graph
	t := &Ties{tie: map[*object]Tie{}, from: map[*object]*object{}}
	everything := func(o *object) []*object { return slices.Concat(g.Blockers(o), g.Dependencies(o)) }
	t.spread(Blocking, s.Targets, g.Blockers)
	t.spread(Needed, nil, everything)
	t.spread(Used, slices.Concat(s.used, s.inNamespaces()), everything)
	return t
}

// spread gives a tie to the seeds and to all that is reached from them, or from what has a closer tie.
func (t *Ties) spread(tie Tie, seeds []*object, next func(*object) []*object) {
	reach := func(o, from *object) {
		if t.tie[o] == None {
			t.tie[o], t.from[o] = tie, from
			t.Objects = append(t.Objects, o)
		}
	}
	done := 0
	if tie == Used {
		done = len(t.Objects)
	}
	for _, seed := range seeds {
		reach(seed, nil)
	}
	for ; done < len(t.Objects); done++ {
		for _, other := range next(t.Objects[done]) {
			reach(other, t.Objects[done])
		}
	}
}

// Of returns an object's tie.
func (t *Ties) Of(o *object) Tie { return t.tie[o] }

// Path leads from what the test named or used to the object, both included.
func (t *Ties) Path(o *object) []*object {
	var path []*object
	for ; t.tie[o] != None; o = t.from[o] {
		path = append(path, o)
	}
	slices.Reverse(path)
	return path
}

func (s *Scope) inNamespaces() []*object {
	var found []*object
	if len(s.namespaces) == 0 {
		return nil
	}
	for _, cluster := range s.graph.Snapshot.Clusters {
		for _, o := range slices.Concat(cluster.Objects, cluster.Uncollected) {
			if slices.Contains(s.namespaces, o.Namespace) || o.Type == "Namespace" && slices.Contains(s.namespaces, o.Name) {
				found = append(found, o)
			}
		}
	}
	return found
}

var controllerName = regexp.MustCompile(`operator|controller|manager|webhook|provisioner`)

var controllerWords = regexp.MustCompile(`caches? to (be )?sync|Starting (EventSource|Controller|workers)`)

// IsController reports whether a Pod's name or log suggests that it acts on other objects, in any namespace.
func IsController(pod *object) bool {
	speaksSo := func(log *evidence.Log) bool {
		return len(log.Kinds) > 0 || slices.ContainsFunc(log.Tail, func(line logs.Line) bool { return controllerWords.MatchString(line.Text) })
	}
	return pod.Type == "Pod" && (controllerName.MatchString(pod.Name) || slices.ContainsFunc(pod.Logs, speaksSo))
}
