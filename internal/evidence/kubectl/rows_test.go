package kubectl

import (
	"strings"
	"testing"
)

const podHeader = "NAME|READY|STATUS|RESTARTS|AGE"

func TestRows(t *testing.T) {
	tests := []struct{ path, header, row, id, claims string }{
		{"", podHeader + "|IP|NODE|LABELS", "p|1/1|Running|2 (5m ago)|1d2h|10.0.0.1|n1|a=b,c=", "Pod//p",
			"metadata.ageSeconds=93600; metadata.creationTimestamp=; status.podIP=10.0.0.1; spec.nodeName=n1; metadata.labels.a=b; apiVersion=v1"},
		{"", "NAME|READY|UP-TO-DATE|AVAILABLE|AGE|CONTAINERS|IMAGES|SELECTOR", "d|1/3|2|1|5m|a,b|a:1,b:2|app=d,x!=y", "Deployment//d",
			"spec.replicas=3; status.readyReplicas=1; spec.template.spec.containers.1.image=b:2; spec.selector.matchExpressions.0.operator=NotIn"},
		{"", "NAME|DESIRED|CURRENT|READY|AGE", "r|3|2|1|5m", "ReplicaSet//r", "spec.replicas=3; status.replicas=2; status.readyReplicas=1"},
		{"", "NAME|READY|AGE", "s|0/2|5m", "StatefulSet//s", "spec.replicas=2"},
		{"clusterissuers.txt", "NAME|READY|AGE", "s|False|5m", "ClusterIssuer//s", "status.conditions.0.status=False"},
		{"", "NAME|DESIRED|CURRENT|READY|UP-TO-DATE|AVAILABLE|NODE SELECTOR|AGE", "d|3|3|2|3|2|os=linux|5m", "DaemonSet//d", "status.numberReady=2"},
		{"", "NAME|STATUS|COMPLETIONS|DURATION|AGE", "j|Failed|0/1|3m|5m", "Job//j", "status.conditions.0.type=Failed; spec.completions=1"},
		{"", "NAME|SCHEDULE|SUSPEND|ACTIVE|LAST SCHEDULE|AGE", "c|*/5 * * * *|True|0|<none>|5m", "CronJob//c", "spec.schedule=*/5 * * * *; spec.suspend=true"},
		{"", "NAME|TYPE|CLUSTER-IP|EXTERNAL-IP|PORT(S)|AGE", "s|LoadBalancer|10.96.0.1|<pending>|80:30080/TCP,53/UDP|5m", "Service//s",
			"spec.ports.0.nodePort=30080; spec.ports.1.protocol=UDP; status.loadBalancer.ingress.0.ip="},
		{"", "NAME|TYPE|CLUSTER-IP|EXTERNAL-IP|PORT(S)|AGE", "s|ExternalName|<none>|example.com|<none>|5m", "Service//s", "spec.externalName=example.com"},
		{"", "NAME|ENDPOINTS|AGE", "e|[fd00::1]:80,[fd00::2]:80 + 4 more...|5m", "Endpoints//e", "subsets.0.addresses.1.ip=fd00::2; subsets.0.ports.1.port="},
		{"", "NAME|ENDPOINTS|AGE", "e||5m", "Endpoints//e", "subsets=[]; metadata.ageSeconds=300"},
		{"", "NAME|ADDRESSTYPE|PORTS|ENDPOINTS|AGE", "e|IPv4|80|10.0.0.1|5m", "EndpointSlice//e", "endpoints.0.addresses.0=10.0.0.1; ports.0.port=80"},
		{"", "NAME|CLASS|HOSTS|ADDRESS|PORTS|AGE", "i|nginx|a.example||80|5m", "Ingress//i", "spec.rules.0.host=a.example"},
		{"get-nodes-n-ns.txt", "NAME|STATUS|ROLES|AGE|VERSION", "n|NotReady,SchedulingDisabled|<none>|2y5d|v1.30.0", "Node//n",
			"status.conditions.0.status=False; spec.unschedulable=true"},
		{"", "NAME|STATUS|AGE", "ns|Terminating|5m", "Namespace//ns", "status.phase=Terminating; metadata.deletionTimestamp=unknown"},
		{"", "NAME|STATUS|VOLUME|CAPACITY|ACCESS MODES|STORAGECLASS|AGE", "c|Pending||||fast|5m", "PersistentVolumeClaim//c", "spec.storageClassName=fast; spec.volumeName="},
		{"", "NAME|PROVISIONER|AGE", "fast (default)|csi|5m", "StorageClass//fast", "metadata.annotations.storageclass.kubernetes.io/is-default-class=true"},
		{"", "NAME|AGE|REQUEST|LIMIT", "q|5m|pods: 4/4, requests.cpu: 1/2|", "ResourceQuota//q", "status.used.requests.cpu=1; spec.hard.pods=4"},
		{"", "NAME|ROLE|AGE|USERS|GROUPS|SERVICEACCOUNTS", "b|Role/r|5m|||ns/sa", "RoleBinding//b", "roleRef.name=r; subjects.0.namespace=ns"},
		{"", "NAMESPACE|NAME|AGE|READY|STATUS", "ns|h|5m|False|Helm install failed:  größer", "HelmRelease/ns/h", "status.conditions.0.message=Helm install failed:  größer"},
		{"kustomizations.txt", "NAME|AGE|READY|STATUS", "k|5m||", "Kustomization//k", "status.conditions.0.type="},
		{"vms.txt", "NAME|AGE|STATUS|READY", "v|5m|ErrorUnschedulable|False", "VirtualMachine//v", "status.printableStatus=ErrorUnschedulable"},
		{"", "NAME|CLUSTER|NODENAME|PROVIDERID|PHASE|AGE|VERSION", "m|c||x://1|Provisioned|5m|v1.30.0", "Machine//m",
			"status.phase=Provisioned; spec.providerID=x://1; status.nodeRef.name="},
		{"", "NAME|SERVICE|AVAILABLE|AGE", "v1.a.io|ns/api|False (MissingEndpoints)|5m", "APIService//v1.a.io",
			"status.conditions.0.type=Available; status.conditions.0.reason=MissingEndpoints; spec.service.name=api"},
		{"", "NAME|AGE|SIGNERNAME|REQUESTOR|CONDITION", "c|5m|s|u|Approved,Issued", "CertificateSigningRequest//c", "status.conditions.0.type=Approved; status.conditions.1.type="},
		{"backuppolicies.txt", "NAME|STATUS|AGE", "b|Failed|5m", "Backuppolicy//b", "status.phase=Failed"},
		{"", "NAME|READY|AGE", "statefulset.apps/s|0/2|5m", "StatefulSet//s", "apiVersion=apps/v1"},
		{"kubectl_get_pods_-o_wide_--namespace_my-ns", podHeader, "p|1/1|Running|0|5m", "Pod/my-ns/p", "status.phase=Running"},
		{"kubectl-n-my-ns-get-pods-tail-n-5.txt", podHeader, "p|1/1|Running|0|5m", "Pod/my-ns/p", "status.phase=Running"},
		{"dump/namespaces/ns/pods.txt", podHeader, "p|1/1|Running|0|5m", "Pod/ns/p", "status.phase=Running"},
	}
	for _, test := range tests {
		t.Run(test.id, func(t *testing.T) {
			expect(t, find(t, collect(test.path, aligned(test.header, test.row)), test.id), test.claims)
		})
	}
}

func TestPodStatusColumn(t *testing.T) {
	long := strings.NewReplacer("phase", "status.phase", "init.", "status.initContainerStatuses.0.",
		"first.", "status.containerStatuses.0.", "second.", "status.containerStatuses.1.", "condition.", "status.conditions.0.")
	for cells, claims := range map[string]string{
		"2/2|Running|0":                   "phase=Running; condition.status=True; first.ready=true; second.state.running={}",
		"1/2|Running|0":                   "condition.status=False; first.ready=false; second.ready=true",
		"1/2|CrashLoopBackOff|7 (1m ago)": "phase=Running; first.state.waiting.reason=CrashLoopBackOff; first.restartCount=7; second.restartCount=0",
		"0/1|ImagePullBackOff|0":          "phase=Pending; first.state.waiting.reason=ImagePullBackOff",
		"0/1|OOMKilled|3":                 "phase=Running; first.state.terminated.reason=OOMKilled",
		"0/1|ExitCode:3|0":                "phase=Failed; first.state.terminated.exitCode=3",
		"0/1|Completed|0":                 "phase=Succeeded; condition.reason=PodCompleted",
		"0/1|Init:Error|2":                "phase=Pending; init.state.terminated.reason=Error; init.restartCount=2",
		"0/1|Init:0/2|0":                  "phase=Pending; condition.type=Initialized; init.state.waiting.reason=",
		"0/1|OutOfcpu|0":                  "phase=Failed; status.reason=OutOfcpu",
		"0/1|Pending|0":                   "phase=Pending; first.ready=",
		"1/1|Terminating|0":               "phase=; metadata.deletionTimestamp=unknown",
	} {
		t.Run(cells, func(t *testing.T) {
			expect(t, find(t, collect("", aligned(podHeader, "p|"+cells+"|5m")), "Pod//p"), long.Replace(claims))
		})
	}
}

func TestWhichRowsAreRead(t *testing.T) {
	pods := aligned(podHeader, "a|1/1|Running|0|5m")
	tests := []struct{ name, path, text, want string }{
		{"get all", "", aligned(podHeader, "pod/a|1/1|Running|0|5m") + "\n" + aligned("NAME|READY|AGE", "statefulset.apps/b|1/1|5m") +
			"\n" + aligned("NAME|URL|READY", "service.serving.knative.dev/c|u|True"), "Pod//a StatefulSet//b"},
		{"no gap between tables", "", pods + aligned("NAME|DATA|AGE", "b|1|5m"), "ConfigMap//b Pod//a"},
		{"echoed commands", "", "+ kubectl -n x get pods\n" + pods + "$ kubectl get hr --namespace=y\n" + aligned("NAME|AGE|READY", "b|5m|True"), "HelmRelease/y/b Pod/x/a"},
		{"columns that widen", "", pods + "a-much-longer-name   0/1   Error   0   5m\n", "Pod//a Pod//a-much-longer-name"},
		{"stray text", "", pods + "done\nall  pods  are  up  now\n", "Pod//a"},
		{"cut in a row", "", pods + "b      0/1     Crash", "Pod//a"},
		{"message with blank lines", "hr.txt", "NAME   AGE   READY   STATUS\na      5m    False   failed:\n\nlogs\nb      5m    True    ok\n", "HelmRelease//a HelmRelease//b"},
		{"no header", "", "ns   a   0/1   Error   3 (1m ago)   5m\nn1   Ready   <none>   5m   v1.30.0\nd   1/1   1   1   5m\n", "Deployment//d Node//n1 Pod/ns/a"},
		{"unknown kind", "out.txt", aligned("NAME|STATUS|AGE", "a|Failed|5m"), ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var ids []string
			for _, object := range collect(test.path, test.text).Objects() {
				ids = append(ids, idOf(object))
			}
			if got := strings.Join(ids, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
