id: rolling-update-under-way
title: A new Pod waits for an old one that is going away
class: harmless
about: >-
  In a rolling update the new Pod may need the place, port or room of the old one. It gets that as soon as the old one has ended.
for: [Pod]
message: 'anti-affinity|free ports|Insufficient '
let:
  leaving: siblings(self).filter(pod, trouble(pod).reason == "Terminating" && trouble(pod).status == "faint")
when:
  - check: size(leaving) > 0 && complaint(self).reason != "waited"
explains: '[self] + victims(self).filter(o, o.kind in ["ReplicaSet", "Deployment"])'
