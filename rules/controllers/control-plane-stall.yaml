id: control-plane-stall
title: The management cluster's control plane stalled
class: infrastructure
about: >-
  etcd stops answering for a while, most often because the runner's disk is slow to sync. Unrelated operators lose their leases
  within the same minute, and whichever test is running fails. One lost lease is noise.
for: [Run]
patterns:
  deposed: 'leader election lost|[Ll]eaderelection lost|[Ff]ailed to renew lease'
  slow: 'etcdserver: (request timed out|leader changed|too many requests)'
let:
  losses: loggedByPods(self, deposed).filter(loss, loss.time > start - duration("5m"))
  timeouts: loggedByPods(self, slow).filter(line, line.time > start - duration("5m"))
  together: >-
    losses.filter(a, losses.filter(b, b.object.workload != a.object.workload &&
    a.time - b.time < duration("90s") && b.time - a.time < duration("90s")).size() >= (size(timeouts) > 0 ? 1 : 2))
when:
  - check: size(together) > 0
    says: Unrelated operators lose their leases together
    quote: together
    otherwise: No group of operators lost their leases together.
  - check: test(self).found || size(waiting(self)) > 0
supports:
  - check: size(timeouts) > 0
    says: etcd does not answer in time
    quote: '[timeouts[0]]'
explains: waiting(self) + together.map(loss, loss.object).filter(pod, trouble(pod).found)
summary: '{{size(together)}} unrelated operators lost their leases at about {{together[0].time}}, because the API server or etcd stopped answering.'
supersedes: [controller-restarted, stuck-controller, etcd-slow, reconcile-backoff, disk-import-stalled, helm-remediation-loop, leader-restarted]
unlike: [controller-restarted]
remedy: Rerun. To fix it, take fsync load off the disk that holds etcd, or give etcd a disk of its own.
