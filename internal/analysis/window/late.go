package window

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// noteLate notes an object that became ready only after the test had failed.
func (w *Window) noteLate(o *object) bool {
	ready := w.ready(o)
	if ready.Since.IsZero() {
		return w.notePrintedUnready(o) || w.noteStartedLate(o)
	}
	if !w.afterFailure(ready.Since) {
		return false
	}
	if owner := o.Owner; o.Type == "Pod" && owner != nil && w.noteWarned(owner, ready.Quote()) {
		return true
	}
	if w.changedAfterFailure(o) && !w.createdAfterOutage(o) {
		return false
	}
	why := fmt.Sprintf("became %s %s the test failed", ready.Type, w.relative(ready.Since))
	w.noteOver(o, lateTrouble(why, o.Created(), ready.Quote()))
	w.noteDelays(o, ready.Since)
	return true
}

// noteStartedLate notes a Pod that a table shows Ready, and whose events show that it started only as the test failed, or later.
func (w *Window) noteStartedLate(pod *object) bool {
	if pod.Type != "Pod" || health.Culprit(pod).Status.Int("restartCount") > 0 && !w.outwaitedItsServer(pod) || pod.Created().After(w.End) {
		return false
	}
	started := w.cameUp(pod)
	if started.Time.IsZero() || !w.afterFailure(started.Time) {
		return false
	}
	why := fmt.Sprintf("started %s the test failed", w.relative(started.Time))
	w.noteOver(pod, lateTrouble(why, pod.Created(), started))
	return true
}

// outwaitedItsServer reports whether a Pod restarted only for want of a server, and now passes a readiness probe.
// Without such a probe, a table may show it Ready between two crashes.
func (w *Window) outwaitedItsServer(pod *object) bool {
	probed := findEvent(pod, func(e *evidence.Event) bool { return strings.HasPrefix(e.Message, "Readiness probe failed") })
	killed := findEvent(pod, func(e *evidence.Event) bool { return e.Reason == "Killing" })
	words, _ := w.graph.ErrorLine(pod)
	lastStart := w.cameUp(pod).Time
	return probed != nil && killed == nil && graph.Unreachable(words.Text) && !words.Time.IsZero() && words.Time.Before(lastStart.Add(-scope.Slack))
}

var tookLead = regexp.MustCompile(`(?i)successfully acquired lease|became leader`)

// noteLateLeader notes a controller that was Ready, and got its lease only when the test had given up waiting.
func (w *Window) noteLateLeader(pod *object) {
	if !w.waited() || pod.Created().After(w.End) || w.graph.Trouble(pod) != nil {
		return
	}
	for _, log := range pod.Logs {
		for _, line := range log.Tail {
			if log.Dated() && w.afterFailure(line.Time) && tookLead.MatchString(line.Text) {
				led, why := log.Quote(line), fmt.Sprintf("got its lease %s the test failed", w.relative(line.Time))
				w.graph.Note(pod, lateTrouble(why, pod.Created(), led), nil)
				return
			}
		}
	}
}

// notePrintedUnready notes a Pod that a table shows not ready when the test failed, and a later table ready. Tables have no times of their own.
func (w *Window) notePrintedUnready(pod *object) bool {
	if pod.Type != "Pod" || !health.PodReady(pod) {
		return false
	}
	back := evidence.QuoteOf(pod.Get("status", "phase")).At(cmp.Or(pod.Seen, w.graph.Now), "job log")
	for _, earlier := range pod.Earlier {
		if !health.PodReady(earlier) && w.afterFailure(earlier.Seen.Add(scope.Slack)) && back.Time.After(earlier.Seen) {
			state := evidence.QuoteOf(earlier.Get("status", "phase")).At(earlier.Seen, "job log")
			trouble := lateTrouble("was not ready when the test failed", pod.Created(), back)
			trouble.Quote = state
			w.noteOver(pod, trouble)
			return true
		}
	}
	return false
}

// noteLateListener notes a Pod that was Ready, and began to listen only after it had refused the test.
func (w *Window) noteLateListener(pod *object) {
	if !graph.Unreachable(w.complaint.Error) || pod.Created().After(w.End) {
		return
	}
	forwarded := w.forwardedPort()
	line := health.Listening(pod, forwarded)
	if forwarded != "" && line.Time.After(w.End) && (w.ties.Of(pod) > scope.None || !w.Known() && w.madeByTest(pod)) {
		w.AddTarget(pod)
	} else if w.ties.Of(pod) < scope.Needed {
		return
	}
	for _, service := range w.Targets {
		for _, port := range service.Items("spec", "ports") {
			if slices.Contains(w.backends(service), pod) {
				line = cmp.Or(health.Listening(pod, port.Str("targetPort")), line)
			}
		}
	}
	if line.Time.After(w.End) {
		why := fmt.Sprintf("began to listen %s the test failed", w.relative(line.Time))
		w.graph.Note(pod, lateTrouble(why, pod.Created(), line), nil)
	}
}

var forwarding = regexp.MustCompile(`error forwarding port (\d+) to pod`)

// forwardedPort returns the Pod's port on which `kubectl port-forward` failed, or "".
func (w *Window) forwardedPort() string {
	for _, line := range w.test.Assertion {
		if match := forwarding.FindStringSubmatch(line.Text); match != nil {
			return match[1]
		}
	}
	return ""
}

// noteUnreadyServers finds the Pods that were not up yet when another Pod gave up on them, or failed a request for want of them.
func (w *Window) noteUnreadyServers() {
	for _, client := range slices.Clone(w.graph.Troubled()) {
		trouble := w.graph.Trouble(client)
		line, found := trouble.Quote, trouble.Reason == health.LogsErrors
		if trouble.Reason == "Crashed" && client.Str("status", "phase") == "Failed" {
			line, found = w.graph.ErrorLine(client)
			line.Time = cmp.Or(line.Time, trouble.Quote.Time)
		}
		if !found || !graph.Unreachable(line.Text) || line.Time.IsZero() || w.Known() && w.ties.Of(client) == scope.None {
			continue
		}
		services := w.graph.Mentioned(client, line.Text)
		if len(services) == 0 {
			services = w.graph.Called(client)
		}
		for _, service := range services {
			w.noteUnready(client, w.backends(service), line.Time)
		}
		if unresolved.MatchString(line.Text) {
			w.noteUnready(client, graph.Resolvers(client.Cluster), line.Time)
		}
	}
	if unresolved.MatchString(w.complaint.Error) {
		for _, cluster := range w.graph.Snapshot.Clusters {
			w.noteUnready(nil, graph.Resolvers(cluster), w.End)
		}
	}
}

// unresolved matches how a call fails when the cluster's DNS does not answer.
var unresolved = regexp.MustCompile(`(?i)lookup |bad address|resolve|name resolution|time(d )?out|deadline exceeded`)

// noteUnready notes the servers if none of them was up when a client, or the test if that is nil, called them.
func (w *Window) noteUnready(client *object, servers []*object, failed time.Time) {
	if slices.ContainsFunc(servers, func(server *object) bool { return !w.cameUp(server).Time.After(failed) }) {
		return
	}
	for _, server := range servers {
		up := w.cameUp(server)
		if trouble := w.graph.Trouble(server); trouble == nil || trouble.Reason == health.LogsErrors {
			why := fmt.Sprintf("came up %s after it was called", up.Time.Sub(failed).Round(time.Second))
			w.noteOver(server, lateTrouble(why, evidence.Earliest(server.Created(), failed), up))
		}
		if client == nil {
			w.AddTarget(server)
		} else {
			w.graph.NoteBlocker(client, server)
		}
	}
}

// cameUp quotes when a Pod that is Ready became so. A table does not say, and the Pod's start is then the nearest time.
func (w *Window) cameUp(pod *object) evidence.Quote {
	if ready := w.ready(pod); !ready.Since.IsZero() || !health.PodReady(pod) {
		return ready.Quote()
	}
	if started := findEvent(pod, func(e *evidence.Event) bool { return e.Reason == "Started" }); started != nil {
		return started.Quote()
	}
	return evidence.Quote{}
}

// lateTrouble is that of something which came too late, as the quotation shows.
func lateTrouble(why string, since time.Time, came evidence.Quote) *health.Trouble {
	return &health.Trouble{Level: health.Waiting, Reason: "Late", Why: why, Quote: came, Since: since, Ended: came}
}

// noteLateWorkload notes a Deployment that the complaint names, and that became Available only after the test had failed.
// A rollback makes it so too, and only its Pods or its generation tell the two apart.
func (w *Window) noteLateWorkload(deployment *object) {
	pods := slices.DeleteFunc(slices.Clone(deployment.Cluster.In("Pod", deployment.Namespace)), func(pod *object) bool {
		return graph.Workload(pod) != graph.Workload(deployment)
	})
	recovered := slices.DeleteFunc(slices.Clone(pods), func(pod *object) bool { return w.graph.Trouble(pod) == nil || !w.graph.Trouble(pod).Over() })
	unchanged := len(pods) == 0 && deployment.Int("metadata", "generation") == 1 && deployment.Int("spec", "minReadySeconds") == 0
	if len(recovered) == 0 && !unchanged || !w.noteLate(deployment) {
		return
	}
	for _, pod := range recovered {
		w.graph.NoteBlocker(deployment, pod)
	}
}
