package kubectl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

const (
	phasePending   = "Pending"
	phaseRunning   = "Running"
	phaseSucceeded = "Succeeded"
	phaseFailed    = "Failed"
	terminating    = "Terminating"
	completed      = "Completed"
	// maxContainers keeps a row's READY from costing more than its length.
	maxContainers = 32
)

var podColumns = layout{
	"IP":             text("status.podIP"),
	"NODE":           text("spec.nodeName"),
	"NOMINATED NODE": text("status.nominatedNodeName"),
}

var (
	// podFailures are reasons that belong to the Pod, not to one of its containers.
	podFailures = []string{
		"Evicted", "NodeAffinity", "NodePorts", "NodeShutdown", "Shutdown", "Terminated", "Preempting",
		"DeadlineExceeded", "UnexpectedAdmissionError", "TopologyAffinityError", "SysctlForbidden",
	}
	exitReasons = []string{completed, "Error", "OOMKilled", "ContainerCannotRun", "StartError", "ContainerStatusUnknown"}
)

// podSummary is the READY, STATUS and RESTARTS of a row, into which kubectl folds a Pod's status.
type podSummary struct {
	at                     line
	ready, total, restarts int
	status                 string
}

func podRow(pod *lazyyaml.Node, row *field) {
	p := podSummary{at: row.line, status: row.get("STATUS").value}
	ready, total, _ := strings.Cut(row.get("READY").value, "/")
	restarts, _, _ := strings.Cut(row.get("RESTARTS").value, " ")
	p.ready, _ = strconv.Atoi(ready)
	p.total, _ = strconv.Atoi(total)
	p.restarts, _ = strconv.Atoi(restarts)
	if p.status == "" {
		return
	}
	put(pod, p.at, "status.phase", p.unfold(pod))
	if p.total > 0 {
		condition := pushCondition(pod, p.at, conditionReady, conditionStatus(p.ready == p.total && p.status != "NotReady"))
		if p.status == completed && p.ready == 0 {
			put(condition, p.at, "reason", "PodCompleted")
		}
	}
	if p.status == "SchedulingGated" {
		put(pushCondition(pod, p.at, "PodScheduled", statusFalse), p.at, "reason", p.status)
	} else if p.status == phasePending && row.get("NODE").value == "<none>" {
		pushCondition(pod, p.at, "PodScheduled", statusFalse)
	}
}

// unfold writes what the STATUS says into the Pod, and returns the phase that goes with it.
func (p podSummary) unfold(pod *lazyyaml.Node) string {
	switch {
	case slices.Contains([]string{phasePending, phaseSucceeded, phaseFailed, statusUnknown}, p.status):
		return p.status
	case p.status == "SchedulingGated":
		return phasePending
	case p.status == "NodeLost":
		put(pod, p.at, "status.reason", p.status)
		return statusUnknown
	case p.status == terminating:
		markTerminating(pod, p.at)
		return ""
	case slices.Contains(podFailures, p.status), strings.HasPrefix(p.status, "OutOf"):
		put(pod, p.at, "status.reason", p.status)
		return phaseFailed
	case strings.HasPrefix(p.status, "Init:"):
		pushCondition(pod, p.at, "Initialized", statusFalse)
		status := push(pod, p.at, "status.initContainerStatuses")
		putBool(status, p.at, "ready", false)
		putInt(status, p.at, "restartCount", p.restarts)
		if reason := strings.TrimPrefix(p.status, "Init:"); !strings.Contains(reason, "/") {
			putState(status, p.at, reason)
		}
		return phasePending
	}
	return p.unfoldContainers(pod)
}

// unfoldContainers puts the reason and all the restarts on the first container, since the row does
// not say whose they are.
func (p podSummary) unfoldContainers(pod *lazyyaml.Node) string {
	running := p.status == phaseRunning || p.status == "NotReady"
	exited := false
	for i := range min(max(p.total, 1), maxContainers) {
		status := push(pod, p.at, "status.containerStatuses")
		ready := i >= p.total-p.ready && p.total > 0
		putBool(status, p.at, "ready", ready)
		putInt(status, p.at, "restartCount", 0)
		if i == 0 {
			putInt(status, p.at, "restartCount", p.restarts)
		}
		if i == 0 && !running {
			exited = putState(status, p.at, p.status)
		} else if running || ready {
			ensure(status, p.at, "state.running", lazyyaml.Map)
		}
	}
	switch {
	case p.status == completed && p.ready == 0:
		return phaseSucceeded
	case running, p.restarts > 0, p.status == "CrashLoopBackOff", exited && p.ready > 0:
		return phaseRunning
	case exited:
		return phaseFailed
	}
	return phasePending
}

// putState tells whether the reason is one for which a container has exited.
func putState(status *lazyyaml.Node, at line, reason string) bool {
	if code, ok := strings.CutPrefix(reason, "ExitCode:"); ok {
		putNumber(status, at, "state.terminated.exitCode", code)
		return true
	}
	if signal, ok := strings.CutPrefix(reason, "Signal:"); ok {
		putNumber(status, at, "state.terminated.signal", signal)
		return true
	}
	exited := slices.Contains(exitReasons, reason)
	if exited {
		put(status, at, "state.terminated.reason", reason)
	} else {
		put(status, at, "state.waiting.reason", reason)
	}
	return exited
}
