id: pod-affinity-conflict
title: The Pod's affinity or spread rules cannot be met
class: defect
about: Required pod affinity, anti-affinity or topology spread leaves no node, often because there are more replicas than nodes.
for: [Pod]
message: 'node\(s\) didn''t (match|satisfy) (existing )?pods? (anti-affinity|affinity|affinity/anti-affinity|topology spread)'
when:
  - check: size(blockers(self)) == 0
    otherwise: The Pod also waits for a node that is in trouble.
summary: '{{self}} cannot be scheduled: its rules about other Pods exclude every node that is left.'
key: '{{self.workload}}'
supersedes: [insufficient-resources, node-selector-mismatch, taint-not-tolerated, nodes-cordoned]
remedy: Make the rule preferred and not required, lower the replicas, or add nodes.
