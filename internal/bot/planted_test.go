package bot_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
	"github.com/flaketriage/flaketriage/internal/testutil/golden"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// flakyTest is a Go test of the story that fails now and then with nothing wrong in the cluster. Its log gets the real analysis.
type flakyTest struct{ name, source, flake string }

var (
	cartTest  = flakyTest{"TestCartEmpties", "cart_test.go", "got %d items, want 0"}
	loginTest = flakyTest{"TestLoginRedirects", "login_test.go", "the session cookie was not set after %ds"}
)

// failing returns a job in which the test fails with a message, and that failure as the tally knows it.
func (f flakyTest) failing(r *rand.Rand, message string) (fake.Job, []verdict.Cause) {
	name := f.name
	if message != f.flake {
		name = "another way"
	}
	log := []string{
		"=== RUN   TestInstall", "--- PASS: TestInstall (4.00s)", "=== RUN   " + f.name,
		fmt.Sprintf("    %s:%d: ", f.source, 30+r.IntN(3)) + fmt.Sprintf(message, 2+r.IntN(8)),
		"--- FAIL: " + f.name + " (61.20s)", "FAIL", "FAIL\texample.com/shop/e2e\t70.1s", "##[error]Process completed with exit code 1.", "",
	}
	return fake.Job{Name: "e2e", Conclusion: "failure", Log: strings.Join(log, "\n")}, []verdict.Cause{{Components: []string{name}}}
}

// plant is a pull request that really breaks a flaky test. It fails twice: on a rerun, or after another push.
type plant struct {
	test          flakyTest
	message, file string
	pushes        bool
	// unknowable is set where nothing tells the first failure from the flake.
	unknowable bool
}

var plants = []plant{
	{test: cartTest, message: cartTest.flake, file: "e2e/cart_test.go"},
	{test: cartTest, message: "the page has no title after %ds", file: "internal/templates/page.go"},
	{test: loginTest, message: loginTest.flake, file: "internal/auth/session_store.go", pushes: true},
	{test: loginTest, message: "redirected %d times to /error", file: "internal/router/routes.go", pushes: true},
	{test: cartTest, message: cartTest.flake, file: "internal/db/pool.go", unknowable: true},
	{test: cartTest, message: "got %d errors from the checkout, want none", file: "internal/cart/empty.go"},
	{test: cartTest, message: cartTest.flake, file: "internal/cart/store.go"},
	{test: loginTest, message: "the password field is missing from form %d", file: "e2e/login_test.go"},
	{test: loginTest, message: loginTest.flake, file: "internal/proxy/headers.go", pushes: true, unknowable: true},
	{test: cartTest, message: "the total is %d cents short", file: "go.mod"},
}

// plantedIn returns a week's regression. They come in every other week, once both tests are known to be flaky.
func plantedIn(week int) (plant, bool) {
	const first = storyWeeks - 19
	if week < first || (week-first)%2 != 0 {
		return plant{}, false
	}
	return plants[(week-first)/2], true
}

func (s *story) playPlanted(p plant) {
	s.runs++
	s.want(s.issue(p.test.name).Title, "Flake: ")
	pull := s.AddPull(fake.Pull{Author: "breaker", Files: []string{p.file}})
	var run *fake.Run
	for failure := range 2 {
		j, causes := p.test.failing(s.Rand, p.message)
		j = s.timed(pull, on(j, "ubuntu-latest"), causes)
		if failure == 0 || p.pushes {
			s.Push(pull)
			run = s.AddRun(fake.Run{Pull: pull, Jobs: []fake.Job{j}})
		} else {
			s.AddAttempt(run, j)
		}
		s.triage(run)
		comment := s.comment(pull)
		s.told(pull.Number, true, comment)
		if strings.HasPrefix(comment, thisPR) {
			s.markBlamed(pull.Number)
		}
		if failure > 0 || !p.unknowable {
			s.want(comment, "!Probably not this PR", "!default branch is broken")
		}
		s.wait(3 * time.Hour)
	}
}

// authors holds the outcome of each comment on a failure, in order, by pull request.
type authors struct{ outcomes map[int][]string }

var outcomeNames = []string{"Rightly cleared", "Rightly blamed", "Wrongly cleared", "Wrongly blamed", "Left unclear, not at fault", "Left unclear, at fault"}

// told notes what a comment says, against whether the pull request is at fault.
func (a *authors) told(pull int, atFault bool, comment string) {
	cleared := strings.HasPrefix(comment, notThisPR) || strings.HasPrefix(comment, "### 🟠")
	blamed := strings.HasPrefix(comment, thisPR)
	if a.outcomes == nil {
		a.outcomes = map[int][]string{}
	}
	for i, fits := range []bool{cleared && !atFault, blamed && atFault, cleared, blamed, !atFault, true} {
		if fits {
			a.outcomes[pull] = append(a.outcomes[pull], outcomeNames[i])
			return
		}
	}
}

// publishCounts keeps the manual's table of assessments true.
func (a *authors) publishCounts(t *testing.T, runs, attempts int) {
	t.Helper()
	first, last := map[string]int{}, map[string]int{}
	for _, outcomes := range a.outcomes {
		first[outcomes[0]]++
		last[outcomes[len(outcomes)-1]]++
	}
	table := fmt.Sprintf("| Of %d pull requests with a failure, in %d runs and %d attempts | At their first failure | At their last |\n|---|--:|--:|\n",
		len(a.outcomes), runs, attempts)
	for _, name := range outcomeNames {
		table += fmt.Sprintf("| %s | %d | %d |\n", name, first[name], last[name])
	}
	golden.Part(t, "../../docs/accuracy.md", "assessments", table)
	if last["Wrongly cleared"] > 0 {
		t.Errorf("%d regressions stayed excused", last["Wrongly cleared"])
	}
}
