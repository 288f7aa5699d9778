apiVersion: v1
kind: Node
metadata:
  name: demo-7g6n6
  creationTimestamp: 2026-09-17T10:03:18Z
status:
  conditions:
  - type: Ready
    status: 'True'
    lastTransitionTime: 2026-09-17T10:03:39Z
