package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
)

// owners finds whose each log of a snapshot is.
type owners struct {
	*assembly
	snapshot *evidence.Snapshot
	// pods finds Pods and stand-ins for Pods by name, workloads by the name of their workload, and others finds all else.
	pods, workloads, others map[string][]*evidence.Object
	namespaces              map[string]bool
	// nodeFolders holds the folders that `kind export logs` wrote for a node.
	nodeFolders map[string]bool
}

func (a *assembly) attachLogs(snapshot *evidence.Snapshot) {
	found := a.logs[snapshot]
	if len(found) == 0 {
		return
	}
	o := newOwners(a, snapshot)
	var kept []*evidence.Log
	about := map[*evidence.Log]*evidence.Object{}
	for _, log := range found {
		o.findOwner(log)
	}
	o.pairLoneLog(found)
	for _, log := range found {
		if log.Pod == nil && log.Guest == "" && (log.needsOwner || log.place.isNote()) {
			continue
		}
		kept, about[log.Log] = append(kept, log.Log), o.subjectOf(log)
	}
	markEarlierInstances(found)
	for _, log := range withoutRepeats(kept) {
		snapshot.AddLog(log)
		if subject := about[log]; subject != nil {
			subject.Logs = append(subject.Logs, log)
		}
	}
}

func newOwners(a *assembly, snapshot *evidence.Snapshot) *owners {
	o := &owners{
		assembly: a, snapshot: snapshot, namespaces: map[string]bool{}, nodeFolders: nodeFolders(a.sources),
		pods: map[string][]*evidence.Object{}, workloads: map[string][]*evidence.Object{}, others: map[string][]*evidence.Object{},
	}
	for _, cluster := range snapshot.Clusters {
		for _, object := range slices.Concat(cluster.Objects, cluster.Uncollected) {
			o.namespaces[object.Namespace] = true
			switch {
			case object.Type == "Namespace":
				o.namespaces[object.Name] = true
			case object.Type != "Pod":
				o.others[object.Name] = append(o.others[object.Name], object)
			default:
				o.pods[object.Name] = append(o.pods[object.Name], object)
				if workload := workloadOf(object.Name); workload != "" && !object.Uncollected {
					o.workloads[workload] = append(o.workloads[workload], object)
				}
			}
		}
	}
	delete(o.namespaces, "")
	return o
}

// findOwner goes by what the log's content says, then by a collector's layout, and then by the words of its path.
func (o *owners) findOwner(log *foundLog) {
	p, named := log.place, log.named
	log.Container, log.Previous, log.Guest = cmp.Or(named.Container, p.container), named.Previous || p.previous, p.guest
	switch {
	case named.Titled:
		o.findInText(log, named.Title)
	case p.pod != "" && !log.shared:
		log.Pod, log.Container = o.podOrStandIn(log, p.namespace, p.pod), cmp.Or(p.container, named.Container)
	case named.Selector != "" && named.Pod == "":
		log.Pod = o.selected(log)
	case strings.Contains(named.Pod, "/"):
		log.Pod = o.podOfWorkload(log)
	case named.Pod != "":
		log.Previous = log.Previous || !named.Whole && saysPrevious(strings.ReplaceAll(p.base, named.Pod, ""))
		if !log.shared && o.pods[named.Pod] == nil && !looksGenerated(named.Pod) {
			o.findInPath(log)
		}
		if log.Pod == nil {
			log.Pod = o.podOrStandIn(log, named.Namespace, named.Pod)
		}
	case p.guest == "" && !log.shared:
		o.findInPath(log)
	}
	if containers := containersOf(log.Pod); log.Container == "" && len(containers) == 1 && log.shared {
		log.Container = containers[0]
	}
}

// pairLoneLog is for a Pod's description and its log, saved under names that say nothing: with one of each, they belong together.
func (o *owners) pairLoneLog(found []*foundLog) {
	var pods []*evidence.Object
	for _, cluster := range o.snapshot.Clusters {
		pods = append(pods, cluster.All("Pod")...)
	}
	loose := slices.DeleteFunc(slices.Clone(found), func(log *foundLog) bool {
		return log.Pod == nil && (log.Guest != "" || log.shared || log.Lines == 0 || !strings.Contains(strings.ToLower(stem(log.place.base)), "log"))
	})
	if len(pods) == 1 && len(loose) == 1 && loose[0].Pod == nil {
		loose[0].Pod = pods[0]
	}
}

// choose picks among namesakes: one in the given namespace or else in one that the path names, in the file's own cluster if there is one.
func (o *owners) choose(log *foundLog, candidates []*evidence.Object, namespace string) *evidence.Object {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(candidate *evidence.Object) bool {
		inOtherTree := log.place.root != "" && candidate.Cluster != log.home && candidate.Cluster.Path != ""
		return inOtherTree || namespace != "" && candidate.Namespace != "" && candidate.Namespace != namespace
	})
	if len(candidates) == 0 {
		return nil
	}
	if len(candidates) > 1 {
		// A namespace's name may be part of another's, so the longest counts.
		inPath := map[string]int{}
		for part := range strings.SplitSeq(log.File+"/"+log.named.Title, "/") {
			for m := range mentions(part) {
				inPath[m.name] = len(m.name)
			}
		}
		longest := slices.MaxFunc(candidates, func(a, b *evidence.Object) int { return inPath[a.Namespace] - inPath[b.Namespace] })
		candidates = prefer(candidates, func(c *evidence.Object) bool { return inPath[c.Namespace] == inPath[longest.Namespace] })
		candidates = prefer(candidates, func(c *evidence.Object) bool { return !c.Uncollected })
		candidates = prefer(candidates, func(c *evidence.Object) bool { return c.Cluster == log.home })
		candidates = prefer(candidates, isUnready)
	}
	return candidates[0]
}

// prefer keeps the candidates that have a merit, or all of them if none has.
func prefer(candidates []*evidence.Object, merit func(*evidence.Object) bool) []*evidence.Object {
	if len(candidates) == 1 || !slices.ContainsFunc(candidates, merit) {
		return candidates
	}
	return slices.DeleteFunc(candidates, func(c *evidence.Object) bool { return !merit(c) })
}

// isUnready breaks the tie among a workload's Pods: the log that someone collected is most likely that of the one in trouble.
func isUnready(pod *evidence.Object) bool { return pod.Condition("Ready").Status == "False" }

// podOrStandIn returns the Pod of that name. Cluster API's dumps, for one, hold controllers' logs without their Pods.
func (o *owners) podOrStandIn(log *foundLog, namespace, name string) *evidence.Object {
	if pod := o.choose(log, o.pods[name], namespace); pod != nil {
		return pod
	}
	if job := o.jobOfPod(log, namespace, name); job != nil {
		namespace = job.Namespace
	}
	pod := o.homeOf(log).StandIn(evidence.Key{Type: "Pod", Namespace: namespace, Name: name})
	o.pods[name] = append(o.pods[name], pod)
	return pod
}

func (o *owners) homeOf(log *foundLog) *evidence.Cluster {
	if log.home != nil {
		return log.home
	}
	return o.mainCluster(o.snapshot)
}

// jobOfPod finds the Job that a Pod's name is made from. An indexed Job puts a number before the generated part.
func (o *owners) jobOfPod(log *foundLog, namespace, pod string) *evidence.Object {
	return o.jobNamed(log, namespace, pod[:max(0, strings.LastIndexByte(pod, '-'))], workloadOf(pod), pod)
}

func (o *owners) jobNamed(log *foundLog, namespace string, names ...string) *evidence.Object {
	for _, name := range names {
		jobs := slices.DeleteFunc(slices.Clone(o.others[name]), func(job *evidence.Object) bool { return job.Type != "Job" || job.Uncollected })
		if job := o.choose(log, jobs, namespace); job != nil {
			return job
		}
	}
	return nil
}

// subjectOf returns the object other than a Pod whose log this is: the Job of a Pod that is gone, or an operation such as a backup.
func (o *owners) subjectOf(log *foundLog) *evidence.Object {
	pod := log.Pod
	if pod != nil && pod.Uncollected {
		job := o.jobOfPod(log, pod.Namespace, pod.Name)
		pod.Owner = cmp.Or(pod.Owner, job)
		return job
	}
	if pod != nil || log.Guest != "" || log.shared {
		return nil
	}
	for m := range mentions(stem(log.place.base)) {
		for _, object := range o.others[m.name] {
			if !object.Uncollected && hasWords(strings.ToLower(m.before+" "+m.after), strings.ToLower(object.Kind)) {
				return object
			}
		}
	}
	return nil
}

// podOfWorkload resolves the "deployment/web" of `kubectl logs`.
func (o *owners) podOfWorkload(log *foundLog) *evidence.Object {
	resource, name, _ := strings.Cut(log.named.Pod, "/")
	if kinds.Guess(resource) != "Pod" {
		if pod := o.choose(log, o.workloads[name], log.named.Namespace); pod != nil {
			return pod
		}
	}
	return o.podOrStandIn(log, log.named.Namespace, name)
}

// selected resolves the label selector of `kubectl logs`. A row of a table has no labels, but its name may be one's value.
func (o *owners) selected(log *foundLog) *evidence.Object {
	terms := strings.Split(strings.ReplaceAll(log.named.Selector, "==", "="), ",")
	var matches []*evidence.Object
	for _, cluster := range o.snapshot.Clusters {
		for _, pod := range cluster.All("Pod") {
			differs := slices.ContainsFunc(terms, func(term string) bool {
				key, value, _ := strings.Cut(term, "=")
				if pod.Get("metadata", "labels") == nil {
					return !strings.HasSuffix("-"+workloadOf(pod.Name), "-"+value)
				}
				return pod.Label(key) != value
			})
			if !differs {
				matches = append(matches, pod)
			}
		}
	}
	return o.choose(log, matches, log.named.Namespace)
}

func containersOf(pod *evidence.Object) []string {
	if pod == nil {
		return nil
	}
	var names []string
	for _, container := range slices.Concat(pod.Items("spec", "containers"), pod.Items("spec", "initContainers")) {
		names = append(names, container.Str("name"))
	}
	return names
}

// markEarlierInstances marks all but the last of the files that a node keeps for one container.
func markEarlierInstances(all []*foundLog) {
	type container struct {
		pod  *evidence.Object
		name string
	}
	last := map[container]*foundLog{}
	for _, log := range all {
		key := container{log.Pod, log.Container}
		if log.place.instance != "" && (last[key] == nil || log.End.After(last[key].End)) {
			last[key] = log
		}
	}
	for _, log := range all {
		latest := last[container{log.Pod, log.Container}]
		if log.place.instance != "" && log.End.Before(latest.End) && log.place.instance != latest.place.instance {
			log.Previous = true
		}
	}
}
