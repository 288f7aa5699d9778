id: service-protocol-mismatch
title: A Service uses another protocol than its Pods
class: defect
about: The Service forwards UDP to a port that its Pods declare as TCP, or the other way round.
for: [Service]
when:
  - check: trouble(self).reason == "ProtocolMismatch"
    says: The Service's protocol is not that of its Pods' port
summary: '{{self}} {{trouble(self)}}.'
key: '{{self.workload}}'
remedy: Give the Service's port the protocol that the container speaks.
