package artifact

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
)

// Limits bounds the work that an input can cause.
type Limits struct {
	// Bytes bounds all that is decompressed.
	Bytes int64
	// Ratio bounds decompressed bytes per byte of input, once there are more than RatioFrom of them.
	Ratio, RatioFrom int64
	Files            int
	// Depth bounds the layers of archives and compression around a file.
	Depth int
	// InnerZip bounds a zip inside an archive, which has to be held in memory.
	InnerZip int64
}

// DefaultLimits is far above any real report.
var DefaultLimits = Limits{Bytes: 32 << 30, Ratio: 200, RatioFrom: 512 << 20, Files: 2_000_000, Depth: 8, InnerZip: 256 << 20}

// LimitError says which limit the input went past.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// meter counts bytes. Decompression runs beside the walk, hence the atomics.
type meter struct {
	packed, unpacked atomic.Int64
}

// metered counts what a decompressor yields, and stops it at a limit or when the context ends.
type metered struct {
	ctx    context.Context
	from   io.Reader
	meter  *meter
	limits Limits
}

func (w *Walker) metered(ctx context.Context, from io.Reader) io.Reader {
	return &metered{ctx: ctx, from: from, meter: &w.meter, limits: w.Limits}
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.from.Read(p)
	total, packed := m.meter.unpacked.Add(int64(n)), m.meter.packed.Load()
	switch {
	case total > m.limits.Bytes:
		return n, LimitError(fmt.Sprintf("it unpacks to more than %d MiB", m.limits.Bytes>>20))
	case total > m.limits.RatioFrom && packed > 0 && total/packed > m.limits.Ratio:
		return n, LimitError(fmt.Sprintf("it unpacks to more than %d times its size, as a compression bomb does", m.limits.Ratio))
	case err == nil:
		err = m.ctx.Err()
	}
	return n, err
}
