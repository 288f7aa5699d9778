id: crossplane-package
kinds: ["*"]
groups: [pkg.crossplane.io]
about: A package owns its revisions, and the active one its Deployment. Old revisions are kept inactive.
health:
  - when: field(self, "spec.desiredState").text == "Inactive"
    is: healthy
  - when: condition(self, "Healthy").status == "False" && condition(self, "Healthy").reason == "UnhealthyPackageRevision"
    is: failing
    condition: Healthy
conditions:
  good: [Installed]
controller: field(pod, "metadata.labels.app").text == "crossplane"
