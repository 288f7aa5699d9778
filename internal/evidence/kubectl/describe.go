package kubectl

import (
	"maps"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	nameLine = lazyregexp.New(`^Name:(?:  +|\t+)(\S+)$`)
	// secondLine is how every describer goes on after the name, and no other tool does.
	secondLine = lazyregexp.New(`^(Namespace|Labels|Roles?|IsDefaultClass|Selector|CreationTimestamp|Value):(  |\t|$)`)
)

func startsDescription(lines []line) bool {
	return len(lines) > 1 && nameLine.MatchString(lines[0].text) && secondLine.MatchString(lines[1].text)
}

// describer reads the description of one built-in kind.
type describer struct {
	kind string
	// marks are the starts of lines at the left margin, of which any one gives the kind away.
	marks  []string
	fields layout
	// finish reads what does not fit a layout.
	finish setter
}

func (d describer) read(object *lazyyaml.Node, root *field) {
	fields := maps.Clone(commonFields)
	maps.Copy(fields, d.fields)
	fields.apply(object, root)
	if d.finish != nil {
		d.finish(object, root)
	}
}

// describers are tried in order, since a mark need only exclude the kinds after it. A kind without
// marks is told in some other way.
var describers = []describer{
	{kindConfigMap, nil, nil, configMapKeys},
	// Some controllers copy a Secret's data into its annotations.
	{kindSecret, nil, layout{"Type": text("type"), "Annotations": nil}, secretKeys},
	{kindNode, []string{"Roles:", "Taints:", "System Info:"}, nodeFields, nil},
	{kindPod, []string{"Node:", "Containers:", "Priority:"}, podFields, podSpecFields.apply},
	{kindCronJob, []string{"Schedule:"}, cronJobFields, nil},
	{kindJob, []string{"Parallelism:", "Pods Statuses:"}, jobFields, nil},
	{kindDeployment, []string{"StrategyType:"}, deploymentFields, nil},
	{kindDaemonSet, []string{"Desired Number of Nodes"}, daemonSetFields, daemonSetNodes},
	{kindStatefulSet, []string{"Update Strategy:", "Volume Claims:"}, statefulSetFields, nil},
	{kindAutoscaler, []string{"Reference:"}, autoscalerFields, autoscalerReplicas},
	{kindReplicaSet, []string{"Pods Status:"}, replicaSetFields, nil},
	{"ReplicationController", nil, replicaSetFields, nil},
	{kindEndpoints, []string{"Subsets:"}, layout{"Subsets": subsets}, nil},
	{kindEndpointSlice, []string{"AddressType:"}, endpointSliceFields, nil},
	{kindService, []string{"Session Affinity:", "IP Families:", "TargetPort:"}, serviceFields, servicePorts},
	{kindIngress, []string{"Default backend:", "Ingress Class:"}, ingressFields, nil},
	{kindNetworkPolicy, []string{"Created on:"}, layout{"Spec": policySpec}, nil},
	{kindStorageClass, []string{"IsDefaultClass:"}, storageClassFields, nil},
	{kindVolume, []string{"Reclaim Policy:", "Claim:"}, volumeFields, nil},
	{kindClaim, []string{"Volume:", "Used By:", "Mounted By:"}, claimFields, nil},
	{kindServiceAccount, []string{"Image pull secrets:"}, serviceAccountFields, nil},
	{kindRoleBinding, []string{"Subjects:"}, bindingFields, nil},
	{"ClusterRoleBinding", nil, bindingFields, nil},
	{kindNamespace, []string{"No resource quota.", "Resource Quotas"}, layout{"Status": namespacePhase}, nil},
	{kindQuota, []string{"Resource  ", "Resource\t"}, layout{"Scopes": scopes}, quotaTable},
	{kindLimitRange, []string{"Type  ", "Type\t"}, nil, limitTable},
	{"PodDisruptionBudget", []string{"Min available:", "Max unavailable:"}, budgetFields, nil},
}

var conditions = records(conditionsPath, layout{
	"Type":               text("type"),
	"Status":             text("status"),
	"LastHeartbeatTime":  timestamp("lastHeartbeatTime"),
	"LastProbeTime":      timestamp("lastProbeTime"),
	"LastTransitionTime": timestamp("lastTransitionTime"),
	"Reason":             text("reason"),
	"Message":            prose("message"),
})

var commonFields = layout{
	"Labels":            pairs("metadata.labels"),
	"Annotations":       annotations,
	"CreationTimestamp": timestamp("metadata.creationTimestamp"),
	"Created on":        timestamp("metadata.creationTimestamp"),
	"Finalizers":        list("metadata.finalizers"),
	"Controlled By":     controller,
	"Conditions":        conditions,
}

func (s *scanner) readDescription(lines []line) {
	lines, events := cutEvents(lines)
	fields := lines
	if end := dataStart(lines); end >= 0 {
		fields = lines[:end]
	} else if end := slices.IndexFunc(lines, startsQuotas); end >= 0 {
		fields = lines[:end]
	}
	root := outline(fields)
	root.body = lines
	about := sighting{kind: s.kindOfDescription(root), name: root.get("Name").value, place: s.command.place, at: lines[0]}
	if about.kind == "" || !isName(about.name) {
		s.found.unread = append(s.found.unread, s.from)
		return
	}
	if namespace := root.get("Namespace"); namespace.label != "" {
		about.place = place{namespace: namespace.value, all: namespace.value == ""}
	}
	object := s.found.add(about)
	i := slices.IndexFunc(describers, func(d describer) bool { return d.kind == about.kind })
	switch {
	case root.has("API Version"):
		commonFields.apply(object, root)
		customFields(object, root)
	case i < 0:
		commonFields.apply(object, root)
	default:
		describers[i].read(object, root)
		s.infer(about, object, root)
	}
	s.readEventSection(about, events)
}

// infer records what a description implies but a better source may state.
func (s *scanner) infer(about sighting, object *lazyyaml.Node, root *field) {
	about.rank = inferred
	if estimate := readyEstimates[about.kind]; estimate != nil {
		estimate.apply(s.found.add(about), root)
	}
	switch {
	case about.kind == kindService && root.has("Endpoints") && object.Str("spec", "type") != "ExternalName":
		about.kind, about.at = kindEndpoints, root.get("Endpoints").line
		serviceEndpoints(s.found.add(about), root)
	case about.kind == kindNamespace:
		s.namespaceQuotas(about.name, root.body)
	}
}

func cutEvents(lines []line) (fields, events []line) {
	for i, l := range slices.Backward(lines) {
		if rest, ok := strings.CutPrefix(l.text, "Events:"); ok && i > 0 {
			if rest == "" {
				return lines[:i], lines[i+1:]
			}
			if strings.TrimSpace(rest) == "<none>" {
				return lines[:i], nil
			}
		}
	}
	return lines, nil
}

func (s *scanner) kindOfDescription(root *field) string {
	if root.has("API Version") {
		if kind := root.get("Kind").value; isName(kind) {
			return kind
		}
		return ""
	}
	if dataStart(root.body) >= 0 {
		if root.has("Type") {
			return kindSecret
		}
		return kindConfigMap
	}
	margin := slices.DeleteFunc(slices.Clone(root.body), func(l line) bool { return l.indent > 0 })
	for _, d := range describers {
		for _, mark := range d.marks {
			if slices.ContainsFunc(margin, func(l line) bool { return strings.HasPrefix(l.text, mark) }) {
				return s.lookalike(d.kind)
			}
		}
	}
	for _, row := range parseTable(root.get("Conditions").body).rows {
		switch row.get("Type").value {
		case "PodScheduled":
			return kindPod
		case "MemoryPressure":
			return kindNode
		}
	}
	if s.command.guessed {
		return ""
	}
	return s.command.kind
}

// lookalike lets the command decide between two kinds that are described alike.
func (s *scanner) lookalike(kind string) string {
	if kind == kindReplicaSet && s.command.kind == "ReplicationController" || kind == kindRoleBinding && s.command.kind == "ClusterRoleBinding" {
		return s.command.kind
	}
	return kind
}

func controller(to *lazyyaml.Node, f *field) {
	if kind, name, ok := strings.Cut(f.value, "/"); ok {
		owner := push(to, f.line, "metadata.ownerReferences")
		put(owner, f.line, "apiVersion", kinds.Lookup(kind).APIVersion)
		put(owner, f.line, "kind", kind)
		put(owner, f.line, "name", name)
		putBool(owner, f.line, "controller", true)
	}
}

// annotationEntry is "key: value", or "key=value" in old releases.
var annotationEntry = lazyregexp.New(`^([\w./-]+)(?:=|: |:$)(.*)`)

// lastApplied holds a copy of the whole object, a ConfigMap's data too.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// annotations reads entries that start in one column; a long value is indented under its key.
func annotations(to *lazyyaml.Node, f *field) {
	entries := f.entries()
	column := len(f.text) - len(f.value)
	starts := func(entry *field) bool {
		return (entry.indent <= column || strings.HasPrefix(entry.text, "\t")) && annotationEntry.MatchString(entry.value)
	}
	for len(entries) > 0 {
		first, n := entries[0], 1
		var lines []string
		for ; n < len(entries) && !starts(entries[n]); n++ {
			lines = append(lines, entries[n].value)
		}
		entries = entries[n:]
		if m := annotationEntry.FindStringSubmatch(first.value); m != nil && m[1] != lastApplied {
			value := strings.TrimSpace(m[2] + "\n" + strings.Join(lines, "\n"))
			addMember(ensure(to, first.line, "metadata.annotations", lazyyaml.Map), m[1], newString(first.line, value))
		}
	}
}
