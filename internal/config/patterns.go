package config

import (
	"slices"
	"strings"
)

// Patterns matches names, ignoring case. Only * is special, since the names of jobs and labels hold slashes and brackets.
type Patterns []string

// Match reports whether any pattern matches the whole name.
func (p Patterns) Match(name string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		return matches(strings.ToLower(pattern), strings.ToLower(name))
	})
}

func matches(pattern, name string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(name, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
