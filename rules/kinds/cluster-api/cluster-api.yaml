id: cluster-api
kinds: ["*"]
groups: [cluster.x-k8s.io, "*.cluster.x-k8s.io"]
about: >-
  What the kinds of Cluster API and its providers share. Ready leaves out a Machine's Node and the control plane's
  Pods, so every condition counts. Defined in kubernetes-sigs/cluster-api.
spansClusters: true
conditions:
  despiteReady: ["*"]
fallback:
  - when: field(self, "status.deprecated.v1beta1.failureMessage").text != ""
    is: failing
    reason: Failed
    says: '{{ field(self, "status.deprecated.v1beta1.failureMessage") }}'
  - when: >-
      field(self, "status.readyReplicas").number < field(self, "spec.replicas").number &&
      field(self, "status.ready").text != "true" &&
      (condition(self, "Ready").status != "True" || self.kind.startsWith("Machine"))
    is: waiting
    reason: ReplicasNotReady
    says: >-
      {{ int(field(self, "status.readyReplicas").number) }} of {{ field(self, "spec.replicas") }} replicas are ready
expectsStatus: self.kind == "Machine" || owner(self).kind == "Machine"
owed:
  - when: >-
      condition(self, "Ready").reason.contains("WaitingForBootstrapData") &&
      condition(owner(self), "BootstrapReady").status == "True"
    condition: Ready
    since: condition(owner(self), "BootstrapReady")
needs:
  - when: >-
      (trouble(self).text.matches("(?i)preflight|waiting ?for ?(the ?)?(cluster ?)?control ?plane") ||
        self.kind == "MachineSet" && size(owned(self)) == 0) &&
      !(ref(cluster(self), "spec.controlPlaneRef") in [self, owner(self), owner(owner(self))])
    objects: ref(cluster(self), "spec.controlPlaneRef")
  - when: >-
      trouble(self).text.contains("WaitingForClusterInfrastructure") ||
      size(owned(self)) == 0 && self == ref(cluster(self), "spec.controlPlaneRef")
    objects: ref(cluster(self), "spec.infrastructureRef")
  - when: owner(self).kind == "Machine" && self.group.startsWith("infrastructure.")
    objects: ref(owner(self), "spec.bootstrap.configRef")
  # A Job that is named after the cluster may be what sets it up.
  - when: trouble(self).status != "failing" && size(owned(self)) == 0 && cluster(self).found
    objects: neighbours(self, "Job").filter(job, job.name.startsWith(cluster(self).name + "-"))
    rank: last
suppliesNodes: >-
  self.kind in ["MachineDeployment", "MachinePool"] || self.kind.endsWith("ControlPlane") ||
  self.kind == "Machine" && !owner(self).found
# A provider's label is its role and its name, as in infrastructure-docker.
controller: >-
  [field(pod, "metadata.labels.cluster.x-k8s.io/provider").text.replace("control-plane-", "control-").split("-", 2)].exists(label,
    size(label) == 2 &&
    (label[0] == "cluster" && self.group == "cluster.x-k8s.io" ||
      self.group.startsWith(label[0]) && self.kind.lowerAscii().startsWith(label[1])))
