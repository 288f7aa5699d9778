//go:build unix

package recorder

import (
	"net"
	"syscall"
)

// wakeAt has the system wake the process only once a connection holds that many bytes. A failure costs only time.
func wakeAt(conn net.Conn, bytes int) {
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVLOWAT, bytes) })
	}
}
