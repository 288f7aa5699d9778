package recorder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

const (
	// flushInterval is the most that a killed recorder loses.
	flushInterval = 500 * time.Millisecond
	// blockSize is the text at which a block is full. It is small beside the least size of a file, since blocks are dropped whole.
	blockSize = 128 << 10
	// maxPending bounds the text that waits for a slow disk. Beyond it, records are lost rather than the command held up.
	maxPending = 48 << 20
	// packLevel gives a file that is a sixteenth larger than the default does, in less time.
	packLevel = 2
)

// class groups the records that are dropped together.
type class int

const (
	// notes are few, and never dropped.
	notes class = iota
	output
	objects
	logs
	classes
)

func classOf(typ recording.Type) class {
	switch typ {
	case recording.Output:
		return output
	case recording.Object, recording.Deleting, recording.Deleted, recording.Event:
		return objects
	case recording.Opened, recording.Log:
		return logs
	}
	return notes
}

// batch is the text of records of one class that are not yet written.
type batch struct {
	text []byte
	last time.Time
}

// block is a batch in the file. Each is a whole gzip member, so the file is valid after every write.
type block struct {
	class          class
	offset         int64
	packed, length int64
	last           time.Time
}

// file writes a recording, and keeps it within its size.
type file struct {
	path  string
	limit int64

	mu           sync.Mutex
	pending      [classes][]batch
	pendingBytes int
	lost         int

	// The rest belongs to the goroutine that flushes.
	out    *os.File
	blocks []block
	weight int64
	packer *gzip.Writer
	// dropped gives, for each detail, the time up to which it is gone.
	dropped map[string]time.Time

	closing chan struct{}
	closed  chan error
}

func createFile(path string, limit int64) (*file, error) {
	// Making room replaces the file, which must not happen to a device or a link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	out, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	packer, _ := gzip.NewWriterLevel(nil, packLevel) // The level is valid.
	f := &file{
		path: path, limit: limit, out: out, packer: packer, dropped: map[string]time.Time{},
		closing: make(chan struct{}), closed: make(chan error, 1),
	}
	if err := f.write(notes, batch{text: []byte(recording.Header)}); err != nil {
		return nil, errors.Join(err, out.Close())
	}
	go func() { f.closed <- f.keepFlushing() }()
	return f, nil
}

// add queues a record. It never waits for the disk.
func (f *file) add(record recording.Record) {
	class := classOf(record.Type)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pendingBytes > maxPending && class != notes {
		f.lost++
		return
	}
	queue := f.pending[class]
	if len(queue) == 0 || len(queue[len(queue)-1].text) >= blockSize {
		queue = append(queue, batch{})
	}
	open := &queue[len(queue)-1]
	before := len(open.text)
	open.text = record.Append(open.text)
	if record.Time.After(open.last) {
		open.last = record.Time
	}
	f.pending[class] = queue
	f.pendingBytes += len(open.text) - before
}

func (f *file) keepFlushing() (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the recorder stopped on a fault of its own: %v", fault)
		}
	}()
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	var first error
	for open := true; open; {
		select {
		case <-ticker.C:
		case <-f.closing:
			open = false
		}
		// A full disk may have room again later.
		if err := f.flush(); first == nil {
			first = err
		}
	}
	return errors.Join(first, f.restore())
}

func (f *file) flush() (err error) {
	f.mu.Lock()
	pending, lost := f.pending, f.lost
	f.pending, f.pendingBytes, f.lost = [classes][]batch{}, 0, 0
	f.mu.Unlock()
	// Notes go last: a reader that sees that a kind is listed must have seen its objects.
	for _, class := range [...]class{output, objects, logs, notes} {
		for _, waiting := range pending[class] {
			if err == nil {
				err = f.write(class, waiting)
			}
			if err != nil {
				lost += bytes.Count(waiting.text, []byte("\n"))
			}
		}
	}
	if lost > 0 {
		const sentence = "Some records were lost, since the disk was full or too slow."
		f.add(recording.Record{Time: time.Now(), Type: recording.Gap, Body: sentence})
	}
	return err
}

// write appends one block, after making room for it.
func (f *file) write(class class, records batch) error {
	packed := f.pack(records.text)
	needed := weightOf(block{packed: int64(len(packed)), length: int64(len(records.text))})
	if f.weight+needed > f.limit {
		if err := f.shrink(needed); err != nil {
			return fmt.Errorf("making room in %s: %w", f.path, err)
		}
	}
	return f.append(class, records, packed)
}

func (f *file) append(class class, records batch, packed []byte) error {
	added := block{class: class, offset: f.size(), packed: int64(len(packed)), length: int64(len(records.text)), last: records.last}
	if _, err := f.out.WriteAt(packed, added.offset); err != nil {
		// Half a block would hide all that follows it.
		return errors.Join(err, f.out.Truncate(added.offset))
	}
	f.blocks = append(f.blocks, added)
	f.weight += weightOf(added)
	return nil
}

func (f *file) pack(text []byte) []byte {
	var packed bytes.Buffer
	f.packer.Reset(&packed)
	_, _ = f.packer.Write(text) // Writing to memory cannot fail.
	_ = f.packer.Close()
	return packed.Bytes()
}

func (f *file) size() int64 {
	if len(f.blocks) == 0 {
		return 0
	}
	last := f.blocks[len(f.blocks)-1]
	return last.offset + last.packed
}

// restore puts the file back if the command removed it, as `make clean` may.
// That waits until the end, since a folder that reappears could fail the command.
func (f *file) restore() error {
	held, err := f.out.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Stat(f.path); err == nil && os.SameFile(held, named) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return err
	}
	return f.replace(func(to io.Writer) error {
		_, err := io.Copy(to, io.NewSectionReader(f.out, 0, f.size()))
		return err
	})
}

// replace swaps the file for new content in one step, so that a kill leaves the old or the new.
func (f *file) replace(fill func(io.Writer) error) error {
	fresh, err := os.CreateTemp(filepath.Dir(f.path), ".flaketriage-*")
	if err != nil {
		return err
	}
	err = errors.Join(fill(fresh), fresh.Chmod(0o644), fresh.Close())
	if err == nil {
		// Windows replaces no file that is open.
		_ = f.out.Close()
		err = os.Rename(fresh.Name(), f.path)
		var openErr error
		f.out, openErr = os.OpenFile(f.path, os.O_RDWR, 0)
		err = errors.Join(err, openErr)
	}
	if err != nil {
		_ = os.Remove(fresh.Name())
	}
	return err
}

func (f *file) close() error {
	close(f.closing)
	return errors.Join(<-f.closed, f.out.Close())
}
