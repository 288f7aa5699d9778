package rule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// scope holds the variables of one rule on one object. A let is worked out when it is first read.
type scope struct {
	rule    *Rule
	self    *cellib.Object
	context *cellib.Context
	meter   *Meter
	match   *cellib.Fact
	// lets is in the order of the rule's. A value is nil until it is worked out.
	lets []binding
	// err is the first error of any expression.
	err error
}

type binding struct {
	value ref.Val
	trace cellib.Trace
}

// ResolveName implements interpreter.Activation.
func (s *scope) ResolveName(name string) (any, bool) {
	switch name {
	case "self":
		return s.self, true
	case "match":
		return s.match, s.match != nil
	case "now":
		return s.context.Time(s.context.Graph.Now, "the snapshot"), true
	case "start":
		return s.context.StartTime(), true
	}
	if pattern, ok := s.rule.patterns[name]; ok {
		return pattern, true
	}
	at := slices.IndexFunc(s.rule.Let, func(let strictyaml.Pair) bool { return let.Key == name })
	if at < 0 {
		return nil, false
	}
	if s.lets == nil {
		s.lets = make([]binding, len(s.rule.Let))
	}
	bound := &s.lets[at]
	if bound.value == nil {
		bound.value, bound.trace = s.evalWith(s.rule.Let[at].Value, at)
	}
	s.context.Trace.Add(bound.trace)
	return bound.value, true
}

// Parent implements interpreter.Activation.
func (s *scope) Parent() interpreter.Activation { return nil }

func (s *scope) eval(source string) (ref.Val, cellib.Trace) {
	return s.evalWith(source, len(s.rule.Let))
}

func (s *scope) evalWith(source string, lets int) (ref.Val, cellib.Trace) {
	var trace cellib.Trace
	outer := s.context.Trace
	s.context.Trace = &trace
	defer func() { s.context.Trace = outer }()
	compiled, problem := s.rule.program(source, lets)
	if problem != nil {
		return s.fail(source, problem), trace
	}
	value, details, err := compiled.Eval(s)
	if err = s.meter.charge(s.rule, details, err); err != nil {
		return s.fail(source, err), trace
	}
	return value, trace
}

func (s *scope) fail(source string, err error) ref.Val {
	if s.err == nil {
		s.err = s.rule.problemIn(source, fmt.Sprintf("on %s: %v", s.self, err))
	}
	return types.WrapErr(err)
}

// value evaluates an optional expression, and returns nil where there is none.
func (s *scope) value(source string) ref.Val {
	if source == "" {
		return nil
	}
	value, _ := s.eval(source)
	return value
}

// valuesOf returns a value, or the elements of a list, that are of the given type.
func valuesOf[T ref.Val](value ref.Val) []T {
	var all []T
	if list, ok := value.(traits.Lister); ok {
		for items := list.Iterator(); items.HasNext() == types.True; {
			all = append(all, valuesOf[T](items.Next())...)
		}
	} else if one, ok := value.(T); ok {
		all = append(all, one)
	}
	return all
}

// template replaces each {{expression}} with its value, and puts the text on one line.
func (s *scope) template(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSpace(Placeholder.ReplaceAllStringFunc(strings.ReplaceAll(text, "\n", " "), func(found string) string {
		// A backtick in a value would end the code span that the author put around it.
		value, trace := s.eval(found[2 : len(found)-2])
		if object, ok := value.(*cellib.Object); ok {
			return "`" + strings.ReplaceAll(object.String(), "`", "'") + "`"
		}
		return strings.ReplaceAll(withoutSecrets(value, trace), "`", "'")
	}))
}

// withoutSecrets formats a value. An expression can part a secret from the name that gives it away,
// so that is looked for in the lines that the value was read from.
func withoutSecrets(value ref.Val, trace cellib.Trace) string {
	text := format(value)
	for _, fact := range valuesOf[*cellib.Fact](value) {
		text = redact.Derived(text, fact.Quote.Text)
	}
	for _, quote := range trace.Quotes {
		text = redact.Derived(text, quote.Text)
	}
	return text
}

// unknownText stands for a value that the input does not give.
const unknownText = "?"

func format(value ref.Val) string {
	switch v := value.(type) {
	case *cellib.Fact:
		return v.Text
	case types.Duration:
		return v.Round(time.Second).String()
	case types.Timestamp:
		return v.UTC().Format(time.TimeOnly)
	case traits.Lister:
		var items []string
		for _, item := range valuesOf[ref.Val](v) {
			items = append(items, format(item))
		}
		return strings.Join(items, ", ")
	case nil, *types.Unknown, *types.Err:
		return unknownText
	}
	return fmt.Sprint(value.Value())
}
