id: rbac-denied
title: A service account lacks a permission
class: defect
about: A Pod is refused by RBAC again and again, and either fails itself or leaves the objects that it reconciles waiting.
for: [Pod]
state: any
log: 'is forbidden: User \\*"system:serviceaccount:(?P<account>[^"\\]+)\\*" cannot (?P<verb>\w+) resource \\*"(?P<resource>[^"\\]+)'
let:
  failing: trouble(self).status == "failing"
  charges: waiting(self)
when:
  - check: failing || size(charges) > 0 && match.count >= 3 && now - match.time < duration("3m") && match.lasted >= duration("1m")
    otherwise: The Pod is healthy, and the refusals have stopped or hold nothing up.
  - check: '!failing || exit(self).reason != "OOMKilled" && size(blockers(self)) == 0'
explains: 'failing ? [self] : charges'
summary: '`{{match.groups.account}}` may not {{match.groups.verb}} `{{match.groups.resource}}`, which {{self}} needs.'
key: '{{self.workload}} {{match.groups.resource}}'
supersedes: [stuck-controller]
remedy: Grant the verb on that resource in the Role or ClusterRole that is bound to the service account.
