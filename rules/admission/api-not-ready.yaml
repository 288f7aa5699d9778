id: api-not-ready
title: An aggregated API had only just started
class: flake
about: An aggregated API server that has not yet loaded its client CA takes the front proxy for `system:anonymous`, and answers 403.
for: [Test]
message: 'User \\?"system:anonymous\\?" cannot \w+ resource \S+ in API group \\?"(?P<group>[a-z0-9-]+\.[a-z0-9.-]+)'
when:
  - check: '!match.groups.group.endsWith(".k8s.io") || match.groups.group.endsWith("metrics.k8s.io")'
    otherwise: The group is built in, so the test's own credentials are at fault.
  - check: '!objects(self, "CustomResourceDefinition").exists(crd, crd.name.endsWith("." + match.groups.group))'
    otherwise: The group is made of CRDs, so the test's own credentials are at fault.
  - check: '!troubled(self).exists(o, o.kind == "APIService" && o.name.endsWith("." + match.groups.group))'
    otherwise: The aggregated API is still down.
summary: The API server of `{{match.groups.group}}` took the test for an anonymous user, as it does for a moment after it starts.
key: '{{match.groups.group}}'
unlike: [request-forbidden, missing-api]
remedy: Rerun. To fix it, wait after a restart of that API server until an authenticated request through it succeeds.
