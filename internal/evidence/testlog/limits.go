package testlog

import (
	"slices"
	"strings"
)

// What is kept of a file is bounded, since a fork's pull request writes every byte of it.
const (
	maxLine         = 64 << 10 // bytes read of one line
	maxKeptText     = 2 << 10  // bytes kept of a line or a name
	maxElement      = 32 << 20 // bytes of one XML tag or text
	maxDepth        = 64       // nested JUnit suites
	maxPassed       = 10000    // passed tests of one file
	maxFailed       = 1000     // failed tests of one file
	maxRunning      = 2000     // tests under way at once
	maxHeldBack     = 32 << 20 // bytes of `go test -json` that wait for another package to end
	maxMessage      = 40       // lines of a failure message to choose the assertion from
	maxMessageLines = 200      // lines of a failure message, with the values that it dumps
	maxQuotedValue  = 300      // bytes of a value in a complaint's line or message
	maxQuotedLines  = 3        // lines of a value in a complaint's line
	maxAddresses    = 8        // hosts of one complaint
	maxUses         = 256      // objects and namespaces that one test used
	maxAssertion    = 8        // lines of an assertion
	maxRefs         = 128      // objects that one test waited for
	maxNamespaces   = 16       // namespaces of one test
)

// clip returns a bounded copy of text, so that keeping it does not keep the line that it came from.
func clip(text string) string {
	if len(text) > maxKeptText {
		text = strings.ToValidUTF8(text[:maxKeptText], "")
	}
	return strings.Clone(text)
}

// kept returns line as an assertion holds it.
func kept(line Line) Line {
	return Line{Number: line.Number, Text: clip(strings.TrimSpace(line.Text)), Time: line.Time}
}

// appendNew appends the items that list lacks, up to limit.
func appendNew[T comparable](list []T, limit int, items ...T) []T {
	for _, item := range items {
		if len(list) < limit && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// appendLines appends the lines that are not blank and whose text list lacks, up to limit.
func appendLines(list []Line, limit int, lines ...Line) []Line {
	for _, line := range lines {
		if len(list) >= limit {
			break
		}
		line = kept(line)
		if line.Text != "" && !slices.ContainsFunc(list, func(l Line) bool { return l.Text == line.Text }) {
			list = append(list, line)
		}
	}
	return list
}

// appendLatest appends item and drops the oldest one if there are then more than limit.
func appendLatest[T any](list []T, limit int, item T) []T {
	if len(list) >= limit {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
