id: server-replaced
title: A Pod was replaced in the middle of the test's call
class: flake
about: >-
  A rollout was still under way, and the call went to the old Pod. A test that counts the requests which a rollout drops is
  not excused.
for: [Pod]
when:
  - check: trouble(self).reason == "Replaced"
    says: It is told to stop
    quote: trouble(self)
summary: '{{self}} {{trouble(self)}}.'
key: '{{self.workload}}'
supersedes: [connection-failed, ready-too-late]
remedy: Rerun. To fix it, wait until the old Pods are gone before calling, or retry the call.
