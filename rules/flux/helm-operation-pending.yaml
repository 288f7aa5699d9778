id: helm-operation-pending
title: An interrupted Helm operation locks the release
class: flake
about: Helm was stopped in the middle of an operation, and refuses the next while the stored release is still pending.
for: [HelmRelease, Test]
message: 'another operation \(install/upgrade/rollback\) is in progress'
summary: Helm refuses to act for {{self}}, because an earlier operation never ended.
persisted:
  class: undetermined
  remedy: Find the operation that never ended, and why. The lock does not go by itself.
remedy: Rerun. In a cluster that lives on, roll the release back or delete its pending revision.
