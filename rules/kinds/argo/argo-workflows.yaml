id: argo-workflows
kinds: [Workflow, CronWorkflow]
groups: [argoproj.io]
about: >-
  A Workflow owns its Pods. One that was told to stop ends as Failed. Defined in argoproj/argo-workflows,
  pkg/apis/workflow.
expectsStatus: self.kind == "Workflow" && self.age > duration("1m")
health:
  - when: field(self, "spec.shutdown").text != "" && field(self, "status.phase").text == "Failed"
    is: faint
    reason: Stopped
    says: 'was told to {{ field(self, "spec.shutdown") }}'
conditions:
  ignore: [MetricsError]
fallback:
  - when: self.kind == "Workflow" && field(self, "status.phase").text == "Running"
    is: faint
    reason: Running
    says: is still running
controller: field(pod, "metadata.labels.app").text == "workflow-controller"
