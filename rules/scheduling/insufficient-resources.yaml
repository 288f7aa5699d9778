id: insufficient-resources
title: No node has room for the Pod
class: defect
about: The Pod asks for more than any node has free. With a limit and no request, the request is the limit.
for: [Pod]
message: '\d+ (Insufficient (?P<resource>cpu|memory|ephemeral-storage|hugepages-\w+|[a-z.]+\.com/[\w-]+)|Too many (?P<resource>pods))'
let:
  request: field(container(self), "resources.requests." + match.groups.resource)
when:
  - check: size(blockers(self)) == 0
    otherwise: The Pod also waits for a node or a claim that is in trouble.
supports:
  - check: '!self.gone && request.found'
    says: What it asks for
summary: '{{self}} cannot be scheduled: no node has enough `{{match.groups.resource}}` free.'
key: '{{self.workload}} {{match.groups.resource}}'
supersedes: [node-selector-mismatch, taint-not-tolerated, nodes-cordoned, host-port-taken]
unlike: [room-held-by-leftovers]
remedy: Lower the Pod's requests (a limit without a request counts as one), or give the test cluster larger nodes.
