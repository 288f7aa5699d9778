package graph

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

func selects(selector, labels *lazyyaml.Node) bool {
	return len(selector.Items()) > 0 && !slices.ContainsFunc(selector.Items(), func(want *lazyyaml.Node) bool {
		have := labels.Get(want.Key)
		return have == nil || have.Value != want.Value
	})
}

// Backends lists the Pods that a Service selects.
func Backends(service *Object) []*Object {
	var pods []*Object
	for _, pod := range service.Cluster.In("Pod", service.Namespace) {
		if selects(service.Get("spec", "selector"), pod.Get("metadata", "labels")) && pod.Str("status", "phase") != "Succeeded" {
			pods = append(pods, pod)
		}
	}
	return pods
}

// Providers lists the workloads whose Pods a Service would select.
func Providers(service *Object) []*Object {
	var workloads []*Object
	for _, typ := range [...]string{"Deployment", "StatefulSet", "DaemonSet"} {
		for _, workload := range service.Cluster.In(typ, service.Namespace) {
			labels := cmp.Or(workload.Get("spec", "template", "metadata", "labels"), workload.Get("spec", "selector", "matchLabels"))
			if selects(service.Get("spec", "selector"), labels) {
				workloads = append(workloads, workload)
			}
		}
	}
	return workloads
}

func (g *Graph) service(o *Object) *Trouble {
	selector := o.Get("spec", "selector")
	pods := o.Cluster.In("Pod", o.Namespace)
	labelled := len(pods) == 0 || slices.ContainsFunc(pods, func(pod *Object) bool { return pod.Get("metadata", "labels") != nil })
	if len(selector.Items()) == 0 || !labelled || !o.Cluster.Collected("Pod", o.Namespace) && len(Providers(o)) == 0 {
		return g.repeatedWarnings(o)
	}
	backends := Backends(o)
	switch {
	case len(backends) == 0 && hasAddresses(o):
		return nil
	case len(backends) == 0:
		return fieldTrouble(Faint, "NoPods", "selects no Pod", selector)
	case !slices.ContainsFunc(backends, PodReady):
		return fieldTrouble(Faint, "NoEndpoints", "has no ready Pod", selector)
	}
	return cmp.Or(portMismatch(o, backends), g.repeatedWarnings(o))
}

// hasAddresses covers Pods that the snapshot missed.
func hasAddresses(service *Object) bool {
	endpoints := service.Cluster.Get("Endpoints", service.Namespace, service.Name)
	return endpoints != nil && slices.ContainsFunc(endpoints.Items("subsets"), func(subset *lazyyaml.Node) bool { return len(subset.Items("addresses")) > 0 })
}

// portMismatch is the trouble of a Service none of whose ports leads to one that its Pods declare.
func portMismatch(service *Object, backends []*Object) *Trouble {
	var declared []*lazyyaml.Node
	for _, pod := range backends {
		for _, container := range Containers(pod) {
			declared = append(declared, container.Spec.Items("ports")...)
		}
	}
	var trouble *Trouble
	for _, port := range service.Items("spec", "ports") {
		target := port.Get("targetPort")
		at := func(p *lazyyaml.Node) bool {
			return p.Str("containerPort") == target.Str() || p.Str("name") == target.Str()
		}
		protocol := cmp.Or(port.Str("protocol"), "TCP")
		switch {
		case target == nil, len(declared) == 0, slices.ContainsFunc(declared, func(p *lazyyaml.Node) bool { return at(p) && cmp.Or(p.Str("protocol"), "TCP") == protocol }):
			return nil
		case slices.ContainsFunc(declared, at):
			why := fmt.Sprintf("sends %s to port %s, where its Pods speak another protocol", protocol, target.Value)
			trouble = fieldTrouble(Faint, "ProtocolMismatch", why, cmp.Or(port.Get("protocol"), target))
		case target.Int() == 0:
			trouble = fieldTrouble(Faint, "PortNameMismatch", fmt.Sprintf("sends to the port named %s, which its Pods do not have", target.Value), target)
		default:
			trouble = fieldTrouble(Faint, "PortMismatch", fmt.Sprintf("sends to port %s, which its Pods do not declare", target.Value), target)
		}
	}
	return trouble
}

// Address is a setting of a Pod that names a Service.
type Address struct {
	Host, Port string
	Quote      evidence.Quote
	// Service is nil if there is none of that name. Near is then one whose name is a slip away.
	Service, Near *Object
}

// Served reports whether there is a Service with the address's port.
func (a Address) Served() bool {
	if a.Service == nil {
		return false
	}
	ports := a.Service.Items("spec", "ports")
	return len(ports) == 0 || a.Service.Str("spec", "clusterIP") == "None" ||
		slices.ContainsFunc(ports, func(port *lazyyaml.Node) bool { return port.Str("port") == a.Port })
}

var localAddress = regexp.MustCompile(`^(?:[a-z:]+://(?:[^@/]*@)?)?([a-z][a-z0-9_-]+)(?:\.([a-z0-9-]+)\.svc[a-z.]*)?:(\d{2,5})(?:/|$)`)

// Addresses lists the host:port values in a Pod's environment that can only mean a Service.
func Addresses(pod *Object) []Address {
	var found []Address
	for _, container := range pod.Items("spec", "containers") {
		for _, variable := range container.Items("env") {
			match := localAddress.FindStringSubmatch(variable.Str("value"))
			if match == nil || match[1] == "localhost" || strings.Contains(variable.Str("name"), "IMAGE") {
				continue
			}
			namespace := cmp.Or(match[2], pod.Namespace)
			if !pod.Cluster.Collected("Service", namespace) {
				continue
			}
			address := Address{Host: match[1], Port: match[3], Quote: evidence.QuoteFields(variable, "name", "value"), Service: pod.Cluster.Get("Service", namespace, match[1])}
			if address.Service == nil {
				address.Near = nearService(pod.Cluster.In("Service", namespace), address)
			}
			found = append(found, address)
		}
	}
	return found
}

// nearService finds a Service with the address's port whose name is a typo or an affix away.
func nearService(services []*Object, address Address) *Object {
	const slips = 2
	for _, service := range services {
		affixed := strings.HasPrefix(address.Host, service.Name) || strings.HasSuffix(address.Host, service.Name) || strings.HasPrefix(service.Name, address.Host)
		if (affixed || levenshtein.ComputeDistance(service.Name, address.Host) <= slips) && (Address{Port: address.Port, Service: service}).Served() {
			return service
		}
	}
	return nil
}

// Clients lists the Pods of its namespace that are set up to call a Service.
func Clients(service *Object) []*Object {
	var clients []*Object
	for _, pod := range service.Cluster.In("Pod", service.Namespace) {
		if slices.ContainsFunc(Addresses(pod), func(a Address) bool { return a.Service == service }) {
			clients = append(clients, pod)
		}
	}
	return clients
}
