// Package kinds knows Kubernetes kinds by the names that kubectl takes and prints.
package kinds

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/markup"
)

// catalogue has a line for each API group: its version, or a bare "/" after the group where that
// varies between installations, and then its kinds. A star marks a kind without namespaces, and
// short names follow a colon. Lines that start with "?" list kinds whose group cannot be told.
// A "?" before one kind marks it as vague too, and a "!" marks one that has a meaning to the diagnosis.
const catalogue = `
v1 !Pod:po !Service:svc !Endpoints:ep Event:ev !ConfigMap:cm !Secret ServiceAccount:sa PersistentVolumeClaim:pvc
v1 ResourceQuota:quota LimitRange:limits ReplicationController:rc !*Node:no !*Namespace:ns *PersistentVolume:pv *ComponentStatus:cs
apps/v1 !Deployment:deploy !ReplicaSet:rs !StatefulSet:sts !DaemonSet:ds ControllerRevision
batch/v1 !Job CronJob:cj
autoscaling/v2 HorizontalPodAutoscaler:hpa
policy/v1 PodDisruptionBudget:pdb
discovery.k8s.io/v1 EndpointSlice
networking.k8s.io/v1 !Ingress:ing NetworkPolicy:netpol *IngressClass
storage.k8s.io/v1 *StorageClass:sc *VolumeAttachment *CSIDriver *CSINode
rbac.authorization.k8s.io/v1 Role RoleBinding *ClusterRole *ClusterRoleBinding
coordination.k8s.io/v1 Lease
scheduling.k8s.io/v1 *PriorityClass:pc
certificates.k8s.io/v1 *CertificateSigningRequest:csr
apiregistration.k8s.io/v1 *APIService
apiextensions.k8s.io/v1 *CustomResourceDefinition:crd
admissionregistration.k8s.io/v1 *ValidatingWebhookConfiguration *MutatingWebhookConfiguration
snapshot.storage.k8s.io/ VolumeSnapshot *VolumeSnapshotContent
gateway.networking.k8s.io/ Gateway:gtw HTTPRoute TLSRoute GRPCRoute *GatewayClass
helm.toolkit.fluxcd.io/ !HelmRelease:hr
kustomize.toolkit.fluxcd.io/ Kustomization:ks
source.toolkit.fluxcd.io/ HelmRepository:helmrepo GitRepository:gitrepo OCIRepository:ocirepo HelmChart:hc ExternalArtifact
cert-manager.io/ !Certificate:cert CertificateRequest:cr Issuer *ClusterIssuer
acme.cert-manager.io/ Order Challenge
kubevirt.io/ !VirtualMachine:vm VirtualMachineInstance:vmi VirtualMachineInstanceMigration:vmim KubeVirt:kv
cdi.kubevirt.io/ DataVolume:dv
cluster.x-k8s.io/ !?Cluster:cl !Machine:ma !MachineSet:ms !MachineDeployment:md MachinePool:mp MachineHealthCheck:mhc ClusterClass:cc
controlplane.cluster.x-k8s.io/ KubeadmControlPlane:kcp KamajiControlPlane:ktcp
bootstrap.cluster.x-k8s.io/ KubeadmConfig
infrastructure.cluster.x-k8s.io/ KubevirtCluster KubevirtMachine DockerCluster DockerMachine
kamaji.clastix.io/ TenantControlPlane:tcp *DataStore
cozystack.io/ *Package *PackageSource *ApplicationDefinition
config.openshift.io/ *ClusterOperator:co *ClusterVersion
objectstorage.k8s.io/ !?Bucket BucketClaim BucketAccess
? CDI Tenant Kubernetes Postgres Redis VMInstance VMDisk
? EtcdCluster LinstorCluster LinstorSatellite VMCluster VLCluster VMAlert VMAlertmanager VMAgent
`

// Info describes a kind. The zero value stands for one that is not known.
type Info struct {
	Kind, Group string
	// APIVersion is empty where it varies.
	APIVersion    string
	ClusterScoped bool
	// Vague marks a kind that several groups have, or that is an everyday word, such as Cluster.
	Vague bool
	// reserved marks a kind whose bare name stands for this group's alone.
	reserved bool
}

// byName is keyed by every lower-case spelling of a kind: singular, plural and short.
var byName = indexCatalogue()

func indexCatalogue() map[string]Info {
	index := map[string]Info{}
	for entry := range strings.Lines(strings.TrimSpace(catalogue)) {
		words := strings.Fields(entry)
		var info Info
		if group, _, ok := strings.Cut(words[0], "/"); ok {
			info.Group = group
		}
		if words[0] != "?" && !strings.HasSuffix(words[0], "/") {
			info.APIVersion = words[0]
		}
		for _, word := range words[1:] {
			word, info.reserved = strings.CutPrefix(word, "!")
			word, info.Vague = strings.CutPrefix(word, "?")
			info.Vague = info.Vague || words[0] == "?"
			word, info.ClusterScoped = strings.CutPrefix(word, "*")
			info.Kind, _, _ = strings.Cut(word, ":")
			for name := range strings.SplitSeq(strings.ToLower(word), ":") {
				index[name], index[markup.Plural(2, name)] = info, info
			}
		}
	}
	return index
}

// Lookup finds a resource such as "hr", "Pod" or "deployments.apps".
func Lookup(resource string) Info {
	name, _, _ := strings.Cut(resource, ".")
	return byName[strings.ToLower(name)]
}

// Borrows reports whether a group's kind has the name of another that the diagnosis gives a meaning to, as Knative's Service does.
// Cozystack's applications are named for what they install, so all of them count.
func Borrows(kind, group string) bool {
	if !strings.Contains(group, ".") || kind == "" {
		return false
	}
	info := Lookup(kind)
	return info.reserved && info.Kind == kind && info.Group != group || group == "apps.cozystack.io"
}

// Certain returns the kind of a resource such as "pods" or "deployment.apps", if that is beyond doubt.
func Certain(resource string) string {
	if info := Lookup(resource); !info.Vague {
		return info.Kind
	}
	return ""
}

// Guess returns the kind of a resource, making it up from the name if it is not known.
func Guess(resource string) string {
	if info := Lookup(resource); info.Kind != "" {
		return info.Kind
	}
	name, _, _ := strings.Cut(resource, ".")
	if name == "" || name != strings.ToLower(name) {
		return name
	}
	return strings.ToUpper(name[:1]) + singular(name)[1:]
}

// Same reports whether a guessed kind may be the given one. A plural does not tell "Cache" from "Cach", nor "Redis" from "Redise".
func Same(guessed, kind string) bool {
	stem := func(word string) string { return strings.TrimRight(word, "eisy") }
	return strings.EqualFold(stem(guessed), stem(kind))
}

func singular(word string) string {
	switch {
	case len(word) <= len("ies") || strings.HasSuffix(word, "ss"):
		return word
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case strings.HasSuffix(word, "sses") || strings.HasSuffix(word, "xes") || strings.HasSuffix(word, "ches"):
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}
