package testlog

import "strings"

// knownKinds lists the kinds that tests wait for, each with its short names.
const knownKinds = `
Pod:po Service:svc Endpoints:ep EndpointSlice Namespace:ns Node:no ConfigMap:cm Secret ServiceAccount:sa
PersistentVolume:pv PersistentVolumeClaim:pvc ReplicationController:rc ResourceQuota:quota StorageClass:sc
Deployment:deploy StatefulSet:sts DaemonSet:ds ReplicaSet:rs Job CronJob:cj Ingress:ing IngressClass NetworkPolicy:netpol
HorizontalPodAutoscaler:hpa PodDisruptionBudget:pdb CustomResourceDefinition:crd:crds APIService Lease
CertificateSigningRequest:csr VolumeAttachment VolumeSnapshot ValidatingWebhookConfiguration MutatingWebhookConfiguration
Gateway:gtw GatewayClass HTTPRoute TLSRoute
HelmRelease:hr HelmChart:hc HelmRepository:helmrepo GitRepository:gitrepo OCIRepository:ocirepo Kustomization:ks ExternalArtifact
Certificate:cert:certs CertificateRequest:cr Issuer ClusterIssuer
Cluster:cl ClusterClass:cc Machine:ma MachineSet:ms MachineDeployment:md MachinePool:mp MachineHealthCheck:mhc
KubeadmControlPlane:kcp KubeadmConfig KamajiControlPlane:ktcp TenantControlPlane:tcp DataStore KubevirtCluster KubevirtMachine
VirtualMachine:vm:vms VirtualMachineInstance:vmi:vmis DataVolume:dv:dvs KubeVirt:kv CDI
Package PackageSource Tenant Kubernetes Postgres Redis VMInstance VMDisk Bucket BucketClaim BucketAccess
EtcdCluster LinstorCluster LinstorSatellite VMCluster VLCluster VMAlert VMAlertmanager VMAgent`

var kindByName = indexKinds()

func indexKinds() map[string]string {
	index := map[string]string{}
	for entry := range strings.FieldsSeq(knownKinds) {
		names := strings.Split(entry, ":")
		for _, name := range names {
			index[strings.ToLower(name)] = names[0]
		}
	}
	return index
}

// kindOf returns the kind of a resource as kubectl takes or prints it: "hr", "helmreleases.helm.toolkit.fluxcd.io".
// For one that it does not know, it makes a guess and returns false.
func kindOf(resource string) (kind string, known bool) {
	resource, _, _ = strings.Cut(resource, ".")
	lower := strings.ToLower(resource)
	for _, name := range []string{lower, singular(lower), strings.TrimSuffix(lower, "es")} {
		if kind, ok := kindByName[name]; ok {
			return kind, true
		}
	}
	if resource != lower || resource == "" {
		return resource, false
	}
	return strings.ToUpper(lower[:1]) + singular(lower)[1:], false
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
