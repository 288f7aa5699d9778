package testlog

import (
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	ginkgoDivider = "------------------------------"
	// maxNameLines bounds the containers that a spec's name is put together from.
	maxNameLines = 12
)

var (
	// ginkgoFailed matches the heading of a failed spec: v2's, then v1's.
	ginkgoFailed = lazyregexp.New(`^(?:(?:[•+]|\[[\w ()]+\]) \[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\]|` +
		`[•+S]*(?:!|\.\.\.)? ?(?:Failure|Panic|Timeout)(?: in Spec \w+ \(\w+\))?) \[([\d.]+) seconds\]`)
	ginkgoPassed = lazyregexp.New(`^(?:•(?: \[(?:SLOW TEST:)?([\d.]+) seconds\]|$|\{)|↺ \[FLAKEY TEST[^\]]*\] \[([\d.]+) seconds\])`)
	ginkgoEnd    = lazyregexp.New(`^(SUCCESS|FAIL)! .*?(\d+) Passed \| \d+ Failed`)
	ginkgoRetry  = lazyregexp.New(`^Attempt #\d+ Failed\. +Retrying`)
	ginkgoStamp  = lazyregexp.New(` @ (\d\d/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d+)?)`)
	// ginkgoAnnotation matches what --github-output prints in place of a failure's position, before and after the runner has read it.
	ginkgoAnnotation = lazyregexp.New(`^(?:::error [^:]*::)?[A-Z][A-Za-z ()]+ (\d\d/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d+)?)$`)
	ginkgoNode       = lazyregexp.New(`\[(?:It|(?:Just)?(?:Before|After)Each|(?:Before|After)All|DeferCleanup(?: \((?:Each|All)\))?|` +
		`Top Level)\]`)
	// suiteNode matches the name of a node that is no spec, as each version and report spells it.
	suiteNode = lazyregexp.New(`^\[?((?:Synchronized|Report)?(?:Before|After)Suite|DeferCleanup \(Suite\))(?:\]|$)`)
)

// specName returns a spec's name without the kinds of node that Ginkgo puts into it.
func specName(text string) string {
	if match := suiteNode.FindStringSubmatch(text); match != nil {
		return "[" + match[1] + "]"
	}
	return clip(strings.Join(strings.Fields(ginkgoNode.ReplaceAllLiteralString(text, "")), " "))
}

// ginkgoTime returns the time that ends a line of Ginkgo's. It has no zone, and is taken for UTC.
func ginkgoTime(text string) time.Time {
	if strings.Contains(text, " @ ") {
		if match := ginkgoStamp.FindStringSubmatch(text); match != nil {
			if at, err := time.Parse("01/02/06 15:04:05", match[1]); err == nil {
				return at
			}
		}
	}
	return time.Time{}
}

// ginkgo reads the console output of Ginkgo v1 and v2, in which dividers set the specs apart.
type ginkgo struct {
	tests ledger
	suite string
	began time.Time
	spec  spec
	// failed lists the failures of the current suite.
	failed []*Test

	// endLine is the line of the last suite's result, and endedBadly is set if a spec of it failed.
	endLine    int
	endedBadly bool

	inSuite, inSummary, crashed, concluded, broken bool
}

// takeSuite reports whether the result of a Go test only repeats that of the suite that has just ended.
func (g *ginkgo) takeSuite(result Line, failed bool) bool {
	// Notices of deprecation may stand between the two.
	const near = 40
	if g.endLine == 0 || result.Number-g.endLine > near || failed != g.endedBadly {
		return false
	}
	g.endLine = 0
	return true
}

func (g *ginkgo) read(e *entry) bool {
	text := strings.TrimSpace(e.Text)
	if suite, ok := strings.CutPrefix(e.Text, "Running Suite: "); ok {
		g.closeSpec()
		suite, _, _ = strings.Cut(suite, " - /")
		g.suite, g.failed, g.began = clip(suite), nil, e.Time
		g.inSuite, g.inSummary, g.crashed = true, false, false
		return true
	}
	if !g.inSuite && strings.HasSuffix(text, " seconds]") && ginkgoFailed.MatchString(text) {
		g.inSuite = true
	}
	switch {
	case hasAnyPrefix(text, "SUCCESS! ", "FAIL! ") && g.endSuite(text, e.Number):
	case !g.inSuite:
		return false
	case strings.HasPrefix(e.Text, "FAIL\t"):
		// The process has died, and the reader of `go test` says how.
		g.closeSpec()
		g.inSuite = false
		return false
	case e.Text == ginkgoDivider:
		g.closeSpec()
		g.crashed = false
	case strings.HasPrefix(e.Text, "Summarizing ") || strings.HasPrefix(e.Text, "Ran ") && strings.Contains(text, " Specs in "):
		g.closeSpec()
		g.inSummary = true
	case g.inSummary:
		return len(g.failed) > 0
	default:
		g.spec.read(e, text)
		g.crashed = g.crashed || strings.HasPrefix(e.Text, "panic: ")
		// A panic, or an error outside any spec, may be all that the step has to show.
		return g.spec.named() && !g.crashed
	}
	return true
}

func (g *ginkgo) closeSpec() {
	// `go test ./...` prints a whole suite at once, when it has ended.
	g.spec.heldBack = !g.began.IsZero() && g.spec.heading.Time.Sub(g.began) < g.spec.test.Duration/2
	test, ok := g.spec.finish()
	g.spec = spec{}
	if !ok {
		return
	}
	test.Suite = g.suite
	if earlier := g.tests.index[testID{test.Suite, test.Name}]; earlier != nil && earlier.Failed && suiteNode.MatchString(test.Name) {
		// The other processes only repeat that the first one failed.
		return
	}
	if added := g.tests.put(test); added != nil && test.Failed {
		g.failed = appendNew(g.failed, maxFailed, added)
	}
}

func (g *ginkgo) endSuite(text string, number int) bool {
	match := ginkgoEnd.FindStringSubmatch(text)
	if match == nil && !strings.HasPrefix(text, "FAIL! -- A BeforeSuite") {
		return false
	}
	g.closeSpec()
	if match != nil && match[1] == "SUCCESS" {
		g.concluded = g.concluded || match[2] != "0"
		// Ginkgo v1 prints each failed attempt of a spec that then passes.
		for _, test := range g.failed {
			test.recover()
		}
	} else if len(g.failed) == 0 {
		g.broken = true
	}
	g.endLine, g.endedBadly = number, len(g.failed) > 0 && strings.HasPrefix(text, "FAIL")
	g.failed, g.inSuite, g.inSummary = nil, false, false
	return true
}

func (g *ginkgo) busy() bool { return g.inSuite }

func (g *ginkgo) outcome() outcome {
	var running *testRun
	if g.inSuite {
		running = g.spec.unfinished(g.suite)
	}
	g.closeSpec()
	done := g.tests.outcome()
	done.running, done.concluded, done.broken = running, g.concluded, g.broken
	return done
}
