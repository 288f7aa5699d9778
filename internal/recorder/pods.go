package recorder

import (
	"strconv"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

// pod holds the runs of a Pod's containers whose logs are, or were, recorded.
type pod struct {
	runs map[runID]*containerRun
}

// runID names one run of a container within its Pod.
type runID struct {
	container string
	restarts  int64
}

// runStatus is what a Pod's status says of one run.
type runStatus struct {
	started time.Time
	ended   bool
	// previous is set when the kubelet serves this run's log as the previous one.
	previous bool
	// deleting is set when the Pod, and the log with it, is about to go.
	deleting bool
}

// runsOf returns the runs whose logs the kubelet has: the latest of each container, and the one before it.
func runsOf(object gjson.Result) map[runID]runStatus {
	runs := map[runID]runStatus{}
	deleting := isDeleting(object)
	add := func(id runID, status gjson.Result, state, phase string) bool {
		details := status.Get(state).Get(phase)
		if details.IsObject() {
			started := details.Get("startedAt").Time()
			runs[id] = runStatus{started: started, ended: phase == "terminated", previous: state == "lastState", deleting: deleting}
		}
		return details.IsObject()
	}
	podStatus := object.Get("status")
	for _, list := range [...]string{"initContainerStatuses", "containerStatuses", "ephemeralContainerStatuses"} {
		for _, status := range podStatus.Get(list).Array() {
			id := runID{container: stringAt(status, "name"), restarts: status.Get("restartCount").Int()}
			// While a container waits to restart, its count is still that of the run that ended.
			if add(id, status, "state", "running") || add(id, status, "state", "terminated") {
				id.restarts--
			}
			if id.restarts >= 0 {
				add(id, status, "lastState", "terminated")
			}
		}
	}
	return runs
}

// followLogs starts on the log of each new run, and tells the others of their status.
func (s *session) followLogs(object gjson.Result, subject recording.Subject, uid string) {
	const uidLength = 8
	statuses := runsOf(object)
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.pods[uid]
	if p == nil {
		p = &pod{runs: map[runID]*containerRun{}}
		s.pods[uid] = p
	}
	for id, run := range p.runs {
		if _, served := statuses[id]; !served {
			run.setStatus(nil)
			delete(p.runs, id)
		}
	}
	for id, status := range statuses {
		if run := p.runs[id]; run != nil {
			run.setStatus(&status)
			continue
		}
		run := &containerRun{id: id, podUID: uid, changed: newSignal(), source: recording.Source{
			Namespace: subject.Namespace, Pod: subject.Name, Container: id.container,
			Restarts: strconv.FormatInt(id.restarts, 10), UID: uid[:min(len(uid), uidLength)],
		}}
		run.status.Store(&status)
		p.runs[id] = run
		s.start(func() { run.record(s) })
	}
}

func (c *cluster) forgetPod(uid string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.pods[uid]; p != nil {
		for _, run := range p.runs {
			run.setStatus(nil)
		}
		delete(c.pods, uid)
	}
}

// The kubelet takes an inotify instance for each log that is followed, and Linux gives a user 128 by default.
// With kind, the tests' own Pods draw on the same 128. So only this many logs are followed, and the rest are polled.
const (
	maxStreams = 48
	// maxOldStreams leaves most streams to the containers that start during the recording.
	maxOldStreams = 16
)

// streamBudget counts the logs that are followed, that wait for their next poll, and that are being fetched, in all clusters.
type streamBudget struct {
	streams, polled, fetching atomic.Int32
}

func (b *streamBudget) take(old bool) bool {
	taken := b.streams.Add(1)
	if taken > maxStreams || old && taken > maxOldStreams {
		b.release()
		return false
	}
	return true
}

func (b *streamBudget) release() { b.streams.Add(-1) }

// pollInterval keeps the polls of all logs together to twenty a second.
func (b *streamBudget) pollInterval() time.Duration {
	return max(2*time.Second, time.Duration(b.polled.Load())*time.Second/20)
}
