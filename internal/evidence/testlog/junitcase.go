package testlog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	goTestName = lazyregexp.New(`^(?:Test|Example|Fuzz)\S*$`)
	// pytestRaised matches the exception's lines in a traceback, which some writers indent.
	pytestRaised = lazyregexp.New(`^\s*E +\S`)
	// testsFailed matches the summaries of the runners that report their tests in files of their own.
	testsFailed = lazyregexp.New(`\b[1-9]\d* (?:blocking )?fail, |MonitorTest failure|^DONE \d+ tests.* \d+ failures?|^FAIL! -- |` +
		`^\s*--- FAIL: |^Failing tests:`)
)

// junitCase reads a testcase element.
type junitCase struct {
	testRun
	class, writtenName                   string
	skipped, hasStatus, countsAssertions bool

	// summary is the failure's message attribute. It waits to see whether the body repeats it.
	summary     string
	summaryLine int

	// A failure's text is read in each framework's way, since only the whole shows whose it is.
	message  message
	goOutput goOutput
	pytest   pytestFailure
	bats     batsFailure

	shell shellOutput
	// summedUp is the line of a step that says that its tests failed.
	summedUp Line

	began, failedAt time.Time
	// attempts counts those that Ginkgo went on to retry.
	attempts int
	// over is set when the timeline has reached the failure.
	over bool
}

func newCase(e element, line int, suite string) *junitCase {
	c := &junitCase{class: e.attribute("classname"), countsAssertions: e.attribute("assertions") != ""}
	c.Name, c.Duration = cmp.Or(specName(e.attribute("name")), c.class, "unnamed test"), seconds(e.attribute("time"))
	c.FirstLine, c.LastLine, c.began = line, line, e.timestamp()
	status := e.attribute("status")
	c.hasStatus = status != ""
	c.skipped = slices.Contains([]string{"skipped", "pending", "disabled", "notrun"}, status)
	c.Failed = slices.Contains([]string{"failed", "panicked", "timedout", "interrupted", "aborted"}, status)
	c.writtenName = e.attribute("name")
	c.Step = suite == "step graph" || slices.Contains([]string{"e2e.go", "kubetest2"}, cmp.Or(c.class, suite))
	// OpenShift's runner does not fail a job on a test that only informs.
	c.Tolerated = e.attribute("lifecycle") == "informing"
	return c
}

func (c *junitCase) isGo() bool { return goTestName.MatchString(c.Name) }

func (c *junitCase) fail(e element, line, messageLine int) {
	c.Failed, c.LastLine = true, line
	c.summary, c.summaryLine = e.rawAttribute("message"), max(line, messageLine)
	if c.summary == c.writtenName+" failed" {
		// That is Cilium's, which has the reason in an attribute of its own.
		c.summary = e.rawAttribute("failureMessage")
	}
}

func (c *junitCase) readBody(text string, line int, output func(Line)) {
	if strings.TrimSpace(text) == "" {
		return
	}
	if c.summary != "" && strings.Contains(squeeze(text), squeeze(c.summary)) {
		c.summary = ""
	}
	c.flushMessage(output)
	c.readFailure(text, line, output)
}

// squeeze drops all white space, which a body and its summary may lay out differently.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r == softBreak {
			return -1
		}
		return r
	}, text)
}

func (c *junitCase) flushMessage(output func(Line)) {
	if c.summary != "" {
		c.readFailure(c.summary, c.summaryLine, output)
		c.summary = ""
	}
}

func (c *junitCase) readFailure(text string, number int, output func(Line)) {
	eachTextLine(text, number, func(line Line) {
		c.LastLine = max(c.LastLine, line.Number)
		c.failedAt = cmp.Or(c.failedAt, ginkgoTime(line.Text))
		c.message.add(line)
		e := entry{Line: line}
		switch {
		case c.Step:
			c.readStep(line)
		case c.isGo() && line.Text != "Failed":
			c.goOutput.read(&c.testRun, &e)
		case c.bats.test.Suite != "" || strings.Contains(line.Text, "in test file "):
			c.bats.read(&e)
		case pytestRaised.MatchString(line.Text) || hasAnyPrefix(line.Text, ">") || strings.Contains(line.Text, ".py:"):
			c.pytest.read(&entry{Line: kept(line)})
		}
		if line.Echo = e.Echo; output != nil && strings.TrimSpace(line.Text) != "" {
			output(line)
		}
	})
}

// readStep takes a line of the log of a job's step, which Prow and kubetest report as a case.
func (c *junitCase) readStep(line Line) {
	if testsFailed.MatchString(line.Text) {
		c.summedUp = kept(line)
	}
	if command, traced := cutTrace(line.Text); traced {
		c.shell.command(&c.testRun, line, command)
	} else if !strings.HasPrefix(line.Text, "Link to ") {
		c.shell.output(&c.testRun, line)
	}
}

// readTimeline takes the case's output, for its namespaces and Ginkgo's times.
func (c *junitCase) readTimeline(line Line) {
	if strings.Contains(line.Text, "Attempt #") && ginkgoRetry.MatchString(strings.TrimSpace(line.Text)) {
		c.attempts, c.over, c.began, c.uses = c.attempts+1, false, time.Time{}, nil
		c.activity, c.command = Line{}, Line{}
	}
	// Ginkgo's timeline goes on with the cleanup.
	if c.over = c.over || failureLabel.MatchString(strings.TrimSpace(line.Text)); c.over || !c.Failed {
		c.noteNamespace(line.Text)
	} else {
		// The output stands after the failure in the file, but came before it.
		line.Number = c.FirstLine
		c.note(line)
	}
	if c.began.IsZero() {
		c.began = ginkgoTime(line.Text)
	}
}

func (c *junitCase) finish() Test {
	test, recovered := &c.testRun, !c.Failed && (c.Retried || c.attempts > 0)
	switch {
	case !c.failedAt.IsZero():
		test.endAt(c.failedAt)
		if !c.began.IsZero() && c.began.Before(c.failedAt) {
			test.Start = c.began
		}
	case !c.began.IsZero():
		test.Start, test.End = c.began, c.began.Add(test.Duration)
	}
	switch {
	case !test.Failed && !test.Retried:
	case c.summedUp.Number > 0:
		test.blame(Complaint{}, []Line{c.summedUp})
	case c.Step:
		c.shell.blame(test)
	case len(c.pytest.raised.lines) > 0:
		c.pytest.blame(test)
	case c.bats.test.Suite != "":
		test.uses, test.Namespaces = c.bats.test.uses, c.bats.test.Namespaces
		c.bats.blame(test)
	case c.isGo():
		c.goOutput.blame(test)
	default:
		test.fail(&c.message)
	}
	if test.Failed && test.Complaint.Line.Text == "" {
		test.blame(Complaint{}, []Line{{Number: test.FirstLine, Text: cmp.Or(c.writtenName, test.Name)}})
	}
	if test.Retried = false; recovered {
		test.recover()
	}
	test.Tolerated = test.Tolerated && test.Failed
	return test.result()
}
