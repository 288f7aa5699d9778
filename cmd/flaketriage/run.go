package main

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/bot"
	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage"
)

var repoName = regexp.MustCompile(`^[\w.-]+/[\w.-]+$`)

// repoFlags holds the flags of every command that works on a repository.
type repoFlags struct {
	repo   string
	dryRun bool
	rules  []string
}

func (f *repoFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.repo, "repo", "R", "", "the repository, as `OWNER/NAME` (default $GITHUB_REPOSITORY)")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print what would be written, and write nothing")
}

// registerRules adds the flag of the commands that analyse runs.
func (f *repoFlags) registerRules(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.rules, "rules", nil, "add the rules in the local `DIR` to the repository's (repeatable)")
	cobra.CheckErr(cmd.MarkFlagDirname("rules"))
}

func botOptions(env *environment) bot.Options {
	return bot.Options{Analyze: triage.Analyze, Now: time.Now, Log: env.log, Warn: env.warn}
}

func (f *repoFlags) newBot(env *environment, options bot.Options) (*bot.Bot, error) {
	repo := cmp.Or(f.repo, env.getenv("GITHUB_REPOSITORY"))
	if !repoName.MatchString(repo) {
		return nil, usageErrorf("name the repository with --repo OWNER/NAME")
	}
	rules, err := openRuleDirs(f.rules)
	if err != nil {
		return nil, err
	}
	options.Rules = append(options.Rules, rules...)
	options.GitHub = github.Options{Repo: repo, APIURL: env.getenv("GITHUB_API_URL"), Token: cmp.Or(env.getenv("GITHUB_TOKEN"), env.getenv("GH_TOKEN"))}
	if f.dryRun {
		options.DryRun = env.stdout
	}
	if options.GitHub.Token == "" {
		env.warn("neither GITHUB_TOKEN nor GH_TOKEN is set, and GitHub gives no artifact or log without one; try GH_TOKEN=$(gh auth token)")
	}
	return bot.New(options)
}

// printResult writes a result that may hold untrusted text.
func printResult(env *environment, result fmt.Stringer) {
	fmt.Fprintln(env.stdout, markup.Log(result.String()))
}

func newRunCommand(env *environment) *cobra.Command {
	var (
		flags   repoFlags
		request bot.Request
	)
	cmd := &cobra.Command{
		Use:   "run {RUN_URL | --repo OWNER/NAME --run ID}",
		Short: "Triage a workflow run, comment on its pull request and track its causes",
		Long: `Triage the e2e jobs of a workflow run from their artifacts and logs. Keep the
pull request's one comment up to date, and record each cause in its tracking
issue. Running it again writes nothing.

The token is GITHUB_TOKEN or GH_TOKEN. For GitHub Enterprise Server, set
GITHUB_API_URL to https://HOST/api/v3. The configuration and the rules are read
from the repository's default branch.`,
		Example: `  # See what would be posted for a run
  flaketriage run https://github.com/OWNER/NAME/actions/runs/123 --dry-run

  # See what it would say with a rule that is not merged yet
  flaketriage run --repo OWNER/NAME --run 123 --dry-run --rules .github/flaketriage/rules

  # Triage the first attempt of a run that has since been rerun
  flaketriage run --repo OWNER/NAME --run 123 --attempt 1

  # Discount whatever the job's latest green run also shows
  flaketriage run --repo OWNER/NAME --run 123 --baseline latest-green`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				link, err := parseRunURL(args[0], env.getenv("GITHUB_API_URL"))
				if err != nil {
					return err
				}
				if request.Run != 0 {
					return usageErrorf("give a URL or --run, not both")
				}
				flags.repo, request.Run, request.Attempt = link.repo, link.run, cmp.Or(request.Attempt, link.attempt)
			}
			if request.Run <= 0 || request.Attempt < 0 {
				return usageErrorf("name a run: paste its URL, or give --repo OWNER/NAME and --run ID")
			}
			b, err := flags.newBot(env, botOptions(env))
			if err != nil {
				return err
			}
			result, err := b.Run(cmd.Context(), request)
			if err == nil || len(result.Failures) > 0 {
				printResult(env, result)
			}
			return err
		},
	}
	flags.register(cmd)
	flags.registerRules(cmd)
	cmd.Flags().Int64Var(&request.Run, "run", 0, "the run's `ID`")
	cmd.Flags().IntVar(&request.Attempt, "attempt", 0, "triage attempt `N` (default the latest)")
	cmd.Flags().StringArrayVar(&request.Baseline, "baseline", nil, "discount what a green run also shows: latest-green, or a local `PATH` (repeatable)")
	return cmd
}
