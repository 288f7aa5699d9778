package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
)

// explainRule is `analyze --why`.
func explainRule(cmd *cobra.Command, env *environment, flags *ruleFlags, id string, paths, baseline []string) error {
	switch {
	case cmd.Flags().Changed("format"):
		return usageErrorf("--why prints text, and takes no --format")
	case slices.ContainsFunc(paths, isURL):
		return usageErrorf("--why takes files: download the run's artifact and log first, as `gh run download` does")
	}
	known, err := flags.inForce(env)
	if err != nil {
		return err
	}
	r, err := known.rules.Find(id)
	if err != nil {
		return usageErrorf("--why %v", err)
	}
	account, err := ruletest.NewRunner(known.rules, known.kinds).Why(cmd.Context(), r, paths, baseline)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(env.stdout, account)
	return err
}
