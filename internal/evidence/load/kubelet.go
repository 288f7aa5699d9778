package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	syncError = lazyregexp.New(`"Error syncing pod, skipping".* pod="([^/"]+)/([^"]+)"`)
	// sandboxError matches containerd's account of a Pod that cannot start.
	sandboxError = lazyregexp.New(`RunPodSandbox for &PodSandboxMetadata\{Name:([^,]+),Uid:[^,]*,Namespace:([^,]+),`)
	// syncReason takes the kubelet's wrapping from an error: failed to "StartContainer" for "api" with ErrImagePull: "…".
	syncReason = lazyregexp.New(`(?s)^\[?failed to "\w+" for "[^"]+" with (\w+): "?(.*?)"?\]?$`)
	// eventReasons gives the reason of the event that the kubelet sends for an error, where that is not "Failed".
	eventReasons = map[string]string{"CrashLoopBackOff": "BackOff", "ImagePullBackOff": "BackOff", "CreatePodSandboxError": "FailedCreatePodSandBox"}
)

// addKubeletWarnings gives a Pod of which nothing else was collected the errors that its kubelet logged about it.
// They say what its events would, and `kind export logs` keeps no events.
func addKubeletWarnings(snapshot *evidence.Snapshot) {
	found := map[*evidence.Object][]*evidence.Event{}
	for _, log := range snapshot.Logs {
		cluster := clusterOfNode(snapshot, log.Guest)
		if cluster == nil {
			continue
		}
		for _, series := range log.Errors {
			last := series.Last()
			about := syncError.FindStringSubmatch(last.Text)
			reason := "Failed"
			if match := sandboxError.FindStringSubmatch(last.Text); match != nil {
				about, reason = []string{match[0], match[2], match[1]}, "FailedCreatePodSandBox"
			}
			if about == nil || cluster.Get("Pod", about[1], about[2]) != nil {
				continue
			}
			pod := cluster.StandIn(evidence.Key{Type: "Pod", Namespace: about[1], Name: about[2]})
			event := &evidence.Event{
				Warning: true, Reason: reason, Message: logs.Message(last.Text), Count: series.Count,
				First: series.Samples[0].Time, Last: last.Time, About: pod.Key, File: log.File, Line: last.Number,
			}
			if match := syncReason.FindStringSubmatch(event.Message); match != nil {
				event.Message = match[1] + ": " + strings.NewReplacer(`\\"`, `"`, `\"`, `"`).Replace(match[2])
				event.Reason = cmp.Or(eventReasons[match[1]], reason)
			}
			// The journal repeats the kubelet's own log.
			if !slices.ContainsFunc(found[pod], func(e *evidence.Event) bool { return e.Message == event.Message }) {
				found[pod] = append(found[pod], event)
			}
		}
	}
	for pod, events := range found {
		if len(pod.Events) == 0 {
			slices.SortStableFunc(events, func(a, b *evidence.Event) int { return a.Last.Compare(b.Last) })
			pod.Events = events
		}
	}
}

// clusterOfNode returns the cluster that has a stand-in for the node, and so is known from its logs alone.
func clusterOfNode(snapshot *evidence.Snapshot, node string) *evidence.Cluster {
	for _, cluster := range snapshot.Clusters {
		if node != "" && slices.ContainsFunc(cluster.Uncollected, func(o *evidence.Object) bool { return o.Type == "Node" && o.Name == node }) {
			return cluster
		}
	}
	return nil
}
