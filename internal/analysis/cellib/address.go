package cellib

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// serviceAddress is a setting of a Pod that names a Service.
type serviceAddress struct {
	Host, Port string
	Quote      evidence.Quote
	// Service is nil if there is none of that name. Near is then one whose name is a slip away.
	Service, Near *evidence.Object
}

// Served reports whether there is a Service with the address's port.
func (a serviceAddress) Served() bool {
	if a.Service == nil {
		return false
	}
	ports := a.Service.Items("spec", "ports")
	return len(ports) == 0 || a.Service.Str("spec", "clusterIP") == "None" ||
		slices.ContainsFunc(ports, func(port *lazyyaml.Node) bool { return port.Str("port") == a.Port })
}

var localAddress = regexp.MustCompile(`^(?:[a-z:]+://(?:[^@/]*@)?)?([a-z][a-z0-9_-]+)(?:\.([a-z0-9-]+)\.svc[a-z.]*)?:(\d{2,5})(?:/|$)`)

// addressesOf lists the host:port values in a Pod's environment that can only mean a Service.
func (c *Context) addressesOf(pod *evidence.Object) []serviceAddress {
	var found []serviceAddress
	for _, container := range pod.Items("spec", "containers") {
		for _, variable := range container.Items("env") {
			match := c.matchAddress(variable.Str("value"))
			if match == nil || match[1] == "localhost" || strings.Contains(variable.Str("name"), "IMAGE") {
				continue
			}
			namespace := cmp.Or(match[2], pod.Namespace)
			if !pod.Cluster.Collected("Service", namespace) {
				continue
			}
			address := serviceAddress{Host: match[1], Port: match[3], Quote: evidence.QuoteFields(variable, "name", "value"), Service: pod.Cluster.Get("Service", namespace, match[1])}
			if address.Service == nil {
				address.Near = nearService(pod.Cluster.In("Service", namespace), address)
			}
			found = append(found, address)
		}
	}
	return found
}

// matchAddress matches each value once, since many Pods have the same.
func (c *Context) matchAddress(value string) []string {
	if !strings.Contains(value, ":") {
		return nil
	}
	if c.addressMatches == nil {
		c.addressMatches = map[string][]string{}
	}
	match, known := c.addressMatches[value]
	if !known {
		match = localAddress.FindStringSubmatch(value)
		c.addressMatches[value] = match
	}
	return match
}

// nearService finds a Service with the address's port whose name is a typo or an affix away.
func nearService(services []*evidence.Object, address serviceAddress) *evidence.Object {
	const slips = 2
	for _, service := range services {
		affixed := strings.HasPrefix(address.Host, service.Name) || strings.HasSuffix(address.Host, service.Name) || strings.HasPrefix(service.Name, address.Host)
		if (affixed || levenshtein.ComputeDistance(service.Name, address.Host) <= slips) && (serviceAddress{Port: address.Port, Service: service}).Served() {
			return service
		}
	}
	return nil
}

// clientsOf lists the Pods of its namespace that are set up to call a Service.
func (c *Context) clientsOf(service *evidence.Object) []*evidence.Object {
	if c.clients == nil {
		c.clients = map[*evidence.Object][]*evidence.Object{}
		for _, cluster := range c.Graph.Snapshot.Clusters {
			for _, pod := range cluster.All("Pod") {
				for _, address := range c.addressesOf(pod) {
					if address.Service != nil && address.Service.Namespace == pod.Namespace {
						c.clients[address.Service] = append(c.clients[address.Service], pod)
					}
				}
			}
		}
	}
	return slices.Compact(slices.Clone(c.clients[service]))
}
