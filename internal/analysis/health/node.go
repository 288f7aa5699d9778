package health

import (
	"strings"
)

func node(o *Object) *Trouble {
	if ready := o.Condition("Ready"); ready.Status != "" && ready.Status != "True" {
		if LacksNetwork(o) {
			return ConditionTrouble(Waiting, ready)
		}
		return ConditionTrouble(Failing, ready)
	}
	for _, condition := range o.Conditions() {
		if condition.Status == "True" && (strings.HasSuffix(condition.Type, "Pressure") || condition.Type == "NetworkUnavailable") {
			return ConditionTrouble(Failing, condition)
		}
	}
	return nil
}

// LacksNetwork reports whether a Node is not ready for want of its network plugin.
func LacksNetwork(node *Object) bool {
	message := node.Condition("Ready").Message
	return strings.Contains(message, "NetworkPluginNotReady") || strings.Contains(message, "cni plugin not initialized")
}
