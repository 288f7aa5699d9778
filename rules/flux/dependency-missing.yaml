id: dependency-missing
title: A release depends on one that does not exist
class: defect
about: Its `dependsOn` names something that nobody creates, so it waits for ever. For a short while during an install this is normal.
for: [HelmRelease, Kustomization]
message: 'unable to get ''(?P<ns>[^''/]+)/(?P<name>[^'']+)'' dependency: .*not found|dependency ''(?P<ns>[^''/]+)/(?P<name>[^'']+)'' not found'
when:
  - check: '!objects(self, self.kind).exists(o, o.ns == match.groups.ns && o.name == match.groups.name)'
    otherwise: It has since been created.
  - check: self.age > duration("3m")
    otherwise: The release is too young for its wait to mean anything.
  - check: >-
      !troubled(self).exists(o, o.kind in ["HelmRelease", "Kustomization", "Package"] && o != self && !(o in victims(self)) && !said(o, "dependency").found) ||
      missing(self, "Another release is in trouble, and may be what would create it.")
summary: '{{self}} depends on `{{match.groups.ns}}/{{match.groups.name}}`, which does not exist.'
key: '{{stableName(match.groups.name)}}'
remedy: Correct the name or namespace under `dependsOn`, or install what it names.
