package archive

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// Limits bounds the work that each input can cause.
type Limits struct {
	// Bytes bounds all that is read or decompressed.
	Bytes int64
	// Ratio bounds decompressed bytes per byte of input, once there are more than RatioFrom of them.
	Ratio, RatioFrom int64
	// Entries bounds the files, folders and links.
	Entries int
	// Depth bounds the layers of archives and compression around a file.
	Depth int
	// InnerZip bounds the zips inside other archives that are open at once, since they are held in memory.
	InnerZip int64
	// Time stops what is slow to read although it is within the other limits.
	Time time.Duration
}

// DefaultLimits is far above any real report.
var DefaultLimits = Limits{
	Bytes: 32 << 30, Ratio: 200, RatioFrom: 256 << 20, Entries: 2_000_000, Depth: 8, InnerZip: 256 << 20, Time: 5 * time.Minute,
}

// maxPath is the longest path of a file, as on Linux.
const maxPath = 4096

// LimitError says which limit the input went past.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// meter counts the bytes of one input. Decompression runs beside the walk, hence the atomics.
type meter struct {
	packed, unpacked atomic.Int64
}

// metered counts what a reader yields, and stops it at a limit or when the context ends.
type metered struct {
	ctx    context.Context
	from   io.Reader
	meter  *meter
	limits *Limits
}

func (w *Walker) metered(ctx context.Context, from io.Reader) io.Reader {
	return &metered{ctx: ctx, from: from, meter: w.meter, limits: &w.Limits}
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.from.Read(p)
	total, packed := m.meter.unpacked.Add(int64(n)), m.meter.packed.Load()
	switch {
	case total > m.limits.Bytes:
		return n, LimitError(fmt.Sprintf("it unpacks to more than %d MiB", m.limits.Bytes>>20))
	case total > m.limits.RatioFrom && total > m.limits.Ratio*packed:
		return n, LimitError(fmt.Sprintf("it unpacks to more than %d times its size, as a compression bomb does", m.limits.Ratio))
	case err == nil:
		err = context.Cause(m.ctx)
	}
	return n, err
}

// piped counts the size of an input that is known only as it is read.
type piped struct {
	from  io.Reader
	meter *meter
}

func (p piped) Read(into []byte) (int, error) {
	n, err := p.from.Read(into)
	p.meter.packed.Add(int64(n))
	return n, err
}
