package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
)

var (
	// objectMention matches "Kind/namespace/name" and "Kind namespace/name".
	objectMention = regexp.MustCompile(`\b([A-Z][A-Za-z0-9]+)[/ ]'?([a-z0-9][a-z0-9.-]*)/([a-z0-9][a-z0-9.-]*[a-z0-9])`)
	// globalMention matches what Helm says of a cluster-scoped object that it waited for.
	globalMention = regexp.MustCompile(`(?:\[|, )([A-Z][A-Za-z0-9]+)/([a-z0-9][a-z0-9.-]*) status: `)
	podMention    = regexp.MustCompile(`\b[Pp]od \\?['"]?([a-z0-9][a-z0-9.-]*-[a-z0-9]+)`)
	serviceHost   = regexp.MustCompile(`\b([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b`)
	plainHost     = regexp.MustCompile(`\b([a-z][a-z0-9-]+):\d{2,5}\b|lookup ([a-z][a-z0-9-]+) on`)
	ipAddress     = regexp.MustCompile(`\b(\d+\.\d+\.\d+\.\d+):\d+`)
	apiMention    = regexp.MustCompile(`\b([a-z0-9-]+(?:\.[a-z0-9-]+)+)/(v\d[a-z0-9]*)`)
	dnsDown       = regexp.MustCompile(`:53: .*(i/o timeout|connection refused|server misbehaving|no route)`)
)

// Mentioned lists the objects that a message of the given object names: by kind and name,
// by a Service's host name or address, or by an aggregated API's group.
func (g *Graph) Mentioned(speaker *Object, message string) []*Object {
	const most = 20
	var found []*Object
	for _, cluster := range g.clustersOf(speaker) {
		for _, match := range objectMention.FindAllStringSubmatch(message, most) {
			found = append(found, byKind(cluster, match[1], match[2], match[3])...)
		}
		for _, match := range globalMention.FindAllStringSubmatch(message, most) {
			found = append(found, byKind(cluster, match[1], "", match[2])...)
		}
		for _, match := range podMention.FindAllStringSubmatch(message, most) {
			found = append(found, slices.DeleteFunc(slices.Clone(cluster.All("Pod")), func(pod *Object) bool { return pod.Name != match[1] })...)
		}
		for _, match := range serviceHost.FindAllStringSubmatch(message, most) {
			found = append(found, cluster.Get("Service", match[2], match[1]))
		}
		for _, match := range apiMention.FindAllStringSubmatch(message, most) {
			found = append(found, cluster.Get("APIService", "", match[2]+"."+match[1]))
		}
	}
	for _, match := range plainHost.FindAllStringSubmatch(message, most) {
		found = append(found, speaker.Cluster.Get("Service", speaker.Namespace, cmp.Or(match[1], match[2])))
	}
	addresses := ipAddress.FindAllStringSubmatch(message, most)
	for _, service := range speaker.Cluster.All("Service") {
		if slices.ContainsFunc(addresses, func(match []string) bool { return match[1] == service.Str("spec", "clusterIP") }) ||
			service.Label("k8s-app") == "kube-dns" && dnsDown.MatchString(message) {
			found = append(found, service)
		}
	}
	return slices.DeleteFunc(found, func(o *Object) bool { return o == nil || o == speaker })
}

// byKind also finds the kinds that share their name with a better-known one.
func byKind(cluster *evidence.Cluster, kind, namespace, name string) []*Object {
	var found []*Object
	for _, object := range cluster.Objects {
		if object.Name == name && object.Kind == kind && (object.Namespace == namespace || object.Namespace == "") {
			found = append(found, object)
		}
	}
	return found
}

// clustersOf lists the clusters that an object's messages can speak of.
func (g *Graph) clustersOf(o *Object) []*evidence.Cluster {
	workload := g.Snapshot.Workload(o.Manager())
	switch {
	case workload != nil && o.Get("spec", "kubeConfig") != nil:
		return []*evidence.Cluster{workload}
	case workload != nil && strings.HasSuffix(o.Group, "cluster.x-k8s.io"):
		return []*evidence.Cluster{o.Cluster, workload}
	}
	return []*evidence.Cluster{o.Cluster}
}
