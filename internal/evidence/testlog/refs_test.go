package testlog

import "testing"

func TestRefsInText(t *testing.T) {
	for text, want := range map[string]string{
		"helm.toolkit.fluxcd.io/v2/HelmRelease @ a/b":                                      "HelmRelease a/b",
		"v1/Namespace @ a":                                                                 "Namespace /a",
		"v1/Pod @ a/*":                                                                     "Pod a/",
		"example.com/v1alpha1/WidgetSet/a/b.c":                                             "WidgetSet a/b.c",
		"v1/Node/worker-1":                                                                 "Node /worker-1",
		"resource Pod:a/: no resources matched":                                            "Pod a/",
		"timed out waiting for the condition on ingresses/a":                               "Ingress /a",
		"timed out waiting for the condition on backuppolicies/a":                          "Backuppolicy /a",
		`Waiting for daemon set "a" rollout to finish: 0 of 3`:                             "DaemonSet /a",
		`error: deployment "a" exceeded its progress deadline`:                             "Deployment /a",
		`Error from server (NotFound): widgets.example.com "a" not found`:                  "Widget /a",
		"timeout waiting for: [HelmRelease/a/b status: 'InProgress', Job/a/c status: 'x']": "HelmRelease a/b, Job a/c",
		"Timed out waiting for Cluster a/b to provision":                                   "Cluster a/b",
		"Timed out waiting for 3 ready replicas for MachinePool a/b.":                      "MachinePool a/b",
		"Timed out waiting for 3 control plane machines to exist":                          "Machine /",
		`error while waiting for pod "a" in namespace "b"`:                                 "Pod b/a",
		"=== node-join failed: fewer than 2 tenant nodes Ready within 12m":                 "MachineDeployment /",
		`key "a" not found`:                                                                "",
		"there is no read/write access to the file a/b":                                    "",
		"hr/ingress hr/monitoring":                                                         "",
	} {
		if got := describeRefs(refsInText(text)...); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestRefsInCommand(t *testing.T) {
	for command, want := range map[string]string{
		"kubectl wait hr/a hr/b -n c --for=condition=ready":                          "HelmRelease c/a, HelmRelease c/b",
		"kubectl --kubeconfig k -n=c wait --for condition=Ready --timeout 1m po a b": "Pod c/a, Pod c/b",
		"kubectl wait hr --all -A --timeout=15m":                                     "HelmRelease /",
		"kubectl wait pods -l 'app in (a, b)' --namespace c":                         "Pod c/",
		"kubectl wait machinedeployments.cluster.x-k8s.io/a 2>&1 | tee log":          "MachineDeployment /a",
		`kubectl -n "$ns" wait "vmi/$name" --for=condition=Ready`:                    "VirtualMachineInstance /",
		"/usr/bin/kubectl rollout status sts a -n b":                                 "StatefulSet b/a",
		"timeout 9 sh -ec 'until kubectl get tcp a -n b >/dev/null; do :; done'":     "TenantControlPlane b/a",
		"kubectl wait -f app.yaml --for=condition=Ready":                             "",
		"kubectl get $kind a":  "",
		"kubectl delete pod a": "Pod /a",
	} {
		if got := describeRefs(parseCommand(command).targets...); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
