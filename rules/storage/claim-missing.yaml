id: claim-missing
title: The Pod's claim does not exist
class: defect
about: The Pod mounts a PersistentVolumeClaim that nobody created.
for: [Pod]
message: 'persistentvolumeclaim "(?P<claim>[^"]+)" not found'
when:
  - check: '!neighbours(self, "PersistentVolumeClaim").exists(c, c.name == match.groups.claim)'
    otherwise: The claim has since been created.
  - check: >-
      !neighbours(self, "ResourceQuota").exists(q, items(field(q, "status.hard")).exists(hard, hard.key.matches("storage|persistentvolumeclaims"))) &&
      !(owner(self).kind in ["PersistentVolumeClaim", "VirtualMachineInstance"]) ||
      missing(self, "An operator or a quota may have kept the claim from being created.")
summary: '{{self}} mounts the claim `{{match.groups.claim}}`, which does not exist.'
key: '{{self.workload}}'
remedy: Create the claim, or correct `claimName`.
