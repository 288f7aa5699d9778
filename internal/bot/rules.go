package bot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/triage"
)

// maxRuleFiles bounds the requests that a repository's rules cost each run.
const maxRuleFiles = 200

// ruleSource fetches the repository's own rules.
type ruleSource struct {
	*session
	scratch string
	// dirs is nil until the rules have been fetched.
	dirs []triage.RuleDir
}

// load copies the repository's rules from the default branch into a folder, once.
func (r *ruleSource) load(ctx context.Context) error {
	if r.dirs != nil {
		return nil
	}
	dir := filepath.Join(r.scratch, "rules")
	files, err := r.ruleFiles(ctx, config.RulesDir)
	if err := r.tolerate(unlessAbsent(err)); err != nil {
		return err
	}
	if len(files) > maxRuleFiles {
		r.problem(fmt.Sprintf("`%s` has %d rule files; only the first %d are used", config.RulesDir, len(files), maxRuleFiles))
		files = files[:maxRuleFiles]
	}
	for _, file := range files {
		data, err := r.api.File(ctx, file)
		if github.Transient(err) {
			return err
		} else if err != nil {
			r.problem(err.Error())
			continue
		}
		local := filepath.Join(dir, filepath.FromSlash(path.Clean("/"+strings.TrimPrefix(file, config.RulesDir))))
		if err := errors.Join(os.MkdirAll(filepath.Dir(local), 0o700), os.WriteFile(local, data, 0o600)); err != nil {
			return err
		}
	}
	r.dirs = []triage.RuleDir{}
	if _, err := os.Stat(dir); err == nil {
		r.dirs = append(r.dirs, triage.RuleDir{Name: config.RulesDir, FS: os.DirFS(dir)})
	}
	return nil
}

// ruleFiles lists the rules in a folder and below it, without their fixtures.
func (r *ruleSource) ruleFiles(ctx context.Context, folder string) ([]string, error) {
	files, folders, err := r.api.Folder(ctx, folder)
	files = slices.DeleteFunc(files, func(file string) bool { return path.Ext(file) != ".yaml" && path.Ext(file) != ".yml" })
	for _, sub := range folders {
		if err == nil && path.Base(sub) != "testdata" {
			var more []string
			more, err = r.ruleFiles(ctx, sub)
			files = append(files, more...)
		}
	}
	return files, err
}
