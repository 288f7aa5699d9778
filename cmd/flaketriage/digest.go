package main

import (
	"time"

	"github.com/spf13/cobra"
)

func newDigestCommand(env *environment) *cobra.Command {
	var (
		flags repoFlags
		now   string
	)
	cmd := &cobra.Command{
		Use:   "digest --repo OWNER/NAME",
		Short: "Age the tracking issues, then write last week's digest",
		Long: `Age the tracking issues, then write the digest of the last full ISO week and
close the one before it. It is safe to run daily: a week has one digest, which
is edited only if something has changed.

It leaves 300 requests of GitHub's hourly limit to other workflows. A week with
more runs than it can count at once is finished by the next try.`,
		Example: `  # Read last week's digest without posting it
  flaketriage digest --repo OWNER/NAME --dry-run

  # Write the digest of 14 to 20 September
  flaketriage digest --repo OWNER/NAME --now 2026-09-21T06:00:00Z`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := botOptions(env)
			if now != "" {
				at, err := time.Parse(time.RFC3339, now)
				if err != nil {
					return usageErrorf("--now %q is not an RFC 3339 time, such as 2026-09-21T06:00:00Z", now)
				}
				options.Now = func() time.Time { return at }
			}
			b, err := flags.newBot(env, options)
			if err != nil {
				return err
			}
			published, err := b.Digest(cmd.Context())
			if err == nil {
				printResult(env, published)
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&now, "now", "", "act as if it were this `RFC3339` time")
	return cmd
}
