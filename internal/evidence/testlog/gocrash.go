package testlog

import (
	"strings"
	"time"
)

// killedByGo opens the stacks of a test that `go test` has stopped, since it did not end at its timeout.
const killedByGo = "SIGQUIT: quit"

// goCrash is a panic that ends a package's tests.
type goCrash struct {
	stack   message
	first   Line
	victims []*goRun
	// last is the last line before the stacks, which are not any one test's.
	last              Line
	inStack, timedOut bool
}

// readCrash takes a panic and its stack, and reports whether it is a test's.
func (g *goTest) readCrash(line Line) bool {
	if g.crash == nil {
		g.crash = &goCrash{first: kept(line), timedOut: hasAnyPrefix(line.Text, "panic: test timed out", killedByGo)}
		if g.current != nil && !g.crash.timedOut {
			g.crash.victims = []*goRun{g.current}
		}
	} else if match := goRunningTest.FindStringSubmatch(line.Text); match != nil {
		if run := g.run(match[1], maxRunning+maxFailed); run != nil {
			run.Duration, _ = time.ParseDuration(match[2]) // Zero will do for one that cannot be read.
			g.crash.victims = appendNew(g.crash.victims, maxFailed, run)
		}
	}
	g.crash.stack.add(line)
	if !g.crash.inStack {
		g.crash.last, g.crash.inStack = kept(line), strings.HasPrefix(line.Text, "goroutine ")
	}
	return len(g.crash.victims) > 0 || g.crash.timedOut
}

// settleCrash fails the tests that a panic ended. A panic that a test merely printed is forgotten
// at the next marker, and never gets here.
func (g *goTest) settleCrash() {
	crash := g.crash
	if crash == nil {
		return
	}
	if len(crash.victims) == 0 && g.current != nil {
		crash.victims = []*goRun{g.current}
	}
	if len(crash.victims) == 0 && crash.timedOut {
		// Before Go 1.20 a timeout did not list the tests.
		crash.victims = []*goRun{g.run("TestMain", len(g.runs)+1)}
	}
	for _, run := range crash.victims {
		if run.FirstLine == 0 {
			run.extend(crash.first)
			run.endAt(crash.last.Time)
		}
		run.extend(crash.last)
		run.Failed, run.reported, run.output.crash = true, true, crash.stack
	}
	g.crash = nil
}
