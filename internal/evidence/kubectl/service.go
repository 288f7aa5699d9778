package kubectl

import (
	"net/netip"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var serviceFields = layout{
	"Selector":                pairs("spec.selector"),
	"Type":                    text("spec.type"),
	"IP Family Policy":        text("spec.ipFamilyPolicy"),
	"IP Families":             list("spec.ipFamilies"),
	"IP":                      text("spec.clusterIP"),
	"IPs":                     list("spec.clusterIPs"),
	"External IPs":            list("spec.externalIPs"),
	"External Name":           text("spec.externalName"),
	"LoadBalancer Ingress":    loadBalancer,
	"Session Affinity":        text("spec.sessionAffinity"),
	"External Traffic Policy": text("spec.externalTrafficPolicy"),
	"Internal Traffic Policy": text("spec.internalTrafficPolicy"),
}

var serviceColumns = layout{
	"TYPE":       text("spec.type"),
	"CLUSTER-IP": text("spec.clusterIP"),
	"PORT(S)":    servicePortList,
	"SELECTOR":   pairs("spec.selector"),
}

var (
	// describedPort is "http  80/TCP", or "http/TCP" for a target given by name.
	describedPort = lazyregexp.New(`^(?:(\S+)\s+)?(\S+)/(\w+)$`)
	listedPort    = lazyregexp.New(`(\d+)(?::(\d+))?/(\w+)`)
)

func servicePorts(to *lazyyaml.Node, root *field) {
	for _, group := range root.groups("Port") {
		m := describedPort.FindStringSubmatch(group.kids[0].value)
		if m == nil {
			continue
		}
		port := push(to, group.line, "spec.ports")
		put(port, group.line, "name", m[1])
		putNumber(port, group.line, "port", m[2])
		put(port, group.line, "protocol", m[3])
		for _, label := range []string{"TargetPort", "NodePort"} {
			f := group.get(label)
			if m := describedPort.FindStringSubmatch(f.value); m != nil {
				putNumberOrName(port, f.line, strings.ToLower(label[:1])+label[1:], m[2])
			}
		}
	}
}

func servicePortList(to *lazyyaml.Node, f *field) {
	for _, m := range listedPort.FindAllStringSubmatch(f.value, -1) {
		port := push(to, f.line, "spec.ports")
		putNumber(port, f.line, "port", m[1])
		putNumber(port, f.line, "nodePort", m[2])
		put(port, f.line, "protocol", m[3])
	}
}

// externalAddresses reads the column whose meaning depends on the Service's type.
func externalAddresses(service *lazyyaml.Node, f *field) {
	switch service.Str("spec", "type") {
	case "LoadBalancer":
		loadBalancer(service, f)
	case "ExternalName":
		put(service, f.line, "spec.externalName", f.value)
	default:
		list("spec.externalIPs")(service, f)
	}
}

func loadBalancer(to *lazyyaml.Node, f *field) {
	for _, address := range splitList(f.value) {
		if _, err := netip.ParseAddr(address); err == nil {
			put(push(to, f.line, "status.loadBalancer.ingress"), f.line, "ip", address)
		} else if isName(address) {
			put(push(to, f.line, "status.loadBalancer.ingress"), f.line, "hostname", address)
		}
	}
}

// splitAddress splits "host:port", where either may be missing.
func splitAddress(address string) (host, port string) {
	i := strings.LastIndexByte(address, ':')
	if _, err := netip.ParseAddr(address); err == nil || i < 0 {
		return address, ""
	}
	return strings.Trim(address[:i], "[]"), address[i+1:]
}

// The subsets are written even when empty, so that no other source of another moment fills them in.
func emptySubsets(to *lazyyaml.Node, at line) { ensure(to, at, "subsets", lazyyaml.List) }

func serviceEndpoints(to *lazyyaml.Node, root *field) {
	emptySubsets(to, root.get("Endpoints").line)
	for _, group := range root.groups("Port") {
		subset := addressSubset(to, group.get("Endpoints"))
		if m := describedPort.FindStringSubmatch(group.kids[0].value); m != nil {
			for _, port := range subset.Items("ports") {
				put(port, group.line, "name", m[1])
				put(port, group.line, "protocol", m[3])
			}
		}
	}
}

func endpointList(to *lazyyaml.Node, f *field) {
	emptySubsets(to, f.line)
	addressSubset(to, f)
}

// addressSubset reads "ip:port,ip:port + 3 more...". It returns nil if there is no address.
func addressSubset(to *lazyyaml.Node, f *field) *lazyyaml.Node {
	addresses := splitList(f.value)
	if len(addresses) == 0 {
		return nil
	}
	subset := push(to, f.line, "subsets")
	seen := map[string]bool{"": true}
	for _, address := range addresses {
		host, port := splitAddress(address)
		if !seen[host] {
			put(push(subset, f.line, "addresses"), f.line, "ip", host)
		}
		if !seen[port] {
			putNumber(push(subset, f.line, "ports"), f.line, "port", port)
		}
		seen[host], seen[port] = true, true
	}
	return subset
}

var endpointPorts = records("ports", layout{"Name": text("name"), "Port": numbers("port"), "Protocol": text("protocol")})

var subsetFields = layout{
	"Addresses":         items("addresses", "ip"),
	"NotReadyAddresses": items("notReadyAddresses", "ip"),
	"Ports":             endpointPorts,
}

func subsets(to *lazyyaml.Node, f *field) {
	emptySubsets(to, f.line)
	for _, group := range f.groups("Addresses") {
		subsetFields.apply(push(to, group.line, "subsets"), group)
	}
}

var endpointSliceFields = layout{
	"AddressType": text("addressType"),
	"Ports":       endpointPorts,
	"Endpoints":   sliceEndpoints,
}

var endpointFields = layout{
	"Conditions": under(conditionsKey, layout{"Ready": flag("ready"), "Serving": flag("serving"), terminating: flag("terminating")}),
	"Hostname":   text("hostname"),
	"TargetRef":  reference("targetRef"),
	"NodeName":   text("nodeName"),
	"Zone":       text("zone"),
}

func sliceEndpoints(to *lazyyaml.Node, f *field) {
	ensure(to, f.line, "endpoints", lazyyaml.List)
	for _, kid := range f.kids {
		if kid.label == "- Addresses" {
			endpoint := push(to, kid.line, "endpoints")
			pushStrings(endpoint, kid.line, "addresses", splitList(kid.value)...)
			endpointFields.apply(endpoint, kid)
		}
	}
}

var endpointSliceColumns = layout{
	"ADDRESSTYPE": text("addressType"),
	"PORTS": func(to *lazyyaml.Node, f *field) {
		for _, port := range splitList(f.value) {
			putNumber(push(to, f.line, "ports"), f.line, "port", port)
		}
	},
	"ENDPOINTS": func(to *lazyyaml.Node, f *field) {
		for _, address := range splitList(f.value) {
			pushStrings(push(to, f.line, "endpoints"), f.line, "addresses", address)
		}
	},
}
