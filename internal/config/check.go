package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// maxLabelLength is GitHub's limit.
const maxLabelLength = 50

var fingerprintForm = regexp.MustCompile(`^[0-9a-f]{16}$`)

// checkLabels puts back the default of each label that could not do its job.
func (c *Config) checkLabels(doc *strictyaml.Doc) (problems []strictyaml.Problem) {
	defaults := Default().Labels
	for _, label := range []struct {
		key      string
		name     *string
		fallback string
	}{
		{"tracking", &c.Labels.Tracking, defaults.Tracking},
		{"flake", &c.Labels.Flake, defaults.Flake},
		{"failing-test", &c.Labels.FailingTest, defaults.FailingTest},
		{"stale", &c.Labels.Stale, defaults.Stale},
		{"rotten", &c.Labels.Rotten, defaults.Rotten},
		{"frozen", &c.Labels.Frozen, defaults.Frozen},
	} {
		*label.name = strings.TrimSpace(*label.name)
		var fault string
		switch {
		case *label.name == "" || utf8.RuneCountInString(*label.name) > maxLabelLength:
			fault = fmt.Sprintf("a label has 1 to %d characters", maxLabelLength)
		case label.key == "tracking" && strings.Contains(*label.name, ","):
			fault = "GitHub cannot list issues by a label with a comma"
		case label.key != "tracking" && strings.EqualFold(*label.name, c.Labels.Tracking):
			fault = "this label must differ from the tracking label"
		default:
			continue
		}
		problems = append(problems, doc.Problem(fmt.Sprintf("%s; using %q", fault, label.fallback), "labels", label.key))
		*label.name = label.fallback
	}
	return problems
}

func (c *Config) checkKnownIssues(doc *strictyaml.Doc) (problems []strictyaml.Problem) {
	var usable []KnownIssue
	for i, known := range c.KnownIssues {
		known.Fingerprint = strings.ToLower(known.Fingerprint)
		switch {
		case known.Rule == "" && known.Test == "" && known.Fingerprint == "":
			problems = append(problems, doc.Problem(`say which cause this is, with "rule", "test" or "fingerprint"`, "known-issues", i))
		case known.Fingerprint != "" && !fingerprintForm.MatchString(known.Fingerprint):
			const hint = "a fingerprint is 16 hex digits; copy it from the foot of a tracking issue"
			problems = append(problems, doc.Problem(hint, "known-issues", i, "fingerprint"))
		default:
			usable = append(usable, known)
		}
	}
	c.KnownIssues = usable
	return problems
}

func (c *Config) checkPaths(doc *strictyaml.Doc) (problems []strictyaml.Problem) {
	usable := func(globs []string, at ...any) (kept []string) {
		for i, glob := range globs {
			// People write a folder as they would in a shell or in CODEOWNERS.
			glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
			if doublestar.ValidatePattern(glob) {
				kept = append(kept, glob)
			} else {
				problems = append(problems, doc.Problem(fmt.Sprintf("%q is not a valid glob; close each [ and {", glob), append(at, i)...))
			}
		}
		return kept
	}
	for _, name := range slices.Sorted(maps.Keys(c.Components)) {
		c.Components[name] = usable(c.Components[name], "components", name)
	}
	c.SharedPaths = usable(c.SharedPaths, "shared-paths")
	return problems
}
