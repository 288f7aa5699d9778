package health

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Backends lists the Pods that a Service selects. The list is shared, and must not be changed.
func (h *Health) Backends(service *Object) []*Object {
	return h.namespace(service).selection(service.Get("spec", "selector")).pods
}

// Providers lists the workloads whose Pods a Service would select.
func (h *Health) Providers(service *Object) []*Object {
	return h.namespace(service).workloadsSelected(service.Get("spec", "selector"))
}

func (h *Health) service(o *Object) *Trouble {
	selector := o.Get("spec", "selector")
	if len(selector.Items()) == 0 {
		return h.repeatedWarnings(o)
	}
	namespace := h.namespace(o)
	podsUnknown := !o.Cluster.Collected("Pod", o.Namespace) && len(h.Providers(o)) == 0
	if podsUnknown || !namespace.labelsKnown() {
		return h.repeatedWarnings(o)
	}
	backends := namespace.selection(selector)
	switch {
	case len(backends.pods) == 0 && hasAddresses(o):
		return nil
	case len(backends.pods) == 0 && !o.Cluster.Collected("Pod", o.Namespace):
		return FieldTrouble(Faint, "NoPods", "has Pods that were not collected", selector)
	case len(backends.pods) == 0:
		return FieldTrouble(Faint, "NoPods", "selects no Pod", selector)
	case !backends.anyReady:
		return FieldTrouble(Faint, "NoEndpoints", "has no ready Pod", selector)
	}
	return cmp.Or(portMismatch(o, backends), h.repeatedWarnings(o))
}

// hasAddresses covers Pods that the snapshot missed.
func hasAddresses(service *Object) bool {
	endpoints := service.Cluster.Get("Endpoints", service.Namespace, service.Name)
	return endpoints != nil && slices.ContainsFunc(endpoints.Items("subsets"), func(subset *lazyyaml.Node) bool { return len(subset.Items("addresses")) > 0 })
}

// portMismatch is the trouble of a Service none of whose ports leads to one that its Pods declare.
func portMismatch(service *Object, backends *selection) *Trouble {
	var trouble *Trouble
	declared := backends.ports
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
			trouble = FieldTrouble(Faint, "ProtocolMismatch", why, cmp.Or(port.Get("protocol"), target))
		case target.Int() == 0:
			trouble = FieldTrouble(Faint, "PortNameMismatch", fmt.Sprintf("sends to the port named %s, which its Pods do not have", target.Value), target)
		case slices.ContainsFunc(backends.pods, func(pod *Object) bool { return Listening(pod, target.Value).File != "" }):
			// A Pod need not declare a port in order to serve it.
			return nil
		default:
			trouble = FieldTrouble(Faint, "PortMismatch", fmt.Sprintf("sends to port %s, which its Pods do not declare", target.Value), target)
		}
	}
	return trouble
}

var listening = regexp.MustCompile(`(?i)\blisten(s|ing)\b|\bserving\b|ready to accept connections|start(ing|ed) [\w ]*server|server started|\brunning (at|on) (https?://|port )`)

// Listening quotes the first line in which a Pod's running containers say that they listen on a port, or on any for "".
func Listening(pod *Object, port string) evidence.Quote {
	for _, log := range pod.Logs {
		for _, line := range log.Tail {
			if !log.Previous && strings.Contains(line.Text, port) && listening.MatchString(line.Text) && namesPort(line.Text, port) {
				return log.Quote(line)
			}
		}
	}
	return evidence.Quote{}
}

func namesPort(line, port string) bool {
	said := line[listening.FindStringIndex(line)[0]:]
	return port == "" || slices.Contains(strings.FieldsFunc(said, func(r rune) bool { return r < '0' || r > '9' }), port)
}
