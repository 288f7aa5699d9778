package testlog

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// junitSuite gathers the cases of a suite, whose meaning depends on the tool that wrote it.
type junitSuite struct {
	name, folder string
	start        time.Time
	duration     time.Duration
	cases        ledger
	// attempts holds the cases by class and name.
	attempts map[testID][]*Test
	// failed is set when the suite says so itself, whether or not a case shows why.
	failed bool
	// namespace is the property of Chainsaw's reports by step or operation.
	namespace string
	// ofSteps is set when the suite is one test and its cases are that test's steps.
	ofSteps  bool
	isGinkgo bool
	isGo     bool
}

func newSuite(e element) *junitSuite {
	counted := func(name string) bool { return strings.Trim(e.attribute(name), "0") != "" }
	s := &junitSuite{
		name: e.attribute("name"), folder: e.attribute("package"), start: e.timestamp(), duration: seconds(e.attribute("time")),
		failed: counted("failures") || counted("errors"), attempts: map[testID][]*Test{},
	}
	if s.isBats() && !s.start.IsZero() {
		// bats stamps a suite when it writes it, at its end.
		s.start = s.start.Add(-s.duration)
	}
	return s
}

func (s *junitSuite) isBats() bool {
	return strings.HasSuffix(s.name, ".bats")
}

func (s *junitSuite) property(e element) {
	switch name, value := e.attribute("name"), e.attribute("value"); {
	case name == "namespace" && s.folder != "":
		s.ofSteps, s.namespace = true, value
	case name == "SuiteSucceeded" && value == "false":
		s.failed = true
	}
}

func (s *junitSuite) add(c *junitCase, nested bool) {
	if c.skipped && !c.Failed {
		return
	}
	// kuttl nests a suite for each test, and counts assertions.
	s.ofSteps = s.ofSteps || nested && c.countsAssertions && c.class == s.name
	s.isGinkgo = s.isGinkgo || c.hasStatus
	s.isGo = s.isGo || c.isGo()
	test := c.finish()
	test.Suite = strings.TrimSuffix(s.name, ".bats")
	if c.class != "" && (s.name == "pytest" || s.name == "") {
		test.Suite = c.class
	}
	if added := s.cases.add(test); added != nil {
		id := testID{c.class, test.Name}
		s.attempts[id] = append(s.attempts[id], added)
	}
}

func (s *junitSuite) tests(parent string) []Test {
	if !s.ofSteps && !s.isGinkgo {
		s.joinAttempts()
	}
	tests := withoutPhases(s.cases.list())
	switch {
	case len(tests) == 0:
		return nil
	case s.ofSteps:
		return []Test{s.asOneTest(tests, parent)}
	case s.isGo:
		tests = sharePanic(leaves(tests))
	}
	if s.isGinkgo || s.isBats() || len(tests) == 1 {
		s.placeInTurn(tests)
	}
	return tests
}

// joinAttempts makes one test of the cases that are attempts at it. Ginkgo's and bats' namesakes are tests of their own.
func (s *junitSuite) joinAttempts() {
	for _, attempts := range s.attempts {
		failedAt := slices.IndexFunc(attempts, func(t *Test) bool { return t.Failed })
		if len(attempts) == 1 || s.isBats() {
			continue
		}
		kept := attempts[len(attempts)-1]
		// OpenShift's runner marks a flake by a failure and a pass, in either order.
		passed := slices.ContainsFunc(attempts, func(t *Test) bool { return !t.Failed })
		switch {
		case failedAt >= 0 && (!kept.Failed || passed && strings.HasPrefix(s.name, "openshift-tests")):
			kept = attempts[failedAt]
			kept.recover()
			// The suite's count of failures takes in those that were made good.
			s.failed = false
		case failedAt < 0:
			// pytest-rerunfailures lists each attempt, and gives the failed ones no failure.
			kept.Retried = s.name == "pytest"
		}
		for _, attempt := range attempts {
			if attempt != kept {
				attempt.Name = ""
			}
		}
	}
}

// withoutPhases drops the cases in which Prow sums up a phase, if a step of one failed.
func withoutPhases(tests []Test) []Test {
	isPhase := func(t Test) bool { return t.Step && t.Failed && strings.HasSuffix(t.Name, " phase") }
	if slices.ContainsFunc(tests, func(t Test) bool { return t.Failed && !isPhase(t) }) {
		return slices.DeleteFunc(tests, isPhase)
	}
	return tests
}

// sharePanic moves a timeout, which gotestsum files under TestMain, to the tests that it ended.
func sharePanic(tests []Test) []Test {
	at := slices.IndexFunc(tests, func(t Test) bool {
		return t.Name == "TestMain" && t.Failed && strings.HasPrefix(t.Assertion[0].Text, "panic: ")
	})
	if at < 0 {
		return tests
	}
	crash, shared := tests[at], false
	for i := range tests {
		if test := &tests[i]; test.Failed && !explains(*test) {
			test.Assertion, test.Complaint, shared = crash.Assertion, crash.Complaint, true
			test.FirstLine, test.LastLine = crash.FirstLine, crash.LastLine
		}
	}
	if shared {
		return slices.Delete(tests, at, at+1)
	}
	return tests
}

// asOneTest sums up steps. Chainsaw stamps each suite with the start of the whole run, so only the steps' own times count.
func (s *junitSuite) asOneTest(steps []Test, parent string) Test {
	test := steps[len(steps)-1]
	if at := slices.IndexFunc(steps, func(t Test) bool { return t.Failed }); at >= 0 {
		test = steps[at]
	}
	test.Name, test.Suite, test.Duration = cmp.Or(s.name, test.Name), cmp.Or(s.folder, parent), s.duration
	test.FirstLine, test.Start = steps[0].FirstLine, steps[0].Start
	test.addNamespace(s.namespace)
	return test
}

// placeInTurn gives times to tests that have none, if their durations show that they ran one after another.
func (s *junitSuite) placeInTurn(tests []Test) {
	var total time.Duration
	for _, test := range tests {
		total += test.Duration
	}
	const slackShare = 50
	inTurn := (total - s.duration).Abs() <= time.Second+s.duration/slackShare
	if s.start.IsZero() || !inTurn {
		return
	}
	next := s.start
	for i := range tests {
		test := &tests[i]
		if test.End.IsZero() {
			test.Start, test.End = next, next.Add(test.Duration)
		} else if test.Start.Before(next) && next.Before(test.End) && len(tests) == 1 {
			test.Start = next
		}
		next = next.Add(test.Duration)
	}
}
