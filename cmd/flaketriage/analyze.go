package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/bot"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/report"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var formats = []string{"text", "markdown", "json", "html"}

func newAnalyzeCommand(env *environment) *cobra.Command {
	var (
		format, why string
		baseline    []string
		rules       ruleFlags
	)
	cmd := &cobra.Command{
		Use:        "analyze {PATH... | RUN_URL}",
		SuggestFor: []string{"diagnose", "triage", "report"},
		Short:      "Diagnose a failure from files on this machine, or from a run's URL",
		Long: `Diagnose one failure from its evidence: archives, folders, job logs and JUnit
files, in any mix. Formats are told by content. It needs no token or network.

Given the URL of a run or of a job, it downloads the evidence with GITHUB_TOKEN
or GH_TOKEN, adds the repository's rules, and writes nothing to GitHub.

The exit status is 0 whenever there is a verdict, whatever the verdict says.`,
		Example: `  # An artifact as GitHub serves it, with the job's log
  flaketriage analyze cozyreport.zip job.log

  # A run's failed job, straight from GitHub
  flaketriage analyze https://github.com/OWNER/NAME/actions/runs/123

  # Discount whatever a green run also shows
  flaketriage analyze red.zip --baseline green.zip

  # Why a rule did not match, or lost
  flaketriage analyze cozyreport.zip job.log --why oom-killed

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
			if why != "" {
				return explainRule(cmd, env, &rules, why, paths, baseline)
			}
			options, err := rules.options(env)
			if err != nil {
				return err
			}
			options.Baseline = baseline
			analyze := analyzeWithProgress
			if slices.ContainsFunc(paths, isURL) {
				analyze = analyzeRun
			}
			v, err := analyze(cmd.Context(), env, paths, options)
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
	cmd.Flags().StringArrayVar(&baseline, "baseline", nil, "discount what the green run at `PATH` also shows, and say what differs (repeatable)")
	cmd.Flags().StringVar(&why, "why", "", "say how the rule `ID` came out on each object, in place of the verdict")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("why", rules.completeIDs))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	rules.register(cmd)
	return cmd
}

func analyzeWithProgress(ctx context.Context, env *environment, paths []string, options triage.Options) (*verdict.Verdict, error) {
	options.Progress = env.reading
	defer env.endProgress()
	return triage.Analyze(ctx, paths, options)
}

// analyzeRun diagnoses a job of the run that one argument links to. The others are more evidence of the same failure.
func analyzeRun(ctx context.Context, env *environment, args []string, local triage.Options) (*verdict.Verdict, error) {
	paths := slices.DeleteFunc(slices.Clone(args), isURL)
	if len(args)-len(paths) > 1 {
		return nil, usageErrorf("analyze takes the URL of one run")
	}
	link, err := parseRunURL(args[slices.IndexFunc(args, isURL)], env.getenv("GITHUB_API_URL"))
	if err != nil {
		return nil, err
	}
	for _, path := range slices.Concat(paths, local.Baseline) {
		if _, err := os.Stat(path); err != nil && path != config.LatestGreen && path != config.NoBaseline {
			return nil, err
		}
	}
	options := botOptions(env)
	options.Rules = local.Rules
	options.Analyze = func(ctx context.Context, downloaded []string, o triage.Options) (*verdict.Verdict, error) {
		o.Disable = slices.Concat(o.Disable, local.Disable)
		return analyzeWithProgress(ctx, env, slices.Concat(downloaded, paths), o)
	}
	b, err := (&repoFlags{repo: link.repo}).newBot(env, options)
	if err != nil {
		return nil, err
	}
	return b.Diagnose(ctx, bot.Request{Run: link.run, Attempt: link.attempt, Baseline: local.Baseline}, link.job)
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
