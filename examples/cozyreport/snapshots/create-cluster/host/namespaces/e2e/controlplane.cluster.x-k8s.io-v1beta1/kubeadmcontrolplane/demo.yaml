apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: demo
  namespace: e2e
  creationTimestamp: 2026-09-17T10:02:04Z
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    kind: Cluster
    name: demo
    controller: true
spec:
  replicas: 1
  version: v1.34.1
status:
  readyReplicas: 1
  conditions:
  - type: ControlPlaneComponentsHealthy
    status: 'False'
    reason: ControlPlaneComponentsUnhealthy
    message: Following machines are reporting control plane info
    lastTransitionTime: 2026-09-17T10:03:44Z
