package scripts

import (
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// says is a program that prints a word.
func says(word string) string { return "#!/bin/sh\necho " + word + "\n" }

// quickGo stands in for a go command, as a build from an empty cache takes seconds.
// What it builds prints the given word.
func quickGo(word string) string {
	return `#!/bin/sh
[ "$1" = build ] || { echo "$GOTOOLCHAIN"; exit; }
while [ "$1" != -o ]; do shift; done
echo '` + says(word) + `' >"$2" && chmod +x "$2"
`
}

// installs checks what the installed binary prints, and returns the script's log.
func (r *runner) installs(t *testing.T, want string, env ...string) string {
	t.Helper()
	install := r.script(t, "install.sh", env...)
	if install.status != 0 {
		t.Fatalf("exit status %d:\n%s", install.status, install.stderr)
	}
	binary := execute(t, r.home, nil, strings.TrimSpace(install.stdout))
	if got := strings.TrimSpace(binary.stdout + binary.stderr); got != want {
		t.Errorf("installed %q, want %q:\n%s", got, want, install.stderr)
	}
	return install.stderr
}

func (r *runner) failsToInstall(t *testing.T, want string, env ...string) {
	t.Helper()
	if got := r.script(t, "install.sh", env...); got.status == 0 || got.stdout != "" || !strings.Contains(got.stderr, want) {
		t.Errorf("got %+v, want a failure that says %q", got, want)
	}
}

func TestInstallTakesTheReleaseThatTheRefNames(t *testing.T) {
	r := newRunner(t)
	needTools(t, "git")
	writeFile(t, filepath.Join(r.bin, "go"), quickGo("source"))
	repo := t.TempDir()
	git(t, repo, "init", "--initial-branch=main")
	commit := func(tags ...string) string {
		git(t, repo, "commit", "--allow-empty", "--message=change")
		for _, tag := range tags {
			git(t, repo, append([]string{"tag"}, strings.Fields(tag)...)...)
		}
		return strings.TrimSpace(git(t, repo, "rev-parse", "HEAD"))
	}
	lightweight, annotated := commit("v1.0.0"), commit("v1.1.0-rc.1", "v1.1.0 --message=release", "v1")
	unpublished, untagged := commit("v1.2.0"), commit()
	writeFile(t, filepath.Join(r.dir, "acme/flaketriage.git/info/refs"),
		"001e# service=git-upload-pack\n0000"+git(t, repo, "upload-pack", "--stateless-rpc", "--advertise-refs", "."))
	for _, tag := range []string{"v1.0.0", "v1.1.0-rc.1", "v1.1.0"} {
		r.publish(t, tag, says(tag))
	}
	for ref, want := range map[string]string{
		"v1.0.0": "v1.0.0", "v1.1.0-rc.1": "v1.1.0-rc.1", "v1": "v1.1.0",
		lightweight: "v1.0.0", annotated: "v1.1.0", strings.ToUpper(annotated): "v1.1.0",
		"v1.2.0": "source", unpublished: "source", untagged: "source", "main": "source", "": "source",
	} {
		t.Run(ref, func(t *testing.T) { r.installs(t, want, "ACTION_REF="+ref) })
	}
}

func TestInstallNeverUsesAReleaseThatFailsItsChecksum(t *testing.T) {
	for name, spoil := range map[string]func(t *testing.T, release string){
		"other archive": func(t *testing.T, release string) {
			writeArchive(t, filepath.Join(release, archiveName), "flaketriage", says("swapped"))
		},
		"not listed": func(t *testing.T, release string) { writeFile(t, filepath.Join(release, "checksums.txt"), "") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			writeFile(t, filepath.Join(r.bin, "go"), quickGo("source"))
			r.publish(t, "v1.0.0", says("release"))
			spoil(t, r.release("v1.0.0"))
			if log := r.installs(t, "source", "ACTION_REF=v1.0.0"); !strings.Contains(log, "does not match its checksum") {
				t.Errorf("no warning in:\n%s", log)
			}
		})
	}
}

func TestInstallFromAMirror(t *testing.T) {
	r := newRunner(t)
	r.publish(t, "v1.0.0", says("mirrored"))
	r.installs(t, "mirrored", "ACTION_REF=v1.0.0", "ACTION_REPOSITORY=other/name", "FLAKETRIAGE_REPOSITORY_URL="+r.url+"/acme/flaketriage/")
}

func TestInstallPicksTheRunnersArchitecture(t *testing.T) {
	r := newRunner(t)
	sum := writeArchive(t, filepath.Join(r.release("v1.0.0"), "flaketriage_linux_arm64.tar.gz"), "flaketriage", says("arm"))
	writeFile(t, filepath.Join(r.release("v1.0.0"), "checksums.txt"), sum+"  flaketriage_linux_arm64.tar.gz\n")
	uname := filepath.Join(r.bin, "uname")
	must(t, os.Remove(uname))
	writeFile(t, uname, says("Linux aarch64"))
	r.installs(t, "arm", "ACTION_REF=v1.0.0")
	writeFile(t, uname, says("Darwin arm64"))
	r.failsToInstall(t, "not on Darwin arm64", "ACTION_REF=v1.0.0")
}

func TestInstallUsesABinaryOnTheRunner(t *testing.T) {
	r := newRunner(t)
	writeFile(t, filepath.Join(r.bin, "flaketriage"), says("preinstalled"))
	r.installs(t, "preinstalled", "FLAKETRIAGE_BINARY=flaketriage")
	r.installs(t, "preinstalled", "FLAKETRIAGE_BINARY="+filepath.Join(r.bin, "flaketriage"))
	r.failsToInstall(t, "not an executable file", "FLAKETRIAGE_BINARY=absent")
}

func TestInstallBuildsWithoutDisturbingTheJobsGo(t *testing.T) {
	r := newRunner(t)
	must(t, os.Symlink(needTools(t, "go")[0], filepath.Join(r.bin, "go")))
	job := t.TempDir()
	r.installs(t, "built main", "ACTION_REF=main",
		"GOOS=windows", "GOFLAGS=-mod=vendor", "GOROOT="+job, "GOWORK="+job+"/go.work",
		"GOPATH="+job+"/path", "GOCACHE="+job+"/cache", "GOMODCACHE="+job+"/modules",
		"GITHUB_PATH="+job+"/path.txt", "GITHUB_ENV="+job+"/env.txt")
	if written, _ := filepath.Glob(job + "/*"); written != nil {
		t.Errorf("the build wrote to the job's %q", written)
	}
	if left, _ := filepath.Glob(r.temp + "/*/*"); len(left) != 1 {
		t.Errorf("the build left %q, want only the binary", left)
	}
}

func pinnedGo(t *testing.T) string {
	t.Helper()
	return "go" + regexp.MustCompile(`go_version=(\S+)`).FindStringSubmatch(readFile(t, "install.sh"))[1]
}

func TestInstallWhereTheJobHasNoUsableGo(t *testing.T) {
	r := newRunner(t)
	r.failsToInstall(t, "404")

	archive := filepath.Join(r.dir, "go", pinnedGo(t)+".linux-"+runtime.GOARCH+".tar.gz")
	sum := writeArchive(t, archive, "go/bin/go", quickGo("downloaded"))
	writeFile(t, archive+".sha256", strings.Repeat("0", len(sum)))
	r.failsToInstall(t, "does not match its checksum")

	writeFile(t, archive+".sha256", sum)
	r.installs(t, "downloaded")

	const cannotFetchToolchain, knowsNoToolchains = "#!/bin/sh\nexit 1\n", "#!/bin/sh\necho\n"
	for _, oldGo := range []string{cannotFetchToolchain, knowsNoToolchains} {
		writeFile(t, filepath.Join(r.bin, "go"), oldGo)
		r.installs(t, "downloaded")
	}

	cache := t.TempDir()
	writeFile(t, filepath.Join(cache, "go/1.26.1/x64/bin/go"), quickGo("cached"))
	r.installs(t, "cached", "RUNNER_TOOL_CACHE="+cache)
}

func TestPinnedGoVersionsSatisfyTheModule(t *testing.T) {
	needed := "go" + regexp.MustCompile(`(?m)^go (\S+)`).FindStringSubmatch(readFile(t, "../go.mod"))[1]
	if pinned := pinnedGo(t); version.Compare(pinned, needed) < 0 {
		t.Errorf("install.sh downloads %s, but go.mod needs %s", pinned, needed)
	}
	for _, file := range []string{"../Dockerfile", "../.github/workflows/ci.yml", "../.github/workflows/release.yml"} {
		pinned := "go" + regexp.MustCompile(`(?:golang:|go-version: ")([\d.]+)`).FindStringSubmatch(readFile(t, file))[1]
		if version.Compare(pinned, version.Lang(needed)) < 0 {
			t.Errorf("%s uses %s, but go.mod needs %s", file, pinned, needed)
		}
	}
}

func TestInstallTakesWhatDistBuilds(t *testing.T) {
	r := newRunner(t)
	dist := filepath.Join(r.action, "scripts/dist.sh")
	writeFile(t, dist, readFile(t, "dist.sh"))
	output(t, r.action, nil, "bash", dist, "v2.0.0", r.release("v2.0.0"), "linux/"+runtime.GOARCH)
	if log := r.installs(t, "built v2.0.0", "ACTION_REF=v2.0.0"); !strings.Contains(log, "using release v2.0.0") {
		t.Errorf("the release was not used:\n%s", log)
	}
}
