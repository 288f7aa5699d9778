package recorder

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

const (
	// After the command's end, a pipe that is silent this long, or has been read this often, is held by a process that it left running.
	relayQuiet     = 100 * time.Millisecond
	relayLastReads = 8
	pipeSize       = 64 << 10
)

// relay passes on one stream of a command's output, and records it.
type relay struct {
	recorder *Recorder
	in, out  *os.File
	to       io.Writer
	finished atomic.Bool
	key      keyMask
}

func (r *Recorder) newRelay(to io.Writer) (*relay, error) {
	out, in, err := os.Pipe()
	return &relay{recorder: r, in: in, out: out, to: to}, err
}

func (r *relay) copy() {
	// If the reader has gone, the command learns of it as it would have without the recorder.
	defer r.out.Close()
	lines := lineWriter{each: r.record}
	defer r.recorder.guarded(lines.flush)
	buffer := make([]byte, pipeSize)
	for lastReads := 0; lastReads < relayLastReads; {
		if r.finished.Load() {
			lastReads++
			_ = r.out.SetReadDeadline(time.Now().Add(relayQuiet))
		}
		n, err := r.out.Read(buffer)
		_, writeErr := r.to.Write(buffer[:n])
		r.recorder.guarded(func() { _, _ = lines.Write(buffer[:n]) })
		switch timedOut := errors.Is(err, os.ErrDeadlineExceeded); {
		case timedOut && lastReads > 0:
			lastReads = relayLastReads
		case err != nil && !timedOut, errors.Is(writeErr, syscall.EPIPE):
			return
		}
	}
	r.handOver()
}

// handOver leaves the pipe to cat. A process that the command left running, such as a port forward, would die of a closed one.
func (r *relay) handOver() {
	if to, ok := r.to.(*os.File); ok {
		_ = r.out.SetReadDeadline(time.Time{})
		cat := exec.Command("cat")
		cat.Stdin, cat.Stdout = r.out, to
		_ = cat.Start() // Without cat there is nothing more to be done.
	}
}

// finish has copy return once it has read what the command wrote.
func (r *relay) finish() {
	_ = r.in.Close()
	r.finished.Store(true)
	if r.out.SetReadDeadline(time.Now()) != nil {
		// A pipe on Windows has no deadline.
		time.AfterFunc(time.Second, func() { _ = r.out.Close() })
	}
}

func (r *relay) record(line string) {
	// The runner masks such a value in the job's log, but not in a file.
	if value, found := strings.CutPrefix(line, "::add-mask::"); found {
		r.recorder.secrets.learn(value)
	}
	r.recorder.note(recording.Record{Type: recording.Output, Body: r.key.apply(line)})
}
