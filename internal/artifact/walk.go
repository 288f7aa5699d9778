// Package artifact turns archives, folders and files into one stream of files, within limits.
// Nothing is unpacked to disk.
package artifact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// File is a plain file of the input. It can be read only during its visit.
type File struct {
	// Path is the path inside the innermost archive, or the input's own name.
	Path string
	// Head is the start of the content, for telling its format. Reading still starts at the beginning.
	Head []byte
	io.Reader
}

// Visitor receives each file. An error becomes a gap that names the file, unless it is a LimitError,
// which also ends the walk.
type Visitor func(File) error

// Walker visits the files of one failure's evidence.
type Walker struct {
	Limits Limits
	Visit  Visitor
	// Progress, if set, is called after each file with the totals so far.
	Progress func(files int, bytes int64)

	gaps    []string
	skipped int
	files   int
	meter   meter
	peekers []*peeker
}

// Walk visits what is in the given archives, folders and files, and returns what it could not read.
// Only a path that cannot be opened, or a cancelled context, is an error.
func (w *Walker) Walk(ctx context.Context, paths []string) (gaps []string, err error) {
	for _, name := range paths {
		info, err := os.Stat(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
		}
		if info.IsDir() {
			err = w.folder(ctx, os.DirFS(name), folderName(name))
		} else {
			err = w.input(ctx, name, info.Size())
		}
		if err != nil {
			return w.finish(err)
		}
	}
	return w.finish(nil)
}

// WalkFS visits the files of a file system as Walk does those of a folder.
func (w *Walker) WalkFS(ctx context.Context, fsys fs.FS) (gaps []string, err error) {
	return w.finish(w.folder(ctx, fsys, ""))
}

func (w *Walker) finish(err error) ([]string, error) {
	var limit LimitError
	if errors.As(err, &limit) {
		w.gaps, err = append(w.gaps, "Reading stopped early, and the rest of the input was skipped: "+limit.Error()+"."), nil
	}
	if w.skipped > 0 {
		w.gaps = append(w.gaps, fmt.Sprintf("%d more files could not be read.", w.skipped))
	}
	return w.gaps, err
}

func folderName(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		name = full
	}
	return filepath.Base(name)
}

func (w *Walker) input(ctx context.Context, name string, size int64) error {
	file, err := os.Open(name)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && size == 0 {
		return w.note(ctx, filepath.Base(name), errors.New("it is empty"))
	}
	w.meter.packed.Add(size)
	return w.entry(ctx, filepath.Base(name), file, 0)
}

// folder follows no links, since they could lead out of the evidence.
func (w *Walker) folder(ctx context.Context, fsys fs.FS, prefix string) error {
	return fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		shown := path.Join(prefix, name)
		if err != nil || !entry.Type().IsRegular() {
			return w.note(ctx, shown, err)
		}
		file, err := fsys.Open(name)
		if err != nil {
			return w.note(ctx, shown, errors.Unwrap(err))
		}
		defer func() { _ = file.Close() }()
		if info, err := file.Stat(); err == nil {
			w.meter.packed.Add(info.Size())
		}
		return w.entry(ctx, shown, file, 0)
	})
}

// entry unpacks or visits one file, and returns only the errors that end the walk.
func (w *Walker) entry(ctx context.Context, name string, content io.Reader, depth int) error {
	if w.files++; w.files > w.Limits.Files {
		return LimitError(fmt.Sprintf("it has more than %d files", w.Limits.Files))
	}
	err := w.unpack(ctx, name, content, depth)
	if w.Progress != nil {
		w.Progress(w.files, max(w.meter.unpacked.Load(), w.meter.packed.Load()))
	}
	return w.note(ctx, name, err)
}

// maxGaps keeps an archive of broken files from burying the verdict.
const maxGaps = 20

func (w *Walker) note(ctx context.Context, name string, err error) error {
	var limit LimitError
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
	case errors.As(err, &limit):
		return limit
	case len(w.gaps) >= maxGaps:
		w.skipped++
	case errors.Is(err, io.ErrUnexpectedEOF):
		w.gaps = append(w.gaps, fmt.Sprintf("`%s` is cut off; what comes before the cut was read.", name))
	default:
		w.gaps = append(w.gaps, fmt.Sprintf("`%s` could not be read in full: %v.", name, err))
	}
	return nil
}
