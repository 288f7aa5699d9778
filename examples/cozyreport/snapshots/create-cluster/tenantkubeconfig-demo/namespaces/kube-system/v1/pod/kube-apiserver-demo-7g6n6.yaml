apiVersion: v1
kind: Pod
metadata:
  name: kube-apiserver-demo-7g6n6
  namespace: kube-system
  creationTimestamp: 2026-09-17T10:03:24Z
  managedFields:
  - manager: kubelet
    operation: Update
    subresource: status
    time: 2026-09-17T10:03:53Z
spec:
  containers:
  - name: kube-apiserver
    image: registry.k8s.io/kube-apiserver:v1.34.1
status:
  phase: Running
  conditions:
  - type: Ready
    status: 'True'
    lastTransitionTime: 2026-09-17T10:03:49Z
