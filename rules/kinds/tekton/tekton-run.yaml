id: tekton-run
kinds: [PipelineRun, TaskRun, CustomRun]
groups: [tekton.dev]
about: >-
  A run has one condition, Succeeded. A PipelineRun owns its TaskRuns, and those their Pods. Defined in
  tektoncd/pipeline, pkg/apis/pipeline/v1.
expectsStatus: self.age > duration("1m")
health:
  - when: condition(owner(self), "Succeeded").status == "True" || condition(self, "Succeeded").reason.endsWith("RunPending")
    is: healthy
  - when: condition(self, "Succeeded").reason.contains("Cancelled") && !condition(self, "Succeeded").text.contains("timed out")
    is: faint
    condition: Succeeded
  - when: condition(self, "Succeeded").status == "Unknown" && condition(self, "Succeeded").reason.matches("^(Pending|Exceeded|Resolving)")
    is: waiting
    condition: Succeeded
uses:
  - refs: spec.workspaces.persistentVolumeClaim.claimName
    kind: PersistentVolumeClaim
controller: field(pod, "metadata.labels.app").text == "tekton-pipelines-controller"
