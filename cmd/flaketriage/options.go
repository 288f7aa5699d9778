package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/triage"
)

// ruleFlags holds the flags that choose which rules apply.
type ruleFlags struct {
	config  string
	dirs    []string
	disable []string
}

func (f *ruleFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.config, "config", "", "read the configuration from `FILE` (default "+config.Path+")")
	flags.StringArrayVar(&f.dirs, "rules", nil, "add the rules in `DIR` (repeatable; default "+config.RulesDir+")")
	flags.StringSliceVar(&f.disable, "disable-rule", nil, "leave out the rule `ID` (repeatable; '*' leaves the graph to work alone)")
	cobra.CheckErr(cmd.MarkFlagFilename("config", "yaml", "yml"))
	cobra.CheckErr(cmd.MarkFlagDirname("rules"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("disable-rule", f.completeIDs))
}

// options turns the flags, and the files of the repository in the current folder, into the options of an analysis.
func (f *ruleFlags) options(env *environment) (triage.Options, error) {
	settings, err := f.settings(env)
	if err != nil {
		return triage.Options{}, err
	}
	options := triage.Options{Disable: slices.Concat(settings.Rules.Disable, f.disable), Warn: env.warn}
	dirs := f.dirs
	if len(dirs) == 0 && exists(config.RulesDir) {
		dirs = []string{config.RulesDir}
	}
	options.Rules, err = openRuleDirs(dirs)
	return options, err
}

func openRuleDirs(dirs []string) ([]triage.RuleDir, error) {
	var opened []triage.RuleDir
	for _, dir := range dirs {
		info, err := os.Stat(dir)
		if err != nil {
			return nil, fmt.Errorf("reading rules: %w", err)
		}
		if !info.IsDir() {
			return nil, fmt.Errorf("reading rules: %s is a file; give the folder that holds it", dir)
		}
		opened = append(opened, triage.RuleDir{Name: dir, FS: os.DirFS(dir)})
	}
	return opened, nil
}

// settings reads the configuration, if there is one. A mistake in it is a warning, as it is on GitHub.
func (f *ruleFlags) settings(env *environment) (config.Config, error) {
	path := f.config
	for _, usual := range []string{config.Path, config.AltPath} {
		if path == "" && exists(usual) {
			path = usual
		}
	}
	if path == "" {
		return config.Default(), nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return config.Config{}, fmt.Errorf("reading the configuration: %w", err)
	}
	settings, problems := config.Parse(path, data)
	for _, problem := range problems {
		env.warn(problem.Error())
	}
	return settings, nil
}

// exists is true for a path that cannot be read too, so that reading it reports why.
func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
