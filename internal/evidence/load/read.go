// Package load turns files into the model of package evidence.
package load

import (
	"context"
	"io/fs"
	"regexp"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/archive"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

// Reader reads evidence for one set of log patterns.
type Reader struct {
	// Progress, if set, is called as files are read.
	Progress func(files int, bytes int64)

	patterns *logs.Patterns
}

// NewReader returns a Reader that searches logs for the given patterns.
func NewReader(patterns []*regexp.Regexp) *Reader {
	return &Reader{patterns: logs.NewPatterns(patterns)}
}

// Read reads archives, folders and files.
func (r *Reader) Read(ctx context.Context, paths []string) (*evidence.Report, error) {
	return r.read(func(w *archive.Walker) ([]string, error) { return w.Walk(ctx, paths) })
}

// ReadFS reads a file system as Read does a folder.
func (r *Reader) ReadFS(ctx context.Context, fsys fs.FS) (*evidence.Report, error) {
	return r.read(func(w *archive.Walker) ([]string, error) { return w.WalkFS(ctx, fsys) })
}

type walk func(*archive.Walker) (gaps []string, err error)

func (r *Reader) read(walk walk) (*evidence.Report, error) {
	loader := newLoader(r.patterns)
	gaps, err := loader.readAll(walk, r.Progress)
	if err != nil {
		return nil, err
	}
	report := loader.Finish()
	recording.AddTo(report, loader.recordings, r.patterns)
	report.Gaps = append(report.Gaps, gaps...)
	return report, nil
}
