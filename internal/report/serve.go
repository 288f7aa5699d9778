package report

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// longestPath keeps an absurd path from filling a comment. No file system would hold it.
const longestPath = 1024

// ServeCommand returns the shell command that opens the failure's snapshot to kubectl, to be run
// where the artifact was unpacked. It is raw text, and empty if crust-gather can serve no snapshot.
func ServeCommand(v *verdict.Verdict) string {
	path, best := "", -1
	for _, snapshot := range v.Snapshots {
		if score := relevance(v, snapshot); snapshot.Servable && len(snapshot.Path) <= longestPath && score > best {
			path, best = snapshot.Path, score
		}
	}
	if best < 0 || v.Outcome == verdict.Clean {
		return ""
	}
	if path == "" {
		path = "."
	}
	// Left to itself, crust-gather serves the snapshot to the whole network.
	return "crust-gather serve --socket=127.0.0.1:9095 --archive=" + markup.ShellWord(path)
}

// relevance prefers the snapshot of a test that the first cause explains, and then that of its root's cluster.
func relevance(v *verdict.Verdict, snapshot verdict.Snapshot) int {
	tests, cluster := v.Unexplained, ""
	if len(v.Causes) > 0 {
		tests = v.Causes[0].Tests
		if subject := v.Causes[0].Subject; subject != nil {
			cluster = subject.Cluster
		}
	}
	score := 0
	if slices.Contains(tests, snapshot.Test) {
		score += 2
	}
	if snapshot.Cluster == cluster {
		score++
	}
	return score
}
