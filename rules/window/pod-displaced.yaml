id: pod-displaced
title: A Pod was evicted or preempted during the test
class: undetermined
about: The Pod is gone, and only its events tell of it.
for: [Pod]
message: '^(?P<why>Preempted|Preempting|TaintManagerEviction|EvictedByVPA): '
summary: '{{self}} was removed during the test: `{{match}}`.'
key: '{{self.workload}} {{match.groups.why}}'
passed:
  class: flake
  remedy: Rerun. To fix it, keep other suites' Pods of a higher priority off this cluster, or let the Pod be retried.
remedy: Find what took its place or tainted its node, and give the Pod a priority or a toleration that suits.
