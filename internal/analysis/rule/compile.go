package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// compiler compiles a rule's expressions as they are first needed. Most rules stop at
// their first clause, and compiling all of them would take longer than a small diagnosis.
type compiler struct {
	mutex    sync.Mutex
	programs map[string]*program
}

type program struct {
	cel.Program
	typ *cel.Type
}

// compileError is a mistake at an offset, counted in characters, of an expression.
type compileError struct {
	message string
	offset  int
}

func (e *compileError) Error() string { return e.message }

// program compiles an expression that can use the first lets of the rule.
func (r *Rule) program(source string, lets int) (*program, *compileError) {
	r.compiler.mutex.Lock()
	defer r.compiler.mutex.Unlock()
	return r.compile(source, lets)
}

var word = regexp.MustCompile(`[a-zA-Z_]\w*`)

func (r *Rule) compile(source string, lets int) (*program, *compileError) {
	if compiled := r.compiler.programs[source]; compiled != nil {
		return compiled, nil
	}
	var variables []cel.EnvOption
	words, names := word.FindAllString(source, -1), []string{"self", "now", "start"}
	declare := func(name string, typ func() *cel.Type) {
		if names = append(names, name); slices.Contains(words, name) {
			variables = append(variables, cel.Variable(name, typ()))
		}
	}
	if r.message != nil || r.log != nil || r.error != nil {
		declare("match", func() *cel.Type { return cellib.FactType })
	}
	for _, pattern := range r.Patterns {
		declare(pattern.Key, func() *cel.Type { return cellib.PatternType })
	}
	for i, let := range r.Let[:lets] {
		declare(let.Key, func() *cel.Type {
			if compiled, err := r.compile(let.Value, i); err == nil {
				return compiled.typ
			}
			return cel.DynType
		})
	}
	compiled, err := build(source, variables, names)
	if err == nil {
		if r.compiler.programs == nil {
			r.compiler.programs = map[string]*program{}
		}
		r.compiler.programs[source] = compiled
	}
	return compiled, err
}

func build(source string, variables []cel.EnvOption, names []string) (*program, *compileError) {
	env, err := cellib.Env()
	if err == nil && len(variables) > 0 {
		env, err = env.Extend(variables...)
	}
	if err != nil {
		return nil, &compileError{message: err.Error()}
	}
	checked, issues := env.Compile(source)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		offset := max(first.Location.Column(), 0)
		for _, line := range strings.SplitAfter(source, "\n")[:max(first.Location.Line()-1, 0)] {
			offset += utf8.RuneCountInString(line)
		}
		return nil, &compileError{advise(first.Message, names), offset}
	}
	if err := checkRegexps(checked.NativeRep()); err != nil {
		return nil, err
	}
	compiled, err := env.Program(checked, cel.CostLimit(maxCost))
	if err != nil {
		return nil, &compileError{message: err.Error()}
	}
	return &program{compiled, checked.OutputType()}, nil
}

var unknownName = regexp.MustCompile(`^(?:undeclared reference to|undefined field) '([^']+)'`)

// advise adds the likely fix to one of CEL's messages. names lists the variables in scope.
func advise(message string, names []string) string {
	// CEL's own suggestions know nothing of fields, or of lets that are not yet declared.
	message, _, _ = strings.Cut(strings.Replace(message, " (in container '')", "", 1), " (did you mean ")
	switch match := unknownName.FindStringSubmatch(message); {
	case match != nil:
		if near := strictyaml.Suggest(match[1], append(cellib.Names(), names...)); near != "" && near != match[1] {
			return fmt.Sprintf("%s; did you mean %q?", message, near)
		}
	case strings.Contains(message, "(double, int)"), strings.Contains(message, "(int, double)"):
		return message + "; compare .count with a whole number"
	case strings.Contains(message, "'logged' applied to '(Object, string)'"):
		return message + `; name the expression under "patterns", and pass that name`
	case strings.Contains(message, "(Fact, "), strings.Contains(message, "'(Fact)'"), strings.Contains(message, "'Fact.("), strings.Contains(message, "found 'Fact'"):
		return message + "; read one of the fact's fields, such as .found or .text"
	}
	return message
}

// checkRegexps finds a mistake in a regular expression now, and not only on the day that its call is reached.
func checkRegexps(checked *ast.AST) *compileError {
	for _, expr := range ast.MatchDescendants(ast.NavigateAST(checked), ast.KindMatcher(ast.CallKind)) {
		call := expr.AsCall()
		if !cellib.TakesRegexp(call.FunctionName()) {
			continue
		}
		last := call.Args()[len(call.Args())-1]
		if last.Kind() != ast.LiteralKind {
			continue
		}
		if _, err := regexp.Compile(fmt.Sprint(last.AsLiteral().Value())); err != nil {
			at, _ := checked.SourceInfo().GetOffsetRange(last.ID())
			return &compileError{regexpMistake(err), int(at.Start)}
		}
	}
	return nil
}

func regexpMistake(err error) string { return strings.TrimPrefix(fmt.Sprint(err), "error parsing ") }
