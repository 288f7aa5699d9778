id: volume-node-conflict
title: The Pod's volume is on a node that cannot take the Pod
class: undetermined
about: A local or zonal volume ties the Pod to nodes that its other rules exclude.
for: [Pod]
message: 'volume node affinity conflict|had no available volume zone|didn''t match PersistentVolume''s node affinity|didn''t find available persistent volumes to bind'
when:
  - check: '!blockers(self).exists(o, trouble(o).status == "failing")'
summary: '{{self}} cannot be scheduled where its volume is.'
key: '{{self.workload}}'
persisted:
  class: defect
supersedes: [node-selector-mismatch, taint-not-tolerated, nodes-cordoned]
remedy: Use `volumeBindingMode` `WaitForFirstConsumer`, or make the volume's node affinity agree with the Pod's.
