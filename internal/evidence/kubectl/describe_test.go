package kubectl

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

func fromYAML(n *yaml.Node) *lazyyaml.Node {
	switch n.Kind {
	case yaml.AliasNode:
		return fromYAML(n.Alias)
	case yaml.MappingNode:
		node := &lazyyaml.Node{Kind: lazyyaml.Map}
		for pair := range slices.Chunk(n.Content, 2) {
			addMember(node, pair[0].Value, fromYAML(pair[1]))
		}
		return node
	case yaml.SequenceNode, yaml.DocumentNode:
		node := &lazyyaml.Node{Kind: lazyyaml.List}
		for _, item := range n.Content {
			addMember(node, "", fromYAML(item))
		}
		return node
	}
	return &lazyyaml.Node{Value: n.Value}
}

// Every field of the objects that kubectl described must come back from its text.
func TestDescriptionsRoundTrip(t *testing.T) {
	lost := map[string]string{
		"PersistentVolumeClaim status.accessModes.0":   "",
		"Service status.loadBalancer.ingress.0.ipMode": "",
		"ConfigMap data.mode":                          "",
		"ConfigMap data..env":                          "",
		"ConfigMap binaryData.blob":                    "",
		"Secret data.token":                            "",
		"Secret data.user":                             "",
		"HelmRelease status.conditions.1.message":      "Helm install failed: 1 error occurred:\n* timed out\n\nLast Helm logs:\n\n2026-01-02T03:00:59Z: waiting",
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(fixture(t, "described.yaml")), &doc); err != nil {
		t.Fatal(err)
	}
	// Only a RoleBinding's description lacks the namespace.
	c := collect("kubectl describe -n shop.txt", fixture(t, "described.txt"))
	for _, original := range fromYAML(&doc).Kids[0].Kids {
		got := flatten(find(t, c, idOf(original)))
		for path, want := range flatten(original) {
			if instead, ok := lost[original.Str("kind")+" "+path]; ok {
				want = instead
			}
			if got[path] != want {
				t.Errorf("%s: %s is %q, want %q", idOf(original), path, got[path], want)
			}
		}
	}
}

func TestServiceImpliesEndpoints(t *testing.T) {
	described := fixture(t, "described.txt")
	expect(t, find(t, collect("d.txt", described), "Endpoints/shop/web"),
		"subsets.0.addresses.0.ip=10.0.0.5; subsets.0.ports.0.name=http; subsets.0.ports.0.port=8080; subsets.1.ports.0.protocol=UDP")
	c := collect("d.txt", described, "e.txt", aligned("NAME|ENDPOINTS|AGE", "web|<none>|1m"))
	expect(t, find(t, c, "Endpoints/shop/web"), "subsets=[]")
}

func TestDataIsNeverKept(t *testing.T) {
	old := "Name:         old\nNamespace:    shop\nAnnotations:  kubectl.kubernetes.io/last-applied-configuration={\"k\":\"do-not-keep\"}\n" +
		"              a=b\n\nData\n====\nk:\n----\ndo-not-keep\n"
	token := "Name:         token\nNamespace:    shop\nAnnotations:  token-secret.value: do-not-keep\n\nType:  Opaque\n\nData\n====\n"
	c := collect("d.txt", fixture(t, "described.txt"), "old.txt", old, "token.txt", token)
	for _, object := range c.Objects() {
		walk("", object, func(path string, n *lazyyaml.Node) {
			if strings.Contains(n.Value+n.Text, "do-not-keep") {
				t.Errorf("%s keeps data at %s", idOf(object), path)
			}
		})
	}
	for id, want := range map[string]string{"ConfigMap/shop/conf": "[.env mode]", "Secret/shop/db": "[token user]", "ConfigMap/shop/old": "[k]"} {
		var keys []string
		for _, member := range find(t, c, id).Items("data") {
			keys = append(keys, member.Key)
		}
		if slices.Sort(keys); fmt.Sprint(keys) != want {
			t.Errorf("%s has the keys %v, want %s", id, keys, want)
		}
	}
}

func TestErrorLines(t *testing.T) {
	c := collect("d.txt", fixture(t, "described.txt"))
	pod := find(t, c, "Pod/shop/web-1")
	status := pod.Items("status", "containerStatuses")[0]
	for want, n := range map[string]*lazyyaml.Node{
		"Name: web-1":              pod,
		"Reason: CrashLoopBackOff": status,
		"Reason: Error":            status.Get("lastState", "terminated"),
		"Exit Code: 2":             status.Get("lastState", "terminated", "exitCode"),
		"Ready False":              pod.Items("status", "conditions")[0],
		"Message: Helm install failed: 1 error occurred:": find(t, c, "HelmRelease/shop/app").Items("status", "conditions")[1],
	} {
		if got := strings.Join(strings.Fields(n.Text), " "); got != want {
			t.Errorf("quoted %q, want %q", got, want)
		}
	}
}

func TestDescriptionVariants(t *testing.T) {
	const head = "Name:       x\nNamespace:  ns\n"
	tests := []struct{ name, path, text, id, claims string }{
		{"terminating", "d.txt", head + "Node:       <none>\nStatus:     Terminating (lasts 5m)\n", "Pod/ns/x",
			"metadata.deletionTimestamp=unknown; status.phase=; spec.nodeName="},
		{"named ports", "d.txt", head + "Containers:\n  c:\n    Ports:  80/TCP (http), 81/TCP\n", "Pod/ns/x",
			"spec.containers.0.ports.0.name=http; spec.containers.0.ports.1.containerPort=81; status.containerStatuses.0.name="},
		{"tabs", "d.txt", "Name:\t\tx\nNamespace:\tns\nNode:\t\tn1/10.0.0.1\nLabels:\t\ta=b\n\t\tc=d\n", "Pod/ns/x", "spec.nodeName=n1; metadata.labels.c=d"},
		{"kind from the folder", "report/helmreleases/ns/x/describe.txt", head + "Conditions:\n  Type    Status   Message\n  Ready   False    no chart\n",
			"HelmRelease/ns/x", "status.conditions.0.message=no chart"},
		{"content beats the name", "pods.txt", head + "Subsets:\nEvents:  <none>\n", "Endpoints/ns/x", "subsets=[]"},
		{"lookalike", "kubectl-describe-rc.txt", head + "Replicas:     1 current / 2 desired\nPods Status:  1 Running / 0 Waiting\n",
			"ReplicationController/ns/x", "spec.replicas=2"},
		{"cluster-scoped custom resource", "kubectl-describe-foos-n-ns.txt", "Name:         x\nNamespace:    \nAPI Version:  a/v1\nKind:         FooBar\n",
			"FooBar//x", "apiVersion=a/v1"},
		{"finished job", "d.txt", head + "Completed At:   Fri, 02 Jan 2026 04:00:00 +0100\nPods Statuses:  0 Running / 1 Succeeded / 2 Failed\n", "Job/ns/x",
			"status.completionTime=2026-01-02T03:00:00Z; status.conditions.0.type=Complete; status.failed=2"},
		{"quota of a namespace", "d.txt", "Name:    ns\nLabels:  <none>\n\nResource Quotas\n Name:     q\n Resource  Used  Hard\n --------  ---   ---\n pods      1     2\n",
			"ResourceQuota/ns/q", "status.used.pods=1; status.hard.pods=2"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { expect(t, find(t, collect(test.path, test.text), test.id), test.claims) })
	}
}
