id: node-pressure
title: A node is short of memory or process ids
class: undetermined
about: The kubelet evicts Pods and admits no new ones. The runner may be too small, or the change may use more.
for: [Node, Pod]
message: 'KubeletHasInsufficient(?P<what>Memory|PID)|The node was low on resource: (?P<what>memory|pids)|node had condition: \[(?P<what>Memory|PID)Pressure'
summary: 'The node {{self.kind == "Pod" ? "of " : ""}}{{self}} is short of {{match.groups.what.lowerAscii() == "memory" ? "memory" : "process ids"}}.'
key: '{{match.groups.what.lowerAscii() == "memory" ? "memory" : "pids"}}'
remedy: Find the Pods that use far more than they request, and set their limits; or use larger nodes.
