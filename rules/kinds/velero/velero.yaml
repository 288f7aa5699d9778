id: velero
kinds: ["*"]
groups: [velero.io]
about: >-
  Velero has phases and no conditions. A Backup or a Restore owns the work on each of its volumes. Defined in
  vmware-tanzu/velero, pkg/apis.
expectsStatus: self.kind in ["Backup", "Restore"] && self.age > duration("1m")
health:
  - when: field(self, "status.phase").text.endsWith("PartiallyFailed") && field(self, "status.errors").found
    is: failing
    reason: PartiallyFailed
    says: 'the phase is {{ field(self, "status.phase") }}, and the error count {{ field(self, "status.errors") }}'
phase:
  failing: ["*PartiallyFailed", Unavailable]
  waiting: [New, Queued, InProgress, Finalizing]
needs:
  - refs: spec.storageLocation
    kind: BackupStorageLocation
  - refs: spec.backupStorageLocation
    kind: BackupStorageLocation
  - refs: spec.template.storageLocation
    kind: BackupStorageLocation
controller: >-
  self.kind.matches("^(PodVolume|Data)") ?
    field(pod, "metadata.labels.name").text == "node-agent" :
    (field(pod, "metadata.labels.deploy").text == "velero" ||
      field(pod, "metadata.labels.name").text == "velero")
