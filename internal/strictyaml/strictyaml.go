// Package strictyaml reads the YAML files that people type, and tells them where each mistake is.
//
// A file is decoded into a struct by its json tags. These tags add checks, and fill in [Schema]:
//
//	doc:"…"          what the key means
//	enum:"a,b"       the allowed values of a string, or of a list's or a map's strings
//	required:"true"  the key must have a value
//	min:"1"          the least value of a number, or length of a string, list or map
//
// Fields may be strings, booleans, numbers, time.Duration, encoding.TextUnmarshaler, [Pairs],
// and structs, pointers, slices and string-keyed maps of these. Any other type is a
// programming error and panics.
package strictyaml

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
	sigsyaml "sigs.k8s.io/yaml"
)

// maxProblems keeps the report on a file of the wrong kind readable.
const maxProblems = 50

// Problem is a mistake in a file. Line and Column count from 1, columns in characters.
type Problem struct {
	File    string
	Line    int
	Column  int
	Message string
}

// Error returns the problem as compilers print theirs, so that editors can jump to it.
func (p Problem) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", p.File, p.Line, p.Column, p.Message)
}

// Pair is one entry of [Pairs].
type Pair struct{ Key, Value string }

// Pairs is a mapping of strings to strings that keeps the file's order.
type Pairs []Pair

// Decode reads data into out, a pointer to a struct, and returns the problems in the file's order.
// file is the name that problems carry. The Doc is never nil.
//
// What out already holds is the default: it stays where a key is absent, empty or wrong.
// A list replaces its default and a map adds to its default. A wrong list item is left out, and
// so is a nested struct without a required key. After a syntax error out is untouched.
func Decode(file string, data []byte, out any) (*Doc, []Problem) {
	doc, root, problems := parse(file, data)
	if root == nil {
		return doc, problems
	}
	target := reflect.ValueOf(out).Elem()
	check := checker{doc: doc, problems: problems}
	doc.root = check.value(root, slot{typ: target.Type()})
	if doc.root != nil {
		if err := store(doc.root, target); err != nil {
			check.report(root, "%v", err)
		}
	}
	return doc, tidy(check.problems)
}

// store decodes a checked value into target. sigs.k8s.io/yaml gets a rewritten document, with
// exact keys and every string quoted, because it would read `no` as "false" and 1.10 as "1.1".
func store(checked *value, target reflect.Value) error {
	clean, err := yaml.Marshal(checked.canonical())
	if err != nil {
		return err
	}
	dropReplacedLists(checked, target)
	return sigsyaml.UnmarshalStrict(clean, target.Addr().Interface())
}

// dropReplacedLists empties each default list that the file replaces. The decoder would
// otherwise write into the default's items, and their other fields would show through.
func dropReplacedLists(checked *value, target reflect.Value) {
	for target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	switch {
	case target.Kind() == reflect.Slice:
		target.SetZero()
	case target.IsValid() && checked.kind == structKind:
		fields := fieldsOf(target.Type())
		for _, member := range checked.members {
			if field, err := target.FieldByIndexErr(fields.named(member.name).index); err == nil {
				dropReplacedLists(member, field)
			}
		}
	}
}

// tidy puts problems in the file's order and bounds their number.
func tidy(problems []Problem) []Problem {
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	problems = slices.Compact(problems)
	if len(problems) > maxProblems {
		problems[maxProblems-1].Message = fmt.Sprintf("%d more problems from here on", len(problems)-maxProblems+1)
		problems = problems[:maxProblems]
	}
	return problems
}
