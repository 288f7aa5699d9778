id: flux-helmrelease
kinds: [HelmRelease]
groups: [helm.toolkit.fluxcd.io]
about: >-
  A release waits for those that it depends on, for its chart, and for what it renders, which Helm's labels and
  annotations tell. Defined in fluxcd/helm-controller.
installer: true
warnings: inform
expectsStatus: "true"
health:
  - when: field(self, "spec.suspend").text == "true"
    is: healthy
ownFault: >-
  trouble(self).status == "failing" && !trouble(self).text.matches("failed (pre|post)-|hooks? failed|[Jj]ob .*failed")
needs:
  - when: &waitsForDependency trouble(self).reason == "DependencyNotReady" || trouble(self).text.contains("dependency '")
    refs: spec.dependsOn
    rank: only
  # A table shows the message, and not the spec.
  - when: *waitsForDependency
    name: >-
      {{ trouble(self).text.contains("dependency '") ? trouble(self).text.split("dependency '")[1].split("'")[0] : "" }}
    rank: only
  - refs: spec.chart.spec.sourceRef
  # Hooks carry no release labels, so only their names tie them to the release.
  - objects: >-
      objects(self, "Job").filter(job,
        job.ns == (field(self, "spec.targetNamespace").text != "" ? field(self, "spec.targetNamespace").text : self.ns) &&
        (job.name.startsWith(self.name) || trouble(self).text.contains(job.name)))
    rank: last
uses:
  - refs: spec.valuesFrom
