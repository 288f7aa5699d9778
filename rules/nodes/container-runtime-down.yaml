id: container-runtime-down
title: A node's container runtime is down
class: infrastructure
about: The kubelet reports, and cannot reach containerd or CRI-O.
for: [Node]
message: 'container runtime is down|container runtime not ready|PLEG is not healthy'
when:
  - check: condition(self, "Ready").status == "False"
supports:
  - check: said(self, "\\.sock").found
    says: The runtime's socket does not answer
summary: The container runtime of {{self}} does not answer its kubelet.
remedy: Rerun. If it recurs, read the runtime's journal on that node.
