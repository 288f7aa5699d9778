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

// Section is a group of fields or functions.
type Section struct {
	Title   string
	Entries []Entry
}

// Entry is a field or a function. Call is empty for a field.
type Entry struct {
	Name, Call, Doc string
	Type            *types.Type
}

// Sections lists all that rules can read and call.
func Sections() []Section {
	ofFields := func(title string, fields []field) Section {
		section := Section{Title: title}
		for _, f := range fields {
			section.Entries = append(section.Entries, Entry{f.name, "", f.doc, f.typ})
		}
		return section
	}
	ofFunctions := func(title string, functions []function) Section {
		section := Section{Title: title}
		for _, f := range functions {
			section.Entries = append(section.Entries, Entry{f.name(), f.call, f.doc, f.result})
		}
		return section
	}
	return []Section{
		ofFields("Fields of Object", objectFields), ofFields("Fields of Fact", factFields), ofFunctions("Finding objects", navigation),
		ofFunctions("State", state), ofFunctions("Messages and logs", messages), ofFunctions("The test and its window", courses),
		ofFunctions("Controllers", controllers), ofFunctions("Text", texts),
	}
}

// Names lists every field and function, for suggestions.
func Names() []string {
	var names []string
	for _, section := range Sections() {
		for _, entry := range section.Entries {
			names = append(names, entry.Name)
		}
	}
	return names
}

// TakesRegexp reports whether a function's last argument is a regular expression.
func TakesRegexp(name string) bool {
	return slices.ContainsFunc(slices.Concat(messages, courses), func(f function) bool { return f.name() == name && strings.HasSuffix(f.call, "regex)") })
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
