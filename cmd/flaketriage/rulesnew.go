package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/authoring/draft"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/markup"
)

func newRulesNewCommand(env *environment) *cobra.Command {
	var (
		flags   ruleFlags
		request draft.Request
		dir     string
	)
	cmd := &cobra.Command{
		Use:        "new --from PATH...",
		SuggestFor: []string{"add", "create", "draft"},
		Short:      "Draft a rule and its fixtures from a failure's evidence",
		Long: `Diagnose a failure, and draft a rule from its suspected root, or else from the
failed test's message. Beside the rule goes a txtar file with a match, cut from
the evidence and redacted, and a near miss. The draft passes "rules test" as it
is; its TODO comments mark what only you can know. No file is overwritten.`,
		Example: `  # Into ` + config.RulesDir + `
  flaketriage rules new --from cozyreport.zip job.log

  # For the verdict's second cause, with a name of your own
  flaketriage rules new --from cozyreport.zip --cause 2 --id cache-never-warm`,
		RunE: func(cmd *cobra.Command, more []string) error {
			if request.Paths = append(request.Paths, more...); len(request.Paths) == 0 {
				return usageErrorf("rules new needs --from PATH: an archive, a folder, a job log or a JUnit file")
			}
			if err := rule.CheckID(request.ID); request.ID != "" && err != nil {
				return usageErrorf("--id: %w", err)
			}
			if cmd.Flags().Changed("cause") && request.Cause < 1 {
				return usageErrorf("--cause counts from 1")
			}
			if dir = filepath.Clean(dir); exists(dir) && !slices.Contains(flags.dirs, dir) {
				flags.dirs = append(flags.dirs, dir)
			}
			known, err := flags.inForce(env)
			if err != nil {
				return err
			}
			request.Rules, request.Kinds, request.Progress = known.rules, known.kinds, env.reading
			drafted, err := draft.New(cmd.Context(), request)
			if env.endProgress(); err != nil {
				return err
			}
			return saveDraft(env, drafted, dir)
		},
	}
	cmd.Flags().StringArrayVar(&request.Paths, "from", nil, "read the failure's evidence at `PATH` (repeatable)")
	cmd.Flags().StringVar(&request.ID, "id", "", "name the rule `ID` (default: from its subject and message)")
	cmd.Flags().IntVar(&request.Cause, "cause", 0, "draft for the verdict's `N`th cause (default: the first that no rule knows)")
	cmd.Flags().StringVar(&dir, "dir", config.RulesDir, "write to `DIR`")
	cobra.CheckErr(cmd.MarkFlagDirname("dir"))
	flags.register(cmd)
	return cmd
}

func saveDraft(env *environment, drafted *draft.Draft, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	ruleFile, fixturesFile := filepath.Join(dir, drafted.ID+".yaml"), filepath.Join(dir, drafted.ID+".txtar")
	if err := createFile(ruleFile, drafted.Rule); err != nil {
		return err
	}
	if err := createFile(fixturesFile, drafted.Fixtures); err != nil {
		return errors.Join(err, os.Remove(ruleFile))
	}
	if drafted.Supersedes != "" {
		env.log(fmt.Sprintf("The rule %s already knows this failure, so the draft supersedes it.", drafted.Supersedes))
	}
	if !drafted.Leads {
		env.warn("the draft passes its fixtures, but on the whole evidence it is no cause yet: another outranks it, or it needs another clause")
	}
	test := "flaketriage rules test"
	if dir != filepath.Clean(config.RulesDir) {
		test += " " + markup.ShellWord(dir)
	}
	env.print(fmt.Sprintf("Drafted a rule from %s:\n  %s\n  %s\nSettle the TODOs in both, then run: %s", markup.Line(drafted.Subject), ruleFile, fixturesFile, test))
	return nil
}

// createFile writes a file that does not exist yet.
func createFile(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists: choose another name with --id", name)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
