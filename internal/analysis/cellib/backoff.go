package cellib

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/loglines"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// objectBackoff is a controller's backoff over one object.
type objectBackoff struct {
	logs.Backoff
	Log    *evidence.Log
	Object *evidence.Object
}

// longestBackoff returns the Pod's longest backoff over an object that is in trouble, or whose owner is.
func longestBackoff(g *graph.Graph, pod *evidence.Object) (longest objectBackoff, found bool) {
	if !slices.ContainsFunc(pod.Logs, func(log *evidence.Log) bool { return len(log.Reconciles) > 0 }) {
		return longest, false
	}
	concerned := map[evidence.Key]*evidence.Object{}
	for _, troubled := range g.Troubled() {
		concerned[loglines.ObjectKey(troubled)] = troubled
		for _, part := range troubled.Owned {
			concerned[loglines.ObjectKey(part)] = part
		}
	}
	for _, log := range pod.Logs {
		for _, history := range log.Reconciles {
			backoff, ok := history.Backoff()
			if !ok || found && backoff.Wait <= longest.Wait {
				continue
			}
			if object := concerned[loglines.HistoryKey(history)]; object != nil {
				longest, found = objectBackoff{backoff, log, object}, true
			}
		}
	}
	return longest, found
}
