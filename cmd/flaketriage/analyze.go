package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var formats = []string{"text", "markdown", "json", "html"}

func newAnalyzeCommand(env *environment) *cobra.Command {
	var (
		format   string
		baseline []string
		rules    ruleFlags
	)
	cmd := &cobra.Command{
		Use:        "analyze PATH...",
		SuggestFor: []string{"diagnose", "triage", "report"},
		Short:      "Diagnose a failure from files on this machine",
		Long: `Diagnose one failure from its evidence: archives, folders, job logs and JUnit
files, in any mix. Formats are told by content. It needs no token or network.

The exit status is 0 whenever there is a verdict, whatever the verdict says.`,
		Example: `  # An artifact as GitHub serves it, with the job's log
  flaketriage analyze cozyreport.zip job.log

  # Discount whatever a green run also shows
  flaketriage analyze red.zip --baseline green.zip

  # One page with a timeline, to open in a browser
  flaketriage analyze cozyreport.tgz --format html > report.html

  # The likeliest cause's rule, for a script
  flaketriage analyze cluster-dump/ --format json | jq -r '.causes[0].rule'`,
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return usageErrorf("analyze needs a PATH: an archive, a folder, a job log or a JUnit file")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			if !slices.Contains(formats, format) {
				return usageErrorf("unknown format %q; use one of %s", format, strings.Join(formats, ", "))
			}
			options, err := rules.options(env)
			if err != nil {
				return err
			}
			options.Baseline = baseline
			v, err := analyzeWithProgress(cmd.Context(), env, paths, options)
			if err != nil {
				return err
			}
			out, err := render(env, v, format)
			if err != nil {
				return err
			}
			_, err = env.stdout.Write(out)
			return err
		},
	}
	cmd.Flags().StringVarP(&format, "format", "o", "text", "output `FORMAT`: "+strings.Join(formats, ", "))
	cmd.Flags().StringArrayVar(&baseline, "baseline", nil, "discount what the green run at `PATH` also shows (repeatable)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	rules.register(cmd)
	return cmd
}

func analyzeWithProgress(ctx context.Context, env *environment, paths []string, options triage.Options) (*verdict.Verdict, error) {
	options.Progress = env.reading
	defer env.endProgress()
	return triage.Analyze(ctx, paths, options)
}

// render takes one of formats.
func render(env *environment, v *verdict.Verdict, format string) ([]byte, error) {
	switch format {
	case "markdown":
		return []byte(report.Markdown(v)), nil
	case "json":
		return report.JSON(v)
	case "html":
		return report.HTML(v)
	default:
		return []byte(report.Text(v, report.Terminal{Width: env.terminalWidth(env.stdout), Color: env.color()})), nil
	}
}
