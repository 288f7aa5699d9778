id: load-balancer-unassigned
title: A LoadBalancer Service gets no address
class: undetermined
about: The address pool is empty or absent, or the cloud refuses to make the load balancer.
for: [Service]
state: any
message: '^(AllocationFailed|SyncLoadBalancerFailed): '
when:
  - check: field(self, "spec.type").text == "LoadBalancer" && size(items(field(self, "status.loadBalancer.ingress"))) == 0
    otherwise: The Service has since been given an address.
  - check: test(self).found
summary: '{{self}} has no external address: `{{match}}`.'
remedy: Add or widen the address pool, or delete the LoadBalancer Services that earlier tests left.
