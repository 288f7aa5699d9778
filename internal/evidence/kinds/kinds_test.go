package kinds

import "testing"

func TestLookup(t *testing.T) {
	for resource, want := range map[string]Info{
		"po":               {Kind: "Pod", APIVersion: "v1", reserved: true},
		"Nodes":            {Kind: "Node", APIVersion: "v1", ClusterScoped: true, reserved: true},
		"deployments.apps": {Kind: "Deployment", Group: "apps", APIVersion: "apps/v1", reserved: true},
		"vmis":             {Kind: "VirtualMachineInstance", Group: "kubevirt.io"},
		"clusters":         {Kind: "Cluster", Vague: true, Group: "cluster.x-k8s.io", reserved: true},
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

func TestBorrows(t *testing.T) {
	for kind, want := range map[[2]string]bool{
		{"Service", "serving.knative.dev"}: true, {"Cluster", "postgresql.cnpg.io"}: true, {"Postgres", "apps.cozystack.io"}: true,
		{"Cluster", "cluster.x-k8s.io"}: false, {"Deployment", "apps"}: false, {"Gateway", "networking.istio.io"}: false,
	} {
		if got := Borrows(kind[0], kind[1]); got != want {
			t.Errorf("Borrows%q = %t", kind, got)
		}
	}
}

func TestSame(t *testing.T) {
	for resource, kind := range map[string]string{"caches": "Cache", "redises": "Redis", "cookies": "Cookie", "prometheuses": "Prometheus"} {
		if !Same(Guess(resource), kind) {
			t.Errorf("%s, guessed to be %s, is not taken for %s", resource, Guess(resource), kind)
		}
	}
	if Same("Pod", "PodMonitor") {
		t.Error("a Pod is taken for a PodMonitor")
	}
}
