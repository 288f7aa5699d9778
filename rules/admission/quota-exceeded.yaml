id: quota-exceeded
title: A ResourceQuota refuses an object
class: defect
about: The namespace asks for more than its quota allows, and nothing that is being deleted counts against it. The refused object does not exist.
patterns:
  refused: 'exceeded quota: (?P<quota>[a-z0-9.-]+), requested: (?P<resource>[^=]+)='
let:
  refusal: 'said(self, refused).found || self.kind == "Pod" ? said(self, refused) : logged(self, refused)'
  quotas: neighbours(self, "ResourceQuota").filter(q, q.name == refusal.groups.quota)
when:
  - check: refusal.recent
    says: The quota refuses it
supports:
  - check: size(quotas) > 0
    says: The quota's use and limit
    quote: '[field(quotas[0], "status.used." + refusal.groups.resource), field(quotas[0], "status.hard." + refusal.groups.resource)]'
subject: 'size(quotas) > 0 ? quotas[0] : self'
summary: The quota `{{refusal.groups.quota}}` has no `{{refusal.groups.resource}}` left for what {{self}} needs.
key: '{{stableName(refusal.groups.quota)}} {{refusal.groups.resource}}'
supersedes: [claim-missing, claim-may-exceed-quota]
unlike: [quota-held-by-leftovers]
remedy: Ask for less, or raise the quota. Look for a change that raised requests, sizes or replicas.
