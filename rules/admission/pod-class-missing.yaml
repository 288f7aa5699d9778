id: pod-class-missing
title: A Pod asks for a priority class, runtime or network that does not exist
class: defect
about: The API server refuses a Pod over its PriorityClass or RuntimeClass, or the node cannot make its sandbox with that runtime or Multus network.
for: [Pod, ReplicaSet, StatefulSet, DaemonSet, Job]
message: >-
  no (?P<kind>PriorityClass) with name (?P<name>\S+) was found|pod rejected: (?P<kind>RuntimeClass) "(?P<name>[^"]+)" not found|no (?P<kind>runtime) for "(?P<name>[^"]+)" is configured|failed to find (?P<kind>runtime) handler (?P<name>\S+) from runtime list|cannot find a (?P<kind>network-attachment-definition) \((?P<name>[^)]+)\).*not found
let:
  kind: 'match.groups.kind.startsWith("network") ? "NetworkAttachmentDefinition" : match.groups.kind'
when:
  - check: '!objects(self, kind).exists(o, o.name == match.groups.name && (o.ns == "" || o.ns == self.ns))'
    otherwise: It has since been created.
  - check: >-
      !troubled(self).exists(o, o.kind in ["HelmRelease", "Kustomization", "Package"] && o != self && !(o in victims(self))) ||
      missing(self, "Another release is in trouble, and may be what would create it.")
summary: '{{self}} asks for the {{kind}} `{{match.groups.name}}`, which does not exist.'
key: '{{kind}} {{stableName(match.groups.name)}}'
remedy: Create it before the workload, or correct the name in the Pod's template.
