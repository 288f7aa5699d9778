// Package engine joins the stages of an analysis: rules, then files, then diagnosis.
package engine

import (
	"context"
	"io/fs"
	"sync"

	"github.com/flaketriage/flaketriage/internal/artifact"
	"github.com/flaketriage/flaketriage/internal/logs"
	"github.com/flaketriage/flaketriage/internal/rule"
	"github.com/flaketriage/flaketriage/internal/snapshot"
	"github.com/flaketriage/flaketriage/rules"
)

// BuiltIn is the catalogue.
var BuiltIn = rule.Dir{Name: "built-in", FS: rules.FS, Tested: true}

var builtInRules = sync.OnceValues(func() (rule.Set, []error) { return rule.Load([]rule.Dir{BuiltIn}, nil) })

// Rules returns the built-in rules as changed by users' folders and a list of ids to disable,
// and the problems of those that are broken.
func Rules(dirs []rule.Dir, disabled []string) (rule.Set, []error) {
	if len(dirs) == 0 && len(disabled) == 0 {
		return builtInRules()
	}
	return rule.Load(append([]rule.Dir{BuiltIn}, dirs...), disabled)
}

// Reader reads evidence for one set of rules.
type Reader struct {
	// Progress, if set, is called as files are read.
	Progress func(files int, bytes int64)

	patterns *logs.Patterns
}

// NewReader returns a Reader that searches logs for what the rules need.
func NewReader(set rule.Set) *Reader { return &Reader{patterns: logs.NewPatterns(set.Patterns())} }

// Read reads archives, folders and files.
func (r *Reader) Read(ctx context.Context, paths []string) (*snapshot.Report, error) {
	return r.read(func(w *artifact.Walker) ([]string, error) { return w.Walk(ctx, paths) })
}

// ReadFS reads a file system as Read does a folder.
func (r *Reader) ReadFS(ctx context.Context, fsys fs.FS) (*snapshot.Report, error) {
	return r.read(func(w *artifact.Walker) ([]string, error) { return w.WalkFS(ctx, fsys) })
}

func (r *Reader) read(walk func(*artifact.Walker) ([]string, error)) (*snapshot.Report, error) {
	loader := snapshot.NewLoader(r.patterns)
	gaps, err := walk(&artifact.Walker{Limits: artifact.DefaultLimits, Visit: loader.Visit, Progress: r.Progress})
	if err != nil {
		return nil, err
	}
	report := loader.Finish()
	report.Gaps = append(report.Gaps, gaps...)
	return report, nil
}
