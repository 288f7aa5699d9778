package rule

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// Rule is a checked Spec.
type Rule struct {
	Spec
	// Dir holds the rule's file at Path, and its fixtures beside that.
	Dir  Dir
	Path string

	// doc knows where each value stands in the file.
	doc                 func() *strictyaml.Doc
	message, log, error *regexp.Regexp
	patterns            map[string]cellib.Pattern
	compiler            compiler
}

// Dir is a folder of rule files, which may lie at any depth.
type Dir struct {
	// Name is how messages refer to the folder.
	Name string
	FS   fs.FS
	// Tested is set where tests have checked every key and compiled every expression, so that loading need not.
	Tested bool
}

// File returns the rule's file as messages name it.
func (r *Rule) File() string { return path.Join(r.Dir.Name, r.Path) }

// Set is the rules in force, sorted by id.
type Set []*Rule

// Load reads the folders in turn. A rule replaces one with its id from an earlier folder.
// A broken rule is left out, and its problems are returned.
func Load(dirs []Dir, disabled []string) (Set, []error) {
	byID := map[string]*Rule{}
	var problems []error
	for _, dir := range dirs {
		err := fs.WalkDir(dir.FS, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !isRuleFile(name) || !dir.Tested && IsKindFile(dir, name) {
				return err
			}
			rule, found := Read(dir, name)
			if problems = append(problems, found...); len(found) > 0 {
				return nil
			}
			if twin := byID[rule.ID]; twin != nil && twin.Dir.Name == dir.Name {
				problems = append(problems, rule.doc().Problem(fmt.Sprintf("%s already has the id %q", twin.File(), rule.ID), "id"))
				return nil
			}
			byID[rule.ID] = rule
			return nil
		})
		if err != nil {
			problems = append(problems, fmt.Errorf("cannot read the rules in %s: %w", dir.Name, errors.Unwrap(err)))
		}
	}
	ids := slices.Sorted(maps.Keys(byID))
	// A broken rule has no id to refer to, and one complaint about it is enough.
	allRead := len(problems) == 0
	var set Set
	for _, id := range ids {
		if allRead {
			problems = append(problems, byID[id].checkReferences(ids)...)
		}
		if !slices.Contains(disabled, id) && !slices.Contains(disabled, "*") {
			set = append(set, byID[id])
		}
	}
	for _, id := range disabled {
		if byID[id] == nil && id != "*" {
			problems = append(problems, fmt.Errorf("cannot disable %s", NoSuchRule(id, ids)))
		}
	}
	return set, problems
}

// isRuleFile passes over hidden files and folders, such as editors' locks and the "._" files of macOS.
func isRuleFile(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return (ext == ".yaml" || ext == ".yml") && !strings.Contains("/"+name, "/.")
}

// NoSuchRule says that an id is unknown, and which was probably meant.
func NoSuchRule(id string, ids []string) string {
	if near := strictyaml.Suggest(id, ids); near != "" {
		return fmt.Sprintf("%q: there is no such rule; did you mean %q?", id, near)
	}
	return fmt.Sprintf("%q: there is no such rule", id)
}

// Get returns the rule with the id, or nil.
func (s Set) Get(id string) *Rule {
	if at, found := slices.BinarySearchFunc(s, id, func(r *Rule, id string) int { return strings.Compare(r.ID, id) }); found {
		return s[at]
	}
	return nil
}

// Find is Get for an id that a person typed.
func (s Set) Find(id string) (*Rule, error) {
	if r := s.Get(id); r != nil {
		return r, nil
	}
	ids := make([]string, len(s))
	for i, r := range s {
		ids[i] = r.ID
	}
	return nil, errors.New(NoSuchRule(id, ids))
}

// Patterns lists what logs must be searched for.
func (s Set) Patterns() []*regexp.Regexp {
	var all []*regexp.Regexp
	for _, rule := range s {
		if rule.log != nil {
			all = append(all, rule.log)
		}
		for _, pair := range rule.Patterns {
			all = append(all, rule.patterns[pair.Key].Regexp)
		}
	}
	return all
}

// Read reads and checks one rule's file. The rule is of use only if there is no problem.
func Read(dir Dir, name string) (*Rule, []error) {
	rule := &Rule{Dir: dir, Path: name, patterns: map[string]cellib.Pattern{}}
	data, err := fs.ReadFile(dir.FS, name)
	if err != nil {
		return nil, []error{fmt.Errorf("cannot read %s: %w", rule.File(), errors.Unwrap(err))}
	}
	found := rule.decode(data)
	if len(found) == 0 {
		found = rule.check()
	}
	if len(found) == 0 && !dir.Tested {
		found = rule.compileAll()
	}
	problems := make([]error, len(found))
	for i, problem := range found {
		problems[i] = problem
	}
	return rule, problems
}
