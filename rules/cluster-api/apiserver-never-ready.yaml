id: apiserver-never-ready
title: The workload cluster's API server does not become Ready
class: undetermined
about: The Machine's condition is true to life. It looks like `kcp-status-stale` in everything but the Pod.
for: [Machine]
let:
  pod: get(workloadCluster(self), "Pod", "kube-system", "kube-apiserver-" + field(self, "status.nodeRef.name").text)
  probe: event(pod, "probe failed")
when:
  - check: condition(self, "APIServerPodHealthy").status == "False"
    says: The Machine reports an unhealthy API server
    otherwise: No Machine reports an unhealthy API server.
  - check: pod.found && !ready(pod)
    says: The API server's Pod is not Ready
    otherwise: The API server's Pod is Ready.
  - check: trouble(pod).status != "faint"
    otherwise: The API server's Pod has only just been created.
supports:
  - check: probe.found
    says: Its probe keeps failing
subject: pod
summary: '{{pod}} is not Ready, so the control plane never counts as available and no worker is created.'
unlike: [kcp-status-stale]
remedy: >-
  Read the API server's log and its `/readyz?verbose` to see which check fails; most often it is etcd, or a flag
  that was changed.
