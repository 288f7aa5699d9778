id: scheduling-gated
title: Nothing removes the Pod's scheduling gate
class: defect
about: A gated Pod is not scheduled until some controller takes the gate away.
for: [Pod]
message: '^SchedulingGated: '
let:
  gate: field(items(field(self, "spec.schedulingGates"))[0], "name")
when:
  - check: '!self.gone && size(items(field(self, "spec.schedulingGates"))) > 0 && gate.found'
    says: Its gate
summary: '{{self}} is held by the scheduling gate `{{gate}}`.'
key: '{{gate}}'
outcome: suspected
remedy: Find the controller that owns the gate, and why it does not admit the Pod.
