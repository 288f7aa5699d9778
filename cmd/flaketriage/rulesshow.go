package main

import (
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/authoring/ruledoc"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
)

func newRulesListCommand(env *environment) *cobra.Command {
	var (
		flags ruleFlags
		kinds bool
	)
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the rules in force",
		Long: `List the built-in rules as the repository changes them: with its own added, and
without those that it replaces or disables.`,
		Example: `  flaketriage rules list | grep -i image`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			known, err := flags.inForce(env)
			if err != nil {
				return err
			}
			table := ruledoc.List(known.rules, env.terminalWidth(env.stdout))
			if kinds {
				table = ruledoc.ListKinds(known.kinds, env.terminalWidth(env.stdout))
			}
			_, err = fmt.Fprint(env.stdout, table)
			return err
		},
	}
	cmd.Flags().BoolVar(&kinds, "kinds", false, "list the files that describe custom resources instead")
	flags.register(cmd)
	return cmd
}

func newRulesExplainCommand(env *environment) *cobra.Command {
	var (
		flags            ruleFlags
		source, fixtures bool
	)
	cmd := &cobra.Command{
		Use:        "explain ID",
		SuggestFor: []string{"show", "describe", "get"},
		Short:      "Say what a rule looks for, and what to do about it",
		Example: `  flaketriage rules explain kcp-status-stale

  # Start a replacement from the built-in rule
  flaketriage rules explain stuck-controller --source > stuck-controller.yaml
  flaketriage rules explain stuck-controller --fixtures > stuck-controller.txtar

  # A kind file is printed as it is
  flaketriage rules explain flux-kustomization`,
		Args: func(_ *cobra.Command, ids []string) error {
			if len(ids) != 1 {
				return usageErrorf("rules explain needs one ID; `flaketriage rules list` shows them")
			}
			return nil
		},
		ValidArgsFunction: flags.completeIDs,
		RunE: func(_ *cobra.Command, ids []string) error {
			known, err := flags.inForce(env)
			if err != nil {
				return err
			}
			r, err := known.rules.Find(ids[0])
			if file := known.kinds.Get(ids[0]); err != nil && file != nil {
				return printKind(env, file, fixtures)
			}
			if err != nil {
				return err
			}
			var out []byte
			switch {
			case source:
				out, err = fs.ReadFile(r.Dir.FS, r.Path)
			case fixtures:
				out, err = ruletest.Source(r)
			default:
				out = []byte(ruledoc.Explain(r, known.rules, env.terminalWidth(env.stdout)))
			}
			if err == nil {
				_, err = env.stdout.Write(out)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&source, "source", false, "print the rule's file instead")
	cmd.Flags().BoolVar(&fixtures, "fixtures", false, "print the file of its fixtures instead")
	cmd.MarkFlagsMutuallyExclusive("source", "fixtures")
	flags.register(cmd)
	return cmd
}

func newRulesSchemaCommand(env *environment) *cobra.Command {
	var kinds bool
	cmd := &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a rule file, for editors",
		Example: `  flaketriage rules schema > .github/flaketriage/rule.schema.json`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			schema := rule.Schema
			if kinds {
				schema = kind.Schema
			}
			_, err := env.stdout.Write(schema())
			return err
		},
	}
	cmd.Flags().BoolVar(&kinds, "kinds", false, "print that of a kind file instead")
	return cmd
}
