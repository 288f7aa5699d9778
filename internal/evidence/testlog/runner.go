package testlog

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// What the Actions runner writes into a job's log.
const (
	groupMarker    = "##[group]"
	endGroupMarker = "##[endgroup]"
	errorMarker    = "##[error]"
	warningMarker  = "##[warning]"
	runnerVersion  = "Current runner version: "
	scriptColour   = "[36;1m"
)

var (
	actionTitle = lazyregexp.New(`^Run (?:[\w.-]+/[\w./-]+@\S+|docker://\S+|\./\S*)$`)
	// runsTests and collectsEvidence match the names of steps.
	runsTests        = lazyregexp.New(`(?i)(?:e2e|\btests?|smoke|conformance|integration)(?:\.\w+)?(?:$| )`)
	collectsEvidence = lazyregexp.New(`(?i)dump|report|collect|gather|\blogs\b|artifact|bundle|diagnos|kubectl (?:get|describe)|` +
		`delete cluster`)
	retryNotice = lazyregexp.New(`(?i)^(?:##\[warning\])?attempt #?\d+(?:(?:/| of )\d+)? failed(?:\. Reason: |.*\bretry)`)
)

func isRunnerLine(text string) bool {
	return hasAnyPrefix(text, groupMarker, endGroupMarker, errorMarker, runnerVersion)
}

// continuesHeader tells the runner's "Run …" group from one that a script gave such a title, by its first line.
func continuesHeader(title, text, raw string) bool {
	return text == endGroupMarker || text == "with:" || text == "env:" || strings.HasPrefix(text, "shell: ") ||
		strings.HasPrefix(strings.TrimLeft(raw, "\x1b^["), scriptColour[1:]) ||
		"Run "+strings.TrimSpace(text) == title
}

func endsJob(text string) bool {
	return text == "Post job cleanup." || text == "Cleaning up orphan processes"
}

// isRunnerEcho reports whether the runner wrote the line about a command, not the command itself.
func isRunnerEcho(text string) bool {
	return hasAnyPrefix(text, groupMarker, endGroupMarker, "##[debug]", "##[command]", "[command]", "##[start-action", "##[end-action")
}

func isExitCode(text string) bool {
	return strings.HasPrefix(text, errorMarker+"Process completed with exit code ")
}

// isAbort reports whether the line says that the step was stopped from outside.
func isAbort(text string) bool {
	message, isError := strings.CutPrefix(text, errorMarker)
	return isError && hasAnyPrefix(message, "The ", "A task was canceled", "Canceling since") && containsAny(message,
		"was canceled", "was cancelled", "Canceling since", "exceeded the maximum execution time", "has timed out",
		"received a shutdown signal", "lost communication with the server")
}

func isRetryNotice(text string) bool {
	return hasAnyPrefix(strings.TrimPrefix(text, warningMarker), "Attempt ", "attempt ") && retryNotice.MatchString(text)
}
