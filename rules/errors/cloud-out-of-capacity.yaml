id: cloud-out-of-capacity
title: The cloud has no room for what was asked
class: infrastructure
about: The provider is out of machines in a zone, or the account is at a limit.
error: 'InsufficientInstanceCapacity|(Vcpu|Instance|Address|Vpc|NatGateway)LimitExceeded|ZONE_RESOURCE_POOL_EXHAUSTED|SkuNotAvailable|(Zonal)?AllocationFailed: |Quota \S+ exceeded\. +Limit|exceeding approved [\w ]+ quota|No valid host was found'
when:
  - check: self.kind != "Service"
    otherwise: It is a load balancer that has no address.
fallback: true
remedy: Rerun later or in another zone, and delete what earlier runs left behind.
