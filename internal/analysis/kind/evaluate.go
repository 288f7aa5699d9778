package kind

import (
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// applied is a Set at work on one snapshot.
type applied struct {
	set     *Set
	context *cellib.Context
	kinds   map[[2]string]*description
	labels  map[labelKey]map[string][]*evidence.Object
}

// description is all that the files say of one kind.
type description struct {
	files  []*File
	traits health.Traits
}

// Apply implements graph.Kinds.
func (s *Set) Apply(g *graph.Graph) graph.Knowledge {
	if s == nil {
		s = s.Reporting(nil)
	}
	return &applied{
		set: s, context: &cellib.Context{Graph: g},
		kinds: map[[2]string]*description{}, labels: map[labelKey]map[string][]*evidence.Object{},
	}
}

func (a *applied) describe(o *evidence.Object) *description {
	key := [2]string{o.Kind, o.Group}
	if known := a.kinds[key]; known != nil {
		return known
	}
	found := &description{}
	for _, file := range a.set.files {
		if file.Describes(o) {
			found.files = append(found.files, file)
			addTraits(&found.traits, file.Spec())
		}
	}
	a.kinds[key] = found
	return found
}

// scopes lists the files that describe the object, in the order of precedence, each ready to be asked about it.
func (a *applied) scopes(o *evidence.Object) []*scope {
	var all []*scope
	for _, file := range a.describe(o).files {
		all = append(all, &scope{applied: a, Spec: file.Spec(), file: file, self: o})
	}
	return all
}

// anyHolds reports whether one of the object's files has a test that holds.
func (a *applied) anyHolds(o *evidence.Object, test func(*Spec) string) bool {
	return slices.ContainsFunc(a.scopes(o), func(s *scope) bool { return s.holds(test(s.Spec)) })
}

// scope evaluates one file's expressions on one object.
type scope struct {
	*applied
	*Spec
	file      *File
	self, pod *evidence.Object
	// read holds what the expressions have quoted so far.
	read []evidence.Quote
}

// ResolveName implements interpreter.Activation.
func (s *scope) ResolveName(name string) (any, bool) {
	switch name {
	case "self":
		return s.context.Object(s.self), true
	case podVariable:
		return s.context.Object(s.pod), true
	case "now":
		return s.context.Time(s.context.Graph.Now, "the snapshot"), true
	}
	return nil, false
}

// Parent implements interpreter.Activation.
func (s *scope) Parent() interpreter.Activation { return nil }

// eval returns nil for an expression that is empty, or whose file is broken.
func (s *scope) eval(source string) (ref.Val, cellib.Trace) {
	var trace cellib.Trace
	if _, broken := s.set.broken.Load(s.file); broken || source == "" {
		return nil, trace
	}
	compiled, mistake := s.file.compile(source)
	if mistake != nil {
		s.fail(source, mistake.Message)
		return nil, trace
	}
	s.context.Trace = &trace
	value, _, err := compiled.Eval(s)
	if err != nil {
		s.fail(source, err.Error())
		return nil, trace
	}
	s.read = append(s.read, trace.Quotes...)
	return value, trace
}

func (s *scope) fail(source, message string) {
	if _, reported := s.set.broken.LoadOrStore(s.file, true); !reported && s.set.warn != nil {
		s.set.warn(s.file.problemIn(source, fmt.Sprintf("on %s: %s; the file's expressions are left out from here on", s.self, message)))
	}
}

// holds is false for what is unknown.
func (s *scope) holds(source string) bool {
	value, _ := s.eval(source)
	return value == types.True
}

// template replaces each {{expression}} with its value.
func (s *scope) template(text string) string {
	return strings.TrimSpace(rule.Placeholder.ReplaceAllStringFunc(text, func(found string) string {
		value, trace := s.eval(found[2 : len(found)-2])
		if fact, ok := value.(*cellib.Fact); ok && fact.Found {
			s.read = append(s.read, fact.Quote)
		}
		return rule.Text(value, trace)
	}))
}
