package main

import (
	"io"

	"github.com/spf13/cobra"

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
file of the same name.`,
		Example: `  # From an unexplained failure to a tested rule
  flaketriage rules new --from cozyreport.zip
  flaketriage rules test`,
	}
	cmd.AddCommand(newRulesListCommand(env), newRulesExplainCommand(env), newRulesTestCommand(env), newRulesNewCommand(env), newRulesSchemaCommand(env))
	return cmd
}

// loadRules returns the rules that an analysis would use, and the problems of those that are broken.
func loadRules(options triage.Options) (rule.Set, []error) {
	dirs := make([]rule.Dir, len(options.Rules))
	for i, dir := range options.Rules {
		dirs[i] = rule.Dir{Name: dir.Name, FS: dir.FS}
	}
	return rule.InForce(dirs, options.Disable)
}

// inForce is loadRules for the flags, with each problem as a warning.
func (f *ruleFlags) inForce(env *environment) (rule.Set, error) {
	options, err := f.options(env)
	if err != nil {
		return nil, err
	}
	set, problems := loadRules(options)
	for _, problem := range problems {
		env.warn(problem.Error())
	}
	return set, nil
}

// completeIDs offers the ids of the rules in force, with their titles.
func (f *ruleFlags) completeIDs(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	set, _ := f.inForce(&environment{stderr: io.Discard})
	var ids []string
	for _, r := range set {
		ids = append(ids, cobra.CompletionWithDesc(r.ID, markup.Line(r.Title)))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
