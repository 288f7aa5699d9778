package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/redact"
)

const (
	// progressInterval keeps the progress line readable, and cheap to update for every file.
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
	// fallbackWidth is for a terminal that does not tell its size.
	fallbackWidth = 80
)

// environment is what a command may use of its process. Results go to stdout; all else goes through log, warn and progress.
type environment struct {
	stdout, stderr io.Writer
	getenv         func(string) string

	mu sync.Mutex
	// progressAt is when the progress line was drawn, and zero while none is shown.
	progressAt time.Time
	// noTerminal is set once stderr has turned out to be none. Asking takes a system call, and progress comes for every file.
	noTerminal bool
}

// log writes a message to stderr. The message may hold untrusted text, and several lines.
func (e *environment) log(message string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.eraseProgress()
	_, _ = fmt.Fprintln(e.stderr, markup.Log(redact.Text(message)))
}

// print writes a line of the result, which may hold untrusted text, to stdout.
func (e *environment) print(text string) {
	_, _ = fmt.Fprintln(e.stdout, markup.Log(redact.Text(text)))
}

// warn reports a problem that does not stop the command.
func (e *environment) warn(problem string) {
	e.log("warning: " + problem)
}

// progress shows a status line that replaces the last one, if stderr is a terminal.
// Call endProgress before writing to stdout.
func (e *environment) progress(format string, args ...any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.noTerminal || time.Since(e.progressAt) < progressInterval {
		return
	}
	width := e.terminalWidth(e.stderr)
	if width == 0 {
		e.noTerminal = true
		return
	}
	// A line that wrapped could not be erased.
	_, _ = fmt.Fprint(e.stderr, eraseLine, markup.Truncate(markup.Line(fmt.Sprintf(format, args...)), width-1))
	e.progressAt = time.Now()
}

// reading is progress for the reading of evidence.
func (e *environment) reading(files int, bytes int64) {
	e.progress("Reading: %d files, %.1f MB", files, float64(bytes)/1e6)
}

// endProgress removes the progress line.
func (e *environment) endProgress() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.eraseProgress()
}

func (e *environment) eraseProgress() {
	if !e.progressAt.IsZero() {
		_, _ = fmt.Fprint(e.stderr, eraseLine)
		e.progressAt = time.Time{}
	}
}

// color reports whether stdout should be coloured, by the rules of https://bixense.com/clicolors.
func (e *environment) color() bool {
	if e.getenv("NO_COLOR") != "" {
		return false
	}
	if force := e.getenv("CLICOLOR_FORCE"); force != "" && force != "0" {
		return true
	}
	return e.getenv("CLICOLOR") != "0" && e.terminalWidth(e.stdout) > 0
}

// terminalWidth returns the stream's width in columns, or 0 unless it is a terminal that understands escapes.
func (e *environment) terminalWidth(stream io.Writer) int {
	file, ok := stream.(*os.File)
	if !ok || e.getenv("TERM") == "dumb" || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return fallbackWidth
}
