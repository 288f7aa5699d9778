id: control-plane-away
title: The control plane was away during the test
class: infrastructure
about: etcd, the API server, the scheduler or the controller manager restarted or stopped answering, and has recovered.
for: [Pod]
when:
  - check: self.ns == "kube-system" && self.name.matches("^(etcd|kube-(apiserver|scheduler|controller-manager))-") && recovered(self).found && size(blockers(self)) == 0
    says: 'It {{trouble(self).reason == "Unhealthy" ? "stops answering" : "exits"}}'
    quote: trouble(self)
  - check: self.gone || container(self).count <= 3 || missing(self, "It has restarted many times, which a fault in its settings would cause too.")
  - check: '!erred(self, "panic|nil pointer").found'
    otherwise: It panicked, which the same work will make it do again.
supports:
  - check: trouble(self).reason == "Crashed" && lastWords(self).found
    says: Its last words
lost:
  from: trouble(self).first
  to: recovered(self).time
  what: The control plane is not whole
summary: '{{self}} {{trouble(self).reason == "Unhealthy" ? "stopped answering" : "restarted"}} during the test, and was back at {{recovered(self).time}}.'
supersedes: [ready-too-late, container-killed, crashed-under-test, api-server-away, leader-restarted]
remedy: Rerun. If it recurs, check the runner's memory and the latency of etcd's disk.
