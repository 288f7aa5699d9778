id: eviction-blocked
title: A disruption budget blocks an eviction
class: undetermined
about: A budget that allows no disruption blocks a drain for ever.
error: Cannot evict pod as it would violate the pod.s disruption budget
key: '{{self.label}}'
persisted:
  class: defect
  remedy: Let the budget allow one disruption, or add a replica.
fallback: true
remedy: Compare the budget with the number of replicas that are ready.
