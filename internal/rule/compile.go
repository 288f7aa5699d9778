package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"cel.dev/cel-go/cel"

	"github.com/flaketriage/flaketriage/internal/facts"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// maxCost bounds one evaluation, in CEL's own units of roughly one operation.
const maxCost = 1_000_000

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
	if r.message != nil || r.log != nil {
		declare("match", func() *cel.Type { return facts.FactType })
	}
	for _, pattern := range r.Patterns {
		declare(pattern.Key, func() *cel.Type { return facts.PatternType })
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

var unknownName = regexp.MustCompile(`^(?:undeclared reference to|undefined field) '([^']+)'`)

func build(source string, variables []cel.EnvOption, names []string) (*program, *compileError) {
	env, err := facts.Env()
	if err == nil && len(variables) > 0 {
		env, err = env.Extend(variables...)
	}
	if err != nil {
		return nil, &compileError{message: err.Error()}
	}
	ast, issues := env.Compile(source)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		message := strings.TrimSuffix(first.Message, " (in container '')")
		if match := unknownName.FindStringSubmatch(message); match != nil {
			if near := strictyaml.Suggest(match[1], append(facts.Names(), names...)); near != "" && near != match[1] {
				message += fmt.Sprintf("; did you mean %q?", near)
			}
		}
		offset := max(first.Location.Column(), 0)
		for _, line := range strings.SplitAfter(source, "\n")[:max(first.Location.Line()-1, 0)] {
			offset += utf8.RuneCountInString(line)
		}
		return nil, &compileError{message, offset}
	}
	compiled, err := env.Program(ast, cel.CostLimit(maxCost))
	if err != nil {
		return nil, &compileError{message: err.Error()}
	}
	return &program{compiled, ast.OutputType()}, nil
}

// Placeholder matches an expression in a text.
var Placeholder = regexp.MustCompile(`(?s)\{\{(.*?)\}\}`)

// compileAll finds every mistake that can be found without a scene.
func (r *Rule) compileAll() (problems []strictyaml.Problem) {
	expect := func(source string, lets, offset int, wanted []*cel.Type, path ...any) {
		if source == "" {
			return
		}
		compiled, err := r.program(source, lets)
		if err != nil {
			problems = append(problems, r.doc.ProblemAt(err.message, offset+err.offset, path...))
		} else if wanted != nil && compiled.typ != cel.DynType && !slices.ContainsFunc(wanted, compiled.typ.IsExactType) {
			message := fmt.Sprintf("this gives %s, where %s is needed", compiled.typ, wanted[0])
			if compiled.typ.IsExactType(facts.FactType) {
				message += "; read one of its fields, such as .found or .time"
			}
			problems = append(problems, r.doc.Problem(message, path...))
		}
	}
	all := len(r.Let)
	template := func(text string, path ...any) {
		for _, at := range Placeholder.FindAllStringSubmatchIndex(text, -1) {
			expect(text[at[2]:at[3]], all, utf8.RuneCountInString(text[:at[2]]), nil, path...)
		}
	}
	for i, let := range r.Let {
		expect(let.Value, i, 0, nil, "let", let.Key)
	}
	for section, clauses := range [...][]Clause{r.When, r.Supports} {
		key := [...]string{"when", "supports"}[section]
		for i, clause := range clauses {
			expect(clause.Check, all, 0, []*cel.Type{cel.BoolType}, key, i, "check")
			expect(clause.Quote, all, 0, []*cel.Type{facts.FactType, cel.ListType(facts.FactType)}, key, i, "quote")
			template(clause.Says, key, i, "says")
			template(clause.Otherwise, key, i, "otherwise")
		}
	}
	expect(r.Subject, all, 0, []*cel.Type{facts.ObjectType}, "subject")
	expect(r.Explains, all, 0, []*cel.Type{cel.ListType(facts.ObjectType)}, "explains")
	template(r.Summary, "summary")
	template(r.Key, "key")
	template(r.Remedy, "remedy")
	if r.Lost != nil {
		expect(r.Lost.From, all, 0, []*cel.Type{cel.TimestampType}, "lost", "from")
		expect(r.Lost.To, all, 0, []*cel.Type{cel.TimestampType}, "lost", "to")
		template(r.Lost.What, "lost", "what")
	}
	return problems
}
