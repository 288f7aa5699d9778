id: permission-missing
title: RBAC refuses a program what it needs
class: defect
about: A refusal that stops is a binding that came late. One that goes on is a permission that is missing.
error: 'is forbidden: [Uu]ser \\*"(?P<user>[^"\\]+)\\*" (cannot (?P<verb>\w+) resource \\*"(?P<resource>[^"\\]+)|.*attempting to grant RBAC permissions)|cannot set blockOwnerDeletion if an ownerReference'
when:
  - check: match.groups.user != "system:anonymous" && !match.groups.user.startsWith("system:node:")
    otherwise: The request was not authenticated, or is that of a kubelet.
subject: match.object
key: '{{match.object.label}} {{match.groups.resource}}'
passed:
  class: flake
  remedy: Rerun. To fix it, create the binding before what needs it.
fallback: true
remedy: Grant the permission in the role that is bound to the account.
