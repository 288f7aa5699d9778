package recorder

import (
	"bufio"
	"context"
	"net"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/client-go/rest"
)

const (
	// A pace is the most by which a busy connection is delayed. Changes are dated on arrival, and log lines by the kubelet.
	watchPace, logPace = 100 * time.Millisecond, lastLook / 2
	// burstReads lets the changes that one step of a test sets off be dated exactly.
	burstReads = 100
	// After a read of this size more is waiting, which is better taken at once.
	largeRead  = 32 << 10
	connBuffer = 4 * largeRead
)

// pacedConn reads a busy connection in batches. Each change and each log line comes in a packet of its own,
// and waking for it costs several times as much as recording it.
type pacedConn struct {
	net.Conn
	buffered *bufio.Reader
	reads    *rate.Limiter
	// next is the earliest time for the next read.
	next time.Time
}

// pacedClient returns a client with connections of its own. A pace of 0 delays nothing.
func pacedClient(config rest.Config, pace time.Duration) (*rest.RESTClient, error) {
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		const patience = 30 * time.Second
		conn, err := (&net.Dialer{Timeout: patience, KeepAlive: patience}).DialContext(ctx, network, address)
		if err != nil || pace == 0 {
			return conn, err
		}
		return &pacedConn{Conn: conn, buffered: bufio.NewReaderSize(conn, connBuffer), reads: rate.NewLimiter(rate.Every(pace), burstReads)}, nil
	}
	return rest.UnversionedRESTClientFor(&config)
}

func (c *pacedConn) Read(into []byte) (int, error) {
	if c.buffered.Buffered() > 0 {
		return c.buffered.Read(into)
	}
	if left := time.Until(c.next); left > 0 {
		// Go's poller would wake for each packet, though nothing reads.
		wakeAt(c.Conn, connBuffer)
		time.Sleep(left)
		wakeAt(c.Conn, 1)
	}
	n, err := c.buffered.Read(into)
	if n+c.buffered.Buffered() < largeRead {
		c.next = time.Now().Add(c.reads.Reserve().Delay())
	}
	return n, err
}
