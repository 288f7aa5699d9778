apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: demo-workers
  namespace: e2e
  creationTimestamp: 2026-09-17T10:02:04Z
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    kind: Cluster
    name: demo
    controller: true
spec:
  clusterName: demo
  replicas: 2
status:
  phase: ScalingUp
  conditions:
  - type: Available
    status: 'False'
    reason: WaitingForAvailableMachines
    message: Minimum availability requires 2 replicas, current 0 available
    lastTransitionTime: 2026-09-17T10:02:05Z
