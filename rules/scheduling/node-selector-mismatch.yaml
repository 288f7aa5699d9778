id: node-selector-mismatch
title: No node matches the Pod's selector or affinity
class: defect
about: The Pod's `nodeSelector` or required node affinity names a label that no usable node has.
for: [Pod]
message: 'node\(s\) didn''t match (Pod''s node affinity|node selector)'
when:
  - check: size(blockers(self)) == 0
    otherwise: The Pod also waits for a node that is in trouble.
  - check: >-
      !wanted(self).exists(node, field(node, "spec.unschedulable").text == "true" ||
      items(field(node, "spec.taints")).exists(taint, !field(taint, "key").text.contains("kubernetes.io/")))
    otherwise: A node has the labels, and is cordoned or tainted.
supports:
  - check: '!self.gone && size(items(field(self, "spec.nodeSelector"))) > 0'
    says: Its selector
    quote: items(field(self, "spec.nodeSelector"))
summary: '{{self}} cannot be scheduled: no usable node has the labels that it requires.'
key: '{{self.workload}}'
supersedes: [taint-not-tolerated, nodes-cordoned]
remedy: Correct the selector or affinity, or label the nodes.
