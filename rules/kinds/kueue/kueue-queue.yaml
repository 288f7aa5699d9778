id: kueue-queue
kinds: [LocalQueue, ClusterQueue, AdmissionCheck]
groups: [kueue.x-k8s.io]
about: A queue admits nothing unless it is Active, and may have been stopped on purpose.
health:
  - when: condition(self, "Active").status == "False" && condition(self, "Active").reason == "Stopped"
    is: faint
    condition: Active
  - when: condition(self, "Active").status == "False" && condition(self, "Active").reason.endsWith("NotFound")
    is: failing
    condition: Active
conditions:
  good: [Active]
needs:
  - refs: spec.clusterQueue
    kind: ClusterQueue
  - refs: spec.admissionChecks
    kind: AdmissionCheck
  - refs: spec.admissionChecksStrategy.admissionChecks
    kind: AdmissionCheck
uses:
  - refs: spec.resourceGroups.flavors
    kind: ResourceFlavor
