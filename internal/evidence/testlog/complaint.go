package testlog

import (
	"strings"
	"time"
)

// ComplaintKind says how a test failed.
type ComplaintKind uint8

// The ways in which a test fails.
const (
	// Exited means that nothing is known but an exit status, or that the step was cancelled.
	Exited ComplaintKind = iota
	// Waited means that the test waited for something, and gave up.
	Waited
	// Called means that a call or a command returned an error.
	Called
	// Asserted means that a value was not the one that the test wanted.
	Asserted
	// Crashed means that the test panicked, raised an exception that it did not expect, or did not compile.
	Crashed
)

// Complaint is the innermost error of a failed test, with what stands around it.
type Complaint struct {
	Kind ComplaintKind
	// Line is the line that matters most. Its Text may span a few lines of the file, from Number on.
	Line Line
	// Message is the complaint without time, source position and the framework's wrapping.
	Message string
	// Error is the text of an error that the test met, and never that of one which it wanted.
	// For a wait it is the last error of its polls. It is empty for a bare assertion or timeout.
	Error string
	// LastTry is the line of that poll, where it is not Line. Its Number is 0 otherwise.
	LastTry Line
	// Want and Got are the two sides of an assertion, where the output has them.
	Want, Got string
	// Command is the command that failed, where the output shows it. Its Number is 0 otherwise.
	Command Line
	// Source is the failing line of the test as "file:line", or the first frame of its own in a crash.
	Source string
	// Targets are the objects of the wait or the call, the most direct first.
	Targets []Ref
	// Selector is the label selector of a wait for Targets that have no name.
	Selector string
	// Release is the Helm release that was installed, upgraded or tested. Its Kind is empty.
	Release Ref
	// Addresses are the hosts that the test could not reach or had a bad answer from, as "host" or "host:port".
	Addresses []string
	// For is what a wait was for, as kubectl spells it: "condition=Ready", "jsonpath={.status.phase}=Bound",
	// "delete", "create", or "rollout". It is empty if the output does not say.
	For string
	// Timeout is how long a wait lasted, or was allowed to. It ended at the Test's End.
	Timeout time.Duration
}

// Key returns the Message with a zero for the value that the test got, which may differ from run to run.
func (c Complaint) Key() string {
	if c.Error != "" || c.Got == "" && c.Want == "" {
		return c.Message
	}
	got := briefly(c.Got)
	// A count keeps its unit, as in "3 items".
	if number, _, counted := strings.Cut(got, " "); counted && strings.Trim(number, "0123456789") == "" {
		got = number
	}
	for _, lead := range []string{"Expected ", "got ", "got: ", "actual ", "actual: ", "was: ", "Invalid value: ", "= ", "[ "} {
		for _, quote := range []string{"", `"`, "<"} {
			if before, after, found := strings.Cut(c.Message, lead+quote+got); found {
				return before + lead + "0" + strings.TrimLeft(after, `">`)
			}
		}
	}
	return c.Message
}
