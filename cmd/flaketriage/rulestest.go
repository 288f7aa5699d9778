package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/engine"
	"github.com/flaketriage/flaketriage/internal/rule"
	"github.com/flaketriage/flaketriage/internal/ruletest"
)

func newRulesTestCommand(env *environment) *cobra.Command {
	var (
		flags   ruleFlags
		verbose bool
	)
	cmd := &cobra.Command{
		Use:   "test [DIR] [ID...]",
		Short: "Run each rule's matches and near misses",
		Long: `Check the rules in DIR, and diagnose each of their fixtures with all rules in
force. A rule must be a cause of each "match*" folder of its txtar file, and of
no "miss*" folder. A failure shows how each clause came out, and what it read.

Without DIR it tests ` + config.RulesDir + `, or else the built-in rules.
The exit status is 1 if a rule is broken or a fixture fails.`,
		Example: `  # The repository's rules
  flaketriage rules test

  # One rule of a folder, with every clause shown
  flaketriage rules test my-rules/ cache-never-warm -v`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var ids []string
			for _, arg := range args {
				if exists(arg) || strings.ContainsAny(arg, `/\.`) {
					flags.dirs = append(flags.dirs, filepath.Clean(arg))
				} else {
					ids = append(ids, arg)
				}
			}
			options, err := flags.options(env)
			if err != nil {
				return err
			}
			set, problems := loadRules(options)
			for _, problem := range problems {
				env.log(problem.Error())
			}
			chosen, err := chooseRules(set, ids, len(options.Rules) > 0)
			if err == nil {
				err = testRules(cmd.Context(), env, set, chosen, verbose)
			}
			if len(problems) > 0 {
				return fmt.Errorf("%s in the rules", count(len(problems), "mistake", "mistakes"))
			}
			return err
		},
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show the clauses of fixtures that pass too")
	flags.register(cmd)
	return cmd
}

// chooseRules returns the rules with the ids, or else the user's own if there is a folder of those, or else all.
func chooseRules(set rule.Set, ids []string, own bool) (chosen rule.Set, err error) {
	for _, id := range ids {
		r, err := set.Find(id)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, r)
	}
	if len(ids) == 0 {
		chosen = slices.DeleteFunc(slices.Clone(set), func(r *rule.Rule) bool { return own && r.Dir.Name == engine.BuiltIn.Name })
	}
	if len(chosen) == 0 {
		return nil, errors.New("there is no rule to test: a rule is a .yaml file, and `flaketriage rules new` drafts one")
	}
	return chosen, nil
}

func testRules(ctx context.Context, env *environment, set, chosen rule.Set, verbose bool) error {
	runner, failed := ruletest.NewRunner(set), 0
	for _, r := range chosen {
		results, err := runner.Run(ctx, r)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		matches, misses := results.Count()
		switch {
		case err != nil:
			failed++
			env.print(fmt.Sprintf("FAIL  %s: %v", r.ID, err))
		case !results.Passed():
			failed++
			env.print(fmt.Sprintf("FAIL  %s (%s)", r.ID, ruletest.FixturesFile(r)))
		default:
			env.print(fmt.Sprintf("ok    %s: %s, %s", r.ID, count(matches, "match", "matches"), count(misses, "near miss", "near misses")))
		}
		for _, result := range results {
			if result.Fault != "" || verbose {
				env.print(result.Account("      "))
			}
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %s failed", failed, count(len(chosen), "rule", "rules"))
	}
	return nil
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
