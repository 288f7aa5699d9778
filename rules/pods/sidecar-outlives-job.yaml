id: sidecar-outlives-job
title: A sidecar keeps a Job's Pod from completing
class: defect
about: A Pod completes only when all its ordinary containers have ended.
for: [Pod]
let:
  done: items(field(self, "status.containerStatuses")).filter(c, field(c, "state.terminated.reason").text == "Completed" && now - field(c, "state.terminated.finishedAt").time >= duration("30s"))
  running: items(field(self, "status.containerStatuses")).filter(c, field(c, "state.running").found)
when:
  - check: size(done) > 0 && size(items(field(self, "spec.containers"))) > 1 && field(done[0], "name").text == field(items(field(self, "spec.containers"))[0], "name").text
    says: Its first container has done its work
    quote: '[field(done[0], "state.terminated.reason"), field(done[0], "state.terminated.exitCode")]'
    otherwise: Its first container did not complete a while ago.
  - check: size(running) > 0
    says: Another runs on
    quote: field(running[0], "name")
summary: The container `{{field(done[0], "name")}}` of {{self}} has completed, but `{{field(running[0], "name")}}` runs on, so the Job never ends.
key: '{{self.workload}}'
remedy: 'Make the sidecar an init container with `restartPolicy: Always`, or have it exit with the main one.'
