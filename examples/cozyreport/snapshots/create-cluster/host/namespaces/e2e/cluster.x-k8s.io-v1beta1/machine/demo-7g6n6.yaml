apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: demo-7g6n6
  namespace: e2e
  creationTimestamp: 2026-09-17T10:02:09Z
  ownerReferences:
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    kind: KubeadmControlPlane
    name: demo
    controller: true
spec:
  clusterName: demo
status:
  phase: Running
  nodeRef:
    name: demo-7g6n6
  conditions:
  - type: NodeHealthy
    status: 'True'
    lastTransitionTime: 2026-09-17T10:03:40Z
  - type: APIServerPodHealthy
    status: 'False'
    reason: PodProvisioning
    message: Waiting for startup or readiness probes
    lastTransitionTime: 2026-09-17T10:03:44Z
