id: crossplane-resource
kinds: ["*"]
groups: ["*.crossplane.io", "*.upbound.io"]
about: >-
  A managed resource stays Ready while a change to it fails, which only Synced shows. Composites and claims have
  groups of their authors' choosing, and the general reading follows their resourceRefs. Defined in
  crossplane/crossplane, apis.
health:
  - when: field(self, "metadata.annotations.crossplane.io/paused").text == "true"
    is: healthy
conditions:
  despiteReady: [Synced]
  good: [LastAsyncOperation, ValidPipeline]
