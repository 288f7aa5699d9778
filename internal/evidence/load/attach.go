package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
)

// placedLog is a log with what its path says of it.
type placedLog struct {
	*evidence.Log
	place place
}

// attachLogs gives each log to its Pod.
func attachLogs(s *evidence.Snapshot, all []placedLog) {
	slices.SortStableFunc(all, func(a, b placedLog) int { return cmp.Compare(a.File, b.File) })
	var pods podIndex
	for _, log := range all {
		switch p := log.place; {
		case p.pod != "":
			log.Pod = podAt(s, p)
		case p.guest == "":
			if pods == nil {
				pods = indexPods(s)
			}
			pods.adopt(log.Log)
		}
		s.AddLog(log.Log)
	}
}

// podAt finds the Pod that a path names. Cluster API's dumps hold controllers' logs without their Pods.
func podAt(s *evidence.Snapshot, p place) *evidence.Object {
	key := evidence.Key{Type: "Pod", Namespace: p.namespace, Name: p.pod}
	var home *evidence.Cluster
	var loose *evidence.Object
	for _, cluster := range s.Clusters {
		switch pod := cluster.Get("Pod", p.namespace, p.pod); {
		case p.root != "" && cluster.Path == p.root:
			home = cluster
		case loose == nil && (p.root == "" || cluster.Path == ""):
			loose = pod
		}
	}
	if home == nil {
		return loose
	}
	// The Pod may be in a list that was saved beside the collector's tree.
	if pod := cmp.Or(home.Get("Pod", p.namespace, p.pod), loose); pod != nil {
		return pod
	}
	return home.StandIn(key)
}

// podIndex finds Pods by their own name, and by that of their workload.
type podIndex map[string][]*evidence.Object

func indexPods(s *evidence.Snapshot) podIndex {
	index := podIndex{}
	for _, cluster := range s.Clusters {
		for _, pod := range cluster.All("Pod") {
			index[pod.Name] = append(index[pod.Name], pod)
			if workload := kinds.BaseName(pod.Name); workload != pod.Name {
				index[workload] = append(index[workload], pod)
			}
		}
	}
	return index
}

// adopt looks for a Pod's name among the folders of the log's path, or at the start of its name,
// which is how every collector lays out logs. A log named for a workload goes to its first Pod.
func (index podIndex) adopt(log *evidence.Log) {
	parts := strings.Split(log.File, "/")
	base := stem(parts[len(parts)-1])
	for _, name := range slices.Backward(parts[:len(parts)-1]) {
		if index.give(log, parts, name, base, true) {
			return
		}
	}
	for end := len(base); end > 0; end = strings.LastIndexAny(base[:end], "._") {
		name, _ := strings.CutSuffix(base[:end], "-previous")
		if index.give(log, parts, name, base[len(name):], false) {
			return
		}
	}
}

func (index podIndex) give(log *evidence.Log, parts []string, name, rest string, exact bool) bool {
	for _, pod := range index[name] {
		if exact && pod.Name != name || len(index[name]) > 1 && pod.Name == name && !slices.Contains(parts, pod.Namespace) {
			continue
		}
		log.Pod, log.Previous = pod, strings.Contains(rest, "previous")
		words := "-" + strings.NewReplacer(".", "-", "_", "-").Replace(rest) + "-"
		for _, container := range slices.Concat(pod.Items("spec", "containers"), pod.Items("spec", "initContainers")) {
			named := container.Str("name")
			below := parts[slices.Index(parts, name)+1:]
			if len(named) > len(log.Container) && (strings.Contains(words, "-"+named+"-") || exact && slices.Contains(below, named)) {
				log.Container = named
			}
		}
		return true
	}
	return false
}
