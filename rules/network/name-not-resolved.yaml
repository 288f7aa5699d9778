id: name-not-resolved
title: A Pod cannot resolve names
class: undetermined
about: A failing Pod's lookups fail, and nothing that it names is in trouble. Its own DNS settings or a network policy may be at fault.
for: [Pod]
log: 'UnknownHostException|: no such host|Name or service not known|failure in name resolution|:53: (i/o timeout|server misbehaving|read: connection refused)'
let:
  policy: field(self, "spec.dnsPolicy")
  others: loggedByPods(self, lookups).filter(line, line.recent && line.object.workload != self.workload && trouble(line.object).status == "failing")
patterns:
  lookups: 'UnknownHostException|: no such host|Name or service not known|failure in name resolution|:53: (i/o timeout|server misbehaving|read: connection refused)'
when:
  - check: trouble(self).reason in ["Crashed", "Unhealthy"] && size(blockers(self)) == 0
    otherwise: The Pod is in trouble for another reason, or what it looks up is.
supports:
  - check: policy.text in ["None", "Default"]
    says: It does not use the cluster's DNS
  - check: size(others) > 0
    says: Other Pods fail in the same way
    quote: others
summary: '{{self}} fails because a name does not resolve{{size(others) > 0 ? ", and so do other Pods" : ""}}.'
key: '{{self.workload}}'
outcome: suspected
remedy: Check that the name exists, then the Pod's `dnsPolicy` and `dnsConfig`, and any network policy that blocks port 53.
