id: scheduler-missing
title: The Pod names a scheduler that does not act
class: defect
about: Each scheduler takes only the Pods that name it. A Pod that names none that runs gets no event and no condition.
for: [Pod]
let:
  name: field(self, "spec.schedulerName")
when:
  - check: '!self.gone && name.found && name.text != "default-scheduler" && !field(self, "spec.nodeName").found && !condition(self, "PodScheduled").found && !event(self, "Schedul").found'
    says: The scheduler that it names
    quote: name
  - check: trouble(self).status != "faint" && !objects(self, "Pod").exists(pod, field(pod, "spec.schedulerName").text == name.text && field(pod, "spec.nodeName").found)
    otherwise: The Pod is new, or that scheduler has placed others.
summary: '{{self}} waits for the scheduler `{{name}}`, which has placed no Pod.'
key: '{{name}}'
remedy: Install that scheduler, or remove `schedulerName`.
