package load

import (
	"bytes"
	"cmp"
	"io"
	"sync"

	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// The text that waits for the worker takes at most maxPieces buffers of pieceSize.
const pieceSize, maxPieces = 128 << 10, 64

// logWorker digests log files on another core, in the order in which they come.
type logWorker struct {
	jobs    chan *logJob
	spare   chan *bytes.Buffer
	running sync.WaitGroup
	// fault is the worker's first panic. It is raised again in stop, where the caller can recover from it.
	fault any

	// sent counts the pieces so far, and uncounted holds the jobs whose memory has not been reported.
	sent      int
	uncounted []*logJob
}

// logJob is a log file on its way to the worker, which reads it piece by piece.
type logJob struct {
	source  *source
	framing logs.Framing
	pieces  chan *bytes.Buffer
	// err is what ended the file. It is set before pieces is closed.
	err error
	// end is the number of the file's last piece.
	end int
	// held receives the memory that the file's digests take.
	held chan int

	current *bytes.Buffer
	spare   chan<- *bytes.Buffer
}

func startLogWorker(patterns *logs.Patterns) *logWorker {
	w := &logWorker{jobs: make(chan *logJob, maxPieces), spare: make(chan *bytes.Buffer, maxPieces)}
	for range maxPieces {
		w.spare <- new(bytes.Buffer)
	}
	w.running.Go(func() {
		own := &loader{patterns: patterns, builder: logs.NewBuilder(patterns)}
		for job := range w.jobs {
			w.digest(own, job)
		}
	})
	return w
}

func (w *logWorker) digest(own *loader, job *logJob) {
	defer func() {
		if fault := recover(); w.fault == nil {
			w.fault = fault
		}
		// After a panic, the rest of the file still holds buffers.
		_, _ = io.Copy(io.Discard, job)
		job.held <- own.held
	}()
	own.held = 0
	own.digestLog(job.source, job.framing, job)
}

// add reads a file for the worker. Until stop, only the worker may touch the source's logs.
func (w *logWorker) add(s *source, framing logs.Framing, text io.Reader) error {
	job := &logJob{source: s, framing: framing, pieces: make(chan *bytes.Buffer, maxPieces), held: make(chan int, 1), spare: w.spare}
	defer close(job.pieces)
	w.jobs <- job
	for size := int64(pieceSize); size == pieceSize && job.err == nil; w.sent++ {
		piece := <-w.spare
		piece.Reset()
		piece.Grow(pieceSize + bytes.MinRead)
		size, job.err = piece.ReadFrom(io.LimitReader(text, pieceSize))
		job.pieces <- piece
	}
	job.end, w.uncounted = w.sent, append(w.uncounted, job)
	return job.err
}

// newlyHeld returns the memory that digests have taken since the last call. It counts a file a fixed number of
// pieces after its end, so that the point at which a report is too large does not depend on the worker's pace.
func (w *logWorker) newlyHeld() (held int) {
	for len(w.uncounted) > 0 && w.sent-w.uncounted[0].end >= maxPieces {
		held += <-w.uncounted[0].held
		w.uncounted = w.uncounted[1:]
	}
	return held
}

// stop returns once every source has its logs.
func (w *logWorker) stop() {
	close(w.jobs)
	w.running.Wait()
	if w.fault != nil {
		panic(w.fault)
	}
}

func (j *logJob) Read(into []byte) (int, error) {
	for j.current == nil || j.current.Len() == 0 {
		if j.current != nil {
			j.spare <- j.current
		}
		if j.current = <-j.pieces; j.current == nil {
			return 0, cmp.Or(j.err, io.EOF)
		}
	}
	return j.current.Read(into)
}
