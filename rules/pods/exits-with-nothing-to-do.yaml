id: exits-with-nothing-to-do
title: A container that should keep running exits with success
class: defect
about: Its command returns within seconds, as a tool does that prints its usage or a daemon that forks, and the kubelet starts it again.
for: [Pod]
let:
  death: exit(self)
when:
  - check: trouble(self).reason == "Crashed" && trouble(self).status == "failing" && death.reason == "Completed" && (container(self).count >= 2 || said(self, "CrashLoopBackOff|Back-off restarting").found) && death.lasted < duration("10s")
    says: The container ends with exit code 0 within seconds
    quote: death
    otherwise: No container keeps ending with success just after it starts.
  - check: size(blockers(self)) == 0 && !said(self, "failed (liveness|startup) probe|PostStartHook|SandboxChanged").found && !lastWords(self).text.matches("(?i)refused|time(d )?out|unavailable") && !dying(self, "(?i)signal|SIGTERM").found
    otherwise: It is told to stop, or gives up on something that does not answer.
  - check: dying(self, r'\S').found || missing(self, "The container's log does not show how far it got.")
    says: Its last line
summary: '{{self}} exits with code 0 within seconds of each start, and is restarted.'
key: '{{self.workload}}'
fallback: true
unlike: [crash-at-start]
remedy: Correct its command and arguments so that it stays in the foreground, or run it as a Job.
