package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/markup"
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
For a kind file, the objects of each folder must stand as its "want" file says.

Without DIR it tests ` + config.RulesDir + `, or else the built-in rules.
The exit status is 1 if a rule is broken or a fixture fails.`,
		Example: `  # The repository's rules
  flaketriage rules test

  # One rule of a folder, with every clause shown
  flaketriage rules test my-rules/ cache-never-warm -v`,
		RunE: func(cmd *cobra.Command, args []string) error {
			dirs, names := splitTargets(args)
			flags.dirs = append(flags.dirs, dirs...)
			options, err := flags.options(env)
			if err != nil {
				return err
			}
			known, problems := loadRules(options)
			for _, problem := range problems {
				env.log(problem.Error())
			}
			err = testChosen(cmd.Context(), env, known, names, len(options.Rules) > 0, verbose)
			if len(problems) > 0 {
				return fmt.Errorf("%s in the rules", markup.Count(len(problems), "mistake"))
			}
			return err
		},
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show the clauses of fixtures that pass too")
	flags.register(cmd)
	return cmd
}

// testChosen tests the named rules and kind files, or else the user's own if there is a folder of those, or else all.
func testChosen(ctx context.Context, env *environment, known knowledge, names []string, own, verbose bool) error {
	kinds, ruleNames := chooseKinds(known, names, own)
	var rules rule.Set
	if len(names) == 0 || len(ruleNames) > 0 {
		var err error
		if rules, err = chooseRules(known.rules, ruleNames, own); err != nil {
			return err
		}
	}
	if len(rules)+len(kinds) == 0 {
		return errors.New("there is no rule to test: a rule is a .yaml file, and `flaketriage rules new` drafts one")
	}
	runner := ruletest.NewRunner(known.rules, known.kinds)
	return cmp.Or(testRules(ctx, env, runner, rules, verbose), testKinds(ctx, env, runner, kinds, verbose))
}

// splitTargets tells folders from the names of single rules: their ids, or their files without the extension.
func splitTargets(args []string) (dirs, names []string) {
	for _, arg := range args {
		dir := filepath.Clean(arg)
		switch info, err := os.Stat(arg); {
		case err != nil && rule.CheckID(arg) == nil:
			names = append(names, arg)
			continue
		case err == nil && !info.IsDir():
			dir, names = filepath.Dir(dir), append(names, withoutExtension(dir))
		}
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs, names
}

func withoutExtension(file string) string {
	return filepath.ToSlash(strings.TrimSuffix(file, filepath.Ext(file)))
}

// chooseRules returns the named rules, or else the user's own if there is a folder of those, or else all.
func chooseRules(set rule.Set, names []string, own bool) (chosen rule.Set, err error) {
	for _, name := range names {
		if at := slices.IndexFunc(set, func(r *rule.Rule) bool { return withoutExtension(r.File()) == name }); at >= 0 {
			name = set[at].ID
		}
		r, err := set.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(chosen, r) {
			chosen = append(chosen, r)
		}
	}
	if len(names) == 0 {
		chosen = slices.DeleteFunc(slices.Clone(set), func(r *rule.Rule) bool { return own && r.Dir.Name == rule.BuiltIn.Name })
	}
	return chosen, nil
}

func testRules(ctx context.Context, env *environment, runner *ruletest.Runner, chosen rule.Set, verbose bool) error {
	failed := 0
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
			env.print(fmt.Sprintf("ok    %s: %s, %s", r.ID, markup.Count(matches, "match"), markup.Count(misses, "near miss")))
		}
		for _, result := range results {
			if result.Fault != "" || verbose {
				env.print(result.Account("      "))
			}
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %s failed", failed, markup.Count(len(chosen), "rule"))
	}
	return nil
}
