// Package archive turns archives, folders and files into one stream of files, within limits.
// Nothing is unpacked to disk.
package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// File is a plain file of the input. It can be read only during its visit.
type File struct {
	// Path is the path inside the innermost archive, or the input's own name.
	Path string
	// Head is the start of the content, for telling its format. Reading still starts at the beginning.
	Head []byte
	// From is the archive or folder that holds the file. It is nil for a file that was given by itself.
	From *Container
	io.Reader

	decompressed bool
}

// Container is an archive or a folder.
type Container struct {
	// Partial says, once the walk is over, that the end was never reached: a file's absence proves nothing.
	Partial bool
}

// Visitor receives each file. An error becomes a gap that names the file. A LimitError also ends
// the reading of that input.
type Visitor func(File) error

// Walker visits the files of one failure's evidence.
type Walker struct {
	Limits Limits
	Visit  Visitor
	// Progress, if set, is called after each file with the totals so far.
	Progress func(files int, bytes int64)

	gaps     []string
	unlisted int
	files    int
	// earlierBytes is the size of the inputs before the one that entries and meter count.
	earlierBytes int64
	entries      int
	meter        *meter
	heldZips     int64
	peekers      []*peeker
}

// Walk visits what is in the given archives, folders and files, and returns what it could not read.
// Only a path that cannot be opened, or a cancelled context, is an error.
func (w *Walker) Walk(ctx context.Context, paths []string) (gaps []string, err error) {
	for _, name := range paths {
		if _, err := os.Stat(name); err != nil {
			return nil, cannotRead(name, err)
		}
	}
	for _, name := range paths {
		if err := w.input(ctx, ownName(name), func(ctx context.Context) error { return w.open(ctx, name) }); err != nil {
			return nil, err
		}
	}
	return w.allGaps(), nil
}

// WalkFS visits the files of a file system as Walk does those of a folder.
func (w *Walker) WalkFS(ctx context.Context, fsys fs.FS) (gaps []string, err error) {
	err = w.input(ctx, ".", func(ctx context.Context) error { return w.folder(ctx, fsys, "") })
	return w.allGaps(), err
}

func cannotRead(name string, err error) error {
	return fmt.Errorf("cannot read %s: %w", name, cmp.Or(errors.Unwrap(err), err))
}

func ownName(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		name = full
	}
	return printable(filepath.Base(name))
}

func printable(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

// input gives each input limits of its own, so that a job log is still read after a bomb.
func (w *Walker) input(ctx context.Context, name string, read func(context.Context) error) error {
	w.earlierBytes, w.entries, w.meter = w.bytes(), 0, new(meter)
	timed, cancel := context.WithTimeoutCause(ctx, w.Limits.Time, LimitError(fmt.Sprintf("it takes more than %s to read", w.Limits.Time)))
	defer cancel()
	err := read(timed)
	if limit, ok := errors.AsType[LimitError](err); ok {
		w.gaps, err = append(w.gaps, fmt.Sprintf("Reading `%s` stopped early, and the rest of it was skipped: %s.", name, limit)), nil
	}
	return cmp.Or(ctx.Err(), err)
}

func (w *Walker) bytes() int64 {
	if w.meter == nil {
		return 0
	}
	return w.earlierBytes + w.meter.unpacked.Load()
}

func (w *Walker) open(ctx context.Context, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return cannotRead(name, err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return cannotRead(name, err)
	case info.IsDir():
		return w.folder(ctx, os.DirFS(name), ownName(name))
	case !info.Mode().IsRegular():
		return w.visit(ctx, File{Path: ownName(name), Reader: piped{file, w.meter}}, 0)
	}
	w.meter.packed.Add(info.Size())
	return w.visit(ctx, File{Path: ownName(name), Reader: file}, 0)
}

// folder follows no links, since they could lead out of the evidence.
func (w *Walker) folder(ctx context.Context, fsys fs.FS, prefix string) error {
	folder := new(Container)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		shown := printable(path.Join(prefix, name))
		if err = cmp.Or(err, w.countEntry()); err != nil || !entry.Type().IsRegular() {
			return w.note(ctx, shown, err)
		}
		file, err := fsys.Open(name)
		if err != nil {
			return w.note(ctx, shown, cmp.Or(errors.Unwrap(err), err))
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			w.meter.packed.Add(info.Size())
		}
		return w.visit(ctx, File{Path: shown, From: folder, Reader: file}, 0)
	})
	folder.Partial = err != nil
	return err
}

func (w *Walker) countEntry() error {
	if w.entries++; w.entries > w.Limits.Entries {
		return LimitError(fmt.Sprintf("it has more than %d entries", w.Limits.Entries))
	}
	return nil
}

// visit unpacks or visits one file, and returns only the errors that end the input.
func (w *Walker) visit(ctx context.Context, file File, depth int) error {
	err := w.unpack(ctx, file, depth)
	if w.files++; w.Progress != nil {
		w.Progress(w.files, w.bytes())
	}
	return w.note(ctx, file.Path, err)
}

// maxGaps keeps an archive of broken files from burying the verdict.
const maxGaps = 20

// note turns an error into a gap, unless it is one that ends the input.
func (w *Walker) note(ctx context.Context, name string, err error) error {
	if limit, ok := errors.AsType[LimitError](err); ok {
		return limit
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err == nil:
	case len(w.gaps) >= maxGaps:
		w.unlisted++
	case errors.Is(err, io.ErrUnexpectedEOF):
		w.gaps = append(w.gaps, fmt.Sprintf("`%s` is cut off; what comes before the cut was read.", name))
	default:
		w.gaps = append(w.gaps, fmt.Sprintf("`%s` could not be read in full: %v.", name, err))
	}
	return nil
}

func (w *Walker) allGaps() []string {
	if w.unlisted > 0 {
		return append(w.gaps, fmt.Sprintf("%d more files could not be read.", w.unlisted))
	}
	return w.gaps
}
