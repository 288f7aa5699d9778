id: room-held-by-leftovers
title: The previous test's VMs still hold the room
class: flake
about: A Pod does not fit, while Pods that are older than the test and being deleted hold at least as much as it asks for.
for: [Pod]
message: '\d+ Insufficient (?P<resource>cpu|memory)'
let:
  path: '"resources.requests." + match.groups.resource'
  leftovers: >-
    objects(self, "Pod").filter(pod, [pod, owner(pod)].exists(o, trouble(o).reason == "Terminating") &&
    pod.created < self.created - duration("1m") &&
    (pod.workload != self.workload || pod.name.startsWith("virt-launcher")) &&
    field(container(pod), path).number >= field(container(self), path).number)
when:
  - check: size(leftovers) > 0
    says: An older Pod that is being deleted holds as much
    quote: '[trouble(leftovers[0]), trouble(owner(leftovers[0])), field(container(leftovers[0]), path)]'
    otherwise: No Pod that is being deleted holds as much as this one asks for.
summary: '{{self}} does not fit while {{leftovers[0]}}, which is being deleted, still holds its `{{match.groups.resource}}`.'
explains: '[self] + leftovers + leftovers.map(pod, owner(pod)).filter(o, trouble(o).reason == "Terminating")'
supersedes: [insufficient-resources, node-selector-mismatch, taint-not-tolerated, nodes-cordoned, stuck-finalizer]
remedy: Rerun. To fix it, have each test wait until its Pods and VMs are gone.
