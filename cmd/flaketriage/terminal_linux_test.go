package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// openTerminal returns a pseudo-terminal, and a function that closes it and returns what it was sent.
func openTerminal(t *testing.T, columns uint16) (*os.File, func() string) {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skipf("no pseudo-terminals here: %v", err)
	}
	t.Cleanup(func() { screen.Close() })
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	fd := int(screen.Fd())
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: columns}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	check(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	return terminal, func() string {
		terminal.Close()
		shown, _ := io.ReadAll(screen) // Linux ends it with EIO.
		return string(shown)
	}
}

func TestProgressShowsOnATerminalAlone(t *testing.T) {
	work := func(stderr io.Writer) {
		env := &environment{stderr: stderr, getenv: func(string) string { return "" }}
		env.progress("Reading: a long status")
		env.warn("token=canary1 \x1b[31m##[error]")
		env.progress("Reading")
		env.endProgress()
	}
	const warning = "warning: token=[REDACTED] ## [error]"

	terminal, shown := openTerminal(t, 12)
	work(terminal)
	if got, want := shown(), eraseLine+"Reading: a…"+eraseLine+warning+"\r\n"+eraseLine+"Reading"+eraseLine; got != want {
		t.Errorf("the terminal got %q, want %q", got, want)
	}
	var pipe bytes.Buffer
	work(&pipe)
	if got := pipe.String(); got != warning+"\n" {
		t.Errorf("the pipe got %q", got)
	}
}

func TestColorFollowsTheEnvironment(t *testing.T) {
	terminal, _ := openTerminal(t, 80)
	defer terminal.Close()
	for _, c := range []struct {
		variables          map[string]string
		onTerminal, inPipe bool
	}{
		{nil, true, false},
		{map[string]string{"NO_COLOR": "1"}, false, false},
		{map[string]string{"CLICOLOR": "0"}, false, false},
		{map[string]string{"TERM": "dumb"}, false, false},
		{map[string]string{"CLICOLOR_FORCE": "1"}, true, true},
		{map[string]string{"CLICOLOR_FORCE": "0"}, true, false},
		{map[string]string{"CLICOLOR_FORCE": "1", "NO_COLOR": "1"}, false, false},
	} {
		color := func(stdout io.Writer) bool {
			return (&environment{stdout: stdout, getenv: func(name string) string { return c.variables[name] }}).color()
		}
		if onTerminal, inPipe := color(terminal), color(io.Discard); onTerminal != c.onTerminal || inPipe != c.inPipe {
			t.Errorf("with %v: colour on a terminal is %t, and in a pipe %t", c.variables, onTerminal, inPipe)
		}
	}
}
