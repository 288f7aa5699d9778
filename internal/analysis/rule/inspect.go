package rule

import (
	"fmt"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
)

// Inspect tells a rule's author why a clause of the finding is not true: the value of each operand
// of a check, or what a regular expression was tried on. The lines still need redacting.
func (f *Finding) Inspect(clause Result) (lines []string) {
	switch r := f.Rule; {
	case r.message != nil && clause.Check == shorthandCheck("message", r.message):
		return says(f.Self.Statements())
	case r.error != nil && clause.Check == shorthandCheck("error", r.error):
		return says(f.Self.Errors())
	case r.log != nil && clause.Check == shorthandCheck("log", r.log):
		return f.logs()
	}
	for _, operand := range operands(clause.Check) {
		s := &scope{rule: f.Rule, self: f.Self, context: f.Self.Context(), meter: &Meter{}, match: f.match}
		switch value, trace := s.eval(operand); {
		case types.IsError(value):
		case types.IsUnknown(value):
			lines = append(lines, operand+" is unknown")
		case value.Type() == types.StringType:
			lines = append(lines, fmt.Sprintf("%s is `%s`", operand, withoutSecrets(value, trace)))
		default:
			lines = append(lines, operand+" is "+withoutSecrets(value, trace))
		}
	}
	return lines
}

func says(statements []health.Statement) (lines []string) {
	for _, statement := range statements {
		lines = append(lines, "it says: "+statement.Text)
	}
	if len(lines) == 0 {
		return []string{"it says nothing of its trouble"}
	}
	return lines
}

func (f *Finding) logs() (lines []string) {
	f.Self.Context().Trace = &cellib.Trace{}
	if fact, ok := f.Self.Logged(f.Rule.log).(*cellib.Fact); ok && fact.Found {
		return []string{fmt.Sprintf("%s:%d matches, but is too old to count", fact.Quote.File, fact.Quote.Line)}
	}
	if f.Self.Object != nil {
		for _, log := range f.Self.Logs {
			if len(log.Tail) > 0 {
				lines = append(lines, fmt.Sprintf("no match in %s, which ends: %s", log.File, log.Tail[len(log.Tail)-1].Text))
			}
		}
	}
	return lines
}

// deciders are the calls whose operands say more than their result does.
var deciders = []string{
	operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Equals, operators.NotEquals, operators.In,
	operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals, "contains", "matches", "startsWith", "endsWith",
}

// operands returns the source of each part that a check compares or combines, except for constants.
func operands(check string) (sources []string) {
	env, err := cel.NewEnv(cel.EnableMacroCallTracking())
	if err != nil {
		return nil
	}
	parsed, issues := env.Parse(check)
	if issues.Err() != nil {
		return nil
	}
	var visit func(expr ast.NavigableExpr)
	visit = func(expr ast.NavigableExpr) {
		if slices.Contains(deciders, expr.AsCall().FunctionName()) {
			for _, child := range expr.Children() {
				visit(child)
			}
			return
		}
		source, err := parser.Unparse(expr, parsed.NativeRep().SourceInfo())
		if err == nil && expr.Depth() > 0 && len(ast.MatchDescendants(expr, ast.KindMatcher(ast.IdentKind))) > 0 && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	visit(ast.NavigateAST(parsed.NativeRep()))
	return sources
}
