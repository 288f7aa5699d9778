package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"

	"github.com/flaketriage/flaketriage/internal/evidence"
)

var (
	// objectMention matches "Kind/namespace/name" and "Kind namespace/name".
	objectMention = regexp.MustCompile(`\b([A-Z][A-Za-z0-9]+)[/ ]'?([a-z0-9][a-z0-9.-]*)/([a-z0-9][a-z0-9.-]*[a-z0-9])`)
	// globalMention matches what Helm says of a cluster-scoped object that it waited for.
	globalMention = regexp.MustCompile(`(?:\[|, )([A-Z][A-Za-z0-9]+)/([a-z0-9][a-z0-9.-]*) status: `)
	podMention    = regexp.MustCompile(`\b[Pp]od \\?['"]?([a-z0-9][a-z0-9.-]*-[a-z0-9]+)`)
	serviceHost   = regexp.MustCompile(`\b([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b`)
	plainHost     = regexp.MustCompile(`\b([a-z][a-z0-9-]+):\d{2,5}\b|lookup ([a-z][a-z0-9-]+)[ :]|://([a-z][a-z0-9-]+)[/"' ]`)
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
		names := g.namesIn(cluster)
		for _, match := range objectMention.FindAllStringSubmatch(message, most) {
			found = append(found, names.ofKind(match[1], match[2], match[3])...)
		}
		for _, match := range globalMention.FindAllStringSubmatch(message, most) {
			found = append(found, names.ofKind(match[1], "", match[2])...)
		}
		for _, match := range podMention.FindAllStringSubmatch(message, most) {
			found = append(found, names.pods(match[1])...)
		}
		for _, match := range serviceHost.FindAllStringSubmatch(message, most) {
			found = append(found, Serving(cluster, match[2], match[1])...)
		}
		for _, match := range apiMention.FindAllStringSubmatch(message, most) {
			found = append(found, cluster.Get("APIService", "", match[2]+"."+match[1]))
		}
	}
	for _, match := range plainHost.FindAllStringSubmatch(message, most) {
		found = append(found, speaker.Cluster.Get("Service", speaker.Namespace, cmp.Or(match[1], match[2], match[3])))
	}
	local := g.namesIn(speaker.Cluster)
	var services []*Object
	for _, match := range ipAddress.FindAllStringSubmatch(message, most) {
		services = append(services, local.servicesAt(match[1])...)
	}
	if dnsDown.MatchString(message) {
		services = append(services, local.servicesAt(clusterDNS)...)
	}
	slices.SortFunc(services, func(a, b *Object) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	found = append(found, slices.Compact(services)...)
	return slices.DeleteFunc(found, func(o *Object) bool { return o == nil || o == speaker })
}

// Serving returns the Service of a name. If it was not collected, the Pods that are named like it stand for it.
func Serving(cluster *evidence.Cluster, namespace, name string) []*Object {
	if service := cluster.Get("Service", namespace, name); service != nil {
		return []*Object{service}
	}
	pods := slices.DeleteFunc(slices.Concat(cluster.In("Pod", namespace), cluster.Uncollected), func(pod *Object) bool {
		return pod.Type != "Pod" || pod.Namespace != namespace
	})
	if exact := slices.DeleteFunc(slices.Clone(pods), func(pod *Object) bool { return normalize.Name(pod.Name) != name }); len(exact) > 0 {
		return exact
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(name, "-service"), "-webhook")
	return slices.DeleteFunc(pods, func(pod *Object) bool { return !strings.HasPrefix(pod.Name, stem) })
}

// nameIndex finds a cluster's objects by name, and its Services by address. Each part is built when it is first needed.
type nameIndex struct {
	cluster   *evidence.Cluster
	byName    map[string][]*Object
	byAddress map[string][]*Object
}

// clusterDNS is the label of the cluster's DNS Service, and stands for its address.
const clusterDNS = "kube-dns"

func (g *Graph) namesIn(cluster *evidence.Cluster) *nameIndex {
	if g.names[cluster] == nil {
		g.names[cluster] = &nameIndex{cluster: cluster}
	}
	return g.names[cluster]
}

// Named lists a cluster's objects of one name.
func (g *Graph) Named(cluster *evidence.Cluster, name string) []*Object {
	return g.namesIn(cluster).named(name)
}

func (x *nameIndex) named(name string) []*Object {
	if x.byName == nil {
		x.byName = make(map[string][]*Object, len(x.cluster.Objects))
		for _, object := range x.cluster.Objects {
			x.byName[object.Name] = append(x.byName[object.Name], object)
		}
	}
	return slices.Clone(x.byName[name])
}

// ofKind also finds the kinds that share their name with a better-known one.
func (x *nameIndex) ofKind(kind, namespace, name string) []*Object {
	return slices.DeleteFunc(x.named(name), func(o *Object) bool { return o.Kind != kind || o.Namespace != namespace && o.Namespace != "" })
}

func (x *nameIndex) pods(name string) []*Object {
	return slices.DeleteFunc(x.named(name), func(o *Object) bool { return o.Type != "Pod" })
}

func (x *nameIndex) servicesAt(address string) []*Object {
	if x.byAddress == nil {
		x.byAddress = map[string][]*Object{}
		for _, service := range x.cluster.All("Service") {
			ip := service.Str("spec", "clusterIP")
			x.byAddress[ip] = append(x.byAddress[ip], service)
			if service.Label("k8s-app") == clusterDNS {
				x.byAddress[clusterDNS] = append(x.byAddress[clusterDNS], service)
			}
		}
	}
	return x.byAddress[address]
}
