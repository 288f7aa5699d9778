package recorder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	ossignal "os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

// The statuses that a shell gives.
const (
	statusCannotRun = 126
	statusNotFound  = 127
	statusSignalled = 128
)

// Streams are what a command reads from and writes to.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs a command with its output and signals passed through, and returns its exit status as a shell would.
// The error says why it could not start. With a nil Recorder the command runs unrecorded.
func Run(r *Recorder, command []string, streams Streams) (int, error) {
	process := exec.Command(command[0], command[1:]...)
	if errors.Is(process.Err, exec.ErrDot) {
		// A shell obeys a relative folder in PATH.
		process.Err = nil
	}
	process.Stdin, process.Stdout, process.Stderr = streams.Stdin, streams.Stdout, streams.Stderr
	if r == nil {
		return await(process, func() {})
	}
	var copies sync.WaitGroup
	var relays []*relay
	through := func(to io.Writer) io.Writer {
		relay, err := r.newRelay(to)
		if err != nil {
			r.gap("", "The command's output could not be recorded: %v.", err)
			return to
		}
		relays = append(relays, relay)
		copies.Go(relay.copy)
		return relay.in
	}
	process.Stdout = through(streams.Stdout)
	// Two pipes to one place would lose the order of the lines.
	if process.Stderr = process.Stdout; !isSameFile(streams.Stdout, streams.Stderr) {
		process.Stderr = through(streams.Stderr)
	}
	status, err := await(process, func() {
		for _, relay := range relays {
			relay.finish()
		}
		copies.Wait()
	})
	if err != nil {
		r.note(recording.Record{Type: recording.Output, Body: "flaketriage: " + err.Error()})
	}
	sentence := fmt.Sprintf("Process completed with exit code %d.", status)
	r.note(recording.Record{Type: recording.Exit, Subject: strconv.Itoa(status), Body: sentence})
	return status, err
}

// await runs the process, and then drain, while it passes on signals.
func await(process *exec.Cmd, drain func()) (int, error) {
	signals := make(chan os.Signal, len(forwarded))
	for _, wanted := range forwarded {
		// What nohup has ignored stays ignored in the command.
		if !ossignal.Ignored(wanted) {
			ossignal.Notify(signals, wanted)
		}
	}
	defer ossignal.Stop(signals)
	defer drain()
	if err := process.Start(); err != nil {
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return statusNotFound, fmt.Errorf("%s: command not found", process.Args[0])
		}
		return statusCannotRun, fmt.Errorf("%s cannot be run: %w", process.Args[0], errors.Unwrap(err))
	}
	ended := make(chan error, 1)
	go func() { ended <- process.Wait() }()
	for {
		select {
		case received := <-signals:
			if needsForwarding(received) {
				_ = process.Process.Signal(received) // It may just have ended.
			}
		case <-ended:
			if status, ok := process.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				return statusSignalled + int(status.Signal()), nil
			}
			return process.ProcessState.ExitCode(), nil
		}
	}
}

func isSameFile(a, b io.Writer) bool {
	var infos [2]fs.FileInfo
	for i, stream := range [...]io.Writer{a, b} {
		if file, ok := stream.(*os.File); ok {
			infos[i], _ = file.Stat()
		}
	}
	return os.SameFile(infos[0], infos[1])
}

// commandLine spells a command as it would be typed.
func commandLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		if words[i] = word; word == "" || strings.ContainsAny(word, " \t\n'\"$;&|<>*?()\\") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
