package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
)

// attachLogs gives each log to its Pod.
func (s *Snapshot) attachLogs() {
	var pods podIndex
	for _, log := range s.Logs {
		switch p := log.place; {
		case p.pod != "":
			log.Pod = s.podAt(p)
		case p.guest == "":
			if pods == nil {
				pods = indexPods(s)
			}
			pods.adopt(log)
		}
		if log.Pod != nil {
			log.Pod.Logs = append(log.Pod.Logs, log)
		}
	}
}

// podAt finds the Pod that a path names. Cluster API's dumps hold controllers' logs without their Pods.
func (s *Snapshot) podAt(p place) *Object {
	key := Key{"Pod", p.namespace, p.pod}
	var home *Cluster
	var loose *Object
	for _, cluster := range s.Clusters {
		switch pod := cluster.byKey[key]; {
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
	if pod := cmp.Or(home.byKey[key], loose); pod != nil {
		return pod
	}
	return home.standIn(key)
}

// podIndex finds Pods by their own name, and by that of their workload.
type podIndex map[string][]*Object

func indexPods(s *Snapshot) podIndex {
	index := podIndex{}
	for _, cluster := range s.Clusters {
		for _, pod := range cluster.All("Pod") {
			index[pod.Name] = append(index[pod.Name], pod)
			if workload := normalize.Name(pod.Name); workload != pod.Name {
				index[workload] = append(index[workload], pod)
			}
		}
	}
	return index
}

// adopt looks for a Pod's name among the folders of the log's path, or at the start of its name,
// which is how every collector lays out logs. A log named for a workload goes to its first Pod.
func (index podIndex) adopt(log *Log) {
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

func (index podIndex) give(log *Log, parts []string, name, rest string, exact bool) bool {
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
