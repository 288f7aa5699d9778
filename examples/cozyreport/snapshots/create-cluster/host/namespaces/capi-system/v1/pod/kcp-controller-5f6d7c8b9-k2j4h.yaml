apiVersion: v1
kind: Pod
metadata:
  name: kcp-controller-5f6d7c8b9-k2j4h
  namespace: capi-system
  creationTimestamp: 2026-09-17T09:51:30Z
spec:
  containers:
  - name: manager
    image: registry.k8s.io/cluster-api/kubeadm-control-plane-controller:v1.4.4
status:
  phase: Running
  conditions:
  - type: Ready
    status: 'True'
    lastTransitionTime: 2026-09-17T09:51:44Z
