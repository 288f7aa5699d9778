package graph

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/loglines"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Dependencies lists what an object is made of or calls, whatever its health or theirs.
// It leaves out what everything depends on, such as nodes and the control plane.
func (g *Graph) Dependencies(o *Object) []*Object {
	var found []*Object
	switch o.Type {
	case "Node":
		return nil
	case "Pod":
		found = slices.Concat(claims(o), g.Called(o))
	case "Service":
		found = slices.Concat(g.Backends(o), g.Providers(o))
	case "Endpoints":
		found = append(found, o.Cluster.Get("Service", o.Namespace, o.Name))
	case "HorizontalPodAutoscaler":
		found = append(found, o.Resolve(o.Get("spec", "scaleTargetRef")))
	case "APIService":
		found = append(found, o.Cluster.Get("Service", o.Str("spec", "service", "namespace"), o.Str("spec", "service", "name")))
	case "Ingress":
		for _, rule := range o.Items("spec", "rules") {
			for _, path := range rule.Items("http", "paths") {
				found = append(found, o.Cluster.Get("Service", o.Namespace, path.Str("backend", "service", "name")))
			}
		}
	default:
		found = slices.Concat(g.Uses(o), orphans(o), g.FormerPods(o))
		if IsCustom(o) {
			found = append(found, g.Controller(o))
		}
	}
	return slices.DeleteFunc(found, func(other *Object) bool { return other == nil || other == o })
}

// Called lists the Services that a Pod's environment, arguments or logged errors name.
func (g *Graph) Called(pod *Object) []*Object {
	if found, known := g.called[pod]; known {
		return slices.Clone(found)
	}
	var settings []string
	for _, container := range slices.Concat(pod.Items("spec", "initContainers"), pod.Items("spec", "containers")) {
		for _, variable := range container.Items("env") {
			settings = append(settings, variable.Str("value"))
		}
		for _, word := range slices.Concat(container.Items("command"), container.Items("args")) {
			settings = append(settings, word.Value)
		}
	}
	var found []*Object
	for _, setting := range settings {
		found = append(found, g.servicesIn(podSetting{pod.Cluster, pod.Namespace, setting})...)
	}
	found = append(found, g.unreachableServices(pod)...)
	g.called[pod] = slices.DeleteFunc(found, func(o *Object) bool { return o == nil || slices.Contains(g.Backends(o), pod) })
	return slices.Clone(g.called[pod])
}

// podSetting is a value from a Pod's spec. Many Pods have the same.
type podSetting struct {
	cluster         *evidence.Cluster
	namespace, text string
}

func (g *Graph) servicesIn(setting podSetting) []*Object {
	found, known := g.services[setting]
	if known {
		return found
	}
	for _, word := range loglines.Words(setting.text) {
		found = append(found, setting.cluster.Get("Service", setting.namespace, word))
	}
	for _, match := range serviceHost.FindAllStringSubmatch(setting.text, -1) {
		found = append(found, setting.cluster.Get("Service", match[2], match[1]))
	}
	g.services[setting] = slices.DeleteFunc(found, func(o *Object) bool { return o == nil })
	return g.services[setting]
}

// orphans lists the collected objects whose owner is a stand-in, as a Job is in a dump that has only its Pods and events.
func orphans(owner *Object) []*Object {
	if !owner.Uncollected || owner.Type == "Pod" {
		return nil
	}
	return OwnedByName(owner.Cluster, owner.Key)
}

// OwnedByName lists the Pods and workloads that name an owner which was not collected.
func OwnedByName(cluster *evidence.Cluster, owner evidence.Key) []*Object {
	var found []*Object
	for _, typ := range [...]string{"Deployment", "StatefulSet", "DaemonSet", "Job", "Pod"} {
		for _, o := range cluster.In(typ, owner.Namespace) {
			refs := o.Items("metadata", "ownerReferences")
			named := slices.ContainsFunc(refs, func(ref *lazyyaml.Node) bool {
				return ref.Str("name") == owner.Name && strings.EqualFold(ref.Str("kind"), owner.Type)
			})
			// A row of a table has no owner, and only its name tells.
			if named || o.FromText && o.Owner == nil && typ == "Pod" && Workload(o) == owner.Name {
				found = append(found, o)
			}
		}
	}
	for _, o := range cluster.Uncollected {
		if o.Type == "Pod" && o.Name != owner.Name && Workload(o) == owner.Name && (owner.Namespace == "" || o.Namespace == owner.Namespace) {
			found = append(found, o)
		}
	}
	return found
}

// FormerPods lists the Pods of a workload that are known only from their events or logs.
func (g *Graph) FormerPods(workload *Object) []*Object {
	if !slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "Job"}, workload.Type) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(workload.Cluster.Uncollected), func(o *Object) bool {
		return o == workload || o.Namespace != workload.Namespace || !strings.HasPrefix(o.Name, workload.Name+"-") || Workload(o) != Workload(workload)
	})
}

// Unreachable reports whether a message says that something did not answer.
func Unreachable(message string) bool { return unreachable.MatchString(message) }

// SharedByAll reports whether every workload depends on the object: a node, the control plane, the CNI, the cluster's DNS.
func SharedByAll(o *Object) bool {
	system := o.Type == "Pod" && (isNetworkAgent(o) || o.Label("k8s-app") == clusterDNS || o.Label("k8s-app") == "kube-proxy")
	return o.Type == "Node" || Component(o) != "" || system
}

// Servers lists the Pods of the shared component on which a troubled object is stuck: the CNI, the storage driver, its controller.
func (g *Graph) Servers(o *Object) []*Object {
	switch {
	case o.Type == "Pod" && slices.ContainsFunc(g.Complaints(o), func(e *evidence.Event) bool { return e.Reason == "FailedCreatePodSandBox" }):
		return networkAgents(o.Cluster, o.Str("spec", "nodeName"))
	case o.Type == "PersistentVolumeClaim":
		return provisioners(o)
	case strings.Contains(o.Group, ".") && !g.failing(o) && g.Controller(o) != nil:
		return []*Object{g.Controller(o)}
	}
	return nil
}

var pluginName = regexp.MustCompile(`plugin type="([a-z0-9]+)|(?:provisioner|driver name) "?(?:csi\.)?([a-z0-9-]+)\.`)

// Plugins names the CNI plugin or storage driver that an object's events and annotations name, whether or not its Pods were collected.
func (g *Graph) Plugins(o *Object) []string {
	texts := []string{"provisioner " + o.Str("metadata", "annotations", "volume.kubernetes.io/storage-provisioner")}
	for _, statement := range g.Statements(o) {
		texts = append(texts, statement.Text)
	}
	var names []string
	for _, text := range texts {
		if match := pluginName.FindStringSubmatch(text); match != nil {
			names = append(names, match[1]+match[2])
		}
	}
	return names
}

// IsCustom reports whether an object is of a kind that some controller outside Kubernetes' own looks after.
func IsCustom(o *Object) bool {
	if o.Uncollected && o.Group == "" {
		known := kinds.Lookup(o.Kind)
		return known.Kind == "" || strings.Contains(known.Group, ".")
	}
	return strings.Contains(o.Group, ".")
}

// Resolvers lists the Pods of the cluster's DNS.
func Resolvers(cluster *evidence.Cluster) []*Object {
	return slices.DeleteFunc(slices.Clone(cluster.In("Pod", "kube-system")), func(pod *Object) bool {
		return pod.Label("k8s-app") != clusterDNS && Workload(pod) != "coredns"
	})
}
