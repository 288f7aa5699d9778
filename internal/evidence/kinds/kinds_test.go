package kinds

import "testing"

func TestLookup(t *testing.T) {
	for resource, want := range map[string]Info{
		"po":               {Kind: "Pod", APIVersion: "v1"},
		"Nodes":            {Kind: "Node", APIVersion: "v1", ClusterScoped: true},
		"deployments.apps": {Kind: "Deployment", Group: "apps", APIVersion: "apps/v1"},
		"vmis":             {Kind: "VirtualMachineInstance", Group: "kubevirt.io"},
		"clusters":         {Kind: "Cluster", Vague: true},
		"widgets":          {},
	} {
		if got := Lookup(resource); got != want {
			t.Errorf("Lookup(%q) = %+v, want %+v", resource, got, want)
		}
	}
}

func TestGuess(t *testing.T) {
	for resource, want := range map[string]string{
		"networkpolicies": "NetworkPolicy", "widgets.example.org": "Widget", "proxies": "Proxy", "addresses": "Address",
		"sandboxes": "Sandbox", "MyWidget": "MyWidget", "s": "S", "": "",
	} {
		if got := Guess(resource); got != want {
			t.Errorf("Guess(%q) = %q, want %q", resource, got, want)
		}
	}
}
