package cellib

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"

	"github.com/flaketriage/flaketriage/internal/evidence"
)

// function is something that rules can call.
type function struct {
	// call shows its use, as in "owner(object)".
	call   string
	params []*types.Type
	result *types.Type
	doc    string
	run    func(args ...ref.Val) ref.Val
}

func (f function) name() string { return f.call[:strings.IndexByte(f.call, '(')] }

var (
	objectList = types.NewListType(ObjectType)
	factList   = types.NewListType(FactType)
)

// ofObject declares a function of an object and some strings.
func ofObject(call string, result *types.Type, doc string, run func(o *Object, args ...string) ref.Val) function {
	params := append([]*types.Type{ObjectType}, slices.Repeat([]*types.Type{types.StringType}, strings.Count(call, ","))...)
	return function{call, params, result, doc, func(args ...ref.Val) ref.Val {
		texts := make([]string, len(args)-1)
		for i := range texts {
			texts[i] = string(args[i+1].(types.String))
		}
		return run(args[0].(*Object), texts...)
	}}
}

// about declares a function of a Kubernetes object, whose answer for an absent one is empty.
func about(call string, result *types.Type, doc string, run func(c *Context, o *evidence.Object, args ...string) ref.Val) function {
	return ofObject(call, result, doc, func(o *Object, args ...string) ref.Val {
		switch {
		case o.Object != nil:
			return run(o.c, o.Object, args...)
		case result == FactType:
			return o.c.absent()
		case result == ObjectType:
			return o.c.Object(nil)
		case result == types.BoolType:
			return types.False
		}
		return o.c.objects(nil)
	})
}

// reading is about for a function that reads the object's document, which a Pod that is gone lacks.
func reading(call string, result *types.Type, doc string, run func(c *Context, o *evidence.Object, args ...string) ref.Val) function {
	return about(call, result, doc, func(c *Context, o *evidence.Object, args ...string) ref.Val {
		if o.Uncollected {
			return c.unknown("`%s` itself was not collected.", o)
		}
		return run(c, o, args...)
	})
}

func library() []function {
	return slices.Concat(navigation, state, messages, courses, controllers, texts)
}

// Env returns the environment that all rules share.
var Env = sync.OnceValues(func() (*cel.Env, error) {
	registry, err := types.NewRegistry()
	if err != nil {
		return nil, err
	}
	options := []cel.EnvOption{
		cel.CustomTypeProvider(provider{registry}), cel.CustomTypeAdapter(registry), cel.CrossTypeNumericComparisons(true),
		cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateRegexLiterals()), ext.Strings(),
		cel.Variable("self", ObjectType), cel.Variable("now", cel.TimestampType), cel.Variable("start", cel.TimestampType),
	}
	for i, f := range library() {
		options = append(options, cel.Function(f.name(), cel.Overload(fmt.Sprintf("%s_%d", f.name(), i), f.params, f.result, cel.FunctionBinding(f.run))))
	}
	return cel.NewEnv(options...)
})

// Names lists every function and field, for suggestions.
func Names() []string {
	var names []string
	for _, f := range library() {
		names = append(names, f.name())
	}
	for _, f := range slices.Concat(objectFields, factFields) {
		names = append(names, f.name)
	}
	return names
}

// TakesRegexp reports whether a function's last argument is a regular expression.
func TakesRegexp(name string) bool {
	return slices.ContainsFunc(slices.Concat(messages, courses), func(f function) bool { return f.name() == name && strings.HasSuffix(f.call, "regex)") })
}

// Reference returns the manual's tables of fields and functions, in Markdown.
func Reference() string {
	var page strings.Builder
	for _, table := range []struct {
		name   string
		fields []field
	}{{"Object", objectFields}, {"Fact", factFields}} {
		fmt.Fprintf(&page, "\n## Fields of %s\n\n| Field | Type | Meaning |\n|---|---|---|\n", table.name)
		for _, f := range table.fields {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", f.name, TypeName(f.typ), f.doc)
		}
	}
	for _, table := range []struct {
		name      string
		functions []function
	}{{"Finding objects", navigation}, {"State", state}, {"Messages and logs", messages}, {"The test and its window", courses}, {"Controllers", controllers}, {"Text", texts}} {
		fmt.Fprintf(&page, "\n## %s\n\n| Function | Gives | Meaning |\n|---|---|---|\n", table.name)
		for _, f := range table.functions {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", f.call, TypeName(f.result), f.doc)
		}
	}
	return page.String()
}

// TypeName spells a type as the manual does.
func TypeName(typ *types.Type) string {
	return strings.NewReplacer("google.protobuf.T", "t", "google.protobuf.D", "d").Replace(typ.String())
}

var expressions sync.Map

// withRegexp compiles an expression that a rule passes as a string.
func withRegexp(source string, run func(*regexp.Regexp) ref.Val) ref.Val {
	cached, ok := expressions.Load(source)
	if !ok {
		compiled, err := regexp.Compile(source)
		if err != nil {
			return types.WrapErr(err)
		}
		cached, _ = expressions.LoadOrStore(source, compiled)
	}
	return run(cached.(*regexp.Regexp))
}
