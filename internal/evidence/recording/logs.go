package recording

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// maxRuns bounds the runs of one container in a snapshot. Rules know of a current log and a previous one.
const maxRuns = 2

// digestOf returns the digest of a run's first lines. Snapshots are made in order of time, so each line is read once.
func (r *run) digestOf(lines int, patterns *logs.Patterns) *logs.Digest {
	if r.builder == nil {
		r.builder = logs.NewBuilder(patterns)
	}
	if r.digest == nil || lines > r.digested {
		for number, line := range r.between(r.digested, lines) {
			r.builder.Add(number, line)
		}
		r.digest, r.digested = r.builder.SoFar(), lines
	}
	return r.digest
}

// addLogs gives each of the snapshot's Pods its logs, the latest run of a container first.
func (r *Recording) addLogs(to *evidence.Cluster, c *cluster, w window, patterns *logs.Patterns) {
	runs := slices.SortedFunc(maps.Values(c.runs), func(a, b *run) int {
		x, y := a.source, b.source
		return cmp.Or(cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Pod, y.Pod), cmp.Compare(x.Container, y.Container),
			b.opened.Compare(a.opened), cmp.Compare(y.String(), x.String()))
	})
	taken := map[Source]int{}
	for _, run := range runs {
		source := run.source
		pod := to.Get("Pod", source.Namespace, source.Pod)
		if pod == nil || run.opened.After(w.end) {
			continue
		}
		lines := run.countUntil(w.end)
		container := Source{Namespace: source.Namespace, Pod: source.Pod, Container: source.Container}
		ownRun := strings.HasPrefix(pod.UID, source.UID)
		// An earlier Pod of this name matters if it still ran during the test.
		if taken[container] == maxRuns || !ownRun && (lines == 0 || run.timeOf(lines-1).Before(w.start)) {
			continue
		}
		restarts, _ := strconv.Atoi(source.Restarts)
		previous := !ownRun || restarts < restartsOf(pod, source.Container)
		taken[container]++
		digest := run.digestOf(lines, patterns)
		to.Snapshot.AddLog(&evidence.Log{Digest: digest, File: r.file, Pod: pod, Container: source.Container, Previous: previous})
	}
}

func restartsOf(pod *evidence.Object, container string) int {
	for _, status := range slices.Concat(pod.Items("status", "containerStatuses"), pod.Items("status", "initContainerStatuses")) {
		if status.Str("name") == container {
			return status.Int("restartCount")
		}
	}
	return 0
}
