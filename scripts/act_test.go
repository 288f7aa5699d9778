package scripts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

// workflow is what the tests read of an example.
type workflow struct {
	Name string
	Jobs map[string]struct {
		Permissions map[string]string
		Steps       []step
	}
}

// adopter is a repository that uses the action. act runs its workflows on this machine, against the fake GitHub.
type adopter struct {
	*fakegithub.Server
	releases downloads
	checkout string
}

// releaseForAct publishes the real binary as v1.0.0 and v1. It skips the test where act is missing and not required.
func releaseForAct(t *testing.T) downloads {
	t.Helper()
	if _, err := exec.LookPath("act"); err != nil && os.Getenv("REQUIRE_ACT") != "" {
		t.Fatal("act is not installed: see https://nektosact.com/installation/")
	}
	needTools(t, "act", "curl", "git", "make")
	releases := newDownloads(t)
	binary := filepath.Join(t.TempDir(), "flaketriage")
	output(t, "..", nil, "go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/flaketriage")
	releases.publish(t, "v1.0.0", readFile(t, binary))
	writeFile(t, filepath.Join(releases.dir, "acme/flaketriage.git/info/refs"),
		fmt.Sprintf("003a%040[1]d refs/tags/v1\n003e%040[1]d refs/tags/v1.0.0\n0000", 1))
	return releases
}

func newAdopter(t *testing.T, releases downloads) adopter {
	t.Helper()
	a := adopter{Server: fakegithub.New(t), releases: releases, checkout: t.TempDir()}
	git(t, a.checkout, "init", "--initial-branch=main")
	git(t, a.checkout, "commit", "--allow-empty", "--message=start")
	return a
}

// event is what starts a workflow.
type event struct {
	name    string
	payload []byte
}

func (a adopter) finished(run *fakegithub.Run) event {
	return event{"workflow_run", a.WorkflowRunEvent(run)}
}

// act runs a job of an example as it stands, with a token that has only the permissions which the job asks for.
func (a adopter) act(t *testing.T, example, job string, on event, env ...string) result {
	t.Helper()
	example, err := filepath.Abs(filepath.Join("../examples", example))
	must(t, err)
	granted := readYAML[workflow](t, example).Jobs[job].Permissions
	a.Configure(func(settings *fakegithub.Settings) { settings.Denied = allBut(granted) })
	action, home := t.TempDir(), t.TempDir()
	for _, file := range []string{"action.yml", "scripts/action.sh", "scripts/install.sh"} {
		writeFile(t, filepath.Join(action, file), readFile(t, filepath.Join("..", file)))
	}
	writeFile(t, filepath.Join(home, "event.json"), string(on.payload))
	args := []string{
		on.name, "--workflows", example, "--job", job, "--eventpath", filepath.Join(home, "event.json"),
		"--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--no-cache-server",
		"--action-offline-mode", "--local-repository", "flaketriage/flaketriage@v1=" + action,
		"--secret", "GITHUB_TOKEN=" + fakegithub.Token,
	}
	for _, variable := range slices.Concat([]string{
		"GITHUB_API_URL=" + a.URL, "GITHUB_REPOSITORY=" + fakegithub.Repo,
		"FLAKETRIAGE_REPOSITORY_URL=" + a.releases.url + "/acme/flaketriage", "GO_DOWNLOAD_BASE_URL=" + a.releases.url,
	}, env) {
		args = append(args, "--env", variable)
	}
	got := execute(t, a.checkout, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "ACT_DISABLE_VERSION_CHECK=1"}, "act", args...)
	t.Log(got.stdout, got.stderr)
	if !strings.Contains(got.stdout, "using release v1.0.0") {
		t.Fatal("the action did not install the release")
	}
	return got
}

// allBut lists the permissions that a job's `permissions:` leaves out.
func allBut(granted map[string]string) (denied []string) {
	for _, scope := range []string{"actions", "checks", "contents", "issues", "pull-requests", "statuses"} {
		if granted[scope] == "" {
			denied = append(denied, scope+": read")
		}
		if granted[scope] != "write" {
			denied = append(denied, scope+": write")
		}
	}
	return denied
}

// wantQuiet checks the job's exit status, and that the action succeeded with nothing to warn of.
func wantQuiet(t *testing.T, got result, status int) {
	t.Helper()
	if got.status != status || strings.Contains(got.stdout, "::warning") || !strings.Contains(got.stdout, "Success - Main flaketriage/") {
		t.Errorf("want status %d and a successful step with no warning, got status %d", status, got.status)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// comment returns the one comment on a pull request.
func (a adopter) comment(t *testing.T, pull *fakegithub.Pull) string {
	t.Helper()
	comments := a.Comments(pull.Number)
	if len(comments) != 1 {
		t.Fatalf("want one comment on the pull request, got %+v", comments)
	}
	return comments[0].Body
}

// issue returns the one issue with a word in its title.
func (a adopter) issue(t *testing.T, word string) fakegithub.Issue {
	t.Helper()
	matching := slices.DeleteFunc(a.Issues(), func(issue fakegithub.Issue) bool {
		return !strings.Contains(strings.ToLower(issue.Title), word)
	})
	if len(matching) != 1 {
		t.Fatalf("want one issue with %q in its title, got %+v", word, a.Issues())
	}
	return matching[0]
}
