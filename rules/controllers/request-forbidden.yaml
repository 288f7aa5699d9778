id: request-forbidden
title: RBAC refuses a request
class: defect
about: A controller or the test itself is refused a request, and says so in a condition, an event or the assertion.
for: [Test, HelmRelease, Kustomization, Job, PersistentVolumeClaim, DataVolume, Machine, Cluster]
message: 'is forbidden: [Uu]ser "(?P<user>[^"]+)" (cannot (?P<verb>\w+) resource "(?P<resource>[^"]+)"|.*attempting to grant RBAC permissions)'
when:
  - check: match.groups.user != "system:anonymous"
    otherwise: The request was not authenticated at all.
summary: '`{{match.groups.user}}` lacks a permission that {{self}} needs.'
key: '{{match.groups.verb}} {{match.groups.resource}}'
passed:
  class: flake
  remedy: Rerun. To fix it, wait until `kubectl auth can-i` says yes before using a new binding.
unlike: [api-not-ready]
remedy: Grant the permission that the message names, or make the request as an account that has it.
