// Package scripts tests what ships around the binary: action.yml, its scripts and the release archives.
package scripts

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const archiveName = "flaketriage_linux_" + runtime.GOARCH + ".tar.gz"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// writeFile writes an executable file, and its folders.
func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o755))
}

// needTools returns the paths of programs, and skips the test on a machine that is no Linux runner.
func needTools(t *testing.T, names ...string) (paths []string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the action runs on Linux")
	}
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil {
			t.Skipf("%s is not installed", name)
		}
		paths = append(paths, path)
	}
	return paths
}

// result is how a process ended.
type result struct {
	stdout, stderr string
	status         int
}

func execute(t *testing.T, dir string, env []string, name string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// output runs a command that must succeed.
func output(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	got := execute(t, dir, env, name, args...)
	if got.status != 0 {
		t.Fatalf("%s %q exited with %d:\n%s%s", name, args, got.status, got.stdout, got.stderr)
	}
	return got.stdout
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	env := []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	return output(t, dir, env, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
}

// downloads serves a folder on loopback, in place of the hosts of releases and of Go.
type downloads struct {
	dir, url string
}

func newDownloads(t *testing.T) downloads {
	t.Helper()
	dir := t.TempDir()
	files := http.FileServer(http.Dir(dir))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("%s was asked for with credentials", r.URL)
		}
		if strings.Contains(r.URL.Path, "/releases/") && !r.URL.Query().Has("signed") {
			http.Redirect(w, r, r.URL.Path+"?signed", http.StatusFound)
			return
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return downloads{dir: dir, url: server.URL}
}

// release is the folder of a release's files.
func (d downloads) release(tag string) string {
	return filepath.Join(d.dir, "acme/flaketriage/releases/download", tag)
}

// publish adds a release whose binary is the given file content.
func (d downloads) publish(t *testing.T, tag, binary string) {
	t.Helper()
	sum := writeArchive(t, filepath.Join(d.release(tag), archiveName), "flaketriage", binary)
	writeFile(t, filepath.Join(d.release(tag), "checksums.txt"), fmt.Sprintf("%064d  other.zip\n%s  %s\n", 0, sum, archiveName))
}

// writeArchive writes a tar.gz of one executable file and returns its SHA-256.
func writeArchive(t *testing.T, path, name, content string) string {
	t.Helper()
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	must(t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))}))
	_, err := archive.Write([]byte(content))
	must(t, errors.Join(err, archive.Close(), compressor.Close()))
	writeFile(t, path, packed.String())
	return fmt.Sprintf("%x", sha256.Sum256(packed.Bytes()))
}

// runner is a machine with the usual tools but no Go, and a copy of the action around a tiny program.
type runner struct {
	downloads
	action, bin, home, temp string
	env                     []string
}

func newRunner(t *testing.T) *runner {
	t.Helper()
	r := &runner{downloads: newDownloads(t), action: t.TempDir(), bin: t.TempDir(), home: t.TempDir(), temp: t.TempDir()}
	for _, tool := range needTools(t, strings.Fields(
		"awk bash cat chmod curl dirname env grep gzip ln mkdir mktemp realpath rm sha256sum sort tar tr uname")...) {
		must(t, os.Symlink(tool, filepath.Join(r.bin, filepath.Base(tool))))
	}
	for _, script := range []string{"action.sh", "install.sh"} {
		writeFile(t, filepath.Join(r.action, "scripts", script), readFile(t, script))
	}
	writeFile(t, filepath.Join(r.action, "LICENSE"), "the licence")
	writeFile(t, filepath.Join(r.action, "go.mod"), "module example.com/tiny\n\ngo 1.26\n")
	writeFile(t, filepath.Join(r.action, "cmd/flaketriage/main.go"), "package main\n\nvar version string\n\nfunc main() { println(\"built\", version) }\n")
	r.env = []string{
		"PATH=" + r.bin, "HOME=" + r.home, "RUNNER_TEMP=" + r.temp, "GOPROXY=off",
		"GITHUB_SERVER_URL=" + r.url, "ACTION_REPOSITORY=acme/flaketriage", "GO_DOWNLOAD_BASE_URL=" + r.url + "/go",
	}
	return r
}

// script runs one of the action's scripts from the job's folder.
func (r *runner) script(t *testing.T, name string, env ...string) result {
	t.Helper()
	return execute(t, r.home, append(r.env, env...), "bash", filepath.Join(r.action, "scripts", name))
}
