package kubetext

import "strings"

// The kinds that are treated in more than one place.
const (
	kindConfigMap      = "ConfigMap"
	kindCronJob        = "CronJob"
	kindDaemonSet      = "DaemonSet"
	kindDeployment     = "Deployment"
	kindEndpoints      = "Endpoints"
	kindEndpointSlice  = "EndpointSlice"
	kindEvent          = "Event"
	kindAutoscaler     = "HorizontalPodAutoscaler"
	kindIngress        = "Ingress"
	kindJob            = "Job"
	kindLimitRange     = "LimitRange"
	kindNamespace      = "Namespace"
	kindNetworkPolicy  = "NetworkPolicy"
	kindNode           = "Node"
	kindVolume         = "PersistentVolume"
	kindClaim          = "PersistentVolumeClaim"
	kindPod            = "Pod"
	kindReplicaSet     = "ReplicaSet"
	kindQuota          = "ResourceQuota"
	kindRoleBinding    = "RoleBinding"
	kindSecret         = "Secret"
	kindService        = "Service"
	kindServiceAccount = "ServiceAccount"
	kindStatefulSet    = "StatefulSet"
	kindStorageClass   = "StorageClass"
)

// catalogue has a line for each API group: its version, or a bare "/" after the group where that
// varies between installations, and then its kinds. A star marks a kind without namespaces, and
// short names follow a colon.
const catalogue = `
v1 Pod:po Service:svc Endpoints:ep Event:ev ConfigMap:cm Secret ServiceAccount:sa PersistentVolumeClaim:pvc
v1 ResourceQuota:quota LimitRange:limits ReplicationController:rc *Node:no *Namespace:ns *PersistentVolume:pv *ComponentStatus:cs
apps/v1 Deployment:deploy ReplicaSet:rs StatefulSet:sts DaemonSet:ds ControllerRevision
batch/v1 Job CronJob:cj
autoscaling/v2 HorizontalPodAutoscaler:hpa
policy/v1 PodDisruptionBudget:pdb
discovery.k8s.io/v1 EndpointSlice
networking.k8s.io/v1 Ingress:ing NetworkPolicy:netpol *IngressClass
storage.k8s.io/v1 *StorageClass:sc *VolumeAttachment *CSIDriver *CSINode
rbac.authorization.k8s.io/v1 Role RoleBinding *ClusterRole *ClusterRoleBinding
coordination.k8s.io/v1 Lease
scheduling.k8s.io/v1 *PriorityClass:pc
certificates.k8s.io/v1 *CertificateSigningRequest:csr
apiregistration.k8s.io/v1 *APIService
apiextensions.k8s.io/v1 *CustomResourceDefinition:crd
admissionregistration.k8s.io/v1 *ValidatingWebhookConfiguration *MutatingWebhookConfiguration
snapshot.storage.k8s.io/ VolumeSnapshot *VolumeSnapshotContent
gateway.networking.k8s.io/ Gateway HTTPRoute TLSRoute GRPCRoute *GatewayClass
helm.toolkit.fluxcd.io/ HelmRelease:hr
kustomize.toolkit.fluxcd.io/ Kustomization:ks
source.toolkit.fluxcd.io/ HelmRepository:helmrepo GitRepository:gitrepo OCIRepository:ocirepo HelmChart ExternalArtifact
cert-manager.io/ Certificate:cert CertificateRequest Issuer *ClusterIssuer
acme.cert-manager.io/ Order Challenge
kubevirt.io/ VirtualMachine:vm VirtualMachineInstance:vmi VirtualMachineInstanceMigration:vmim KubeVirt
cdi.kubevirt.io/ DataVolume:dv
cluster.x-k8s.io/ Machine MachineSet MachineDeployment:md MachinePool MachineHealthCheck:mhc
controlplane.cluster.x-k8s.io/ KubeadmControlPlane:kcp KamajiControlPlane
bootstrap.cluster.x-k8s.io/ KubeadmConfig
infrastructure.cluster.x-k8s.io/ KubevirtCluster KubevirtMachine DockerCluster DockerMachine
kamaji.clastix.io/ TenantControlPlane:tcp *DataStore
cozystack.io/ *Package *PackageSource *ApplicationDefinition
config.openshift.io/ *ClusterOperator:co *ClusterVersion
`

type kindInfo struct {
	kind, group   string
	apiVersion    string
	clusterScoped bool
}

// kinds is keyed by every lower-case spelling of a kind: singular, plural and short.
var kinds = indexCatalogue()

func indexCatalogue() map[string]kindInfo {
	index := map[string]kindInfo{}
	for entry := range strings.Lines(strings.TrimSpace(catalogue)) {
		words := strings.Fields(entry)
		var info kindInfo
		if group, _, ok := strings.Cut(words[0], "/"); ok {
			info.group = group
		}
		if !strings.HasSuffix(words[0], "/") {
			info.apiVersion = words[0]
		}
		for _, word := range words[1:] {
			word, info.clusterScoped = strings.CutPrefix(word, "*")
			kind, short, hasShort := strings.Cut(word, ":")
			info.kind = kind
			singular := strings.ToLower(kind)
			index[singular], index[plural(singular)] = info, info
			if hasShort {
				index[short], index[plural(short)] = info, info
			}
		}
	}
	return index
}

func plural(word string) string {
	switch {
	case strings.HasSuffix(word, "s"):
		return word + "es"
	case strings.HasSuffix(word, "y") && !strings.HasSuffix(word, "ay"):
		return word[:len(word)-1] + "ies"
	}
	return word + "s"
}

func infoOf(kind string) kindInfo { return kinds[strings.ToLower(kind)] }

// knownKind returns the kind of a resource such as "pods" or "deployment.apps", if it is in the catalogue.
func knownKind(resource string) string {
	name, _, _ := strings.Cut(resource, ".")
	return infoOf(name).kind
}

// kindOfResource guesses the singular of a resource that is not in the catalogue.
func kindOfResource(resource string) string {
	if kind := knownKind(resource); kind != "" {
		return kind
	}
	name, _, _ := strings.Cut(resource, ".")
	switch {
	case strings.HasSuffix(name, "ies"):
		name = strings.TrimSuffix(name, "ies") + "y"
	case strings.HasSuffix(name, "sses"):
		name = strings.TrimSuffix(name, "es")
	case !strings.HasSuffix(name, "ss"):
		name = strings.TrimSuffix(name, "s")
	}
	return spellKind(name)
}

// spellKind restores the capitals of a singular such as "replicaset.apps", as far as they are known.
func spellKind(singular string) string {
	name, _, _ := strings.Cut(singular, ".")
	if kind := knownKind(name); strings.EqualFold(kind, name) {
		return kind
	}
	if !isName(name) {
		return ""
	}
	return strings.ToUpper(name[:1]) + name[1:]
}
