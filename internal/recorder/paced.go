package recorder

import (
	"bufio"
	"context"
	"net"
	"time"
)

const (
	// readInterval is the most by which pacing delays what the recorder sees.
	readInterval = 20 * time.Millisecond
	// A connection is paced after this many reads within an interval, so that single requests are not held up.
	burstReads = 3
	// A read of this size is part of a list, which is better taken at once.
	largeRead = 32 << 10
)

// pacedConn reads a busy connection in batches. Each log line comes in a packet of its own, and waking for it
// costs several times as much as recording it.
type pacedConn struct {
	net.Conn
	buffered *bufio.Reader
	// reads counts the small reads in the interval that began at since.
	reads int
	since time.Time
}

func dialPaced(ctx context.Context, network, address string) (net.Conn, error) {
	const patience = 30 * time.Second
	conn, err := (&net.Dialer{Timeout: patience, KeepAlive: patience}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &pacedConn{Conn: conn, buffered: bufio.NewReaderSize(conn, 4*largeRead)}, nil
}

func (c *pacedConn) Read(into []byte) (int, error) {
	if c.buffered.Buffered() > 0 {
		return c.buffered.Read(into)
	}
	if c.reads >= burstReads {
		time.Sleep(time.Until(c.since.Add(readInterval)))
	}
	if time.Since(c.since) >= readInterval {
		c.reads, c.since = 0, time.Now()
	}
	n, err := c.buffered.Read(into)
	if n+c.buffered.Buffered() < largeRead {
		c.reads++
	}
	return n, err
}
