package testlog

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	headSize = 4 << 10
	// runnerDigits is the precision of the runner's timestamps. The kubelet's have up to nine digits.
	runnerDigits = 7
)

var (
	frameworkStart = lazyregexp.New(`^(?:` + strings.Join([]string{
		`=== (?:RUN|CONT|FAIL:) +\S`, `--- (?:PASS|FAIL): \S+ \(`, `(?:ok  |FAIL|\?   )\t\S+[\t ]`,
		`panic: test timed out after `, `[✓✖∅]  \S+ \(\S+\)$`, `(?:PASS|FAIL) \S+\.Test\S* \(`, `DONE \d+ (?:tests|runs)`,
		`Running Suite: `, `• (?:\[FAILED\]|Failure) \[`, `╭ » Run test: `, `Loading default configuration\.\.\.$`,
		`=+ (?:test session starts|FAILURES) =+$`, `TAP version \d+$`, `not ok \d+ `, `ok 1 `, `\S+\.bats$`,
		`\[=\] \[\S+\] Test \[`, `make(?:\[\d+\])?: \*\*\* \[`, `Creating cluster "\S+" \.\.\.$`,
		`\S.* \| (?:PASS|FAIL) \|$`, `\{"component":"entrypoint"`,
	}, "|") + `)`)
	// chainsawStart matches the fields that open Chainsaw's report, in the order in which it writes them.
	chainsawStart = lazyregexp.New(`^\s*\{\s*"name": ?"[^"]*",\s*"startTime": ?"[^"]*",\s*"endTime": ?"[^"]*",\s*"tests": ?\[`)
	junitStart    = lazyregexp.New(`(?s)^\x{FEFF}?\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*<testsuites?[\s/>]`)
)

// IsJobLog reports whether a file that starts with head is an Actions job log, as downloaded or as
// `gh run view --log` prints it, or the bare output of a test framework. A pod's log is neither.
func IsJobLog(head []byte) bool {
	found := false
	for raw := range strings.Lines(string(head)) {
		before, text := splitPrefix(raw)
		if before.job != "" {
			return true
		}
		if before.digits > runnerDigits {
			return false
		}
		if found {
			continue
		}
		text = clean(text)
		found = isRunnerLine(text) || (before.time.IsZero() || before.digits == runnerDigits) && startsFramework(text)
	}
	return found
}

func startsFramework(text string) bool {
	_, isEvent := parseGoEvent(text)
	return isEvent || frameworkStart.MatchString(text) || parseRow(text) != nil
}

// IsJUnit reports whether a file that starts with head is a JUnit report.
func IsJUnit(head []byte) bool {
	return junitStart.Match(head[:min(len(head), headSize)])
}

// IsChainsawReport reports whether a file that starts with head is Chainsaw's JSON report.
func IsChainsawReport(head []byte) bool {
	return chainsawStart.Match(head[:min(len(head), headSize)])
}
