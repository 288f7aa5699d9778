package kind

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

var (
	kindPattern  = regexp.MustCompile(`^[A-Z*][A-Za-z0-9*]*$`)
	groupPattern = regexp.MustCompile(`^[a-z0-9*][a-z0-9.*-]*$`)
	linkedKind   = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*(\.[a-z0-9.-]+)?$`)
	dottedPath   = regexp.MustCompile(`^[\w/-]+(\.[\w/-]+)*$`)
)

// checker collects the mistakes that a file's types alone do not show.
type checker struct {
	file     *File
	problems []strictyaml.Problem
}

func (c *checker) require(ok bool, message string, path ...any) {
	if !ok {
		c.problems = append(c.problems, c.file.problem(message, path...))
	}
}

// check finds every mistake that can be found without a snapshot.
func (f *File) check() []strictyaml.Problem {
	spec, c := f.Spec(), &checker{file: f}
	if err := rule.CheckID(spec.ID); err != nil {
		c.require(false, err.Error(), "id")
	}
	for i, kind := range spec.Kinds {
		c.require(kindPattern.MatchString(kind), fmt.Sprintf("%q is no kind: spell it as the API does, without its group", kind), "kinds", i)
	}
	for i, group := range spec.Groups {
		c.require(groupPattern.MatchString(group), fmt.Sprintf("%q is no API group: give one such as example.org, without a version", group), "groups", i)
	}
	if spec.Phase != nil {
		for i, field := range spec.Phase.Fields {
			c.path(field, "phase", "fields", i)
		}
	}
	c.states("health", spec.Health)
	c.states("fallback", spec.Fallback)
	c.links("parts", spec.Parts)
	c.links("needs", spec.Needs)
	c.links("uses", spec.Uses)
	c.problems = append(c.problems, f.compileAll()...)
	slices.SortStableFunc(c.problems, func(a, b strictyaml.Problem) int { return a.Line - b.Line })
	return c.problems
}

func (c *checker) path(path string, at ...any) {
	c.require(dottedPath.MatchString(path), fmt.Sprintf("%q is no path: join keys with dots, as in spec.backends.name, and leave out indexes", path), at...)
}

func (c *checker) states(key string, states []State) {
	for i, state := range states {
		worded := state.Reason != "" || state.Says != ""
		switch {
		case state.Is == healthy:
			c.require(state.Condition == "" && !worded, `a healthy state takes no "condition", "reason" or "says"`, key, i)
		case state.Condition != "":
			c.require(!worded, `give either "condition", or "reason" and "says"`, key, i)
		default:
			c.require(state.Reason != "" && state.Says != "", `trouble needs "condition", or both "reason" and "says"`, key, i)
		}
	}
}

func (c *checker) links(key string, links []Link) {
	for i, link := range links {
		ways := 0
		for _, given := range []bool{link.Refs != "", link.Name != "", len(link.Labels) > 0, link.Objects != ""} {
			if given {
				ways++
			}
		}
		c.require(ways == 1, `a link needs exactly one of "refs", "name", "labels" and "objects"`, key, i)
		if link.Refs != "" {
			c.path(link.Refs, key, i, "refs")
		}
		if link.Kind != "" {
			c.require(linkedKind.MatchString(link.Kind), fmt.Sprintf("%q is no kind: write Kind or Kind.group", link.Kind), key, i, "kind")
			c.require(link.Objects == "", `"kind" has no effect beside "objects"`, key, i, "kind")
		}
		c.require(!link.AnyNamespace || len(link.Labels) > 0, `"anyNamespace" goes only with "labels"`, key, i, "anyNamespace")
		c.require(key == "needs" || link.When == "" && link.Rank == "", `only a link under "needs" takes "when" and "rank"`, key, i)
		c.require(link.Rank != "only" || link.When != "", `a link of the rank "only" needs "when"`, key, i, "rank")
	}
}
