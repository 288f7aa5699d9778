id: container-killed
title: A container was stopped from outside while the test used it
class: flake
about: >-
  Neither a probe nor its memory limit killed it, and its log has no error: the runtime, the node or another test did. It is
  up again.
for: [Pod]
when:
  - check: recovered(self).found && !self.gone && trouble(self).reason == "Crashed" && (exit(self).number in [137, 143, 255] || exit(self).number == 0 && dying(self, "(?i)signal|SIGTERM|shutting down").found)
    says: The container is stopped
    quote: exit(self)
  - check: '!event(self, "failed (liveness|startup) probe|PostStartHook").found && !dying(self, "panic|fatal|FATAL").found && container(self).count <= 2'
    otherwise: A probe or an error of its own ended it, or it keeps restarting.
  - check: trouble(self).status == "failing" || size(victims(self)) > 0 || missing(self, "It was back before the test failed, so the restart may not be why.")
summary: '{{self}} was stopped at {{exit(self).time}}, while the test used it, and was back at {{recovered(self).time}}.'
key: '{{self.workload}}'
remedy: Rerun. If it recurs, read the kubelet's and the runtime's logs for that time, and look for a test that restarts it.
