id: quota-held-by-leftovers
title: The previous test's objects still count against the quota
class: flake
about: A quota refuses an object while older claims or Pods of the namespace are being deleted. It depends on the order of the tests.
patterns:
  refused: 'exceeded quota: (?P<quota>[a-z0-9.-]+), requested: (?P<resource>[^=]+)='
let:
  refusal: 'said(self, refused).found || self.kind == "Pod" ? said(self, refused) : logged(self, refused)'
  quotas: neighbours(self, "ResourceQuota").filter(q, q.name == refusal.groups.quota)
  counted: >-
    refusal.groups.resource.matches("persistentvolumeclaims|(requests|/requests)\\.storage") ? "PersistentVolumeClaim" :
    refusal.groups.resource.startsWith("services") ? "Service" : "Pod"
  leftovers: neighbours(self, counted).filter(o, trouble(o).reason == "Terminating" && o.age > self.age + duration("1m") && o.workload != self.workload)
when:
  - check: refusal.recent
    says: The quota refuses it
  - check: size(leftovers) > 0
    says: Older objects are being deleted, and still count
    quote: leftovers.map(o, trouble(o))
    otherwise: Nothing that is being deleted counts against the quota.
supports:
  - check: size(quotas) > 0
    says: The quota's use and limit
    quote: '[field(quotas[0], "status.used." + refusal.groups.resource), field(quotas[0], "status.hard." + refusal.groups.resource)]'
subject: 'size(quotas) > 0 ? quotas[0] : self'
explains: '[self] + leftovers'
summary: >-
  The quota `{{refusal.groups.quota}}` has no `{{refusal.groups.resource}}` left for {{self}}, while {{size(leftovers)}} older
  objects such as {{leftovers[0]}} are still being deleted.
key: '{{refusal.groups.resource}}'
supersedes: [quota-exceeded, claim-missing, claim-may-exceed-quota, stuck-finalizer]
unlike: [quota-exceeded]
remedy: Rerun. To fix it, have each test wait until its objects are gone, or raise the quota.
