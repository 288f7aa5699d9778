id: api-not-ready
title: An aggregated API had only just started
class: flake
about: An aggregated API server that has not yet loaded its client CA takes the front proxy for `system:anonymous`, and answers 403.
for: [Test]
message: 'User \\?"system:anonymous\\?" cannot \w+ (resource \S+ in API group \\?"|path \\?"/apis/)(?P<group>[a-z0-9-]+\.[a-z0-9.-]+)'
let:
  services: >-
    objects(self, "APIService").filter(a, a.name.endsWith("." + match.groups.group) && field(a, "spec.service.name").found).map(a,
    get(a, "Service", field(a, "spec.service.namespace").text, field(a, "spec.service.name").text))
  pods: 'size(services) > 0 ? backends(services[0]) : []'
  fresh: pods.filter(pod, ready(pod) && condition(pod, "Ready").time > match.time - duration("3m"))
when:
  - check: '!match.groups.group.endsWith(".k8s.io") || match.groups.group.endsWith("metrics.k8s.io")'
    otherwise: The group is built in, so the test's own credentials are at fault.
  - check: '!objects(self, "CustomResourceDefinition").exists(crd, crd.name.endsWith("." + match.groups.group))'
    otherwise: The group is made of CRDs, so the test's own credentials are at fault.
  - check: '!troubled(self).exists(o, o.kind == "APIService" && o.name.endsWith("." + match.groups.group))'
    otherwise: The aggregated API is still down.
  - check: size(pods) == 0 || size(fresh) > 0 || missing(self, "The API server's Pods had been Ready for minutes, so it may refuse everyone.")
    says: The API server's Pod becomes Ready
    quote: fresh.map(pod, condition(pod, "Ready"))
subject: 'size(fresh) > 0 ? fresh[0] : self'
summary: The API server of `{{match.groups.group}}` took the test for an anonymous user, as it does for a moment after it starts.
key: '{{match.groups.group}}'
unlike: [request-forbidden, missing-api]
remedy: Rerun. To fix it, wait after a restart of that API server until an authenticated request through it succeeds.
