package archive

import "io"

// peeker shows the start of a stream without consuming it.
type peeker struct {
	buffer [4096]byte
	head   []byte
	rest   io.Reader
	err    error
}

func (p *peeker) reset(from io.Reader) (head []byte) {
	n, err := fill(from, p.buffer[:])
	p.head, p.rest, p.err = p.buffer[:n], from, err
	return p.head
}

func (p *peeker) Read(into []byte) (int, error) {
	switch {
	case len(p.head) > 0:
		n := copy(into, p.head)
		p.head = p.head[n:]
		return n, nil
	case p.err != nil:
		return 0, p.err
	}
	return p.rest.Read(into)
}

// fill is io.ReadFull, except that it keeps a stream that ended apart from one that was cut off.
func fill(from io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var got int
		got, err = from.Read(buffer[n:])
		n += got
	}
	return n, err
}

const (
	chunkSize = 256 << 10
	// plainAhead is enough chunks to even out stretches that are slow to inflate and stretches that are slow to parse.
	plainAhead  = 64
	packedAhead = 4
)

type chunk struct {
	data []byte
	err  error
}

// aheadReader reads a stream on another core, ahead of its own reader.
type aheadReader struct {
	full    chan chunk
	spare   chan []byte
	done    chan struct{}
	current chunk
	offset  int
}

func readAhead(from io.Reader, chunks int) *aheadReader {
	r := &aheadReader{full: make(chan chunk, chunks), spare: make(chan []byte, chunks+2), done: make(chan struct{})}
	go r.produce(from)
	return r
}

func (r *aheadReader) produce(from io.Reader) {
	defer close(r.full)
	for {
		var buffer []byte
		select {
		case <-r.done:
			return
		case buffer = <-r.spare:
		default:
			buffer = make([]byte, chunkSize)
		}
		n, err := fill(from, buffer)
		r.full <- chunk{buffer[:n], err}
		if err != nil {
			return
		}
	}
}

func (r *aheadReader) Read(into []byte) (int, error) {
	for r.offset == len(r.current.data) {
		if r.current.err != nil {
			return 0, r.current.err
		}
		if r.current.data != nil {
			r.spare <- r.current.data[:chunkSize]
		}
		r.current, r.offset = <-r.full, 0
	}
	n := copy(into, r.current.data[r.offset:])
	r.offset += n
	return n, nil
}

// stop returns once the source is no longer being read.
func (r *aheadReader) stop() {
	close(r.done)
	// Draining lets the producer see that it is done.
	for open := true; open; {
		_, open = <-r.full
	}
}
