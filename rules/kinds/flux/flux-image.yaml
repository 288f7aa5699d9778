id: flux-image
kinds: [ImagePolicy]
groups: [image.toolkit.fluxcd.io]
about: >-
  A policy chooses among the tags that its repository has scanned. Defined in fluxcd/image-reflector-controller.
needs:
  - refs: spec.imageRepositoryRef
    kind: ImageRepository
