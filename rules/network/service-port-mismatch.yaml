id: service-port-mismatch
title: A Service sends to a port on which its Pods do not listen
class: defect
about: >-
  None of the Service's ports leads to one that its Pods declare. Declaring a port is optional, so a number also needs a probe that passes
  elsewhere, and must be absent from the container's settings.
for: [Service]
let:
  pod: backends(self).filter(pod, ready(pod))[0]
  target: field(items(field(self, "spec.ports"))[0], "targetPort")
  containers: items(field(pod, "spec.containers"))
  configured: >-
    containers.exists(c, (items(field(c, "args")) + items(field(c, "command")) + items(field(c, "env")).map(v, field(v, "value"))).exists(setting,
    setting.text.contains(target.text))) || probes(pod).exists(p, p.groups.port == target.text)
  declared: containers.map(c, items(field(c, "ports"))).filter(ports, size(ports) > 0)[0]
when:
  - check: trouble(self).reason in ["PortMismatch", "PortNameMismatch"]
    says: The Service's target, and what its Pods declare
    quote: '[trouble(self), field(declared[0], "containerPort")]'
  - check: trouble(self).reason == "PortNameMismatch" || !configured
    otherwise: The container's settings name that port, so it probably listens there.
  - check: size(victims(self)) > 0 || size(clients(self)) > 0 || pod.workload == self.workload && self.age < duration("1h") && !self.name.contains("metrics")
    otherwise: Nothing is set up to call the Service.
summary: '{{self}} {{trouble(self)}}.'
key: '{{self.workload}}'
remedy: Set the Service's `targetPort` to the port that the container listens on.
