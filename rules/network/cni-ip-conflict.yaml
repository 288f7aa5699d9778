id: cni-ip-conflict
title: The CNI hands out an address that is in use
class: flake
about: >-
  Cilium still has an endpoint for the address that IPAM gives a new Pod, so the Pod's sandbox cannot be made. The victim differs from
  run to run. It is harmless if the Pod then starts in time.
for: [Pod]
message: 'IP ipv[46]:\S+ is already in use'
summary: '{{self}} cannot start, because the CNI gives it an address that Cilium still holds for another endpoint.'
supersedes: [helm-remediation-loop]
remedy: Rerun. To fix it, give Cilium and the IPAM plugin address ranges that do not overlap.
