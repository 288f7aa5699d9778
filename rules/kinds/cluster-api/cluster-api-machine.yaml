id: cluster-api-machine
kinds: [Machine]
groups: [cluster.x-k8s.io]
about: A Machine is Provisioned until its Node joins. One of the control plane has a condition for each static Pod.
warnings: inform
delegates: true
phase:
  waiting: [Provisioned, provisioned]
  despiteReady: true
needs:
  - refs: spec.bootstrap.configRef
  - objects: get(workloadCluster(self), "Node", "", field(self, "status.nodeRef.name").text)
  - when: '!(condition(self, "APIServerPodHealthy").status in ["", "True"])'
    objects: get(workloadCluster(self), "Pod", "kube-system", "kube-apiserver-" + field(self, "status.nodeRef.name").text)
  - when: '!(condition(self, "ControllerManagerPodHealthy").status in ["", "True"])'
    objects: get(workloadCluster(self), "Pod", "kube-system", "kube-controller-manager-" + field(self, "status.nodeRef.name").text)
  - when: '!(condition(self, "SchedulerPodHealthy").status in ["", "True"])'
    objects: get(workloadCluster(self), "Pod", "kube-system", "kube-scheduler-" + field(self, "status.nodeRef.name").text)
  - when: '!(condition(self, "EtcdPodHealthy").status in ["", "True"])'
    objects: get(workloadCluster(self), "Pod", "kube-system", "etcd-" + field(self, "status.nodeRef.name").text)
