//go:build unix

package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/testutil/controlplane"
)

const (
	shop = "/api/v1/namespaces/shop"

	widgetDefinition = `{metadata: {name: widgets.example.com}, spec: {group: example.com, scope: Namespaced,
		names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
		schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`
	widgets = "/apis/example.com/v1/namespaces/shop/widgets"
)

// TestRecordACluster has its parts share one API server, which takes seconds to start.
func TestRecordACluster(t *testing.T) {
	t.Parallel()
	server := controlplane.New(t)
	// This recorder is there before the cluster, and until after its replacement.
	whole := newRecordingRun(t, "--no-verdict", "sh").start()
	whole.write("kubeconfig", controlplane.Kubeconfig(server.URL, controlplane.AdminToken))
	server.Start()
	server.Create("/api/v1/namespaces", `{metadata: {name: shop}}`)
	kubelet := server.AddKubelet()
	whole.await(`\tlisted\ttest\tPod//`, `\tobject\ttest\tNamespace//shop\t`)

	c := testCluster{server, kubelet}
	t.Run("changes", c.recordsChangesAndNoHeartbeats)
	t.Run("secrets", c.writesNoSecret)
	t.Run("credential plugins", c.usesACredentialPlugin)
	t.Run("forbidden kinds", c.forbiddenKindsAreAGap)
	t.Run("workload clusters", c.followsWorkloadClusters)
	t.Run("kill", c.aKilledRecorderLeavesARecording)
	t.Run("verdict", c.findsAFailureThatHealed)
	t.Run("many logs", c.pollsTheLogsThatItDoesNotFollow)
	c.survivesARestartAndAReplacement(t, whole)
}

type testCluster struct {
	*controlplane.Server
	kubelet *controlplane.Kubelet
}

// record starts a recorder as the administrator, and returns when it watches the kinds that the tests use.
func (c testCluster) record(t testing.TB, args ...string) *recordingRun {
	t.Helper()
	r := newRecordingRun(t, args...).write("kubeconfig", controlplane.Kubeconfig(c.URL, controlplane.AdminToken)).start()
	return r.await(`\tlisted\ttest\tPod/`, `\tlisted\ttest\tNamespace/`, `\tlisted\ttest\tEvent/`, `\tlisted\ttest\tLease\.`)
}

// runPod makes a running Pod with one container, "app", which has logged a line.
func (c testCluster) runPod(namespace, name, line string) {
	c.Create("/api/v1/namespaces/"+namespace+"/pods", fmt.Sprintf(`{metadata: {name: %s}, spec: {nodeName: %s,
		containers: [{name: app, image: "example.com/app:1", resources: {limits: {memory: 64Mi}}}]}}`, name, controlplane.NodeName))
	c.kubelet.Log(namespace+"/"+name+"/app", line)
	c.setContainer(namespace, name, "True", `"restartCount": 0, "state": {"running": {"startedAt": "NOW"}}`)
}

func (c testCluster) setContainer(namespace, pod, ready, status string) {
	patch := fmt.Sprintf(`{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": %q, "lastTransitionTime": "NOW"}],
		"containerStatuses": [{"name": "app", "ready": %t, %s}]}}`, ready, ready == "True", status)
	c.Patch("/api/v1/namespaces/"+namespace+"/pods/"+pod+"/status", strings.ReplaceAll(patch, "NOW", time.Now().UTC().Format(time.RFC3339)))
}

func (c testCluster) recordsChangesAndNoHeartbeats(t *testing.T) {
	r := c.record(t, "sh")
	c.Create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", widgetDefinition)
	c.Create(widgets, `{apiVersion: example.com/v1, kind: Widget, metadata: {name: left}, status: {phase: One}}`)
	r.await(`Widget.example.com/shop/left\t.*"phase":"One"`)
	for i := range 5 {
		c.Patch(widgets+"/left", fmt.Sprintf(`{"metadata": {"labels": {"step": "s%d"}}}`, i))
	}
	c.Remove(widgets + "/left")

	const leases = "/apis/coordination.k8s.io/v1/namespaces/shop/leases"
	c.Create(leases, `{metadata: {name: leader}, spec: {holderIdentity: one}}`)
	for i := range 5 {
		c.Patch(leases+"/leader", fmt.Sprintf(`{"spec": {"renewTime": "2026-01-01T00:00:0%d.000000Z"}}`, i))
	}
	c.Patch(leases+"/leader", `{"spec": {"holderIdentity": "two"}}`)
	c.Create(shop+"/events", `{metadata: {name: left.1}, involvedObject: {kind: Widget, namespace: shop, name: left}, message: It is stuck}`)
	r.await(`\tdeleted\ttest\tWidget.example.com/shop/left\t`, `"holderIdentity":"two"`, `It is stuck`)

	r.say("exit 0").wantStatus(0)
	r.wantCount(`\tobject\ttest\tWidget.example.com/shop/left\t`, 6)
	r.wantCount(`Lease.coordination.k8s.io/shop/leader\t`, 2)
	r.wantCount(`It is stuck`, 1)
	if printed := r.read("stdout") + r.read("stderr"); printed != "" {
		t.Errorf("the recorder added to the output of a command that passed: %s", printed)
	}
}

func (c testCluster) writesNoSecret(t *testing.T) {
	c.Create(shop+"/secrets", `{metadata: {name: early}, stringData: {anything: planted-early, username: shop-owner}}`)
	r := newRecordingRun(t, "sh", "-s", "planted-early").write("kubeconfig", controlplane.Kubeconfig(c.URL, controlplane.AdminToken))
	r.Env = append(r.Env, "DEPLOY_TOKEN=planted-environment")
	r.start().await(`Secret/shop/early\t`)
	c.Create(shop+"/secrets", `{stringData: {blob: planted-late}, metadata: {name: late, annotations: {
		kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"x":"planted-applied"}}', other/copy: '{"x":"planted-copy"}'}}}`)
	c.Create(shop+"/configmaps", `{metadata: {name: settings}, data: {colour: planted-setting}, binaryData: {raw: cGxhbnRlZA==}}`)
	r.await(`Secret/shop/late\t.*"blob":"\[REDACTED\]"`)
	c.Create(shop+"/pods", `{metadata: {name: holder}, spec: {containers: [{name: app, image: app,
		args: [--password, planted-argument, --token=planted-flag, "postgres://app:planted-url@db/shop", planted-late],
		env: [{name: DB_PASSWORD, value: planted-variable}, {name: MODE, value: fast}]}]}}`)
	c.runPod("shop", "talker", "shop-owner logs in with planted-late")
	c.kubelet.Log("shop/talker/app", "-----BEGIN EC PRIVATE KEY-----", "planted", "-----END EC PRIVATE KEY-----", "over")
	r.say(`echo "$1 $DEPLOY_TOKEN ` + controlplane.AdminToken + `"; echo ::add-mask::planted-mask; echo planted-mask; echo done`)
	r.await(`ConfigMap/shop/settings\t.*"colour"`, `"MODE","value":"fast"`, `shop-owner logs in with \[REDACTED\]`, `\tover\n`, `\tdone\n`)

	r.say("exit 0").wantStatus(0)
	for _, secret := range []string{"planted", base64.StdEncoding.EncodeToString([]byte("plante")), controlplane.AdminToken} {
		r.wantCount(secret, 0)
	}
	if !strings.HasPrefix(r.read("stdout"), "planted-early planted-environment") {
		t.Errorf("the command's own output was changed: %s", r.read("stdout"))
	}
	c.Remove(shop + "/pods/holder")
	c.Remove(shop + "/pods/talker")
}

// usesACredentialPlugin has a plugin that fails until the user logs in.
func (c testCluster) usesACredentialPlugin(t *testing.T) {
	const plugin = `exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: cat, args: [login]}, as-uid:`
	r := newRecordingRun(t, "sh").write("kubeconfig", strings.Replace(controlplane.Kubeconfig(c.URL, ""), "token:", plugin, 1)).start()
	r.say("sleep 3; echo waited").await(`\twaited\n`)
	r.write("login", `{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential",
		"status": {"token": "`+controlplane.AdminToken+`"}}`).await(`\tup\t`)
	r.say("echo using " + controlplane.AdminToken + "; exit 0").wantStatus(0)
	r.wantCount(`\tusing \[REDACTED\]\n`, 1)
	if runs := strings.Count(r.read("stderr"), "\n"); runs == 0 || runs > 6 {
		t.Errorf("the plugin failed %d times", runs)
	}
}

func (c testCluster) forbiddenKindsAreAGap(t *testing.T) {
	const rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/shop"
	c.Create(rbac+"/roles", `{metadata: {name: viewer}, rules: [{apiGroups: [""], resources: [configmaps], verbs: [list, watch]}]}`)
	c.Create(rbac+"/rolebindings", `{metadata: {name: viewer}, roleRef: {kind: Role, name: viewer}, subjects: [{kind: User, name: viewer}]}`)
	r := newRecordingRun(t, "sh").write("kubeconfig", controlplane.Kubeconfig(c.URL, controlplane.ViewerToken)).start()
	c.Create(shop+"/configmaps", `{metadata: {name: visible}}`)
	r.await(`\tlisted\ttest\tConfigMap/shop/\t`, `ConfigMap/shop/visible\t`, `\tunlisted\ttest\tPod//\t.*forbidden`)
	r.say("exit 3").wantStatus(3)
	gaps := strings.Join(r.verdict().Gaps, "\n")
	if !strings.Contains(gaps, "The recorder could not list") || !strings.Contains(gaps, "outside the namespace `shop`") {
		t.Errorf("the gaps are:\n%s", gaps)
	}
}

func (c testCluster) followsWorkloadClusters(t *testing.T) {
	with, without := c.record(t, "--workload-clusters", "sh"), c.record(t, "sh")
	addCluster := func(name, kubeconfig string) {
		c.Create(shop+"/secrets", fmt.Sprintf(`{metadata: {name: %s-kubeconfig, labels: {cluster.x-k8s.io/cluster-name: %[1]s}},
			stringData: {value: %q}}`, name, kubeconfig))
	}
	// Under another spelling of its address, the one server stands for a second cluster.
	other := controlplane.Kubeconfig(c.URL+"/", controlplane.AdminToken)
	addCluster("tenant", other)
	addCluster("scripted", strings.Replace(other, "user: {token:", "user: {tokenFile: kubeconfig, token:", 1))
	with.await(`\tobject\ttenant\tNode//node-1\t`, "\tgap\t.*`scripted` was not recorded: its kubeconfig names a program or a file")
	without.await(`Secret/shop/scripted-kubeconfig`)
	with.say("exit 0").wantStatus(0)
	without.say("exit 0").wantStatus(0)
	with.wantCount(controlplane.AdminToken, 0)
	without.wantCount(`\ttenant\t`, 0)
}

func (c testCluster) aKilledRecorderLeavesARecording(t *testing.T) {
	r := c.record(t, "sh")
	c.runPod("shop", "ledger-0", "starting")
	c.kubelet.End("shop/ledger-0/app")
	c.setContainer("shop", "ledger-0", "False", `"restartCount": 0, "state": {"waiting": {"reason": "CrashLoopBackOff"}},
		"lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137, "finishedAt": "NOW"}}`)
	r.await(`OOMKilled`)
	r.must(syscall.Kill(-r.Process.Pid, syscall.SIGKILL))
	r.wantStatus(-1)
	c.Remove(shop + "/pods/ledger-0")

	if _, err := r.recorded(); err != nil {
		t.Errorf("gzip cannot read the recording: %v", err)
	}
	v := r.verdict()
	if len(v.Causes) == 0 || v.Causes[0].Rule != "oom-killed" || !strings.Contains(strings.Join(v.Gaps, "\n"), "the recorder was killed") {
		t.Errorf("the verdict is %+v", v)
	}
}

// findsAFailureThatHealed has the container recover, and its Pod and namespace go, before the failure is reported.
func (c testCluster) findsAFailureThatHealed(t *testing.T) {
	r := c.record(t, "sh")
	r.say("echo '=== RUN   TestImport'").await(`TestImport`)
	c.Create("/api/v1/namespaces", `{metadata: {name: e2e-import}}`)
	c.runPod("e2e-import", "cache-0", "loading the catalogue")
	r.await(`loading the catalogue`)
	c.kubelet.End("e2e-import/cache-0/app")
	c.kubelet.Log("e2e-import/cache-0/app", "second start")
	c.setContainer("e2e-import", "cache-0", "True", `"restartCount": 1, "state": {"running": {"startedAt": "NOW"}},
		"lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137, "finishedAt": "NOW"}}`)
	r.await(`\te2e-import/cache-0/app/1/\w+\tsecond start`)
	c.Remove("/api/v1/namespaces/e2e-import")
	c.Remove("/api/v1/namespaces/e2e-import/pods/cache-0")
	r.await(`\tdeleted\ttest\tPod/e2e-import/cache-0`)
	r.say(`echo '    import_test.go:31: kubectl -n e2e-import exec pod/cache-0 -- import: command terminated with exit code 137'`)
	r.say(`echo '--- FAIL: TestImport (2.00s)'; echo FAIL; exit 1`).wantStatus(1)

	r.wantCount(`loading the catalogue`, 1)
	if printed := r.read("stderr"); !strings.Contains(printed, "cache-0") || !strings.Contains(printed, "OOMKilled") {
		t.Errorf("the printed verdict is:\n%s", printed)
	}
}

func (c testCluster) pollsTheLogsThatItDoesNotFollow(t *testing.T) {
	const pods = 60
	r, followed := c.record(t, "sh"), c.kubelet.MostFollowing()
	for i := range pods {
		c.runPod("shop", fmt.Sprint("many-", i), "one of many")
	}
	r.eventually("each first line", func() bool { return r.count(`one of many`) >= pods })
	for i := range pods {
		c.kubelet.Log(fmt.Sprintf("shop/many-%d/app", i), "two of many")
	}
	r.eventually("each second line", func() bool { return r.count(`two of many`) >= pods })
	r.say("exit 0").wantStatus(0)
	r.wantCount(`of many`, 2*pods)
	// The recorder of the whole test follows its share as well.
	if most := c.kubelet.MostFollowing(); most <= followed || most > 2*48 {
		t.Errorf("%d logs were followed at once", most)
	}
}

func (c testCluster) survivesARestartAndAReplacement(t *testing.T, r *recordingRun) {
	r.await(`shop/many-0/app/.*two of many`)
	c.Crash()
	r.await(`\tdown\ttest\t\tThe API server could not be reached: `)
	c.kubelet.Log("shop/many-0/app", "during the outage")
	c.Start()
	c.Remove(shop + "/configmaps/settings")
	c.Create(widgets, `{apiVersion: example.com/v1, kind: Widget, metadata: {name: afterwards}}`)
	r.await(`during the outage`, `\tdeleted\ttest\tConfigMap/shop/settings`, `Widget.example.com/shop/afterwards`)
	// The watches had expired, and the new lists add only what changed.
	r.wantCount(`\tobject\ttest\tNamespace//shop\t`, 1)
	r.wantCount(`shop/many-0/app/.*of many`, 2)

	c.Delete()
	c.Start()
	r.await(`\tleft\ttest\t\tIt was replaced`, `\tobject\ttest-2\tNamespace//kube-system\t`)
	c.Delete()
	r.must(os.Remove(filepath.Join(r.Dir, "kubeconfig")))
	r.await(`\tleft\ttest-2\t\tIt was deleted`)
	r.say("exit 5").wantStatus(5)
	if printed := r.read("stderr"); strings.Count(printed, "\n") != 1 {
		t.Errorf("want only the line that names the recording, got:\n%s", printed)
	}
}
