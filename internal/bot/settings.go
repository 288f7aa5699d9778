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

// loadConfig reads from the default branch, never from a checkout, which a pull request controls.
func (b *Bot) loadConfig(ctx context.Context) error {
	settings := config.Default()
	for _, file := range []string{config.Path, config.AltPath} {
		data, err := b.api.File(ctx, file)
		if errors.Is(err, github.ErrNotFound) {
			continue
		}
		if github.Transient(err) {
			return err
		}
		if err != nil {
			b.problem(err.Error() + "; using the default settings")
			break
		}
		parsed, problems := config.Parse(file, data)
		for _, problem := range problems {
			b.problem(problem.Error())
		}
		settings = parsed
		break
	}
	b.use(settings)
	return nil
}

// loadRules copies the repository's rules from the default branch into a folder, once.
func (b *Bot) loadRules(ctx context.Context, scratch string) error {
	if b.ruleDirs != nil {
		return nil
	}
	dir := filepath.Join(scratch, "rules")
	files, err := b.ruleFiles(ctx, config.RulesDir)
	if err := b.tolerate(unlessAbsent(err)); err != nil {
		return err
	}
	if len(files) > maxRuleFiles {
		b.problem(fmt.Sprintf("`%s` has %d rule files; only the first %d are used", config.RulesDir, len(files), maxRuleFiles))
		files = files[:maxRuleFiles]
	}
	for _, file := range files {
		data, err := b.api.File(ctx, file)
		if github.Transient(err) {
			return err
		} else if err != nil {
			b.problem(err.Error())
			continue
		}
		local := filepath.Join(dir, filepath.FromSlash(path.Clean("/"+strings.TrimPrefix(file, config.RulesDir))))
		if err := errors.Join(os.MkdirAll(filepath.Dir(local), 0o700), os.WriteFile(local, data, 0o600)); err != nil {
			return err
		}
	}
	b.ruleDirs = []triage.RuleDir{}
	if _, err := os.Stat(dir); err == nil {
		b.ruleDirs = append(b.ruleDirs, triage.RuleDir{Name: config.RulesDir, FS: os.DirFS(dir)})
	}
	return nil
}

// ruleFiles lists the rules in a folder and below it, without their fixtures.
func (b *Bot) ruleFiles(ctx context.Context, folder string) ([]string, error) {
	files, folders, err := b.api.Folder(ctx, folder)
	files = slices.DeleteFunc(files, func(file string) bool { return path.Ext(file) != ".yaml" && path.Ext(file) != ".yml" })
	for _, sub := range folders {
		if err == nil && path.Base(sub) != "testdata" {
			var more []string
			more, err = b.ruleFiles(ctx, sub)
			files = append(files, more...)
		}
	}
	return files, err
}
