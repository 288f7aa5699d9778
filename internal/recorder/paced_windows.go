package recorder

import "net"

// wakeAt has nothing to do: Windows wakes a process only for a read that it has begun.
func wakeAt(net.Conn, int) {}
