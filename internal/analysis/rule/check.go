package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

var (
	kebabCase  = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	identifier = regexp.MustCompile(`^[a-zA-Z_]\w*$`)
)

// CheckID says what is wrong with a rule's id, if anything is.
func CheckID(id string) error {
	if !kebabCase.MatchString(id) {
		return fmt.Errorf("%q is no id: use lower-case words joined by hyphens", id)
	}
	return nil
}

func (r *Rule) check() (problems []strictyaml.Problem) {
	require := func(ok bool, message string, path ...any) {
		if !ok {
			problems = append(problems, r.doc().Problem(message, path...))
		}
	}
	compile := func(source string, path ...any) *regexp.Regexp {
		// A block scalar ends in a line break that no line has.
		re, err := regexp.Compile(strings.TrimSuffix(source, "\n"))
		require(err == nil, regexpMistake(err), path...)
		require(err != nil || !re.MatchString(""), "this expression matches everything", path...)
		return re
	}
	if err := CheckID(r.ID); err != nil {
		require(false, err.Error(), "id")
	}
	require(r.Remedy != "" || r.Class == Harmless, `the key "remedy" is missing: say what a person should do`)
	require(r.Message != "" || r.Log != "" || r.Error != "" || len(r.When) > 0, `a rule needs "message", "log", "error" or "when"`)
	if r.Error != "" {
		r.error = compile(r.Error, "error")
	}
	if r.Message != "" {
		r.message = compile(r.Message, "message")
	}
	if r.Log != "" {
		if r.log = compile(r.Log, "log"); len(r.For) == 0 {
			r.For = []string{"Pod"}
		}
	}
	require(r.State != AnyState || len(r.For) > 0, `"state: any" needs "for", to say which kinds`, "state")
	for i, kind := range r.For {
		require(kind != "" && kind[0] >= 'A' && kind[0] <= 'Z', fmt.Sprintf("%q is no kind: spell it as the API does, such as Pod or HelmRelease", kind), "for", i)
	}
	taken := []string{"self", "now", "start", "match"}
	for section, pairs := range []strictyaml.Pairs{r.Patterns, r.Let} {
		for _, pair := range pairs {
			key := [...]string{"patterns", "let"}[section]
			require(identifier.MatchString(pair.Key), "a name is made of letters, digits and underscores", key, pair.Key)
			require(!slices.Contains(taken, pair.Key), fmt.Sprintf("the name %q is taken", pair.Key), key, pair.Key)
			if taken = append(taken, pair.Key); key == "patterns" {
				r.patterns[pair.Key] = cellib.Pattern{Regexp: compile(pair.Value, key, pair.Key)}
			}
		}
	}
	return problems
}

func (r *Rule) checkReferences(ids []string) (problems []error) {
	for key, list := range [...][]string{r.Supersedes, r.Unlike} {
		for i, id := range list {
			if !slices.Contains(ids, id) {
				problems = append(problems, r.doc().Problem(NoSuchRule(id, ids), [...]string{"supersedes", "unlike"}[key], i))
			}
		}
	}
	return problems
}
