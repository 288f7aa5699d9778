id: command-not-runnable
title: The container's command cannot be run
class: defect
about: The executable is not in the image, may not be executed, or was built for another architecture.
for: [Pod]
patterns:
  unrunnable: 'executable file (\S+ )?not found|but it is not executable|[Ee]xec format error|exec: \\?"[^"]+": (stat .*no such file|permission denied)'
let:
  failure: 'said(self, unrunnable).found ? said(self, unrunnable) : dying(self, "[Ee]xec format error|exec container process |^(\\S+ )?exec /\\S+: no such file")'
when:
  - check: failure.found && !failure.text.contains("robe")
    says: The runtime cannot start the command
    quote: failure
summary: The command of {{self}} cannot be run.
key: '{{self.workload}}'
remedy: Correct `command`, or rebuild the image with the executable in place and for the nodes' architecture.
