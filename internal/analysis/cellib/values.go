// Package cellib is what rules can ask of a snapshot, as CEL types and functions.
//
// An answer is found, empty because the thing is absent, or unknown because its source was not
// collected. Every answer that a rule reads leaves its quote or its gap in a Trace.
package cellib

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/window"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

// Context is one failure in one snapshot.
type Context struct {
	Graph  *graph.Graph
	Report *evidence.Report
	// Test is nil where the input has no results.
	Test *testlog.Test
	// Start is when the test began, or an estimate. It may be zero.
	Start time.Time
	// Window is the test's scope and time.
	Window *window.Window
	// ReadTest is set whenever an answer depends on which test is being explained.
	ReadTest bool
	// Trace receives what is read. The evaluator replaces it for each clause.
	Trace *Trace

	clients        map[*evidence.Object][]*evidence.Object
	addressMatches map[string][]string
}

// Trace is what an expression read, and what it could not.
type Trace struct {
	Quotes []evidence.Quote
	Gaps   []string
}

// keptQuotes is enough for any clause; a search through a list reads many more on its way.
const keptQuotes = 8

// Add records quotes and gaps. A repeat moves to the end.
func (t *Trace) Add(other Trace) {
	for _, quote := range other.Quotes {
		if quote.File != "" {
			t.Quotes = append(slices.DeleteFunc(t.Quotes, func(q evidence.Quote) bool {
				return q.File == quote.File && q.Line == quote.Line && q.Text == quote.Text
			}), quote)
			t.Quotes = t.Quotes[max(0, len(t.Quotes)-keptQuotes):]
		}
	}
	for _, gap := range other.Gaps {
		if !slices.Contains(t.Gaps, gap) && len(t.Gaps) < keptQuotes {
			t.Gaps = append(t.Gaps, gap)
		}
	}
}

func (c *Context) cite(quote evidence.Quote) { c.Trace.Add(Trace{Quotes: []evidence.Quote{quote}}) }

func (c *Context) unknown(format string, args ...any) ref.Val {
	c.Trace.Add(Trace{Gaps: []string{fmt.Sprintf(format, args...)}})
	return unknownValue
}

var unknownValue = types.NewUnknown(0, nil)

// Time returns a time as a value. One that was not recorded is unknown.
func (c *Context) Time(at time.Time, of string) ref.Val {
	if at.IsZero() {
		return c.unknown("The input does not give the time of %s.", of)
	}
	return types.Timestamp{Time: at}
}

// The kinds that rules can be written for, beside those of Kubernetes.
const (
	// TestKind is a failed test or step.
	TestKind = "Test"
	// RunKind is the snapshot as a whole.
	RunKind = "Run"
)

// The types that rules see.
var (
	ObjectType  = types.NewObjectType("Object")
	FactType    = types.NewObjectType("Fact")
	PatternType = types.NewOpaqueType("Pattern")
)

// Object is a Kubernetes object, a failed test, a whole cluster, or the absence of an object.
type Object struct {
	opaque
	// Object is nil for all but a Kubernetes object that exists.
	*evidence.Object
	c       *Context
	cluster *evidence.Cluster
	pseudo  string
}

// Object returns the value of an object, which may be nil.
func (c *Context) Object(object *evidence.Object) *Object {
	if object == nil {
		return &Object{c: c}
	}
	return &Object{c: c, Object: object, cluster: object.Cluster}
}

// Pseudo returns the value of the TestKind or the RunKind. Its cluster is the management cluster.
func (c *Context) Pseudo(kind string) *Object {
	value := &Object{c: c, pseudo: kind}
	c.ReadTest = c.ReadTest || kind == TestKind
	for _, cluster := range c.Graph.Snapshot.Clusters {
		if cluster.Manager == nil && (value.cluster == nil || len(cluster.Objects) > len(value.cluster.Objects)) {
			value.cluster = cluster
		}
	}
	return value
}

func (c *Context) objects(list []*evidence.Object) ref.Val {
	values := make([]ref.Val, len(list))
	for i, object := range list {
		values[i] = c.Object(object)
	}
	return types.NewRefValList(types.DefaultTypeAdapter, values)
}

// Pseudo returns TestKind or RunKind for one of those, and else "".
func (o *Object) Pseudo() string { return o.pseudo }

// Context returns the failure that the object is looked at for.
func (o *Object) Context() *Context { return o.c }

// String names the object for people.
func (o *Object) String() string {
	switch {
	case o.Object != nil:
		return o.Object.String()
	case o.pseudo == TestKind && o.c.Test != nil:
		return o.c.Test.Name
	case o.pseudo == TestKind:
		return o.c.Graph.Snapshot.Test
	case o.cluster != nil:
		return "cluster " + o.cluster.Name
	}
	return "nothing"
}

// Type implements ref.Val.
func (o *Object) Type() ref.Type { return ObjectType }

// Value implements ref.Val.
func (o *Object) Value() any { return o }

// Equal implements ref.Val.
func (o *Object) Equal(other ref.Val) ref.Val {
	that, ok := other.(*Object)
	return types.Bool(ok && *o == *that)
}

// Fact is an answer with its source: a field, a condition, an event, a log line.
type Fact struct {
	opaque
	Found bool
	Text  string
	Quote evidence.Quote

	c              *Context
	reason, status string
	number         float64
	numberless     bool
	count          int
	until          time.Time
	lasted         time.Duration
	recent         bool
	groups         map[string]string
	object         *evidence.Object
	node           *lazyyaml.Node
	samples        []evidence.Quote
}

func (c *Context) absent() *Fact { return &Fact{c: c} }

func (c *Context) quoted(quote evidence.Quote) *Fact {
	return &Fact{c: c, Found: quote.File != "", Text: quote.Text, Quote: quote, count: max(quote.Count, 1), recent: quote.File != ""}
}

// Holds reports whether the fact is found and recent, and cites it if so.
func (f *Fact) Holds() bool {
	if f.recent {
		f.c.cite(f.Quote)
	}
	return f.recent
}

// Type implements ref.Val.
func (f *Fact) Type() ref.Type { return FactType }

// Value implements ref.Val.
func (f *Fact) Value() any { return f }

// Equal implements ref.Val.
func (f *Fact) Equal(other ref.Val) ref.Val { return types.Bool(other == ref.Val(f)) }

// opaque supplies the conversions that ref.Val asks for, and none of these types has.
type opaque struct{}

var errOpaque = errors.New("objects, facts and patterns cannot be converted")

func (opaque) ConvertToNative(reflect.Type) (any, error) { return nil, errOpaque }
func (opaque) ConvertToType(ref.Type) ref.Val            { return types.WrapErr(errOpaque) }
