id: provider-out-of-capacity
title: The infrastructure provider has no room for the machine
class: infrastructure
about: The provider is reconciling, and its cloud or hypervisor refuses for lack of disk, hosts or quota.
message: >-
  (?i)insufficient (disk space|resources|capacity)|InsufficientInstanceCapacity|(Vcpu|Instance)LimitExceeded|out of host capacity|No valid host was found|ZONE_RESOURCE_POOL_EXHAUSTED|SkuNotAvailable|ZonalAllocationFailed
when:
  - check: self.group.startsWith("infrastructure.") && self.kind.contains("Machine")
summary: '{{self}} cannot be created: `{{match}}`.'
key: '{{self.kind}}'
unlike: [stuck-controller]
remedy: Free capacity at the provider, starting with machines that earlier runs left behind, and rerun.
