package kubectl

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

var nodeFields = layout{
	"Taints":        taintList("spec.taints"),
	"Unschedulable": flagIfSet("spec.unschedulable"),
	"Addresses":     nodeAddresses,
	"Capacity":      quantities("status.capacity"),
	"Allocatable":   quantities("status.allocatable"),
	"PodCIDR":       text("spec.podCIDR"),
	"PodCIDRs":      list("spec.podCIDRs"),
	"ProviderID":    text("spec.providerID"),
	"System Info": under("status.nodeInfo", layout{
		"Machine ID":                text("machineID"),
		"System UUID":               text("systemUUID"),
		"Boot ID":                   text("bootID"),
		"Kernel Version":            text("kernelVersion"),
		"OS Image":                  text("osImage"),
		"Operating System":          text("operatingSystem"),
		"Architecture":              text("architecture"),
		"Container Runtime Version": text("containerRuntimeVersion"),
		"Kubelet Version":           text("kubeletVersion"),
		"Kube-Proxy Version":        text("kubeProxyVersion"),
	}),
}

var nodeColumns = layout{
	"STATUS":            nodeStatus,
	"VERSION":           text("status.nodeInfo.kubeletVersion"),
	"INTERNAL-IP":       nodeAddress("InternalIP"),
	"EXTERNAL-IP":       nodeAddress("ExternalIP"),
	"OS-IMAGE":          text("status.nodeInfo.osImage"),
	"KERNEL-VERSION":    text("status.nodeInfo.kernelVersion"),
	"CONTAINER-RUNTIME": text("status.nodeInfo.containerRuntimeVersion"),
}

func nodeAddress(kind string) setter {
	return func(to *lazyyaml.Node, f *field) {
		if !absent(f.value) {
			address := push(to, f.line, "status.addresses")
			put(address, f.line, "type", kind)
			put(address, f.line, "address", f.value)
		}
	}
}

func nodeAddresses(to *lazyyaml.Node, f *field) {
	for _, kid := range f.kids {
		nodeAddress(kid.label)(to, kid)
	}
}

// nodeStatus takes NotReady for False, although kubectl prints the same for Unknown.
func nodeStatus(to *lazyyaml.Node, f *field) {
	for word := range strings.SplitSeq(f.value, ",") {
		switch word {
		case conditionReady, "NotReady":
			pushCondition(to, f.line, conditionReady, conditionStatus(word == conditionReady))
		case statusUnknown:
			pushCondition(to, f.line, conditionReady, statusUnknown)
		case "SchedulingDisabled":
			putBool(to, f.line, "spec.unschedulable", true)
		}
	}
}
