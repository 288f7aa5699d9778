package kubectl

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
)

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

// kindOfResource guesses the singular of a resource that is not known.
func kindOfResource(resource string) string {
	if kind := kinds.Guess(resource); isName(kind) {
		return kind
	}
	return ""
}

// spellKind restores the capitals of a singular such as "replicaset.apps", as far as they are known.
func spellKind(singular string) string {
	name, _, _ := strings.Cut(singular, ".")
	if kind := kinds.Lookup(name).Kind; strings.EqualFold(kind, name) {
		return kind
	}
	if !isName(name) {
		return ""
	}
	return strings.ToUpper(name[:1]) + name[1:]
}
