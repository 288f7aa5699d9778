id: host-port-taken
title: The Pod's host port is taken on every node
class: defect
about: Two Pods ask for the same `hostPort`, or a rolling update needs the port that the old Pod holds.
for: [Pod]
message: 'node\(s\) didn''t have free ports'
when:
  - check: size(blockers(self)) == 0
summary: '{{self}} cannot be scheduled: another Pod holds its host port.'
key: '{{self.workload}}'
supersedes: [node-selector-mismatch, taint-not-tolerated, nodes-cordoned]
remedy: Choose another port, run no more replicas than nodes, or roll out with `maxSurge` set to 0.
