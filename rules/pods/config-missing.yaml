id: config-missing
title: A Secret or ConfigMap that the Pod needs does not exist
class: defect
about: >-
  The Pod mounts or reads something that nobody creates. While an operator's object in the namespace is still pending, that may be
  what would create it, and the rule is only suspected.
for: [Pod]
message: '(?P<kind>secret|configmap) "(?P<name>[^"]+)" not found|couldn''t find key (?P<key>\S+) in (?P<kind>Secret|ConfigMap) \S+/(?P<name>\S+)|references non-existent (?P<kind>secret|config) key: (?P<key>\S+)'
let:
  kind: 'match.groups.kind.lowerAscii() == "secret" ? "Secret" : "ConfigMap"'
when:
  - check: match.groups.key != "" || !neighbours(self, kind).exists(o, o.name == match.groups.name)
    otherwise: It has since been created.
  - check: size(blockers(self)) == 0
    otherwise: What would create it is in trouble itself.
  - check: >-
      !troubled(self).exists(o, o.ns == self.ns && (o.group.contains(".") || o.kind == "Job") && !(o in victims(self))) ||
      missing(self, "Another object of the namespace is in trouble, and may be what would create it.")
summary: '{{self}} needs {{match.groups.key != "" ? "a key of " : ""}}the {{kind}} `{{match.groups.name}}`, which does not exist.'
key: '{{self.workload}} {{kind}}'
remedy: Create it before the Pod, or correct the name or key that the Pod refers to.
