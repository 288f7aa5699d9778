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

const (
	// maxDigested bounds the log lines that are read for all snapshots together: each reads the logs up to its own time.
	maxDigested = 1_500_000
	// headLines is what is always read of a log's start, where a controller says what it watches.
	headLines = 200
	// maxRuns bounds the runs of one container in a snapshot. Rules know of a current log and a previous one.
	maxRuns = 2
)

// digester makes the digests of logs up to a time. Snapshots share that of a log which has not grown between them.
type digester struct {
	builder *logs.Builder
	// perSnapshot is each snapshot's part of maxDigested.
	perSnapshot int
	made        map[excerpt]*logs.Digest
}

// excerpt is the first lines of a run's log.
type excerpt struct {
	run   *run
	lines int
}

// digest reads the start of an excerpt, and at most limit lines of its end.
func (d *digester) digest(e excerpt, limit int) *logs.Digest {
	if d.made[e] == nil {
		head := min(e.lines, headLines)
		for _, part := range [...][2]int{{0, head}, {max(head, e.lines-limit), e.lines}} {
			for number, line := range e.run.between(part[0], part[1]) {
				d.builder.Add(number, line)
			}
		}
		d.made[e] = d.builder.Finish()
	}
	return d.made[e]
}

// limitFor returns the most lines of each excerpt that keep them all within the snapshot's part.
func (d *digester) limitFor(excerpts []excerpt) int {
	for limit := d.perSnapshot; ; limit -= limit / 8 {
		total := 0
		for _, e := range excerpts {
			if d.made[e] == nil {
				total += min(e.lines, limit)
			}
		}
		if total <= d.perSnapshot || limit <= headLines {
			return limit
		}
	}
}

// addLogs gives each of the snapshot's Pods its logs, the latest run of a container first.
func (r *Recording) addLogs(to *evidence.Cluster, c *cluster, w window, digests *digester) {
	runs := slices.SortedFunc(maps.Values(c.runs), func(a, b *run) int {
		x, y := a.source, b.source
		return cmp.Or(cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Pod, y.Pod), cmp.Compare(x.Container, y.Container),
			b.opened.Compare(a.opened), cmp.Compare(y.String(), x.String()))
	})
	var excerpts []excerpt
	var added []*evidence.Log
	taken := map[Source]int{}
	for _, run := range runs {
		source := run.source
		pod := to.Get("Pod", source.Namespace, source.Pod)
		if pod == nil || run.opened.After(w.end) {
			continue
		}
		e := excerpt{run, run.countUntil(w.end)}
		container := Source{Namespace: source.Namespace, Pod: source.Pod, Container: source.Container}
		ownRun := strings.HasPrefix(pod.UID, source.UID)
		// An earlier Pod of this name matters if it still ran during the test.
		if taken[container] == maxRuns || !ownRun && (e.lines == 0 || run.timeOf(e.lines-1).Before(w.start)) {
			continue
		}
		restarts, _ := strconv.Atoi(source.Restarts)
		previous := !ownRun || restarts < restartsOf(pod, source.Container)
		taken[container]++
		excerpts = append(excerpts, e)
		added = append(added, &evidence.Log{File: r.file, Pod: pod, Container: source.Container, Previous: previous})
	}
	limit := digests.limitFor(excerpts)
	for i, log := range added {
		log.Digest = digests.digest(excerpts[i], limit)
		to.Snapshot.AddLog(log)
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
