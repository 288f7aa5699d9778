id: rollout-never-settles
title: A Deployment gets one new revision after another
class: defect
about: >-
  While the test only waited, something kept changing the Pod template: a timestamp, an unsorted list, or two controllers at
  odds.
for: [Deployment]
state: any
let:
  revisions: owned(self).filter(o, o.kind == "ReplicaSet" && o.created > complaint(self).time - complaint(self).lasted && o.created <= complaint(self).time)
when:
  - check: size(owned(self)) >= 4 && complaint(self).reason == "waited" && size(revisions) >= 4
    says: It gets {{size(revisions)}} revisions during the wait
    quote: revisions.map(o, field(o, "metadata.creationTimestamp"))
supports:
  - check: 'event(self, "^ScalingReplicaSet: ").found'
    says: It is still being rolled
explains: '[self] + neighbours(self, "Pod").filter(pod, pod.workload == self.workload && trouble(pod).found && trouble(pod).reason != "Crashed")'
summary: '{{self}} got {{size(revisions)}} new revisions while the test waited, so its rollout never ended.'
key: '{{self.workload}}'
passed:
  class: defect
supersedes: [ready-too-late]
remedy: Compare two of its ReplicaSets, and make what differs in the template stable.
