package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cel.dev/cel-go/cel"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// Placeholder matches an expression in a text.
var Placeholder = regexp.MustCompile(`(?s)\{\{(.*?)\}\}`)

// expression is a piece of CEL, and where it stands in the rule's file.
type expression struct {
	source string
	// lets is how many of the rule's lets it can use.
	lets int
	// wanted lists the types that it may give. Nil allows any.
	wanted []*cel.Type
	// offset counts the characters before it in the value at path.
	path   []any
	offset int
}

// expressions lists all the CEL of a rule, lets first, and the mistakes in the texts around it.
func (r *Rule) expressions() (all []expression, problems []strictyaml.Problem) {
	add := func(source string, wanted []*cel.Type, path ...any) {
		if source != "" {
			all = append(all, expression{source: source, lets: len(r.Let), wanted: wanted, path: path})
		}
	}
	template := func(text string, path ...any) {
		end := 0
		for _, at := range Placeholder.FindAllStringSubmatchIndex(text, -1) {
			all, end = append(all, expression{source: text[at[2]:at[3]], lets: len(r.Let), path: path, offset: utf8.RuneCountInString(text[:at[2]])}), at[1]
		}
		if open := strings.Index(text[end:], "{{"); open >= 0 {
			problems = append(problems, r.doc().ProblemAt(`this "{{" has no "}}"`, utf8.RuneCountInString(text[:end+open]), path...))
		}
	}
	for i, let := range r.Let {
		all = append(all, expression{source: let.Value, lets: i, path: []any{"let", let.Key}})
	}
	for section, clauses := range [...][]Clause{r.When, r.Supports} {
		key := [...]string{"when", "supports"}[section]
		for i, clause := range clauses {
			add(clause.Check, []*cel.Type{cel.BoolType}, key, i, "check")
			add(clause.Quote, []*cel.Type{cellib.FactType, cel.ListType(cellib.FactType)}, key, i, "quote")
			template(clause.Says, key, i, "says")
			template(clause.Otherwise, key, i, "otherwise")
		}
	}
	add(r.Subject, []*cel.Type{cellib.ObjectType}, "subject")
	add(r.Explains, []*cel.Type{cel.ListType(cellib.ObjectType)}, "explains")
	template(r.Summary, "summary")
	template(r.Key, "key")
	template(r.Remedy, "remedy")
	if r.Lost != nil {
		add(r.Lost.From, []*cel.Type{cel.TimestampType}, "lost", "from")
		add(r.Lost.To, []*cel.Type{cel.TimestampType}, "lost", "to")
		template(r.Lost.What, "lost", "what")
	}
	return all, problems
}

// compileAll finds every mistake that can be found without a snapshot.
func (r *Rule) compileAll() []strictyaml.Problem {
	all, problems := r.expressions()
	for _, e := range all {
		compiled, err := r.program(e.source, e.lets)
		if err != nil {
			problems = append(problems, r.doc().ProblemAt(err.message, e.offset+err.offset, e.path...))
		} else if e.wanted != nil && compiled.typ != cel.DynType && !slices.ContainsFunc(e.wanted, compiled.typ.IsExactType) {
			message := fmt.Sprintf("this gives %s, where %s is needed", cellib.TypeName(compiled.typ), cellib.TypeName(e.wanted[0]))
			if compiled.typ.IsExactType(cellib.FactType) {
				message += "; read one of its fields, such as .found or .time"
			}
			problems = append(problems, r.doc().Problem(message, e.path...))
		}
	}
	return problems
}

// problemIn returns a problem at the first expression with this source. A text's line breaks do not count.
func (r *Rule) problemIn(source, message string) strictyaml.Problem {
	all, _ := r.expressions()
	for _, e := range all {
		if slices.Equal(strings.Fields(e.source), strings.Fields(source)) {
			return r.doc().ProblemAt(message, e.offset, e.path...)
		}
	}
	return r.doc().Problem(message)
}
