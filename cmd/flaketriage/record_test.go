//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/triage/verdict"
)

// recordingRun is a running `flaketriage record`, which can find no cluster but the test's own.
type recordingRun struct {
	*exec.Cmd
	t     testing.TB
	stdin io.WriteCloser
}

// newRecordingRun prepares a run in a folder of its own, whose files "stdout" and "stderr" take its output.
func newRecordingRun(t testing.TB, args ...string) *recordingRun {
	t.Helper()
	r := &recordingRun{Cmd: exec.Command("flaketriage", append([]string{"record"}, args...)...), t: t}
	r.Dir = t.TempDir()
	r.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.Dir, "KUBECONFIG=" + filepath.Join(r.Dir, "kubeconfig")}
	// Without a terminal, the recorder passes on every signal.
	r.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	for name, stream := range map[string]*io.Writer{"stdout": &r.Stdout, "stderr": &r.Stderr} {
		file, err := os.Create(filepath.Join(r.Dir, name))
		r.must(err)
		t.Cleanup(func() { _ = file.Close() })
		*stream = file
	}
	return r
}

func (r *recordingRun) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *recordingRun) start() *recordingRun {
	r.t.Helper()
	var err error
	r.stdin, err = r.StdinPipe()
	r.must(err)
	r.must(r.Start())
	r.t.Cleanup(func() {
		if r.ProcessState == nil {
			_ = syscall.Kill(-r.Process.Pid, syscall.SIGKILL)
			_ = r.Wait()
		}
	})
	return r.await(`\tstart\t`)
}

func (r *recordingRun) write(name, content string) *recordingRun {
	r.t.Helper()
	r.must(os.WriteFile(filepath.Join(r.Dir, name), []byte(content), 0o600))
	return r
}

func (r *recordingRun) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.Dir, name))
	return string(data)
}

// say gives a line to the command, which for `sh` is its next command.
func (r *recordingRun) say(line string) *recordingRun {
	r.t.Helper()
	_, err := io.WriteString(r.stdin, line+"\n")
	r.must(err)
	return r
}

// recorded returns the recording's text so far.
func (r *recordingRun) recorded() (string, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader([]byte(r.read(defaultRecording))))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(unpacked)
	return string(text), err
}

func (r *recordingRun) eventually(what string, holds func() bool) {
	r.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Since(began) > 2*time.Minute {
			text, _ := r.recorded()
			r.t.Fatalf("still waiting for %s\nstderr: %s\nthe recording ends:\n%s", what, r.read("stderr"), text[max(0, len(text)-5000):])
		}
	}
}

// await returns once the recording matches each pattern.
func (r *recordingRun) await(patterns ...string) *recordingRun {
	r.t.Helper()
	for _, pattern := range patterns {
		r.eventually(pattern, func() bool { return r.count(pattern) > 0 })
	}
	return r
}

func (r *recordingRun) count(pattern string) int {
	text, _ := r.recorded()
	return len(regexp.MustCompile(pattern).FindAllStringIndex(text, -1))
}

func (r *recordingRun) wantCount(pattern string, want int) {
	r.t.Helper()
	if got := r.count(pattern); got != want {
		r.t.Errorf("the recording matches %s %d times, want %d", pattern, got, want)
	}
}

func (r *recordingRun) wantStatus(want int) {
	r.t.Helper()
	_ = r.Wait()
	if got := r.ProcessState.ExitCode(); got != want {
		r.t.Fatalf("exit status %d, want %d\n%s", got, want, r.read("stderr"))
	}
}

func (r *recordingRun) verdict() (v verdict.Verdict) {
	r.t.Helper()
	analyze := exec.Command("flaketriage", "analyze", "--format=json", defaultRecording)
	analyze.Dir, analyze.Env = r.Dir, r.Env
	out, err := analyze.Output()
	r.must(err)
	r.must(json.Unmarshal(out, &v))
	return v
}

func TestRecordPassesSignalsOnOnce(t *testing.T) {
	for name, sent := range map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "USR1": syscall.SIGUSR1} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script := `trap 'echo caught; left=3' ` + name + `; echo waiting; left=-1; while [ $((left -= 1)) != 0 ]; do sleep 0.1; done; exit 7`
			r := newRecordingRun(t, "--no-verdict", "sh", "-c", script).start().await(`\twaiting\n`)
			r.must(r.Process.Signal(sent))
			r.wantStatus(7)
			if got := r.read("stdout"); got != "waiting\ncaught\n" {
				t.Errorf("the command printed %q", got)
			}
			r.wantCount(`\tcaught\n`, 1)
		})
	}
}

func TestRecordLeavesABackgroundProcessItsOutput(t *testing.T) {
	t.Parallel()
	r := newRecordingRun(t, "sh", "-c", `(for i in $(seq 1200); do [ -e go ] && break; sleep 0.1; done; echo later) & echo first`).start()
	r.wantStatus(0)
	r.write("go", "")
	r.eventually("the background process's line", func() bool { return r.read("stdout") == "first\nlater\n" })
}

func TestRecordWithoutACommandRunsUntilStopped(t *testing.T) {
	t.Parallel()
	r := newRecordingRun(t).start()
	r.must(r.Process.Signal(syscall.SIGTERM))
	r.wantStatus(0)
	r.wantCount(`\tend\t`, 1)
}
