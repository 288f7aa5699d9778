id: post-start-hook-failed
title: A container is killed because its postStart hook fails
class: undetermined
about: The hook starts alongside the container's command, so it may be wrong, or only early. The kubelet keeps its output out of the event.
for: [Pod]
message: '^(FailedPostStartHook|PostStartHookError): '
when:
  - check: exit(self).found && exit(self).number in [0, 137, 143] && exit(self).reason != "OOMKilled"
    says: The container is then killed
    quote: exit(self)
    otherwise: The container ends by itself, and takes its hook with it.
summary: The postStart hook of {{self}} fails, and the kubelet kills the container each time.
key: '{{self.workload}}'
persisted:
  class: defect
unlike: [crash-at-start]
remedy: Run the hook's command in the image by hand, or read its output in the kubelet's log. Make it wait for what it needs.
