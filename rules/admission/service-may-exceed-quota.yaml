id: service-may-exceed-quota
title: A Service is missing where the quota of Services is full
class: defect
about: >-
  A refused Service leaves no trace in the cluster. What is left is a full quota, and an address in a Pod's environment or a workload
  that no Service stands for.
for: [ResourceQuota]
state: any
let:
  full: >-
    items(field(self, "status.hard")).filter(hard, hard.key.matches("^(count/)?services") && hard.number > 0 &&
    field(self, "status.used." + hard.key).number >= hard.number)
  orphans: >-
    neighbours(self, "Pod").map(pod, addresses(pod).filter(a, a.status == "absent" &&
    neighbours(self, "Deployment").exists(d, d.name == a.groups.host))).filter(found, size(found) > 0)
  unserved: >-
    neighbours(self, "Deployment").filter(d, d.age <= self.age + duration("5m") && !neighbours(self, "Service").exists(s, d in providers(s)) &&
    items(field(d, "spec.template.spec.containers")).exists(c, size(items(field(c, "ports"))) > 0))
when:
  - check: size(full) > 0
    says: The quota of Services is full
    quote: '[field(self, "status.used." + full[0].key), full[0]]'
  - check: size(orphans) > 0 || size(unserved) > 0
    says: A Pod is set up to call a Service that does not exist
    quote: 'size(orphans) > 0 ? orphans[0] : []'
    otherwise: Every workload that has a port has its Service.
summary: '{{self}} allows no more Services, and `{{size(orphans) > 0 ? orphans[0][0].groups.host : unserved[0].name}}` has none, so it may have been refused.'
key: '{{self.workload}}'
outcome: suspected
remedy: Look for `exceeded quota` in the output of whatever applies the Services; then raise the quota.
