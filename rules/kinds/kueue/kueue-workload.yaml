id: kueue-workload
kinds: [Workload]
groups: [kueue.x-k8s.io]
about: >-
  A Workload waits in its queue until quota is reserved and its checks pass. Defined in kubernetes-sigs/kueue,
  apis/kueue.
health:
  - when: condition(self, "Finished").status == "True" && condition(self, "Finished").reason in ["Failed", "OutOfSync"]
    is: failing
    condition: Finished
  - when: condition(self, "Finished").status == "True"
    is: healthy
  - when: items(field(self, "status.admissionChecks")).exists(check, field(check, "state").text == "Rejected")
    is: failing
    reason: AdmissionCheckRejected
    says: >-
      {{ field(items(field(self, "status.admissionChecks")).filter(check, field(check, "state").text == "Rejected")[0], "message") }}
  - when: field(self, "spec.active").text == "false"
    is: faint
    reason: Deactivated
    says: is not active
  - when: condition(self, "QuotaReserved").status == "False"
    is: waiting
    condition: QuotaReserved
needs:
  - refs: spec.queueName
    kind: LocalQueue
  - refs: status.admissionChecks
    kind: AdmissionCheck
  - when: condition(self, "Admitted").status == "True"
    objects: '[owner(self)] + owned(owner(self)).filter(part, part.kind == "Pod")'
