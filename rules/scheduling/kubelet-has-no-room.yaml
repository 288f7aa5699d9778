id: kubelet-has-no-room
title: The kubelet turned away a Pod for which the scheduler saw room
class: flake
about: >-
  The kubelet still counts a Pod that is stopping, and the scheduler does not. A Pod that names its node skips the scheduler,
  and may never fit.
for: [Pod]
message: '^OutOf(?P<resource>\S+): '
when:
  - check: 'event(self, "^Scheduled: ").found || missing(self, "Nothing shows that the scheduler placed it.")'
    says: The scheduler placed it
summary: 'The kubelet rejected {{self}}: `{{match}}`.'
key: '{{match.groups.resource}}'
remedy: Rerun. To fix it, wait until earlier Pods are gone, or leave more room on the nodes.
