apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: demo
  namespace: e2e
  creationTimestamp: 2026-09-17T10:02:04Z
spec:
  controlPlaneRef:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    kind: KubeadmControlPlane
    name: demo
status:
  phase: Provisioned
  conditions:
  - type: Ready
    status: 'True'
    lastTransitionTime: 2026-09-17T10:03:41Z
