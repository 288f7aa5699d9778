package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/bot"
)

func newBackfillCommand(env *environment) *cobra.Command {
	var (
		flags        repoFlags
		since, shard string
		request      bot.Backfill
	)
	cmd := &cobra.Command{
		Use:   "backfill --repo OWNER/NAME --since 30d",
		Short: "Triage past runs, so that the first digest is useful",
		Long: `Triage the past runs whose artifacts still exist, oldest first, and record each
failure at its own time. It comments on no pull request and reruns nothing.

It leaves 300 requests of GitHub's hourly limit to other workflows. There it
stores its progress and exits with status 0. Run it again to resume.

With --dry-run and --rules, it ends with what those rules would change.`,
		Example: `  # See what the last week would open
  flaketriage backfill --repo OWNER/NAME --since 7d --dry-run

  # Try a rule on the last month before merging it
  flaketriage backfill --repo OWNER/NAME --dry-run --rules .github/flaketriage/rules`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var sinceErr, shardErr error
			request.Since, sinceErr = bot.ParseSince(since, time.Now())
			request.Shard, shardErr = bot.ParseShard(shard)
			if err := errors.Join(sinceErr, shardErr); err != nil {
				return usageError{err}
			}
			b, err := flags.newBot(env, botOptions(env))
			if err != nil {
				return err
			}
			done, err := b.Backfill(cmd.Context(), request)
			if err == nil || done.Done > 0 {
				printResult(env, done)
			}
			return err
		},
	}
	flags.register(cmd)
	flags.registerRules(cmd)
	cmd.Flags().StringVar(&since, "since", bot.DefaultSince, "start this long ago, or at a date: `WHEN` is like 30d, 4w or 2026-09-01")
	cmd.Flags().StringVar(&shard, "shard", "", "take only share `I/N` of the runs, from 1/N to N/N")
	cmd.Flags().BoolVar(&request.Restart, "restart", false, "go through every run again, as after a change of configuration")
	return cmd
}
