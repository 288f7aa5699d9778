id: cloudnative-pg
kinds: ["*"]
groups: [postgresql.cnpg.io]
about: >-
  A Cluster's phase is a sentence, and says more than Ready does. Defined in cloudnative-pg/cloudnative-pg, api/v1.
expectsStatus: self.kind in ["Cluster", "Backup"] && self.age > duration("1m")
health:
  - when: condition(self, "cnpg.io/hibernation").status == "True"
    is: healthy
  - when: self.kind == "Cluster" && field(self, "status.phase").text.matches("^(Unable|Invalid)|cannot|invalid|unrecoverable")
    is: failing
    reason: CannotReconcile
    says: '{{ field(self, "status.phase") }}. {{ field(self, "status.phaseReason") }}'
phase:
  failing: [walArchivingFailing]
  waiting: [Failing over, started, running, finalizing]
fallback:
  - when: condition(self, "ContinuousArchiving").status == "False"
    is: failing
    condition: ContinuousArchiving
  - when: field(self, "status.applied").text == "false" && field(self, "status.message").text != ""
    is: failing
    reason: NotApplied
    says: '{{ field(self, "status.message") }}'
needs:
  - refs: spec.cluster
    kind: Cluster.postgresql.cnpg.io
controller: field(pod, "metadata.labels.app.kubernetes.io/name").text == "cloudnative-pg"
