package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// The exit statuses. A verdict exits with exitOK, whatever it says.
const (
	exitOK          = 0
	exitError       = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func newRootCommand(env *environment) *cobra.Command {
	root := &cobra.Command{
		Use:   "flaketriage",
		Short: "Name the root cause of a failed Kubernetes e2e run",
		Long: `flaketriage reads what a failed Kubernetes e2e run left behind, names the root
cause, and quotes the proof. On GitHub it also comments on the pull request,
keeps one tracking issue per cause, and writes a weekly digest.`,
		Example: `  # Diagnose an artifact on this machine, with no token or network
  flaketriage analyze cozyreport.zip

  # See what would be posted for a run
  flaketriage run https://github.com/OWNER/NAME/actions/runs/123 --dry-run`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(env.stdout)
	root.SetErr(env.stderr)
	root.AddCommand(
		newAnalyzeCommand(env),
		newRecordCommand(env),
		newRunCommand(env),
		newDigestCommand(env),
		newBackfillCommand(env),
		newRulesCommand(env),
		newActionCommand(env),
	)
	root.InitDefaultCompletionCmd()
	return root
}

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, env *environment, args []string) int {
	root := newRootCommand(env)
	root.SetArgs(args)
	root.SetFlagErrorFunc(suggestFlag)
	started := false
	onStart(root, func() { started = true })

	cmd, err := root.ExecuteContextC(ctx)
	var usage usageError
	var status commandStatus
	switch {
	case err == nil:
		return exitOK
	case errors.As(err, &status):
		return int(status)
	case ctx.Err() != nil:
		env.log("flaketriage: interrupted")
		return exitInterrupted
	case !started || errors.As(err, &usage):
		env.log(fmt.Sprintf("flaketriage: %v\nRun '%s --help' for usage.", err, cmd.CommandPath()))
		return exitUsage
	default:
		env.log("flaketriage: " + err.Error())
		return exitError
	}
}

// onStart has every command call started once its flags and arguments are accepted:
// cobra's own errors have no type, so coming earlier is what marks them as wrong usage.
func onStart(cmd *cobra.Command, started func()) {
	if cmd.HasSubCommands() && !cmd.Runnable() {
		rejectUnknownCommands(cmd)
	}
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			started()
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		onStart(child, started)
	}
}

// rejectUnknownCommands makes a mistyped command an error at any depth. Below the root, cobra would print help and succeed.
func rejectUnknownCommands(group *cobra.Command) {
	group.SuggestionsMinimumDistance = maxTypos
	group.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	group.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			return usageErrorf("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
		}
		return usageErrorf("unknown command %q", args[0])
	}
}
