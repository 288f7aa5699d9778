apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineSet
metadata:
  name: demo-workers-x2k4q
  namespace: e2e
  creationTimestamp: 2026-09-17T10:02:05Z
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachineDeployment
    name: demo-workers
    controller: true
spec:
  clusterName: demo
  replicas: 2
status:
  conditions:
  - type: MachinesCreated
    status: 'False'
    reason: PreflightCheckFailed
    message: KubeadmControlPlane e2e/demo is provisioning ("ControlPlaneIsStable" preflight check failed)
    lastTransitionTime: 2026-09-17T10:02:05Z
