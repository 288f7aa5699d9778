// Package testlog reads the tests' side of a failure from job logs and reports: which test failed,
// when, what it complained of, and what it had used. Text is expected in UTF-8.
package testlog

import "time"

// Line is a line of a job log or a report, without its timestamp prefix, colours or control characters.
type Line struct {
	Number int
	Text   string
	Time   time.Time
	// Diagnostic is set on output that was dumped after a failure. Ginkgo prints such lines between
	// a spec's output and its error, where FirstLine and LastLine cannot leave them out.
	Diagnostic bool
	// Echo is set on source and not output: a step's script, a shell's trace, or a runner's replay of what was already printed.
	Echo bool
}

// Ref names an object that a test waited for or complained of. Kind is as the API spells it.
// (Of a kind that this package does not know, only the first letter is sure to have the right case.)
// Namespace is empty where the text does not give it, and Name where a whole kind was meant.
type Ref struct {
	Kind, Namespace, Name string
}

// Test is a test that ran. A failed step in which no test failed is a Test too, with Step set.
type Test struct {
	Name string
	// Suite is the Chainsaw directory, bats file, Go package or JUnit suite, where known.
	Suite  string
	Failed bool
	Step   bool
	// Tolerated is set when the log says that the job does not block on this failure.
	Tolerated bool
	// Start and End are zero where the source has no clock. End is when the test passed or failed,
	// before its diagnostics and cleanup.
	Start, End time.Time
	// Duration is set where the source gives it, with or without a clock.
	Duration time.Duration
	File     string
	// FirstLine and LastLine bound the test's own output, without the diagnostics that follow a failure.
	FirstLine, LastLine int
	// Assertion is what a failed test complained of: a few lines, the most telling first.
	Assertion []Line
	// Complaint is what went wrong, in the test's own words. A test that failed and was then retried has that of the failed attempt.
	Complaint Complaint
	// Retried is set on a test that failed and then passed. Failed is then false.
	Retried bool
	// Used lists the objects that the test's own commands made, changed or read.
	Used []Ref
	// WaitedFor is the complaint's Targets.
	WaitedFor []Ref
	// Namespaces lists those that the test created or worked in, where its output says so.
	Namespaces []string
	// Snapshot is the folder under snapshots/ that the log says was captured for this test.
	Snapshot string
	// Interrupted names, for a step, the test that was still running when the step ended.
	Interrupted string
	// FromReport is set when File is a report and not a log.
	FromReport bool
}

// Result is what one file says of the tests.
type Result struct {
	// Tests holds the final attempt of each test that ran, in order.
	Tests []Test
	// Failed is set when the file shows that the job or suite failed, was cancelled or timed out.
	Failed bool
	// Passed is set when the file shows that tests ran to their end and none failed.
	Passed bool
	// Start and End span the file's timestamps.
	Start, End time.Time
	// Gaps says what could not be read, as sentences that name the file.
	Gaps []string
}
