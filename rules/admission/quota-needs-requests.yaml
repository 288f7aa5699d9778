id: quota-needs-requests
title: A ResourceQuota demands requests that the Pod does not set
class: defect
about: Once a quota covers CPU or memory, every container of the namespace must ask for it.
message: 'failed quota: (?P<quota>[a-z0-9.-]+): must specify (?P<resource>[a-z.]+)'
let:
  quotas: neighbours(self, "ResourceQuota").filter(q, q.name == match.groups.quota)
subject: 'size(quotas) > 0 ? quotas[0] : self'
summary: The quota `{{match.groups.quota}}` refuses the Pods of {{self}}, which do not set `{{match.groups.resource}}`.
key: '{{self.workload}}'
remedy: Set requests and limits on every container, init containers too, or add a LimitRange with defaults.
