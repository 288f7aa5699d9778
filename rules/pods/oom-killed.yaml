id: oom-killed
title: A container is killed at its memory limit
class: defect
about: The log shows nothing; the reason is in `lastState`. Exit code 137 with the reason `Error` is a probe's kill, and not this.
for: [Pod]
let:
  atStart: said(self, "container init was OOM-killed|OOM.{2}the memory limit could be too low")
  limit: field(container(self), "resources.limits.memory")
when:
  - check: atStart.found || exit(self).reason == "OOMKilled"
    says: The container is killed for memory
    quote: 'atStart.found ? atStart : exit(self)'
    otherwise: No container in trouble was killed for memory.
supports:
  - check: limit.found
    says: Its memory limit
summary: '{{self}} is killed for lack of memory{{limit.found ? " at its limit of " + limit.text : ""}}{{container(self).count > 1 ? ", " + string(container(self).count) + " times so far" : ""}}.'
key: '{{self.workload}}'
passed:
  class: defect
unlike: [probe-too-strict]
remedy: Raise the container's memory limit, or find what made it use more.
