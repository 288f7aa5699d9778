id: argo-rollouts
kinds: [Rollout, AnalysisRun, Experiment]
groups: [argoproj.io]
about: >-
  A Rollout stays Available on its old Pods while the new ones fail, so its phase decides. Defined in
  argoproj/argo-rollouts, pkg/apis/rollouts.
expectsStatus: self.age > duration("1m")
health:
  - when: field(self, "status.phase").text in ["Healthy", "Paused"] || field(owner(self), "status.phase").text == "Healthy"
    is: healthy
conditions:
  bad: [InvalidSpec]
phase:
  waiting: [Progressing, Inconclusive]
fallback:
  - when: condition(self, "Progressing").status == "False"
    is: failing
    condition: Progressing
uses:
  - refs: spec.strategy.canary.stableService
    kind: Service
  - refs: spec.strategy.canary.canaryService
    kind: Service
  - refs: spec.strategy.blueGreen.activeService
    kind: Service
  - refs: spec.strategy.blueGreen.previewService
    kind: Service
controller: field(pod, "metadata.labels.app.kubernetes.io/name").text == "argo-rollouts"
