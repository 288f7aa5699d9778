package main

import (
	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/bot/action"
)

func newActionCommand(env *environment) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "action",
		Short: "Do what a workflow's event calls for (this is what action.yml runs)",
		Long: `Read the event and the INPUT_* variables that GitHub Actions provides, and:

  as a step of an e2e job     triage that job
  in a job after the e2e job  triage the run's finished e2e jobs
  on workflow_run             triage the run that finished
  on a schedule, otherwise    age the issues and write the digest
  with the input "since"      backfill

It writes the step summary and the outputs. An error is a warning, and the exit
status is 0, unless the input fail-on-error is true.`,
		Example: `  # In a workflow, with the binary on PATH
  env INPUT_JOB-STATUS=failure INPUT_PATH=_out/cozyreport.tgz flaketriage action`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := botOptions(env)
			if dryRun {
				options.DryRun = env.stdout
			}
			return action.Run(cmd.Context(), env.getenv, env.stdout, options)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print what would be written, and write nothing")
	return cmd
}
