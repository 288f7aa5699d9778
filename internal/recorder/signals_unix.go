//go:build unix

package recorder

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// forwarded lists the signals that are caught while a command runs.
var forwarded = []os.Signal{
	syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGPIPE,
}

// needsForwarding is false for a key that the terminal has sent to the command as well.
// A second interrupt makes test runners skip their cleanup.
func needsForwarding(received os.Signal) bool {
	switch received {
	case syscall.SIGPIPE:
		// It is about the recorder's own write, to a socket or to its output.
		return false
	case syscall.SIGINT, syscall.SIGQUIT:
		return !inForeground()
	}
	return true
}

func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
