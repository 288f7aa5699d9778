id: dependency-suspended
title: A release waits for one that is suspended
class: undetermined
about: A suspended release is not reconciled, so it never turns Ready. It may have been suspended on purpose, and for a moment.
for: [HelmRelease, Kustomization]
message: 'dependency ''(?P<ns>[^''/]+)/(?P<name>[^'']+)'' is not ready'
let:
  other: get(self, self.kind, match.groups.ns, match.groups.name)
when:
  - check: field(other, "spec.suspend").text == "true"
    says: That one is suspended
    otherwise: What it waits for is not suspended.
subject: other
summary: '{{self}} waits for {{other}}, which is suspended.'
key: '{{other.workload}}'
outcome: suspected
remedy: Find what set `spec.suspend`, and resume the release.
