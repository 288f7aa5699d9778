package load

import (
	"path"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// findInPath looks for the name of a Pod or a node among a log's folders and in its file's name, where every collector puts it.
func (o *owners) findInPath(log *foundLog) {
	name := plainName(log.File)
	folders := strings.Split(path.Dir(name), "/")
	base := log.place.base
	if !slices.Contains(textExtensions, path.Ext(base)) {
		base += ".log"
	}
	base = stem(base)
	for i, folder := range slices.Backward(folders) {
		if pod := o.choose(log, o.pods[folder], ""); pod != nil {
			o.give(log, pod, strings.Join(folders[i+1:], "/")+"/"+base)
			return
		}
	}
	if log.Guest = o.nodeOf(log, folders, base); log.Guest != "" {
		o.addNode(log)
		return
	}
	// Collectors also name metrics, traces and command output for a Pod. Those start with what they are.
	isLog := path.Ext(name) == ".log" || logWord.MatchString(name) || isMostlyDated(log.Digest) || len(log.Errors) > 0
	leads := func(m mention) bool { return isLog || m.before == "" }
	if o.findPod(log, base, leads) || isLog && o.findPod(log, path.Base(path.Dir(name)), leads, base) {
		return
	}
	if o.report.Outputs[log.File] != nil {
		return
	}
	if log.needsOwner || !isLog || !o.findGonePod(log, folders, base) {
		o.findWorkload(log, base, leads)
	}
}

var logWord = lazyregexp.New(`(?i)(?:^|[^a-z])(?:pod|container)?logs?(?:[^a-z]|$)`)

// findInText looks for the name of a Pod in the title of a log.
func (o *owners) findInText(log *foundLog, title string) {
	anywhere := func(mention) bool { return true }
	if o.findPod(log, title, anywhere) {
		return
	}
	for _, word := range strings.FieldsFunc(title, isHardBreak) {
		if looksGenerated(word) {
			log.Pod = o.podOrStandIn(log, o.namespaceIn(title), word)
			return
		}
	}
	o.findWorkload(log, title, anywhere)
}

// findPod looks for a known Pod's name in a text. A name of one word must not be part of a longer one.
func (o *owners) findPod(log *foundLog, text string, allowed func(mention) bool, more ...string) bool {
	for m := range mentions(text) {
		pod := o.choose(log, o.pods[m.name], "")
		if pod == nil || !allowed(m) {
			continue
		}
		if strings.Contains(m.name, "-") || m.standsAlone(append(containersOf(pod), pod.Namespace)...) && !slices.Contains(decorations, m.name) {
			o.give(log, pod, m.before+" "+m.after+" "+strings.Join(more, " "))
			return true
		}
	}
	return false
}

// findWorkload gives a log that is named for a workload to one of its Pods, or to a stand-in for the Pod of a Job.
func (o *owners) findWorkload(log *foundLog, text string, allowed func(mention) bool) {
	for m := range mentions(text) {
		if !allowed(m) || slices.Contains(decorations, m.name) {
			continue
		}
		if pod := o.choose(log, o.workloads[m.name], ""); pod != nil && m.standsAlone(append(containersOf(pod), pod.Namespace)...) {
			o.give(log, pod, m.before+" "+m.after)
			return
		}
		if job := o.jobNamed(log, "", m.name); job != nil && m.standsAlone(job.Namespace) {
			o.give(log, o.podOrStandIn(log, job.Namespace, job.Name), m.before+" "+m.after)
			return
		}
	}
}

// findGonePod gives a log to a stand-in, where its path has a name that Kubernetes generated.
func (o *owners) findGonePod(log *foundLog, folders []string, base string) bool {
	namespace := o.namespaceIn(strings.Join(folders, "/") + "/" + base)
	parts := strings.FieldsFunc(base, isHardBreak)
	for i, part := range parts {
		if name := generatedPart(part, namespace); name != "" {
			if namespace == "" && i > 0 && strings.Contains(base, parts[i-1]+"_"+name) && !slices.Contains(decorations, parts[i-1]) {
				namespace = parts[i-1]
			}
			o.give(log, o.podOrStandIn(log, namespace, name), strings.Replace(base, name, " ", 1))
			return true
		}
	}
	const deepest = 4
	for i := len(folders) - 1; i >= max(1, len(folders)-deepest); i-- {
		if !looksGenerated(folders[i]) || o.namespaces[folders[i]] || o.others[folders[i]] != nil {
			continue
		}
		// The layouts are namespace/pod/ and namespace/workload/pod/.
		above := folders[i-1]
		if i > 1 && strings.HasPrefix(folders[i], above+"-") && (i > 2 && folders[i-3] == "logs" || above == workloadOf(folders[i])) {
			above = folders[i-2]
		}
		if namespace == "" && i > 1 && !logWord.MatchString(above) && !slices.Contains(decorations, above) {
			namespace = above
		}
		o.give(log, o.podOrStandIn(log, namespace, folders[i]), strings.Join(folders[i+1:], "/")+"/"+base)
		if base != "logs" && !slices.Contains(decorations, base) {
			log.Container = strings.TrimSuffix(base, "-previous")
		}
		return true
	}
	return false
}

// generatedPart returns the generated name in a run of words, without the decoration around it.
func generatedPart(text, namespace string) string {
	parts := strings.Split(text, "-")
	for len(parts) > 2 && (parts[0] == "logs" || parts[0] == "log" || parts[0] == "pod") {
		parts = parts[1:]
	}
	for end := len(parts); end > 1; end-- {
		name := strings.Join(parts[:end], "-")
		if name != namespace && looksGenerated(name) {
			return name
		}
	}
	return ""
}

// namespaceIn returns the last of the snapshot's namespaces that stands in a text.
func (o *owners) namespaceIn(text string) string {
	for _, part := range slices.Backward(strings.FieldsFunc(text, isHardBreak)) {
		if o.namespaces[part] {
			return part
		}
	}
	return ""
}

// give gives a log to a Pod. rest is the part of its path that may name the container, and say that it has ended.
func (*owners) give(log *foundLog, pod *evidence.Object, rest string) {
	log.Pod, log.Previous = pod, log.Previous || saysPrevious(rest)
	if log.named.Container != "" {
		return
	}
	for _, container := range containersOf(pod) {
		if len(container) > len(log.Container) && hasWords(rest, container) {
			log.Container = container
		}
	}
}

func saysPrevious(text string) bool {
	return strings.Contains(text, "previous") || slices.Contains(words(text), "prev")
}

var (
	// systemLogs are the names under which collectors save a node's own logs.
	systemLogs  = strings.Fields("kubelet containerd journal journalctl serial kern dmesg crio docker syslog k3s rke2")
	journalHost = lazyregexp.New(`^[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d\S* ([a-z0-9][\w.-]*) [\w.@-]+(?:\[\d+\])?: `)
)

// nodeFolders finds the folders in which `kind export logs` puts a node's logs, by the files beside them.
func nodeFolders(sources []*source) map[string]bool {
	folders := map[string]bool{}
	for _, s := range sources {
		if s.place.base == "kubernetes-version.txt" || s.place.base == "inspect.json" {
			folders[path.Dir(s.path)] = true
		}
	}
	return folders
}

// nodeOf returns the node whose system log this is, or "".
func (o *owners) nodeOf(log *foundLog, folders []string, base string) string {
	if !slices.ContainsFunc(words(base), func(word string) bool { return slices.Contains(systemLogs, word) }) {
		return ""
	}
	folder := folders[len(folders)-1]
	for m := range mentions(folder + "/" + base) {
		if o.pods[m.name] != nil {
			return ""
		}
		if slices.ContainsFunc(o.others[m.name], func(object *evidence.Object) bool { return object.Type == "Node" }) {
			return m.name
		}
	}
	if !slices.Contains(systemLogs, base) {
		return ""
	}
	if o.nodeFolders[path.Dir(log.File)] || strings.Contains(folder, "-control-plane") || strings.Contains(folder, "-worker") {
		return folder
	}
	for _, line := range log.Tail {
		if m := journalHost.FindStringSubmatch(line.Text); m != nil {
			return m[1]
		}
	}
	return ""
}

// addNode makes sure that a node whose log was collected is in the model.
func (o *owners) addNode(log *foundLog) {
	if !slices.ContainsFunc(o.others[log.Guest], func(object *evidence.Object) bool { return object.Type == "Node" }) {
		o.others[log.Guest] = append(o.others[log.Guest], o.homeOf(log).StandIn(evidence.Key{Type: "Node", Name: log.Guest}))
	}
}
