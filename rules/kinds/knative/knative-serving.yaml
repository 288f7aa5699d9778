id: knative-serving
kinds: ["*"]
groups: [serving.knative.dev, "*.internal.knative.dev"]
about: >-
  Ready is Unknown while Knative works, and False once it has given up. A Revision that gets no traffic is scaled to
  zero, and old ones are kept. Defined in knative/serving, pkg/apis.
health:
  - when: >-
      field(self, "metadata.labels.serving.knative.dev/routingState").text == "reserve" &&
      condition(owner(self), "Ready").status == "True"
    is: healthy
  - when: >-
      self.kind == "PodAutoscaler" && condition(self, "Ready").reason == "NoTraffic" ||
      self.kind == "ServerlessService" && condition(self, "Ready").reason == "NoHealthyBackends"
    is: healthy
  - when: self.kind == "Revision" && condition(self, "Ready").status == "False"
    is: failing
    condition: Ready
needs:
  - refs: spec.traffic.configurationName
    kind: Configuration.serving.knative.dev
  - refs: spec.traffic.revisionName
    kind: Revision.serving.knative.dev
controller: >-
  field(pod, "metadata.labels.app").text == "controller" &&
  field(pod, "metadata.labels.app.kubernetes.io/name").text == "knative-serving"
