id: wait-came-true
title: What the test waited for came after it had given up
class: flake
about: >-
  The snapshot has the object, or the value in its status, that the test did not see in time. A change that makes it slower
  every time gives the same evidence, so compare the times with a green run if this recurs on one pull request.
when:
  - check: trouble(self).reason == "CameTrue" && size(blockers(self)) == 0
    says: It is what the test waited for
    quote: trouble(self)
summary: '{{self}} {{trouble(self)}}.'
key: '{{self.kind}} {{self.workload}} {{complaint(self).status.split("=")[0]}}'
fallback: true
remedy: Rerun. To fix it, wait longer, or shorten what its controller does first.
