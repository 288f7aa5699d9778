package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/flaketriage/flaketriage/triage"
)

// defaultRulesDir is where a repository keeps its own rules.
const defaultRulesDir = ".github/flaketriage/rules"

// ruleFlags holds the flags that choose which rules apply.
type ruleFlags struct {
	dirs    []string
	disable []string
}

func (f *ruleFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.dirs, "rules", nil, "add the rules in `DIR` (repeatable; default "+defaultRulesDir+")")
	flags.StringSliceVar(&f.disable, "disable-rule", nil, "leave out the rule `ID` (repeatable; '*' leaves the graph to work alone)")
	cobra.CheckErr(cmd.MarkFlagDirname("rules"))
}

// options turns the flags, and the files of the repository in the current folder, into the options of an analysis.
func (f *ruleFlags) options(env *environment) (triage.Options, error) {
	options := triage.Options{Disable: f.disable, Warn: env.warn}
	dirs := f.dirs
	if len(dirs) == 0 && exists(defaultRulesDir) {
		dirs = []string{defaultRulesDir}
	}
	for _, dir := range dirs {
		info, err := os.Stat(dir)
		if err != nil {
			return options, fmt.Errorf("reading rules: %w", err)
		}
		if !info.IsDir() {
			return options, fmt.Errorf("reading rules: %s is a file; give the folder that holds it", dir)
		}
		options.Rules = append(options.Rules, triage.RuleDir{Name: dir, FS: os.DirFS(dir)})
	}
	return options, nil
}

// exists is true for a path that cannot be read too, so that reading it reports why.
func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
