id: node-lost
title: A node's kubelet has stopped reporting
class: infrastructure
about: The kubelet, or the whole machine, is gone. Every Pod on the node is a symptom.
for: [Node]
when:
  - check: condition(self, "Ready").status == "Unknown" && trouble(self).reason != "Terminating"
    says: The control plane no longer hears from the kubelet
    quote: condition(self, "Ready")
summary: The kubelet of {{self}} has stopped reporting.
remedy: Rerun. If it recurs, read the node's kubelet and kernel logs for that time; look first for memory exhaustion.
