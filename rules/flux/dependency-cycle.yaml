id: dependency-cycle
title: Releases depend on each other
class: defect
about: Each release in the ring waits for the next, so none is ever installed.
for: [HelmRelease]
message: 'dependency ''(?P<ns>[^''/]+)/(?P<name>[^'']+)'' is not ready'
let:
  next: victims(self).filter(o, o.kind == self.kind && o.ns == match.groups.ns && o.name == match.groups.name)
when:
  - check: size(next) > 0 && self in roots(self) && trouble(next[0]).reason == "DependencyNotReady"
    says: What it waits for leads back to it
    quote: trouble(next[0])
    otherwise: What it waits for does not wait for it.
summary: '{{self}} depends on {{next[0]}}, whose dependencies lead back to it.'
key: '{{self.workload}}'
remedy: Take one `dependsOn` out of the ring.
