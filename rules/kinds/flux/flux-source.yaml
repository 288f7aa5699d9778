id: flux-source
kinds: [GitRepository, OCIRepository, HelmRepository, HelmChart, Bucket]
groups: [source.toolkit.fluxcd.io]
about: >-
  Sources follow the conventions. A HelmRepository of the type oci is never reconciled. Defined in
  fluxcd/source-controller.
expectsStatus: self.age > duration("1m") && field(self, "spec.type").text != "oci"
