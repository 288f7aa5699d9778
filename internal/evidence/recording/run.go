package recording

import (
	"bytes"
	"iter"
	"sort"
	"sync"
	"time"

	"github.com/golang/snappy"

	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// packedLines is how many lines of a log are compressed together.
const packedLines = 256

// buffers holds room for a block at its largest.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// run is the log of one run of a container. Logs are most of a long recording, so their text is held compressed.
type run struct {
	source Source
	opened time.Time
	lines  []logLine
	// packed holds the text in blocks, and open what comes after them. Each line begins with its time, as the kubelet's do.
	packed [][]byte
	open   []byte

	// builder has read the first lines, as many as digested says, and digest is what it made of them.
	builder  *logs.Builder
	digested int
	digest   *logs.Digest
}

// logLine has no pointer, which spares the garbage collector.
type logLine struct {
	unixMicro int64
	number    int
}

func (r *run) add(e entry, stamp, text []byte) {
	r.lines = append(r.lines, logLine{e.time.UnixMicro(), e.line})
	r.open = append(append(r.open, stamp...), ' ')
	r.open = append(append(r.open, text...), '\n')
	if len(r.lines)%packedLines == 0 {
		room := buffers.Get().(*[]byte)
		*room = snappy.Encode((*room)[:cap(*room)], r.open)
		r.packed, r.open = append(r.packed, bytes.Clone(*room)), r.open[:0]
		buffers.Put(room)
	}
}

func (r *run) timeOf(index int) time.Time { return time.UnixMicro(r.lines[index].unixMicro) }

// countUntil returns how many lines are no later than a moment.
func (r *run) countUntil(moment time.Time) int {
	return sort.Search(len(r.lines), func(i int) bool { return r.timeOf(i).After(moment) })
}

// between yields the number in the file and the text of the lines from one index up to another.
func (r *run) between(from, to int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		var buffer []byte
		for index := from - from%packedLines; index < to; {
			text := r.open
			if block := index / packedLines; block < len(r.packed) {
				buffer, _ = snappy.Decode(buffer[:cap(buffer)], r.packed[block]) // It was encoded by add.
				text = buffer
			}
			for line := range bytes.Lines(text) {
				if from <= index && index < to && !yield(r.lines[index].number, line[:len(line)-1]) {
					return
				}
				index++
			}
		}
	}
}
