id: flux-kustomization
kinds: [Kustomization]
groups: [kustomize.toolkit.fluxcd.io]
about: >-
  A Kustomization waits for those that it depends on, for its source, and for what it applies and labels. Defined in
  fluxcd/kustomize-controller.
installer: true
warnings: inform
expectsStatus: self.age > duration("1m")
ownFault: trouble(self).status == "failing" && trouble(self).reason != "HealthCheckFailed"
parts:
  - labels:
      kustomize.toolkit.fluxcd.io/name: "{{ self.name }}"
      kustomize.toolkit.fluxcd.io/namespace: "{{ self.ns }}"
    anyNamespace: true
needs:
  - when: &waitsForDependency trouble(self).reason == "DependencyNotReady" || trouble(self).text.contains("dependency '")
    refs: spec.dependsOn
    rank: only
  # A table shows the message, and not the spec.
  - when: *waitsForDependency
    name: >-
      {{ trouble(self).text.contains("dependency '") ? trouble(self).text.split("dependency '")[1].split("'")[0] : "" }}
    rank: only
  - when: trouble(self).reason in ["HealthCheckFailed", "Progressing"]
    refs: spec.healthChecks
uses:
  - refs: spec.postBuild.substituteFrom
