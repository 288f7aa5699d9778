id: argo-cd-application
kinds: [Application]
groups: [argoproj.io]
about: >-
  An Application has a health, the state of its last sync, and conditions that count by being there. Being out of sync
  is no trouble. Defined in argoproj/argo-cd, pkg/apis/application.
installer: true
expectsStatus: self.age > duration("1m")
health:
  # A sync that failed is on record until the next, though all may be well by now.
  - when: >-
      field(self, "status.operationState.phase").text in ["Failed", "Error"] &&
      field(self, "status.sync.status").text == "Synced" && field(self, "status.health.status").text == "Healthy"
    is: healthy
  - when: field(self, "status.operationState.phase").text in ["Failed", "Error"]
    is: failing
    reason: SyncFailed
    says: '{{ field(self, "status.operationState.message") }}'
  # Its own errors come first, and the general reading finds those.
  - when: >-
      field(self, "status.health.status").text in ["Progressing", "Missing"] &&
      !items(field(self, "status.conditions")).exists(c, field(c, "type").text.endsWith("Error")) &&
      (field(self, "status.operationState").found || field(self, "spec.syncPolicy.automated").found)
    is: waiting
    reason: '{{ field(self, "status.health.status") }}'
    says: 'is {{ field(self, "status.health.status") }}'
ownFault: trouble(self).reason in ["ComparisonError", "InvalidSpecError"]
parts:
  - refs: status.resources
needs:
  - when: trouble(self).reason == "SyncFailed"
    refs: status.operationState.syncResult.resources
controller: field(pod, "metadata.labels.app.kubernetes.io/name").text == "argocd-application-controller"
