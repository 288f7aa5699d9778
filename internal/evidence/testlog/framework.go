package testlog

// entry is a line on its way through the frameworks, which may unwrap its text and say what it is.
type entry struct {
	Line
	annotated bool // had the runner's error marker
	aftermath bool // follows a failed test, and is a diagnostic unless a framework claims it
	claimed   bool // belongs to a test or its framework
}

// framework follows one test framework's output through an attempt of a step.
type framework interface {
	// read takes the next line and reports whether it was this framework's.
	read(e *entry) bool
	// busy reports whether the framework is in the middle of a run.
	busy() bool
	// outcome returns what was read. No line follows a call of it.
	outcome() outcome
}

// outcome is what a framework or a step came to.
type outcome struct {
	tests []Test
	// running is a test that began and never ended.
	running *testRun
	// concluded is set when a suite ran tests and printed its summary.
	concluded bool
	// broken is set when the framework reported a failure that is no test's, as of a build.
	broken bool
	// failed is set when a step did not succeed.
	failed     bool
	overflowed bool
}

// newFrameworks returns the frameworks, those whose output may wrap another's first.
func newFrameworks() []framework {
	specs := &ginkgo{}
	return []framework{&cozytest{}, &chainsaw{}, &pytest{}, &tap{}, &cilium{}, &robot{}, specs, &goTest{specs: specs}}
}

func (l *ledger) outcome() outcome {
	return outcome{tests: l.list(), overflowed: l.overflowed}
}

func (a *attempt) outcome() outcome {
	if a.done != nil {
		return *a.done
	}
	var all outcome
	for _, f := range a.frameworks {
		one := f.outcome()
		all.tests = append(all.tests, one.tests...)
		all.concluded = all.concluded || one.concluded
		all.broken = all.broken || one.broken
		all.overflowed = all.overflowed || one.overflowed
		if all.running == nil {
			all.running = one.running
		}
	}
	a.done = &all
	return all
}
