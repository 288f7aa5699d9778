id: kcp-status-stale
title: The control plane's status is stale
class: flake
about: >-
  The API server's Pod became Ready just after the KubeadmControlPlane controller last looked, and nothing
  made it look again. The Machine keeps its bad condition, so the preflight check holds back every worker.
for: [Machine]
let:
  health: condition(self, "APIServerPodHealthy")
  pod: get(workloadCluster(self), "Pod", "kube-system", "kube-apiserver-" + field(self, "status.nodeRef.name").text)
  looked: lastReconcile(owner(self))
  written: statusWritten(pod)
when:
  - check: health.status == "False"
    says: The Machine reports an unhealthy API server
    otherwise: No Machine reports an unhealthy API server.
  - check: ready(pod)
    says: The API server's Pod is Ready
    quote: condition(pod, "Ready")
    otherwise: The API server's Pod really is not Ready, so the Machine's status is true.
  - check: now - condition(pod, "Ready").time >= duration("30s")
    otherwise: The API server's Pod became Ready only a moment before the snapshot.
supports:
  - check: looked.time <= written.time
    says: The controller last looked
    quote: looked
  - check: looked.time <= written.time
    says: The Pod's readiness is written, and the controller does not look again
    quote: written
lost:
  from: written.time
  to: now
  what: The API server is Ready, and its Machine still says that it is not
summary: >-
  {{pod}} has been Ready since {{condition(pod, "Ready").time}}, but {{self}} still says `APIServerPodHealthy=False`,
  so the control plane counts as unready.
unlike: [apiserver-never-ready]
remedy: >-
  Rerun. To fix it, run a Cluster API whose control plane controller requeues while a component is unhealthy
  (kubernetes-sigs/cluster-api#9032).
