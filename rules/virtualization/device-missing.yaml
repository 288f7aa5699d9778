id: device-missing
title: No node offers a device that the Pod needs
class: infrastructure
about: The scheduler finds no `/dev/kvm` or like device, because the runner has no nested virtualisation.
for: [Pod]
message: 'Insufficient (?P<device>devices\.kubevirt\.io/[a-z-]+)'
when:
  - check: size(blockers(self)) == 0
  - check: '!troubled(self).exists(o, o.name.startsWith("virt-handler"))'
    otherwise: virt-handler, which offers the device, is itself in trouble.
summary: '{{self}} cannot be scheduled, because no node offers `{{match.groups.device}}`.'
key: '{{match.groups.device}}'
supersedes: [node-selector-mismatch, taint-not-tolerated, nodes-cordoned]
remedy: Use runners with nested virtualisation, or turn on KubeVirt's `useEmulation`.
