package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage"
)

func newRulesCommand(env *environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:        "rules",
		SuggestFor: []string{"rule"},
		Short:      "List, explain, draft and test rules",
		Long: `A rule names a known cause. Beside the built-in ones, a repository can keep its
own in ` + config.RulesDir + `: a YAML file each, with its fixtures in a txtar
file of the same name. The same folder can hold kind files, which say when a
custom resource is in trouble and what it waits for.`,
		Example: `  # From an unexplained failure to a tested rule
  flaketriage rules new --from cozyreport.zip
  flaketriage rules test`,
	}
	cmd.AddCommand(newRulesListCommand(env), newRulesExplainCommand(env), newRulesTestCommand(env), newRulesNewCommand(env), newRulesSchemaCommand(env))
	return cmd
}

// knowledge is the rules and the kind files in force.
type knowledge struct {
	rules rule.Set
	kinds *kind.Set
}

// loadRules returns what an analysis would use, and the problems of the files that are broken.
func loadRules(options triage.Options) (knowledge, []error) {
	dirs := make([]rule.Dir, len(options.Rules))
	for i, dir := range options.Rules {
		dirs[i] = rule.Dir{Name: dir.Name, FS: dir.FS}
	}
	rules, problems := rule.InForce(dirs, options.Disable)
	kinds, kindProblems := kind.InForce(dirs, nil)
	return knowledge{rules, kinds}, append(slices.Clip(problems), kindProblems...)
}

// inForce is loadRules for the flags, with each problem as a warning.
func (f *ruleFlags) inForce(env *environment) (knowledge, error) {
	options, err := f.options(env)
	if err != nil {
		return knowledge{}, err
	}
	known, problems := loadRules(options)
	for _, problem := range problems {
		env.warn(problem.Error())
	}
	return known, nil
}

// completeIDs offers the ids of the rules in force, with their titles.
func (f *ruleFlags) completeIDs(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	known, _ := f.inForce(&environment{stderr: io.Discard})
	var ids []string
	for _, r := range known.rules {
		ids = append(ids, cobra.CompletionWithDesc(r.ID, markup.Line(r.Title)))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
