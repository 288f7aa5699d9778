id: pod-addresses-exhausted
title: The node has no Pod address left
class: undetermined
about: The node's range is too small for its Pods, or addresses have leaked.
for: [Pod]
message: 'no IP addresses available in range|failed to assign an IP address|range is full|NoAvailableAddress|No more IPs available|no IPs currently available on the node|all CIDR ranges are exhausted|Assigned 0 out of \d+ requested IPv[46]'
summary: '{{self}} cannot start, because the CNI has no address left for it.'
remedy: Widen the Pod range, run fewer Pods on the node, or clear leaked allocations.
