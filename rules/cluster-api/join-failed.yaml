id: join-failed
title: kubeadm fails on the machine
class: undetermined
about: The machine boots, but `kubeadm init` or `kubeadm join` gives up for a reason other than its token.
for: [Machine]
log: 'error execution phase (?P<phase>[a-z/-]+)'
patterns:
  check: '\[ERROR (CRI\]|Swap|NumCPU|Mem\]|SystemVerification|KubeletVersion|ImagePull|Port-|File|DirAvailable|Service-)\S*: (?P<why>.*)'
let:
  detail: logged(self, check)
when:
  - check: '!field(self, "status.nodeRef").found'
    otherwise: The Machine has a Node.
supports:
  - check: detail.found
    says: The check that fails
summary: >-
  kubeadm gave up on {{self}} in its `{{match.groups.phase}}` phase{{detail.found ? ": " + stableMessage(detail.groups.why) : ""}}.
key: '{{match.groups.phase}} {{stableMessage(detail.groups.why)}}'
fallback: true
unlike: [bootstrap-token-expired]
remedy: Mend what the quoted lines name, in the machine image or the bootstrap configuration.
