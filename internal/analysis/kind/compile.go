package kind

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// The functions of the rule language that a kind file can call. The rest rely on the health and
// the links that kind files are there to give.
var (
	readingFunctions = strings.Fields(`field items condition owner owned ref get objects neighbours cluster workloadCluster
		stableName stableImage stableMessage registry`)
	linkingFunctions = append([]string{"trouble", "ready"}, readingFunctions...)
)

// podVariable is what "controller" calls the Pod that it is asked about.
const podVariable = "pod"

// expression is a piece of CEL, and where it stands in the file.
type expression struct {
	source string
	// wanted lists the types that it may give. Nil allows any.
	wanted    []*cel.Type
	functions []string
	// offset counts the characters before it in the value at path.
	path   []any
	offset int
}

var (
	wantsBool    = []*cel.Type{cel.BoolType}
	wantsFact    = []*cel.Type{cellib.FactType}
	wantsObjects = []*cel.Type{cellib.ObjectType, cel.ListType(cellib.ObjectType), cel.ListType(cel.ListType(cellib.ObjectType))}
)

// expressions lists all the CEL of a file, and the mistakes in the texts around it.
func (f *File) expressions() (all []expression, problems []strictyaml.Problem) {
	spec, doc := f.decoded()
	functions := readingFunctions
	add := func(source string, wanted []*cel.Type, path ...any) {
		if source != "" {
			all = append(all, expression{source, wanted, functions, path, 0})
		}
	}
	template := func(text string, path ...any) {
		end := 0
		for _, at := range rule.Placeholder.FindAllStringSubmatchIndex(text, -1) {
			all = append(all, expression{text[at[2]:at[3]], nil, functions, path, utf8.RuneCountInString(text[:at[2]])})
			end = at[1]
		}
		if open := strings.Index(text[end:], "{{"); open >= 0 {
			problems = append(problems, doc.ProblemAt(`this "{{" has no "}}"`, utf8.RuneCountInString(text[:end+open]), path...))
		}
	}
	states := func(key string, states []State) {
		for i, state := range states {
			add(state.When, wantsBool, key, i, "when")
			template(state.Reason, key, i, "reason")
			template(state.Says, key, i, "says")
		}
	}
	links := func(key string, links []Link) {
		for i, link := range links {
			add(link.When, wantsBool, key, i, "when")
			add(link.Objects, wantsObjects, key, i, "objects")
			template(link.Name, key, i, "name")
			for _, label := range link.Labels {
				template(label.Value, key, i, "labels", label.Key)
			}
		}
	}
	states("health", spec.Health)
	states("fallback", spec.Fallback)
	add(spec.ExpectsStatus, wantsBool, "expectsStatus")
	add(spec.Controller, wantsBool, "controller")
	functions = linkingFunctions
	for i, owed := range spec.Owed {
		add(owed.When, wantsBool, "owed", i, "when")
		add(owed.Since, wantsFact, "owed", i, "since")
	}
	links("parts", spec.Parts)
	links("needs", spec.Needs)
	links("uses", spec.Uses)
	add(spec.OwnFault, wantsBool, "ownFault")
	add(spec.SuppliesNodes, wantsBool, "suppliesNodes")
	return all, problems
}

// compile compiles an expression when it is first needed. Most snapshots need few of them.
func (f *File) compile(source string) (*rule.Expression, *rule.Mistake) {
	if known, ok := f.compiled.Load(source); ok {
		return known.(*rule.Expression), nil
	}
	var variables []string
	if source == f.Spec().Controller {
		variables = []string{podVariable}
	}
	compiled, mistake := rule.Compile(source, variables...)
	if mistake == nil {
		f.compiled.Store(source, compiled)
	}
	return compiled, mistake
}

func (f *File) compileAll() []strictyaml.Problem {
	_, doc := f.decoded()
	all, problems := f.expressions()
	for _, e := range all {
		compiled, mistake := f.compile(e.source)
		if mistake == nil {
			mistake = e.check(compiled.Type)
		}
		if mistake != nil {
			problems = append(problems, doc.ProblemAt(mistake.Message, e.offset+mistake.Offset, e.path...))
		}
	}
	return problems
}

// check finds a result of the wrong type, or a call that is out of place.
func (e expression) check(result *cel.Type) *rule.Mistake {
	if e.wanted != nil && result != cel.DynType && !slices.ContainsFunc(e.wanted, result.IsExactType) {
		return &rule.Mistake{Message: fmt.Sprintf("this gives %s, where %s is needed", cellib.TypeName(result), cellib.TypeName(e.wanted[0]))}
	}
	// The expression has compiled, so neither of these fails.
	env, _ := cellib.Env()
	parsed, _ := env.Parse(e.source)
	ours := cellib.Names()
	for _, call := range ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), ast.KindMatcher(ast.CallKind)) {
		name := call.AsCall().FunctionName()
		if !call.AsCall().IsMemberFunction() && slices.Contains(ours, name) && !slices.Contains(e.functions, name) {
			at, _ := parsed.NativeRep().SourceInfo().GetOffsetRange(call.ID())
			message := fmt.Sprintf("%s() cannot be called here; these can: %s", name, strings.Join(e.functions, ", "))
			return &rule.Mistake{Message: message, Offset: max(0, int(at.Start)-len(name))}
		}
	}
	return nil
}

// problemIn returns a problem at the first expression with this source.
func (f *File) problemIn(source, message string) strictyaml.Problem {
	_, doc := f.decoded()
	all, _ := f.expressions()
	for _, e := range all {
		if e.source == source {
			return doc.ProblemAt(message, e.offset, e.path...)
		}
	}
	return doc.Problem(message)
}
